//! `list`: its slots, methods and type object (Objects/listobject.c).

use super::*;

unsafe fn list___init___impl(list: *mut PyListObject, iterable: Option<*mut PyObject>) -> PyResult<()> {
    _list_clear(list);
    iterable.map_or(Ok(()), |iterable| list_extend(list, iterable))
}

unsafe extern "C" fn list_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    if ty == &raw mut PyList_Type { list_with_capacity(0) } else { new_instance(ty) }.into_c()
}

/// The borrowed items from `start` on, of a list that may change between one and the next.
#[inline(always)]
unsafe fn live_items(list: *mut PyListObject, start: Py_ssize_t) -> impl Iterator<Item = *mut PyObject> {
    (start..).map_while(move |index| (index < Py_SIZE(list)).then(|| PyList_GET_ITEM(list, index)))
}

unsafe fn list_repr(list: *mut PyListObject) -> PyResult {
    if Py_SIZE(list) == 0 {
        return new_str("[]");
    }
    let Some(_scope) = ReprScope::enter(list)? else { return new_str("[...]") };
    let mut writer = TextWriter::new();
    writer.push_ascii("[")?;
    for (index, item) in live_items(list, 0).enumerate() {
        if index > 0 {
            writer.push_ascii(", ")?;
        }
        writer.push_str(*PyObject_Repr(*Owned::new_ref(item)).owned()?)?;
    }
    writer.push_ascii("]")?;
    writer.finish()
}

pub unsafe extern "C" fn list_length(list: *mut PyObject) -> Py_ssize_t {
    probe!(list_length(list));
    Py_SIZE(list)
}

