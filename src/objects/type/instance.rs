//! The instances of classes: allocating, traversing and destroying them (Objects/typeobject.c).
//!
//! A class statement extends its base's struct:
//!
//! ```text
//! | the C base's fields | one pointer for each of __slots__ | __dict__ | __weakref__ |
//! ```
//!
//! Each `subtype_*` function deals with the part that classes added, then hands over to the nearest C base.

use super::*;

/// A zeroed instance with room for `items`, tracked if its type has GC.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_GenericAlloc(ty: *mut PyTypeObject, items: Py_ssize_t) -> *mut PyObject {
    probe!(PyType_GenericAlloc(ty, items));
    // One item more than asked for, which some types use as a terminator.
    let Some(size) = checked_instance_size(ty, items.saturating_add(1)) else { return no_memory() };
    let object = if PyType_IS_GC(ty) { _PyObject_GC_Malloc(size) } else { PyObject_Malloc(size).cast() };
    if object.is_null() {
        return no_memory();
    }
    zero_fields(object, size);
    if is_heap_type(ty) {
        Py_INCREF(ty);
    }
    PyObject_INIT(object, ty);
    if (*ty).tp_itemsize != 0 {
        Py_SET_SIZE(object, items);
    }
    if PyType_IS_GC(ty) {
        _PyObject_GC_TRACK(object);
    }
    object
}

