//! The iterators over a dict's keys, values and items (Objects/dictobject.c).

use crate::python::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dictiterobject {
    pub ob_base: PyObject,
    /// NULL once exhausted.
    pub di_dict: *mut PyDictObject,
    /// The size that the dict must keep.
    pub di_used: Py_ssize_t,
    pub di_pos: Py_ssize_t,
    /// The pair that an iterator over items reuses.
    pub di_result: *mut PyObject,
    pub len: Py_ssize_t,
}

#[inline]
pub(super) unsafe fn dictiter_new(dict: *mut PyDictObject, ty: *mut PyTypeObject) -> PyResult {
    let pair = if ty == &raw mut PyDictIterItem_Type { Some(((), ()).into_py()?) } else { None };
    let count = (*dict).ma_used;
    new_gc_object(ty, |ob_base| dictiterobject {
        ob_base,
        di_dict: Py_NewRef(dict),
        di_used: count,
        di_pos: 0,
        di_result: pair.into_raw(),
        len: count,
    })
}

pub(super) unsafe fn dict_iter(dict: *mut PyDictObject) -> PyResult {
    dictiter_new(dict, &raw mut PyDictIterKey_Type)
}

/// The next item, borrowed.
#[inline(always)]
pub unsafe fn advance_dict_iterator(iterator: *mut dictiterobject) -> PyResult<Option<PyDictKeyEntry>> {
    let dict = (*iterator).di_dict;
    if dict.is_null() {
        return Ok(None);
    }
    if (*iterator).di_used != (*dict).ma_used {
        // The error repeats even if the dict gets its old size back.
        (*iterator).di_used = -1;
        return raise!(PyExc_RuntimeError, "dictionary changed size during iteration");
    }
    let entry = dict_next_entry(dict, &mut (*iterator).di_pos);
    match entry {
        Some(_) => (*iterator).len -= 1,
        None => _ = end_iteration(&raw mut (*iterator).di_dict),
    }
    Ok(entry)
}

pub unsafe fn take_from_dict_items(iterator: *mut dictiterobject, room: &mut [*mut PyObject]) -> usize {
    let (dict, mut position) = ((*iterator).di_dict, (*iterator).di_pos);
    if dict.is_null() || (*iterator).di_used != (*dict).ma_used {
        return 0;
    }
    let taken = take_as_tuples(room, || dict_next_entry(dict, &mut position).map(|it| [it.me_key, it.me_value]));
    (*iterator).di_pos = position;
    (*iterator).len -= taken as Py_ssize_t;
    taken
}

unsafe fn dictiter_iternextkey(iterator: *mut dictiterobject) -> PyResult<Option<Owned>> {
    Ok(advance_dict_iterator(iterator)?.map(|entry| Owned::new_ref(entry.me_key)))
}

unsafe fn dictiter_iternextvalue(iterator: *mut dictiterobject) -> PyResult<Option<Owned>> {
    Ok(advance_dict_iterator(iterator)?.map(|entry| Owned::new_ref(entry.me_value)))
}

unsafe fn dictiter_iternextitem(iterator: *mut dictiterobject) -> PyResult<Option<Owned>> {
    let Some(entry) = advance_dict_iterator(iterator)? else { return Ok(None) };
    recycled_pair((*iterator).di_result, Owned::new_ref(entry.me_key), Owned::new_ref(entry.me_value)).map(Some)
}

unsafe fn dictiter_len(iterator: *mut dictiterobject) -> Py_ssize_t {
    let dict = (*iterator).di_dict;
    if !dict.is_null() && (*iterator).di_used == (*dict).ma_used { (*iterator).len.max(0) } else { 0 }
}

unsafe fn dictiter_reduce(iterator: *mut dictiterobject) -> PyResult {
    let copy = new_gc_object(Py_TYPE(iterator), |_| {
        Py_XINCREF((*iterator).di_dict);
        Py_XINCREF((*iterator).di_result);
        dictiterobject { ob_base: PyObject_HEAD_INIT(Py_TYPE(iterator)), ..*iterator }
    })?;
    reduce_to_remaining_items(copy)
}

const METHODS: *mut PyMethodDef = methods![
    dictiter_len: "__length_hint__()", "Return how many items are left.";
    dictiter_reduce: "__reduce__()", "Return the state, for pickling.";
];

const fn dict_iterator_type(name: &'static CStr, next: Option<iternextfunc>) -> PyTypeObject {
    PyTypeObject { tp_methods: METHODS, ..iterator_type!(dictiterobject, name, next; di_dict, di_result) }
}

#[unsafe(no_mangle)]
pub static mut PyDictIterKey_Type: PyTypeObject =
    dict_iterator_type(c"dict_keyiterator", iternextfunc!(dictiter_iternextkey));
#[unsafe(no_mangle)]
pub static mut PyDictIterValue_Type: PyTypeObject =
    dict_iterator_type(c"dict_valueiterator", iternextfunc!(dictiter_iternextvalue));
#[unsafe(no_mangle)]
pub static mut PyDictIterItem_Type: PyTypeObject =
    dict_iterator_type(c"dict_itemiterator", iternextfunc!(dictiter_iternextitem));