unsafe fn list_contains(list: *mut PyListObject, wanted: *mut PyObject) -> PyResult<bool> {
    for item in live_items(list, 0) {
        if items_equal(wanted, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

unsafe fn list_concat(left: *mut PyListObject, right: *mut PyObject) -> PyResult {
    if !PyList_Check(right) {
        return raise!(PyExc_TypeError, "can only concatenate list (not \"{:.200}\") to list", type_name(right));
    }
    let result = list_with_capacity(Py_SIZE(left) + Py_SIZE(right))?;
    fill_from(result.cast(), list_items(left));
    fill_from(result.cast(), list_items(right));
    Ok(result)
}

unsafe fn list_repeat(list: *mut PyListObject, count: Py_ssize_t) -> PyResult {
    let size = Py_SIZE(list);
    let Some(total) = size.checked_mul(count.max(0)) else { return no_memory() };
    let result = list_with_capacity(total)?;
    if total > 0 {
        // Making the list may have run a finalizer that changed this one.
        let items = &list_items(list)[..size.min(Py_SIZE(list)) as usize];
        repeat_references(items, count, (*result.cast::<PyListObject>()).ob_item);
        Py_SET_SIZE(*result, items.len() as Py_ssize_t * count);
    }
    Ok(result)
}

unsafe fn list_inplace_repeat(list: *mut PyListObject, count: Py_ssize_t) -> PyResult {
    let size = Py_SIZE(list);
    if size > 0 && count < 1 {
        _list_clear(list);
    } else if size > 0 && count > 1 {
        let Some(total) = size.checked_mul(count) else { return no_memory() };
        list_resize(list, total)?;
        repeat_references(c_slice((*list).ob_item, size), count - 1, (*list).ob_item.offset(size));
    }
    Ok(Owned::new_ref(list))
}

unsafe fn list_inplace_concat(list: *mut PyListObject, iterable: *mut PyObject) -> PyResult {
    list_extend(list, iterable).map(|()| Owned::new_ref(list))
}

unsafe fn list_richcompare(left: *mut PyListObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyList_Check(left) || !PyList_Check(right) {
        return Ok(Owned::not_implemented());
    }
    let is_equality = matches!(op, Py_EQ | Py_NE);
    if is_equality && Py_SIZE(left) != Py_SIZE(right) {
        return (op == Py_NE).into_py();
    }
    let pair_at = |index| Some((*list_items(left).get(index)?, *list_items(right).get(index)?));
    let mut index = identical_prefix(list_items(left), list_items(right));
    while let Some((mine, theirs)) = pair_at(index)
        && items_equal(mine, theirs)?
    {
        index += 1;
    }
    match pair_at(index) {
        None => compare_values(Py_SIZE(left), Py_SIZE(right), op).into_py(),
        Some(_) if is_equality => (op == Py_NE).into_py(),
        Some((mine, theirs)) => compare_items(mine, theirs, op),
    }
}

#[inline]
pub unsafe fn list_append(list: *mut PyListObject, item: *mut PyObject) -> PyResult {
    probe!(list_append(list, item));
    app1(list, item).check().map(|_| Owned::none())
}

#[inline]
pub unsafe fn list_pop_impl(list: *mut PyListObject, index: Py_ssize_t) -> PyResult {
    let last = Py_SIZE(list) - 1;
    if last < 0 {
        return raise!(PyExc_IndexError, "pop from empty list");
    }
    let index = if index < 0 { index + last + 1 } else { index };
    let place = item_place(list, index, Purpose::Popping)?;
    let item = Owned::steal(*place);
    if index != last {
        place.add(1).copy_to(place, (last - index) as usize);
    }
    list_resize(list, last).map(|()| item)
}

unsafe fn position(
    list: *mut PyListObject,
    value: *mut PyObject,
    start: isize,
    stop: isize,
) -> PyResult<Option<isize>> {
    for (index, item) in (start..stop).zip(live_items(list, start)) {
        if items_equal(item, value)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

unsafe fn list_index_impl(
    list: *mut PyListObject,
    value: *mut PyObject,
    start: SliceIndex,
    stop: SliceIndex,
) -> PyResult<isize> {
    let stop = if stop.0 < 0 { stop.0 + Py_SIZE(list) } else { stop.0 };
    position(list, value, clamp_index(start.0, Py_SIZE(list)), stop)?
        .ok_or_else(|| raise!(PyExc_ValueError, "{} is not in list", Repr(value)))
}

unsafe fn list_remove(list: *mut PyListObject, value: *mut PyObject) -> PyResult<()> {
    match position(list, value, 0, PY_SSIZE_T_MAX)? {
        Some(index) => splice(list, index, index + 1, &[]),
        None => raise!(PyExc_ValueError, "list.remove(x): x not in list"),
    }
}

unsafe fn list_count(list: *mut PyListObject, value: *mut PyObject) -> PyResult<usize> {
    live_items(list, 0).map(|item| items_equal(item, value).map(usize::from)).sum()
}

unsafe fn list_copy_impl(list: *mut PyListObject) -> PyResult {
    list_slice(list, 0, PY_SSIZE_T_MAX)
}

unsafe fn list___sizeof___impl(list: *mut PyListObject) -> Py_ssize_t {
    (*Py_TYPE(list)).tp_basicsize + (*list).allocated * ITEM_SIZE as Py_ssize_t
}

const LIST_METHODS: *mut PyMethodDef = methods![
    list_subscript [COEXIST]: "__getitem__(key, /)", "Return self[key].";
    list___reversed___impl: "__reversed__($self, /)", "Return an iterator from the last item to the first.";
    list___sizeof___impl: "__sizeof__($self, /)", "Return the size of the list in memory, in bytes.";
    _list_clear: "clear($self, /)", "Remove every item.";
    list_copy_impl: "copy($self, /)", "Return a shallow copy.";
    list_append: "append($self, object, /)", "Add object at the end.";
    ins1: "insert($self, index, object, /)", "Add object in front of the item at index.";
    list_extend: "extend($self, iterable, /)", "Add each item of iterable at the end.";
    list_pop_impl: "pop($self, index=-1, /)", "Remove and return the item at index.";
    list_remove: "remove($self, value, /)", "Remove the first item that equals value.";
    list_index_impl: "index($self, value, start=0, stop=sys.maxsize, /)", "Return where value first occurs.";
    list_count: "count($self, value, /)", "Return how often value occurs.";
    list_reverse_impl: "reverse($self, /)", "Reverse the order of the items, in place.";
    list_sort_impl: "sort($self, /, *, key=None, reverse=False)", "Sort in place; equal items keep their order.";
];

#[unsafe(no_mangle)]
pub static mut PyList_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(list_dealloc),
    tp_repr: reprfunc!(list_repr),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: Some(list_length),
        sq_concat: binaryfunc!(list_concat),
        sq_repeat: ssizeargfunc!(list_repeat),
        sq_item: ssizeargfunc!(list_item),
        sq_ass_item: ssizeobjargproc!(list_ass_item),
        sq_contains: objobjproc!(list_contains),
        sq_inplace_concat: binaryfunc!(list_inplace_concat),
        sq_inplace_repeat: ssizeargfunc!(list_inplace_repeat),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: Some(list_length),
        mp_subscript: binaryfunc!(list_subscript),
        mp_ass_subscript: objobjargproc!(list_ass_subscript),
    }),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE | LIST_SUBCLASS),
    tp_doc: c"list(iterable=(), /)\n--\n\nA mutable sequence.".as_ptr(),
    tp_traverse: Some(list_traverse),
    tp_clear: inquiry!(_list_clear),
    tp_richcompare: richcmpfunc!(list_richcompare),
    tp_iter: getiterfunc!(list_iter),
    tp_methods: LIST_METHODS,
    tp_init: initproc!(list___init___impl: "list(iterable=(), /)", exact PyList_Type),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(list_new),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyListObject>(c"list")
};
