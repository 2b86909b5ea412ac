//! `collections.deque`: its slots and methods (Modules/_collectionsmodule.c).

use super::blocks::*;
use super::deque_iterator::{deque_iter, mutated};
use crate::python::*;

unsafe fn new_deque(ty: *mut PyTypeObject, maxlen: usize) -> PyResult {
    let fill = |ob_base| DequeObject { ob_base: PyVarObject { ob_base, ob_size: 0 }, maxlen, ..std::mem::zeroed() };
    let object = new_gc_object(ty, fill)?;
    start_empty(object.cast()).map(|()| object)
}

unsafe extern "C" fn deque_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    new_deque(ty, usize::MAX).into_c()
}

unsafe fn deque_reset(deque: Deque, iterable: Option<*mut PyObject>, maxlen: Option<*mut PyObject>) -> PyResult<()> {
    (*deque).maxlen = match maxlen.map(|maxlen| PyLong_AsSsize_t(maxlen).or_raised()).transpose()? {
        Some(..0) => return raise!(PyExc_ValueError, "maxlen must be non-negative"),
        maxlen => maxlen.unwrap_or(-1) as usize,
    };
    deque_clear(deque)?;
    iterable.map_or(Ok(()), |iterable| deque_extend::<RIGHT>(deque, iterable))
}

unsafe extern "C" fn deque_init(deque: *mut PyObject, args: *mut PyObject, keywords: *mut PyObject) -> c_int {
    const RESET: Option<initproc> = initproc!(deque_reset: "deque([iterable, ]maxlen=None)");
    if keywords.is_null() && Py_SIZE(args) > 2 {
        return raise!(PyExc_TypeError, "deque() expected at most 2 arguments, got {}", Py_SIZE(args));
    }
    RESET.unwrap_unchecked()(deque, args, keywords)
}

unsafe fn deque_dealloc(deque: Deque) {
    dealloc_nested(deque, || {
        if !(*deque).weakreflist.is_null() {
            PyObject_ClearWeakRefs(deque.cast());
        }
        release_contents(deque);
    });
}

unsafe fn deque_traverse(deque: Deque, visit: visitproc, arg: *mut c_void) -> c_int {
    let mut cursor = (*deque).ends[LEFT];
    for _ in 0..Py_SIZE(deque) {
        Py_VISIT!(visit, arg, (*cursor.next(RIGHT)));
    }
    0
}

/// The deque is empty before the first finalizer can look at it.
unsafe fn deque_clear(deque: Deque) -> PyResult<()> {
    if Py_SIZE(deque) > 0 {
        let mut old = *deque;
        start_empty(deque)?;
        (*deque).state += 1;
        release_contents(&mut old);
    }
    Ok(())
}

unsafe fn deque_append<const SIDE: Side>(deque: Deque, item: *mut PyObject) -> PyResult<()> {
    push(deque, SIDE, Owned::new_ref(item))
}

unsafe fn deque_pop<const SIDE: Side>(deque: Deque) -> PyResult {
    pop(deque, SIDE).ok_or_else(|| raise!(PyExc_IndexError, "pop from an empty deque"))
}

unsafe fn deque_extend<const SIDE: Side>(deque: Deque, iterable: *mut PyObject) -> PyResult<()> {
    let mut items =
        if iterable == deque.cast() { iterate(*PySequence_List(iterable).owned()?) } else { iterate(iterable) }?;
    if (*deque).maxlen == 0 {
        return items.try_for_each(|item| item.map(drop));
    }
    expect_growth(deque, SIDE);
    let (iterator, in_bulk) = (*items.0, SIDE == RIGHT && PyList_CheckExact(iterable) && (*deque).maxlen == usize::MAX);
    for item in items {
        push(deque, SIDE, item?)?;
        if in_bulk {
            fill_block(deque, iterator);
        }
    }
    Ok(())
}

unsafe fn deque_maxlen(deque: Deque) -> Option<usize> {
    ((*deque).maxlen != usize::MAX).then_some((*deque).maxlen)
}

