//! The immutable mapping that a context keeps its variables in (Python/hamt.c).

use super::trie::{Entry, Probe, all_entries, new_node};
use crate::python::*;

#[repr(C)]
pub(super) struct Hamt {
    ob_base: PyObject,
    root: *mut PyObject,
    weakreflist: *mut PyObject,
    count: Py_ssize_t,
}

unsafe fn with_root(root: Owned, count: Py_ssize_t) -> PyResult {
    new_gc_object(&raw mut HAMT_TYPE, |ob_base| Hamt { ob_base, root: root.into_raw(), weakreflist: null_mut(), count })
}

pub(super) unsafe fn empty_hamt() -> PyResult {
    static mut EMPTY: *mut PyObject = null_mut();
    if EMPTY.is_null() {
        EMPTY = with_root(new_node(0, &[])?, 0)?.into_raw();
    }
    Ok(Owned::new_ref(EMPTY))
}

pub(super) unsafe fn hamt_find(map: *mut Hamt, key: *mut PyObject) -> PyResult<Option<Owned>> {
    if (*map).count == 0 {
        return Ok(None);
    }
    Ok(Probe::new(key)?.find((*map).root)?.map(|value| Owned::new_ref(value)))
}

pub(super) unsafe fn hamt_assoc(map: *mut Hamt, key: *mut PyObject, value: *mut PyObject) -> PyResult {
    let (root, is_new) = Probe::new(key)?.assoc((*map).root, value)?;
    if *root == (*map).root { map.into_py() } else { with_root(root, (*map).count + isize::from(is_new)) }
}

pub(super) unsafe fn hamt_without(map: *mut Hamt, key: *mut PyObject) -> PyResult {
    Probe::new(key)?.without((*map).root)?.map_or_else(|| map.into_py(), |root| with_root(root, (*map).count - 1))
}

pub(super) unsafe fn hamt_len(map: *mut Hamt) -> Py_ssize_t {
    (*map).count
}

pub(super) unsafe fn hamt_subscript(map: *mut Hamt, key: *mut PyObject) -> PyResult {
    hamt_find(map, key)?.ok_or_else(|| key_error(key))
}

pub(super) unsafe fn hamt_contains(map: *mut Hamt, key: *mut PyObject) -> PyResult<bool> {
    Ok(hamt_find(map, key)?.is_some())
}

pub(super) unsafe fn hamt_get(map: *mut Hamt, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    hamt_find(map, key)?.map_or_else(|| default.into_py(), Ok)
}

unsafe fn hamt_equal(left: *mut Hamt, right: *mut Hamt) -> PyResult<bool> {
    if left == right || (*left).count != (*right).count {
        return Ok(left == right);
    }
    for Entry { key, value } in all_entries((*left).root) {
        if !hamt_find(right, key)?.map_or(Ok(false), |other| same_or_equal(value, *other))? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) unsafe fn hamt_richcompare(left: *mut Hamt, right: *mut PyObject, op: c_int) -> PyResult {
    if Py_TYPE(right) != Py_TYPE(left) || !matches!(op, Py_EQ | Py_NE) {
        return Ok(Owned::not_implemented());
    }
    (hamt_equal(left, right.cast())? == (op == Py_EQ)).into_py()
}

unsafe fn hamt_dealloc(map: *mut Hamt) {
    PyObject_GC_UnTrack(map.cast());
    PyObject_ClearWeakRefs(map.cast());
    Py_DECREF((*map).root);
    free_instance(map);
}

/// The map cannot change, so an iterator can gather its items at the start.
#[repr(C)]
struct HamtIterator {
    ob_base: PyObject,
    items: *mut PyObject,
    position: usize,
}

unsafe fn new_iterator(ty: *mut PyTypeObject, map: *mut Hamt, item: impl Fn(Entry) -> PyResult) -> PyResult {
    let items = all_entries((*map).root).into_iter().map(item).collect::<PyResult<Vec<_>>>()?;
    let items = PyList_AsTuple(*items.into_py()?).owned()?;
    new_gc_object(ty, |ob_base| HamtIterator { ob_base, items: items.into_raw(), position: 0 })
}

pub(super) unsafe fn hamt_keys(map: *mut Hamt) -> PyResult {
    new_iterator(&raw mut HAMT_KEYS_TYPE, map, |entry| entry.key.into_py())
}

pub(super) unsafe fn hamt_values(map: *mut Hamt) -> PyResult {
    new_iterator(&raw mut HAMT_VALUES_TYPE, map, |entry| entry.value.into_py())
}

pub(super) unsafe fn hamt_items(map: *mut Hamt) -> PyResult {
    new_iterator(&raw mut HAMT_ITEMS_TYPE, map, |entry| (entry.key, entry.value).into_py())
}

unsafe fn iterator_next(iterator: *mut HamtIterator) -> Option<Owned> {
    let item = tuple_items((*iterator).items).get((*iterator).position)?;
    (*iterator).position += 1;
    Some(Owned::new_ref(*item))
}

unsafe fn iterator_len(iterator: *mut HamtIterator) -> Py_ssize_t {
    Py_SIZE((*iterator).items)
}

const fn hamt_iterator_type(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_as_mapping: static_table!(PyMappingMethods { mp_length: lenfunc!(iterator_len) }),
        ..iterator_type!(HamtIterator, name, iternextfunc!(iterator_next); items)
    }
}

pub(super) static mut HAMT_KEYS_TYPE: PyTypeObject = hamt_iterator_type(c"keys");
pub(super) static mut HAMT_VALUES_TYPE: PyTypeObject = hamt_iterator_type(c"values");
pub(super) static mut HAMT_ITEMS_TYPE: PyTypeObject = hamt_iterator_type(c"items");

unsafe extern "C" fn hamt_new(_: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    empty_hamt().into_c()
}

pub(super) static mut HAMT_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(hamt_dealloc),
    tp_as_sequence: static_table!(PySequenceMethods { sq_contains: objobjproc!(hamt_contains) }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(hamt_len),
        mp_subscript: binaryfunc!(hamt_subscript),
    }),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(Hamt: root),
    tp_richcompare: richcmpfunc!(hamt_richcompare),
    tp_weaklistoffset: field_offset!(Hamt, weakreflist),
    tp_iter: getiterfunc!(hamt_keys),
    tp_methods: methods![
        hamt_assoc: "set(key, value, /)", "Return a copy in which key has this value.";
        hamt_get: "get(key, default=None, /)", "Return the value of key, or the default.";
        hamt_without: "delete(key, /)", "Return a copy without key.";
        hamt_items: "items()", "Iterate over the pairs.";
        hamt_keys: "keys()", "Iterate over the keys.";
        hamt_values: "values()", "Iterate over the values.";
    ],
    tp_new: Some(hamt_new),
    ..PyTypeObject::new::<Hamt>(c"hamt")
};
