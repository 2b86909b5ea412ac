//! The iterators over a list, forwards and backwards (Objects/listobject.c).

use crate::objects::enumerate::*;
use crate::python::*;

pub(super) unsafe fn list_iter(list: *mut PyObject) -> PyResult {
    new_index_iterator(&raw mut PyListIter_Type, list)
}

unsafe fn listiter_next(iterator: *mut IndexIterator) -> *mut PyObject {
    next_by_index(iterator, |list, index| Py_NewRef(PyList_GET_ITEM(list, index)))
}

#[unsafe(no_mangle)]
pub static mut PyListIter_Type: PyTypeObject = index_iterator_type(c"list_iterator", iternextfunc!(listiter_next));

pub(super) unsafe fn list___reversed___impl(list: *mut PyObject) -> PyResult {
    new_reverse_iterator(&raw mut PyListRevIter_Type, list, Py_SIZE(list))
}

unsafe fn listreviter_next(iterator: *mut IndexIterator) -> Option<Owned> {
    let IndexIterator { it_seq: list, it_index: index, .. } = *iterator;
    if list.is_null() || index as usize >= Py_SIZE(list) as usize {
        return exhaust_reverse_iterator(iterator);
    }
    let item = PyList_GET_ITEM(list, index);
    (*iterator).it_index = index - 1;
    Some(Owned::new_ref(item))
}

pub unsafe fn take_from_reversed_list(iterator: *mut IndexIterator, room: &mut [*mut PyObject]) -> usize {
    let IndexIterator { it_seq: list, it_index: index, .. } = *iterator;
    if list.is_null() || index as usize >= Py_SIZE(list) as usize {
        return 0;
    }
    let waiting = &list_items(list)[..=index as usize];
    let taken = take_from_array(&waiting[waiting.len().saturating_sub(room.len())..], room);
    room[..taken].reverse();
    (*iterator).it_index -= taken as Py_ssize_t;
    taken
}

unsafe fn listreviter_reduce(iterator: *mut IndexIterator) -> PyResult {
    match (*iterator).it_seq {
        list if list.is_null() => (builtin_named(id!("iter")), (PyList_New(0).owned(),)).into_py(),
        list => (builtin_named(id!("reversed")), (list,), (*iterator).it_index).into_py(),
    }
}

#[unsafe(no_mangle)]
pub static mut PyListRevIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: methods![
        reversed_len: "__length_hint__()", "Return how many items are left.";
        listreviter_reduce: "__reduce__()", "Return the state, for pickling.";
        reversed_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    ..index_iterator_type(c"list_reverseiterator", iternextfunc!(listreviter_next))
};
