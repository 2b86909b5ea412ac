//! The built-ins that step through an iterable (Python/bltinmodule.c).

use crate::algo::text::Unit;
use crate::python::*;

pub(super) unsafe fn builtin_iter(
    _: *mut PyObject,
    source: *mut PyObject,
    sentinel: Option<*mut PyObject>,
) -> *mut PyObject {
    match sentinel {
        None => PyObject_GetIter(source),
        Some(_) if PyCallable_Check(source) == 0 => raise!(PyExc_TypeError, "iter(v, w): v must be callable"),
        Some(sentinel) => PyCallIter_New(source, sentinel),
    }
}

pub(super) unsafe fn builtin_next(
    _: *mut PyObject,
    iterator: *mut PyObject,
    default: Option<*mut PyObject>,
) -> PyResult {
    if !PyIter_Check(iterator) {
        return raise!(PyExc_TypeError, "'{:.200}' object is not an iterator", type_name(iterator));
    }
    if let Some(default) = default {
        return Ok(next_item(iterator)?.unwrap_or_else(|| Owned::new_ref(default)));
    }
    // The iterator's own StopIteration may carry a value, so it is kept.
    let item = pull(iterator);
    if item.is_err() && !error_occurred() {
        PyErr_SetNone(PyExc_StopIteration);
    }
    item
}