unsafe fn is_deque(object: *mut PyObject) -> bool {
    PyObject_TypeCheck(object, &raw mut DEQUE)
}

unsafe fn deque_copy(deque: Deque) -> PyResult {
    let class = Py_TYPE(deque);
    if class == &raw mut DEQUE {
        let copy = new_deque(class, (*deque).maxlen)?;
        if Py_SIZE(deque) > 1 {
            expect_growth(copy.cast(), RIGHT);
        }
        let mut cursor = (*deque).ends[LEFT];
        return (0..Py_SIZE(deque))
            .try_for_each(|_| deque_append::<RIGHT>(copy.cast(), *cursor.next(RIGHT)))
            .map(|()| copy);
    }
    let copy = match deque_maxlen(deque) {
        Some(maxlen) => call(class.cast(), &[deque.cast(), *maxlen.into_py()?])?,
        None => call(class.cast(), &[deque.cast()])?,
    };
    if !is_deque(*copy) {
        return raise!(
            PyExc_TypeError,
            "{:.200}() must return a deque, not {:.200}",
            type_name(deque),
            type_name(*copy)
        );
    }
    Ok(copy)
}

unsafe fn deque_inplace_concat(deque: Deque, iterable: *mut PyObject) -> PyResult {
    deque_extend::<RIGHT>(deque, iterable).map(|()| Owned::new_ref(deque))
}

unsafe fn deque_concat(deque: Deque, other: *mut PyObject) -> PyResult {
    if !PyObject_IsInstance(other, (&raw mut DEQUE).cast()).truth()? {
        return raise!(PyExc_TypeError, "can only concatenate deque (not \"{:.200}\") to deque", type_name(other));
    }
    deque_inplace_concat(deque_copy(deque)?.cast(), other)
}

unsafe fn deque_inplace_repeat(deque: Deque, count: Py_ssize_t) -> PyResult {
    let size = Py_SIZE(deque);
    if count < 1 {
        deque_clear(deque)?;
    } else if size > 0 && count > 1 {
        if size.checked_mul(count).is_none() {
            return no_memory();
        }
        let items = PySequence_Tuple(deque.cast()).owned()?;
        // Further rounds would only push out what these put in.
        for _ in 1..(count as usize).min((*deque).maxlen.div_ceil(size as usize)) {
            tuple_items(*items).iter().try_for_each(|&item| deque_append::<RIGHT>(deque, item))?;
        }
    }
    Ok(Owned::new_ref(deque))
}

unsafe fn deque_repeat(deque: Deque, count: Py_ssize_t) -> PyResult {
    deque_inplace_repeat(deque_copy(deque)?.cast(), count)
}

unsafe fn deque_reverse(deque: Deque) {
    let ([mut left, mut right], mut pairs) = ((*deque).ends, Py_SIZE(deque) / 2);
    while pairs > 0 {
        let (first, last) = (left.next(RIGHT), right.next(LEFT));
        // As far as both stay in their blocks.
        let more = (pairs - 1).min(BLOCKLEN - left.index).min(right.index + 1);
        let [low, high] =
            [first, last.offset(-more)].map(|start| std::slice::from_raw_parts_mut(start, more as usize + 1));
        low.iter_mut().zip(high.iter_mut().rev()).for_each(|(early, late)| std::mem::swap(early, late));
        (left.index, right.index, pairs) = (left.index + more, right.index - more, pairs - more - 1);
    }
    (*deque).state += 1;
}

/// The indices in `range` whose items equal `value`.
#[inline(always)]
unsafe fn matches(
    deque: Deque,
    value: *mut PyObject,
    range: std::ops::Range<isize>,
) -> impl Iterator<Item = PyResult<isize>> {
    let (mut cursor, state) =
        (if range.is_empty() { (*deque).ends[LEFT] } else { seek(deque, range.start) }, (*deque).state);
    range.filter_map(move |index| match items_equal(*cursor.next(RIGHT), value) {
        Ok(_) if (*deque).state != state => Some(mutated()),
        verdict => verdict.map(|equal| equal.then_some(index)).transpose(),
    })
}

