//! `set` and `frozenset`: their life cycle and C API (Objects/setobject.c).

mod algebra;
mod iterator;
mod protocols;
mod table;

pub use iterator::*;
pub use protocols::*;
pub use table::*;

use crate::python::*;

static mut EMPTY_FROZENSET: *mut PyObject = null_mut();

#[inline(always)]
unsafe fn set_add_key(set: Set, key: *mut PyObject) -> PyResult<()> {
    set_add_entry(set, key, quick_hash(key)?)
}

#[inline(always)]
unsafe fn set_contains_key(set: Set, key: *mut PyObject) -> PyResult<bool> {
    set_contains_entry(set, key, quick_hash(key)?)
}

#[inline(always)]
unsafe fn set_discard_key(set: Set, key: *mut PyObject) -> PyResult<bool> {
    set_discard_entry(set, key, quick_hash(key)?)
}

unsafe fn set_update_internal(set: Set, other: *mut PyObject) -> PyResult<()> {
    if PyList_CheckExact(other) || PyTuple_CheckExact(other) {
        for key in (0..).map_while(|index| fast_items(other).get(index).map(|&key| Owned::new_ref(key))) {
            set_add_key(set, *key)?;
        }
    } else if PyAnySet_Check(other) {
        set_merge(set, other.cast())?;
    } else if PyDict_CheckExact(other) {
        reserve(set, PyDict_GET_SIZE(other))?;
        for entry in dict_entries(other) {
            set_add_entry(set, entry.me_key, entry.me_hash)?;
        }
    } else {
        for key in iterate(other)? {
            set_add_key(set, *key?)?;
        }
    }
    Ok(())
}

/// `iterable` may be NULL.
unsafe fn make_new_set(ty: *mut PyTypeObject, iterable: *mut PyObject) -> PyResult {
    let mask = PySet_MINSIZE as Py_ssize_t - 1;
    let object = new_gc_object(ty, |ob_base| PySetObject { ob_base, mask, hash: -1, ..PySetObject::ZEROED })?;
    let set = object.cast::<PySetObject>();
    (*set).table = small_table(set);
    if !iterable.is_null() && PyAnySet_CheckExact(iterable) {
        set_merge(set, iterable.cast())?;
    } else if !iterable.is_null() {
        set_update_internal(set, iterable)?;
    }
    Ok(object)
}

/// An exact `set` or `frozenset`, whichever `model` is an instance of.
unsafe fn make_new_set_basetype(model: Set, iterable: *mut PyObject) -> PyResult {
    let is_frozen = !PySet_CheckExact(model) && PyFrozenSet_Check(model);
    make_new_set(if is_frozen { &raw mut PyFrozenSet_Type } else { &raw mut PySet_Type }, iterable)
}

unsafe fn frozenset_new(ty: *mut PyTypeObject, args: &[*mut PyObject]) -> PyResult {
    let iterable = at_most_one_argument(CText((*ty).tp_name), args)?.unwrap_or_default();
    if ty != &raw mut PyFrozenSet_Type {
        return make_new_set(ty, iterable);
    }
    if !iterable.is_null() && PyFrozenSet_CheckExact(iterable) {
        return Ok(Owned::new_ref(iterable));
    }
    if iterable.is_null() && !EMPTY_FROZENSET.is_null() {
        return Ok(Owned::new_ref(EMPTY_FROZENSET));
    }
    let set = make_new_set(ty, iterable)?;
    if PySet_GET_SIZE(*set) > 0 {
        return Ok(set);
    }
    if EMPTY_FROZENSET.is_null() {
        EMPTY_FROZENSET = set.into_raw();
    }
    Ok(Owned::new_ref(EMPTY_FROZENSET))
}

unsafe fn set_dealloc(set: Set) {
    dealloc_nested(set, || {
        if !(*set).weakreflist.is_null() {
            PyObject_ClearWeakRefs(set.cast());
        }
        release_table(set);
    });
}

unsafe extern "C" fn set_traverse(set: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    for entry in entries(set.cast()) {
        Py_VISIT!(visit, arg, entry.key);
    }
    0
}

#[inline(always)]
unsafe fn checked(object: *mut PyObject, is_suitable: unsafe fn(*mut PyObject) -> bool) -> PyResult<Set> {
    if is_suitable(object) { Ok(object.cast()) } else { bad_internal_call() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_New(iterable: *mut PyObject) -> *mut PyObject {
    make_new_set(&raw mut PySet_Type, iterable).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrozenSet_New(iterable: *mut PyObject) -> *mut PyObject {
    make_new_set(&raw mut PyFrozenSet_Type, iterable).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Size(set: *mut PyObject) -> Py_ssize_t {
    checked(set, PyAnySet_Check).map(|set| (*set).used).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Clear(set: *mut PyObject) -> c_int {
    checked(set, PySet_Check).map(|set| set_clear_internal(set)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Contains(set: *mut PyObject, key: *mut PyObject) -> c_int {
    c_result(|| set_contains_key(checked(set, PyAnySet_Check)?, key))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Discard(set: *mut PyObject, key: *mut PyObject) -> c_int {
    c_result(|| set_discard_key(checked(set, PySet_Check)?, key))
}

/// A frozenset may be filled until someone else has seen it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Add(set: *mut PyObject, key: *mut PyObject) -> c_int {
    c_result(|| {
        set_add_key(checked(set, |set| PySet_Check(set) || PyFrozenSet_Check(set) && Py_REFCNT(set) == 1)?, key)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Pop(set: *mut PyObject) -> *mut PyObject {
    c_result(|| set_pop(checked(set, PySet_Check)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySet_Update(set: *mut PyObject, iterable: *mut PyObject) -> c_int {
    c_result(|| set_update_internal(checked(set, PySet_Check)?, iterable))
}

/// The key is borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySet_NextEntry(
    set: *mut PyObject,
    position: *mut Py_ssize_t,
    key: *mut *mut PyObject,
    hash: *mut Py_hash_t,
) -> c_int {
    c_result(|| {
        let entry = set_next(checked(set, PyAnySet_Check)?, &mut *position);
        Ok(entry.map(|entry| (*key, *hash) = (entry.key, entry.hash)).is_some())
    })
}

/// Sets have no free list; C code still asks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_ClearFreeList() -> c_int {
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySet_Fini() {
    Py_CLEAR(&raw mut EMPTY_FROZENSET);
}