/// Most instances are so small that two overlapping stores beat a call to `memset`.
#[inline(always)]
unsafe fn zero_fields(object: *mut PyObject, size: usize) {
    let bytes = object.cast::<u8>();
    if (32..=64).contains(&size) {
        bytes.write_bytes(0, 32);
        bytes.add(size - 32).write_bytes(0, 32);
    } else {
        bytes.write_bytes(0, size);
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyType_GenericNew(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    new_instance(ty).into_c()
}

/// The fields of `object` that hold the `__slots__` which the class `ty` itself declared.
#[inline(always)]
unsafe fn slot_fields(ty: *mut PyTypeObject, object: *mut PyObject) -> impl Iterator<Item = *mut *mut PyObject> {
    let members = c_slice(PyHeapType_GET_MEMBERS(as_heap_type(ty)), Py_SIZE(ty));
    members.iter().map(move |member| object.byte_offset(member.offset).cast())
}

#[inline(never)]
pub unsafe extern "C" fn subtype_traverse(object: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    visit_instance(object, visit, arg)
}

/// In line, so that the collector's visitor is too.
#[inline(always)]
pub unsafe fn visit_instance(object: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    let ty = Py_TYPE(object);
    let mut base = ty;
    while (*base).tp_traverse == Some(subtype_traverse) {
        for field in slot_fields(base, object) {
            Py_VISIT!(visit, arg, *field);
        }
        base = (*base).tp_base;
    }
    if (*ty).tp_dictoffset != (*base).tp_dictoffset {
        Py_VISIT!(visit, arg, *_PyObject_GetDictPtr(object));
    }
    if is_heap_type(ty) {
        Py_VISIT!(visit, arg, ty);
    }
    (*base).tp_traverse.map_or(0, |traverse| traverse(object, visit, arg))
}

#[inline(never)]
pub(super) unsafe extern "C" fn subtype_clear(object: *mut PyObject) -> c_int {
    let ty = Py_TYPE(object);
    let mut base = ty;
    while (*base).tp_clear == Some(subtype_clear) {
        slot_fields(base, object).for_each(|field| Py_CLEAR(field));
        base = (*base).tp_base;
    }
    if (*ty).tp_dictoffset != (*base).tp_dictoffset {
        Py_CLEAR(_PyObject_GetDictPtr(object));
    }
    (*base).tp_clear.map_or(0, |clear| clear(object))
}

/// The `tp_dealloc` of every class.
#[inline(never)]
pub unsafe extern "C" fn subtype_dealloc(object: *mut PyObject) {
    probe!(subtype_dealloc(object));
    if !PyType_IS_GC(Py_TYPE(object)) {
        return dealloc_plain_instance(object);
    }
    if _PyObject_GC_IS_TRACKED(object) {
        _PyObject_GC_UNTRACK(object);
    }
    // The trashcan, but one level early: the C base's own trashcan must never put off a half-destroyed object.
    let thread = PyThreadState_GET();
    if (*thread).trash_delete_nesting + 1 >= PyTrash_UNWIND_LEVEL {
        return _PyTrash_thread_deposit_object(object);
    }
    (*thread).trash_delete_nesting += 1;
    dealloc_container_instance(object);
    (*thread).trash_delete_nesting -= 1;
    if !(*thread).trash_delete_later.is_null() && (*thread).trash_delete_nesting <= 0 {
        _PyTrash_thread_destroy_chain();
    }
}

#[inline(always)]
unsafe fn nearest_c_base(mut ty: *mut PyTypeObject) -> *mut PyTypeObject {
    while (*ty).tp_dealloc == Some(subtype_dealloc) {
        ty = (*ty).tp_base;
    }
    ty
}

/// An instance without GC has no slots, dict or weak references of a class's making.
unsafe fn dealloc_plain_instance(object: *mut PyObject) {
    let ty = Py_TYPE(object);
    if (*ty).tp_finalize.is_some() && PyObject_CallFinalizerFromDealloc(object) < 0 {
        return;
    }
    if let Some(del) = (*Py_TYPE(object)).tp_del {
        del(object);
        if Py_REFCNT(object) > 0 {
            return;
        }
    }
    dealloc_as_base(object, nearest_c_base(Py_TYPE(object)));
}

#[inline(always)]
unsafe fn dealloc_container_instance(object: *mut PyObject) {
    let base = nearest_c_base(Py_TYPE(object));
    let owns_weakrefs = (*Py_TYPE(object)).tp_weaklistoffset != 0 && (*base).tp_weaklistoffset == 0;
    if (*Py_TYPE(object)).tp_finalize.is_some() || (*Py_TYPE(object)).tp_del.is_some() {
        if finalize_instance(object, owns_weakrefs) {
            return note!("the finalizer stored a new reference, so the object lives on");
        }
    } else if owns_weakrefs && !(*PyObject_GET_WEAKREFS_LISTPTR(object)).is_null() {
        PyObject_ClearWeakRefs(object);
    }
    // Read only now, because a finalizer may have assigned `__class__`.
    let ty = Py_TYPE(object);
    let mut class = ty;
    while (*class).tp_dealloc == Some(subtype_dealloc) {
        slot_fields(class, object).for_each(|field| Py_CLEAR(field));
        class = (*class).tp_base;
    }
    if (*ty).tp_dictoffset != 0 && (*class).tp_dictoffset == 0 {
        Py_CLEAR(_PyObject_GetDictPtr(object));
    }
    // A C base with GC expects to untrack the object itself.
    if PyType_IS_GC(class) {
        _PyObject_GC_TRACK(object);
    }
    dealloc_as_base(object, class);
}

/// Runs `__del__`, the weak reference callbacks and `tp_del`, in that order. Says whether the object came back to
/// life. It is tracked only while a finalizer holds it: with a count of zero the collector would take it for garbage.
#[inline(never)]
unsafe fn finalize_instance(object: *mut PyObject, owns_weakrefs: bool) -> bool {
    if (*Py_TYPE(object)).tp_finalize.is_some() {
        _PyObject_GC_TRACK(object);
        if PyObject_CallFinalizerFromDealloc(object) < 0 {
            return true;
        }
        _PyObject_GC_UNTRACK(object);
    }
    if owns_weakrefs {
        PyObject_ClearWeakRefs(object);
    }
    if let Some(del) = (*Py_TYPE(object)).tp_del {
        _PyObject_GC_TRACK(object);
        del(object);
        if Py_REFCNT(object) > 0 {
            return true;
        }
        _PyObject_GC_UNTRACK(object);
    }
    // References made since then die without their callbacks.
    while owns_weakrefs && !(*PyObject_GET_WEAKREFS_LISTPTR(object)).is_null() {
        _PyWeakref_ClearRef(*PyObject_GET_WEAKREFS_LISTPTR(object));
    }
    false
}

#[inline(always)]
unsafe fn dealloc_as_base(object: *mut PyObject, base: *mut PyTypeObject) {
    let ty = Py_TYPE(object);
    (*base).tp_dealloc.unwrap_unchecked()(object);
    if is_heap_type(ty) {
        Py_DECREF(ty);
    }
}

/// A C base that has a dict may want a say in how it is read or replaced. This finds that base's descriptor, and
/// the slot of it that `pick` chooses.
unsafe fn builtin_dict_descriptor<Slot>(
    object: *mut PyObject,
    pick: impl Fn(*mut PyTypeObject) -> Option<Slot>,
) -> PyResult<Option<(Owned, Slot)>> {
    let Some(base) = base_chain(Py_TYPE(object)).find(|&ty| (*ty).tp_dictoffset != 0 && !is_heap_type(ty)) else {
        return Ok(None);
    };
    match Owned::new_ref_or_none(_PyType_Lookup(base, id!("__dict__"))).map(|descr| (pick(Py_TYPE(*descr)), descr)) {
        Some((Some(slot), descr)) => Ok(Some((descr, slot))),
        _ => raise!(PyExc_TypeError, "this __dict__ descriptor does not support '{:.200}' objects", type_name(object)),
    }
}

unsafe fn subtype_dict(object: *mut PyObject) -> PyResult {
    match builtin_dict_descriptor(object, |ty| (*ty).tp_descr_get)? {
        Some((descr, get)) => get(*descr, object, Py_TYPE(object).cast()).owned(),
        None => PyObject_GenericGetDict(object, null_mut()).owned(),
    }
}

unsafe fn subtype_setdict(object: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    match builtin_dict_descriptor(object, |ty| (*ty).tp_descr_set)? {
        Some((descr, set)) => set(*descr, object, value).status(),
        None => replace_instance_dict(object, value),
    }
}

unsafe fn subtype_getweakref(object: *mut PyObject) -> PyResult {
    if (*Py_TYPE(object)).tp_weaklistoffset == 0 {
        return raise!(PyExc_AttributeError, "This object has no __weakref__");
    }
    (*PyObject_GET_WEAKREFS_LISTPTR(object)).into_py()
}

/// The `tp_getset` of a class that adds a dict, a weak reference list, both or neither.
pub(super) unsafe fn subtype_getsets(adds_dict: bool, adds_weakrefs: bool) -> *mut PyGetSetDef {
    const BOTH: *mut PyGetSetDef = getsets![
        "__dict__" => subtype_dict, subtype_setdict, "The attributes of the instance.";
        "__weakref__" => subtype_getweakref, "The first weak reference to the instance, or None.";
    ];
    const DICT_ONLY: *mut PyGetSetDef =
        getsets!["__dict__" => subtype_dict, subtype_setdict, "The attributes of the instance.";];
    match (adds_dict, adds_weakrefs) {
        (true, true) => BOTH,
        (true, false) => DICT_ONLY,
        (false, true) => BOTH.add(1),
        (false, false) => null_mut(),
    }
}
