//! `range`: an arithmetic progression of ints of any size (Objects/rangeobject.c).

mod iterator;

pub use iterator::*;

use crate::python::*;

/// Every field is an int.
#[repr(C)]
pub struct RangeObject {
    pub ob_base: PyObject,
    pub start: *mut PyObject,
    pub stop: *mut PyObject,
    pub step: *mut PyObject,
    pub length: *mut PyObject,
}

/// `start + index * step`.
unsafe fn progression_item(start: *mut PyObject, step: *mut PyObject, index: *mut PyObject) -> PyResult {
    if let (Some(start), Some(step), Some(index)) = (word_value(start), medium_value(step), medium_value(index)) {
        return long_from_i64(start + index * step).owned();
    }
    long_add(start, *long_mul(index, step)?)
}

unsafe fn compute_item(range: *mut RangeObject, index: *mut PyObject) -> PyResult {
    progression_item((*range).start, (*range).step, index)
}

/// The distance over the step, rounded up, and at least zero.
#[inline]
unsafe fn compute_range_length(start: *mut PyObject, stop: *mut PyObject, step: *mut PyObject) -> PyResult {
    if let (Some(start), Some(stop), Some(step)) = (word_value(start), word_value(stop), word_value(step)) {
        let length = if step == 1 { stop - start } else { -floored_divmod(start - stop, step).0 };
        return long_from_i64(length.max(0)).owned();
    }
    let negated = long_div(*long_sub(start, stop)?, step)?;
    if Py_SIZE(*negated) < 0 { long_neg(*negated) } else { 0.into_py() }
}

#[inline]
unsafe fn make_range_object(start: Owned, stop: Owned, step: Owned) -> PyResult {
    let length = compute_range_length(*start, *stop, *step)?;
    let range = _PyObject_New(&raw mut PyRange_Type).cast::<RangeObject>().check()?;
    ((*range).start, (*range).stop) = (start.into_raw(), stop.into_raw());
    ((*range).step, (*range).length) = (step.into_raw(), length.into_raw());
    Ok(Owned::steal(range))
}

/// `range(*args)`.
pub unsafe fn range_new(_: *mut PyTypeObject, args: &[*mut PyObject]) -> PyResult {
    let (start, stop, step) = match *args {
        [stop] => (_PyLong_Zero, stop, _PyLong_One),
        [start, stop] => (start, stop, _PyLong_One),
        [start, stop, step] => (start, stop, step),
        [] => return raise!(PyExc_TypeError, "range expected 1 arguments, got 0"),
        _ => return raise!(PyExc_TypeError, "range expected at most 3 arguments, got {}", args.len()),
    };
    let index = |bound| PyNumber_Index(bound).owned();
    let (start, stop, step) = (index(start)?, index(stop)?, index(step)?);
    if Py_SIZE(*step) == 0 {
        return raise!(PyExc_ValueError, "range() arg 3 must not be zero");
    }
    make_range_object(start, stop, step)
}

unsafe fn range_dealloc(range: *mut RangeObject) {
    [(*range).start, (*range).stop, (*range).step, (*range).length].into_iter().for_each(|field| Py_DECREF(field));
    PyObject_Free(range.cast());
}

unsafe fn range_length(range: *mut RangeObject) -> Py_ssize_t {
    PyLong_AsSsize_t((*range).length)
}

unsafe fn range_bool(range: *mut RangeObject) -> bool {
    Py_SIZE((*range).length) != 0
}

unsafe fn compute_range_item(range: *mut RangeObject, index: *mut PyObject) -> PyResult {
    let index = if Py_SIZE(index) < 0 { long_add(index, (*range).length)? } else { Owned::new_ref(index) };
    if Py_SIZE(*index) < 0 || long_compare(*index, (*range).length).is_ge() {
        return raise!(PyExc_IndexError, "range object index out of range");
    }
    compute_item(range, *index)
}

unsafe fn range_item(range: *mut RangeObject, index: Py_ssize_t) -> PyResult {
    compute_range_item(range, *index.into_py()?)
}

unsafe fn range_subscript(range: *mut RangeObject, key: *mut PyObject) -> PyResult {
    if PyIndex_Check(key) {
        return compute_range_item(range, *PyNumber_Index(key).owned()?);
    } else if !PySlice_Check(key) {
        return raise!(PyExc_TypeError, "range indices must be integers or slices, not {:.200}", type_name(key));
    }
    let (start, stop, step) = slice_long_indices(key.cast(), (*range).length)?;
    make_range_object(compute_item(range, *start)?, compute_item(range, *stop)?, long_mul((*range).step, *step)?)
}