unsafe fn deque_count(deque: Deque, value: *mut PyObject) -> PyResult<usize> {
    matches(deque, value, 0..Py_SIZE(deque)).map(|index| index.map(|_| 1)).sum()
}

unsafe fn deque_contains(deque: Deque, value: *mut PyObject) -> PyResult<bool> {
    Ok(matches(deque, value, 0..Py_SIZE(deque)).next().transpose()?.is_some())
}

unsafe fn deque_index(deque: Deque, value: *mut PyObject, start: SliceIndex, stop: SliceIndex) -> PyResult<isize> {
    let range = clamp_index(start.0, Py_SIZE(deque))..clamp_index(stop.0, Py_SIZE(deque));
    matches(deque, value, range).next().unwrap_or_else(|| raise!(PyExc_ValueError, "{} is not in deque", Repr(value)))
}

unsafe fn deque_remove(deque: Deque, value: *mut PyObject) -> PyResult<()> {
    let (mut cursor, state) = ((*deque).ends[LEFT], (*deque).state);
    for index in 0..Py_SIZE(deque) {
        let is_equal = items_equal(*cursor.next(RIGHT), value)?;
        if (*deque).state != state {
            return raise!(PyExc_IndexError, "deque mutated during remove().");
        }
        if is_equal {
            return deque_ass_item(deque, index, null_mut());
        }
    }
    raise!(PyExc_ValueError, "deque.remove(x): x not in deque")
}

unsafe fn deque_insert(deque: Deque, index: Py_ssize_t, item: *mut PyObject) -> PyResult<()> {
    if Py_SIZE(deque) as usize == (*deque).maxlen {
        return raise!(PyExc_IndexError, "deque already at its maximum size");
    }
    let index = clamp_index(index, Py_SIZE(deque));
    if index == Py_SIZE(deque) {
        return deque_append::<RIGHT>(deque, item);
    }
    rotate(deque, -index)?;
    deque_append::<LEFT>(deque, item)?;
    rotate(deque, index)
}

unsafe fn item_place(deque: Deque, index: Py_ssize_t) -> PyResult<*mut *mut PyObject> {
    if index as usize >= Py_SIZE(deque) as usize {
        return raise!(PyExc_IndexError, "deque index out of range");
    }
    Ok(seek(deque, index).next(RIGHT))
}

unsafe fn deque_item(deque: Deque, index: Py_ssize_t) -> PyResult {
    item_place(deque, index).map(|place| Owned::new_ref(*place))
}

unsafe fn deque_ass_item(deque: Deque, index: Py_ssize_t, item: *mut PyObject) -> PyResult<()> {
    let place = item_place(deque, index)?;
    if !item.is_null() {
        Py_SETREF(place, Py_NewRef(item));
        return Ok(());
    }
    rotate(deque, -index)?;
    let _removed = pop(deque, LEFT);
    rotate(deque, index)
}

unsafe fn deque_reduce(deque: Deque) -> PyResult {
    let state = lookup_attr(deque.cast(), id!("__dict__"))?;
    let arguments = deque_maxlen(deque).map_or_else(|| new_tuple(&[]), |maxlen| (empty_tuple(), maxlen).into_py())?;
    (Py_TYPE(deque), arguments, state, iterate(deque.cast())?.0).into_py()
}

unsafe fn deque_repr(deque: Deque) -> PyResult {
    let Some(_scope) = ReprScope::enter(deque)? else { return new_str("[...]") };
    let items = PySequence_List(deque.cast()).owned()?;
    let limit = deque_maxlen(deque).map(|maxlen| format!(", maxlen={maxlen}")).unwrap_or_default();
    text!("{}({}{limit})", CText(_PyType_Name(Py_TYPE(deque))), Repr(*items))
}