unsafe fn has_item_that_is(truth: bool, iterable: *mut PyObject) -> PyResult<bool> {
    for item in iterate(iterable)? {
        if is_true(*item?)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) unsafe fn builtin_all(_: *mut PyObject, iterable: *mut PyObject) -> PyResult<bool> {
    Ok(!has_item_that_is(false, iterable)?)
}

pub(super) unsafe fn builtin_any(_: *mut PyObject, iterable: *mut PyObject) -> PyResult<bool> {
    has_item_that_is(true, iterable)
}

/// The items of a plain list or tuple.
#[inline(always)]
unsafe fn items_in_place<'a>(iterable: *mut PyObject) -> Option<&'a [*mut PyObject]> {
    (PyList_CheckExact(iterable) || PyTuple_CheckExact(iterable)).then(|| fast_items(iterable))
}

#[inline(always)]
unsafe fn plain_float(object: *mut PyObject) -> Option<f64> {
    PyFloat_CheckExact(object).then(|| PyFloat_AS_DOUBLE(object))
}

/// The item that no later one beats, if there is any and `value` can read them all.
#[inline(always)]
fn best_number<T: PartialOrd + Copy>(
    items: &[*mut PyObject],
    op: c_int,
    value: impl Fn(*mut PyObject) -> Option<T>,
) -> Option<*mut PyObject> {
    let (&first, rest) = items.split_first()?;
    let better = |best: (T, _), &item| {
        value(item).map(|number| if compare_values(number, best.0, op) { (number, item) } else { best })
    };
    Some(rest.iter().try_fold((value(first)?, first), better)?.1)
}

/// [`best_number`] for the ints of a set or a dict.
#[inline(always)]
unsafe fn best_int(items: PlainItems, op: c_int) -> Option<*mut PyObject> {
    let (mut best, mut are_ints) = ((if op == Py_LT { i64::MAX } else { i64::MIN }, null_mut()), true);
    items.for_each(
        #[inline(always)]
        |item| match plain_int(item) {
            Some(number) => {
                best = std::hint::select_unpredictable(compare_values(number, best.0, op), (number, item), best)
            }
            None => are_ints = false,
        },
    );
    best.1.check().ok().filter(|_| are_ints)
}

/// The items of any iterable. A plain list or tuple is read in place.
#[inline(always)]
unsafe fn items_of(iterable: *mut PyObject) -> PyResult<impl Iterator<Item = PyResult>> {
    let mut iterator = if items_in_place(iterable).is_some() { None } else { Some(iterate(iterable)?) };
    let mut index = 0;
    Ok(std::iter::from_fn(
        #[inline(always)]
        move || match &mut iterator {
            Some(iterator) => iterator.next(),
            None => {
                index += 1;
                fast_items(iterable).get(index - 1).map(|&item| Ok(Owned::new_ref(item)))
            }
        },
    ))
}

#[inline(always)]
unsafe fn beats(candidate: *mut PyObject, best: *mut PyObject, op: c_int) -> PyResult<bool> {
    if PyLong_CheckExact(candidate) && PyLong_CheckExact(best) {
        Ok(compare_values(long_compare(candidate, best) as i8, 0, op))
    } else if PyFloat_CheckExact(candidate) && PyFloat_CheckExact(best) {
        Ok(compare_values(PyFloat_AS_DOUBLE(candidate), PyFloat_AS_DOUBLE(best), op))
    } else if [candidate, best].into_iter().all(|item| PyUnicode_CheckExact(item) && PyUnicode_IS_READY(item)) {
        Ok(compare_strings(candidate, best, op))
    } else {
        PyObject_RichCompareBool(candidate, best, op).truth()
    }
}

type Optional = Option<*mut PyObject>;

fn best_code<T: Unit>(units: &[T], op: c_int) -> Option<u32> {
    let codes = units.iter().map(|unit| unit.code());
    if op == Py_LT { codes.min() } else { codes.max() }
}

#[inline(always)]
unsafe fn min_max(args: &[*mut PyObject], key: Optional, default: Optional, op: c_int) -> PyResult {
    let name = if op == Py_LT { "min" } else { "max" };
    if let (&[first, second], None, None) = (args, key, default) {
        return Ok(Owned::new_ref(if beats(second, first, op)? { second } else { first }));
    }
    if let (&[iterable], None) = (args, key)
        && let Some(items) = items_in_place(iterable)
        && let Some(best) =
            best_number(items, op, |item| plain_int(item)).or_else(|| best_number(items, op, |item| plain_float(item)))
    {
        return Ok(Owned::new_ref(best));
    }
    if let (&[iterable], None) = (args, key)
        && let Some(best) = PlainItems::of(iterable).and_then(|items| best_int(items, op))
    {
        return Ok(Owned::new_ref(best));
    }
    if let (&[text], None) = (args, key)
        && PyUnicode_CheckExact(text)
        && let Some(best) = with_units!(ready_units(text)?, |units| best_code(units, op))
    {
        return PyUnicode_FromOrdinal(best as c_int).owned();
    }
    let mut best = None::<(Owned, Owned)>;
    let mut consider = |item: Owned| -> PyResult<()> {
        let rank = key.map_or_else(|| Ok(item.clone()), |key| apply(key, *item))?;
        if best.as_ref().map_or(Ok(true), |(best_rank, _)| beats(*rank, **best_rank, op))? {
            best = Some((rank, item));
        }
        Ok(())
    };
    match *args {
        [] => return raise!(PyExc_TypeError, "{name} expected 1 arguments, got 0"),
        [iterable] => {
            for item in items_of(iterable)? {
                consider(item?)?;
            }
        }
        _ if default.is_some() => {
            return raise!(PyExc_TypeError, "Cannot specify a default for {name}() with multiple positional arguments");
        }
        _ => args.iter().try_for_each(|&item| consider(Owned::new_ref(item)))?,
    }
    let winner = best.map(|(_, item)| item).or_else(|| default.map(|default| Owned::new_ref(default)));
    winner.ok_or_else(|| raise!(PyExc_ValueError, "{name}() arg is an empty sequence"))
}

pub(super) unsafe fn builtin_min(
    _: *mut PyObject,
    args: &[*mut PyObject],
    key: Optional,
    default: Optional,
) -> PyResult {
    min_max(args, key, default, Py_LT)
}

pub(super) unsafe fn builtin_max(
    _: *mut PyObject,
    args: &[*mut PyObject],
    key: Optional,
    default: Optional,
) -> PyResult {
    min_max(args, key, default, Py_GT)
}

/// A running sum, kept out of the heap while it is a plain number.
enum Total {
    Int(i128),
    Float(f64),
    Object(Owned),
}

impl Total {
    unsafe fn of(object: Owned) -> Self {
        match plain_int(*object) {
            Some(value) => Total::Int(value.into()),
            None if PyFloat_CheckExact(*object) => Total::Float(PyFloat_AS_DOUBLE(*object)),
            None => Total::Object(object),
        }
    }

    unsafe fn to_object(&self) -> PyResult {
        match self {
            Total::Int(total) => long_from_i128(*total),
            Total::Float(total) => total.into_py(),
            Total::Object(total) => Ok(total.clone()),
        }
    }

    #[inline(always)]
    unsafe fn add(&mut self, item: *mut PyObject) -> PyResult<()> {
        match (&mut *self, plain_int(item)) {
            // It would take 2**67 items to overflow.
            (Total::Int(total), Some(value)) => *total += i128::from(value),
            (Total::Float(total), Some(value)) => *total += value as f64,
            (Total::Float(total), None) if PyFloat_CheckExact(item) => *total += PyFloat_AS_DOUBLE(item),
            (Total::Object(total), None) if PyLong_CheckExact(**total) && PyLong_CheckExact(item) => {
                *total = long_add(**total, item)?
            }
            (Total::Object(total), _) => *self = Total::of(PyNumber_Add(**total, item).owned()?),
            _ => *self = Total::of(PyNumber_Add(*self.to_object()?, item).owned()?),
        }
        Ok(())
    }
}

#[inline(always)]
unsafe fn plain_int(object: *mut PyObject) -> Option<i64> {
    if likely(PyLong_CheckExact(object)) || PyBool_Check(object) { word_value(object) } else { None }
}

pub(super) unsafe fn builtin_sum(_: *mut PyObject, iterable: *mut PyObject, start: Optional) -> PyResult {
    // Nothing can run while plain numbers are added, so they need not be held.
    if let (Some(items @ [_, ..]), None) = (items_in_place(iterable), start) {
        if let Some(total) = items.iter().try_fold(0, |total, &item| Some(total + i128::from(plain_int(item)?))) {
            return long_from_i128(total);
        } else if let Some(total) = items.iter().try_fold(0.0, |total, &item| Some(total + plain_float(item)?)) {
            return total.into_py();
        }
    }
    let mut total = match start {
        None => Total::Int(0),
        Some(start) => {
            for (refused, what, empty) in [
                (PyUnicode_Check(start), "strings", "''"),
                (PyBytes_Check(start), "bytes", "b''"),
                (PyByteArray_Check(start), "bytearray", "b''"),
            ] {
                if refused {
                    iterate(iterable)?;
                    return raise!(PyExc_TypeError, "sum() can't sum {what} [use {empty}.join(seq) instead]");
                }
            }
            Total::Object(Owned::new_ref(start))
        }
    };
    let mut items = items_of(iterable)?;
    // Most sums are of ints alone, and such a loop keeps everything in registers.
    if let Total::Int(mut sum) = total {
        let other = loop {
            let Some(item) = items.next().transpose()? else { return long_from_i128(sum) };
            match plain_int(*item) {
                Some(value) => sum += i128::from(value),
                None => break item,
            }
        };
        total = Total::Int(sum);
        total.add(*other)?;
    }
    for item in items {
        total.add(*item?)?;
    }
    total.to_object()
}

/// `key` and `reverse`, if they are given in the usual way or not at all.
#[inline(always)]
unsafe fn plain_sort_options(values: *const *mut PyObject, names: *mut PyObject) -> Option<(Optional, bool)> {
    let (mut key, mut reverse) = (None, false);
    for (index, &name) in if names.is_null() { &[] } else { tuple_items(names) }.iter().enumerate() {
        match *values.add(index) {
            value if name == id!("key") => key = Some(value).filter(|&value| value != Py_None()),
            value if name == id!("reverse") && PyBool_Check(value) => reverse = value == Py_True(),
            _ => return None,
        }
    }
    Some((key, reverse))
}

/// Any other keywords go to `list.sort`, so that is what complains about them.
unsafe extern "C" fn builtin_sorted(
    _: *mut PyObject,
    args: *const *mut PyObject,
    count: Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    if count != 1 {
        return raise!(PyExc_TypeError, "sorted expected 1 arguments, got {count}");
    }
    c_result(|| {
        let list = PySequence_List(*args).owned()?;
        if let Some((key, reverse)) = plain_sort_options(args.add(1), keywords) {
            list_sort_impl(list.cast(), key, IntFlag(reverse))?;
        } else {
            _PyObject_FastCallKeywords(*getattr(*list, id!("sort"))?, args.add(1), 0, keywords).owned()?;
        }
        Ok(list)
    })
}

pub(super) const SORTED: PyMethodDef = PyMethodDef {
    ml_name: c"sorted".as_ptr(),
    ml_meth: PyMethodPointer { fast_with_keywords: builtin_sorted },
    ml_flags: MethodFlags::FASTCALL.union(MethodFlags::KEYWORDS),
    ml_doc: c"sorted($module, iterable, /, *, key=None, reverse=False)\n--\n\nReturn a new list in rising order."
        .as_ptr(),
};