/// Only these can be found by arithmetic; anything else may have its own idea of equality.
unsafe fn is_plain_int(value: *mut PyObject) -> bool {
    PyLong_CheckExact(value) || PyBool_Check(value)
}

unsafe fn position_of(range: *mut RangeObject, long: *mut PyObject) -> PyResult<Option<Owned>> {
    let (index, remainder) = long_divmod(*long_sub(long, (*range).start)?, (*range).step)?;
    let found = Py_SIZE(*remainder) == 0 && Py_SIZE(*index) >= 0 && long_compare(*index, (*range).length).is_lt();
    Ok(found.then_some(index))
}

unsafe fn range_contains(range: *mut RangeObject, value: *mut PyObject) -> PyResult<bool> {
    if is_plain_int(value) {
        return Ok(position_of(range, value)?.is_some());
    }
    _PySequence_IterSearch(range.cast(), value, PY_ITERSEARCH_CONTAINS).truth()
}

unsafe fn range_count(range: *mut RangeObject, value: *mut PyObject) -> PyResult<Py_ssize_t> {
    if is_plain_int(value) {
        range_contains(range, value).map(isize::from)
    } else {
        PySequence_Count(range.cast(), value).check()
    }
}

unsafe fn range_index(range: *mut RangeObject, value: *mut PyObject) -> PyResult {
    if !is_plain_int(value) {
        return PySequence_Index(range.cast(), value).check().into_py();
    }
    position_of(range, value)?.ok_or_else(|| raise!(PyExc_ValueError, "{} is not in range", Repr(value)))
}

/// The fields that decide which items a range has: its length, then its start and step where they matter.
unsafe fn identity(range: *mut RangeObject) -> [Option<*mut PyObject>; 3] {
    let has = |count| word_value((*range).length).is_none_or(|length| length >= count);
    [Some((*range).length), has(1).then_some((*range).start), has(2).then_some((*range).step)]
}

unsafe fn range_richcompare(range: *mut RangeObject, other: *mut PyObject, op: c_int) -> PyResult {
    if !PyRange_Check(other) || (op != Py_EQ && op != Py_NE) {
        return Ok(Owned::not_implemented());
    }
    let mut pairs = identity(range).into_iter().flatten().zip(identity(other.cast()).into_iter().flatten());
    (pairs.all(|(mine, theirs)| long_compare(mine, theirs).is_eq()) == (op == Py_EQ)).into_py()
}

unsafe fn range_hash(range: *mut RangeObject) -> PyResult<Py_hash_t> {
    PyObject_Hash(*new_tuple(&identity(range).map(|field| field.unwrap_or(Py_None())))?).or_raised()
}

unsafe fn range_repr(range: *mut RangeObject) -> PyResult {
    let (start, stop) = (Repr((*range).start), Repr((*range).stop));
    match medium_value((*range).step) {
        Some(1) => text!("range({start}, {stop})"),
        _ => text!("range({start}, {stop}, {})", Repr((*range).step)),
    }
}

unsafe fn range_reduce(range: *mut RangeObject, _ignored: &[*mut PyObject]) -> PyResult {
    (Py_TYPE(range), ((*range).start, (*range).stop, (*range).step)).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyRange_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(range_dealloc),
    tp_repr: reprfunc!(range_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_bool: inquiry!(range_bool) }),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(range_length),
        sq_item: ssizeargfunc!(range_item),
        sq_contains: objobjproc!(range_contains),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(range_length),
        mp_subscript: binaryfunc!(range_subscript),
    }),
    tp_hash: hashfunc!(range_hash),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_doc: c"range(stop)\nrange(start, stop[, step])\n\nThe ints from start up to, but not including, stop.".as_ptr(),
    tp_richcompare: richcmpfunc!(range_richcompare),
    tp_iter: getiterfunc!(range_iter),
    tp_methods: methods![
        range_reverse: "__reversed__()", "Return an iterator from the last item to the first.";
        range_reduce: "__reduce__(*ignored)", "Return the state, for pickling.";
        range_count: "count(value, /)", "Return how often value occurs.";
        range_index: "index(value, /)", "Return where value occurs.";
    ],
    tp_members: members![RangeObject:
        "start" => start: T_OBJECT_EX | READONLY;
        "stop" => stop: T_OBJECT_EX | READONLY;
        "step" => step: T_OBJECT_EX | READONLY;
    ],
    tp_new: newfunc!(range_new: "range(*args)"),
    ..PyTypeObject::new::<RangeObject>(c"range")
};