unsafe fn deque_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !is_deque(left) || !is_deque(right) {
        return Ok(Owned::not_implemented());
    }
    if matches!(op, Py_EQ | Py_NE) && (left == right || Py_SIZE(left) != Py_SIZE(right)) {
        return ((left == right) == (op == Py_EQ)).into_py();
    }
    let (mut left, mut right) = (iterate(left)?, iterate(right)?);
    loop {
        match (left.next().transpose()?, right.next().transpose()?) {
            (Some(mine), Some(theirs)) if items_equal(*mine, *theirs)? => {}
            (Some(mine), Some(theirs)) => return PyObject_RichCompare(*mine, *theirs, op).owned(),
            (mine, theirs) => return compare_values(mine.is_some(), theirs.is_some(), op).into_py(),
        }
    }
}

unsafe fn deque_sizeof(deque: Deque) -> usize {
    let blocks = (((*deque).ends[LEFT].index + Py_SIZE(deque)) as usize).div_ceil(BLOCKLEN as usize);
    (*Py_TYPE(deque)).tp_basicsize as usize + blocks * size_of::<Block>()
}

const DEQUE_METHODS: *mut PyMethodDef = methods![
    deque_append::<RIGHT>: "append(item, /)", "Add item at the right end.";
    deque_append::<LEFT>: "appendleft(item, /)", "Add item at the left end.";
    deque_clear: "clear()", "Remove every item.";
    deque_copy: "__copy__()", "Return a shallow copy.";
    deque_copy: "copy()", "Return a shallow copy.";
    deque_count: "count(value, /)", "Return how often value occurs.";
    deque_extend::<RIGHT>: "extend(iterable, /)", "Add each item at the right end.";
    deque_extend::<LEFT>: "extendleft(iterable, /)", "Add each item at the left end, which reverses their order.";
    deque_index: "index(value, start=0, stop=sys.maxsize, /)", "Return where value first occurs.";
    deque_insert: "insert(index, item, /)", "Add item in front of the one at index.";
    deque_pop::<RIGHT>: "pop()", "Remove and return the rightmost item.";
    deque_pop::<LEFT>: "popleft()", "Remove and return the leftmost item.";
    deque_reduce: "__reduce__()", "Return the state, for pickling.";
    deque_remove: "remove(value, /)", "Remove the first item that equals value.";
    deque_iter::<LEFT>: "__reversed__()", "Return an iterator from the right end to the left.";
    deque_reverse: "reverse()", "Reverse the order of the items, in place.";
    rotate: "rotate(n=1, /)", "Move n items from the right end to the left.";
    deque_sizeof: "__sizeof__()", "Return the size of the deque in memory, in bytes.";
];

pub(super) static mut DEQUE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(deque_dealloc),
    tp_repr: reprfunc!(deque_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_bool: inquiry!(|deque: Deque| Py_SIZE(deque) != 0) }),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(Py_SIZE::<DequeObject>),
        sq_concat: binaryfunc!(deque_concat),
        sq_repeat: ssizeargfunc!(deque_repeat),
        sq_item: ssizeargfunc!(deque_item),
        sq_ass_item: ssizeobjargproc!(deque_ass_item),
        sq_contains: objobjproc!(deque_contains),
        sq_inplace_concat: binaryfunc!(deque_inplace_concat),
        sq_inplace_repeat: ssizeargfunc!(deque_inplace_repeat),
    }),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"deque([iterable[, maxlen]])\n\nA sequence that is quick to change at both ends.".as_ptr(),
    tp_traverse: traverseproc!(deque_traverse),
    tp_clear: inquiry!(deque_clear),
    tp_richcompare: richcmpfunc!(deque_richcompare),
    tp_weaklistoffset: field_offset!(DequeObject, weakreflist),
    tp_iter: getiterfunc!(deque_iter::<RIGHT>),
    tp_methods: DEQUE_METHODS,
    tp_getset: getsets!["maxlen" => deque_maxlen, "The most items that the deque keeps, or None.";],
    tp_init: Some(deque_init),
    tp_new: Some(deque_new),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<DequeObject>(c"collections.deque")
};
