//! `type` itself: calling a class, getting and setting its attributes, and destroying it (Objects/typeobject.c).

use super::subclasses::{remove_all_subclasses, type___subclasses___impl};
use super::update::update_slot;
use super::*;

#[cold]
pub(super) unsafe fn cannot_instantiate<R: Failure>(ty: *mut PyTypeObject) -> R {
    raise!(PyExc_TypeError, "cannot create '{:.100}' instances", name_of(ty))
}

/// `cls(...)`: `tp_new` makes an object, and `tp_init` fills it in if it is an instance of the class.
#[inline(never)]
pub unsafe extern "C" fn type_call(class: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    probe!(type_call(class, args, kwargs));
    let ty = class.cast::<PyTypeObject>();
    let Some(new) = (*ty).tp_new else { return cannot_instantiate(ty) };
    let object = checked_result(class, new(ty, args, kwargs));
    if object.is_null() {
        return null_mut();
    }
    if ty == &raw mut PyType_Type && Py_SIZE(args) == 1 && !has_keywords(kwargs) {
        note!("type(x) only reports a type, so tp_init is skipped");
        return object;
    }
    if !PyObject_TypeCheck(object, ty) {
        note!("tp_new returned something that is not a {}, so tp_init is skipped", name_of(ty));
        return object;
    }
    if let Some(init) = (*Py_TYPE(object)).tp_init
        && init(object, args, kwargs) < 0
    {
        Py_DECREF(object);
        return null_mut();
    }
    object
}

/// `cls.name`.
#[inline(never)]
pub unsafe extern "C" fn type_getattro(class: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(type_getattro(class, name));
    let value = split_on_observer!(find_class_attribute(class.cast(), name));
    if value.is_null() && !error_occurred() {
        let class = name_of(class.cast());
        return raise!(PyExc_AttributeError, "type object '{class:.50}' has no attribute '{}'", Chars(name));
    }
    value
}

/// The rules of `PyObject_GenericGetAttr` with the metaclass as the type, except that the whole MRO stands in for the
/// instance dict, and that descriptors found there are asked too. NULL without an exception if the name is absent.
#[inline(always)]
pub unsafe fn find_class_attribute(ty: *mut PyTypeObject, name: *mut PyObject) -> *mut PyObject {
    let metatype = Py_TYPE(ty);
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    if ensure_type_ready(ty).is_err() {
        return null_mut();
    }
    let meta_attribute = Py_XNewRef(_PyType_Lookup(metatype, name));
    let meta_get = descriptor_getter(meta_attribute);
    if let Some(get) = meta_get
        && PyDescr_IsData(meta_attribute)
    {
        note!("data descriptor on the metaclass: yes");
        return get_and_release(get, meta_attribute, ty.cast(), metatype);
    }
    note!("data descriptor on the metaclass: no");
    let attribute = Py_XNewRef(_PyType_Lookup(ty, name));
    if !attribute.is_null() {
        Py_XDECREF(meta_attribute);
        let Some(get) = descriptor_getter(attribute) else { return attribute };
        note!(
            "{} found on {}, so call its __get__ with no instance",
            type_name(attribute),
            defining_class_name(ty, name)
        );
        return get_and_release(get, attribute, null_mut(), ty);
    }
    meta_get.map_or(meta_attribute, |get| get_and_release(get, meta_attribute, ty.cast(), Py_TYPE(ty)))
}

unsafe fn type_setattro(ty: *mut PyTypeObject, name: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    if !is_heap_type(ty) {
        return raise!(PyExc_TypeError, "can't set attributes of built-in/extension type '{}'", name_of(ty));
    }
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    // `update_slot` knows special names by their address, and a subclass of `str` cannot be interned.
    let name = interned_name(*PyUnicode_FromObject(name).owned()?);
    // Before, because the cache borrows the old value, whose finalizer may look the name up; after, in case it did.
    PyType_Modified(ty);
    _PyObject_GenericSetAttrWithDict(ty.cast(), *name, value, null_mut()).check()?;
    PyType_Modified(ty);
    if ascii_str(*name).is_some_and(|name| name.starts_with("__")) {
        update_slot(ty, *name);
    }
    Ok(())
}

unsafe fn type_repr(ty: *mut PyTypeObject) -> PyResult {
    concat_strs(&[id!("<class '"), *display_name(ty)?, id!("'>")])
}

unsafe extern "C" fn type_init(_: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> c_int {
    match Py_SIZE(args) {
        1 if has_keywords(kwargs) => raise!(PyExc_TypeError, "type.__init__() takes no keyword arguments"),
        1 | 3 => 0,
        _ => raise!(PyExc_TypeError, "type.__init__() takes 1 or 3 arguments"),
    }
}

unsafe fn type_dealloc(heap: *mut PyHeapTypeObject) {
    let ty = heap.cast::<PyTypeObject>();
    PyObject_GC_UnTrack(ty.cast());
    if !(*ty).tp_bases.is_null() {
        let pending = FetchedError::take();
        remove_all_subclasses(ty, (*ty).tp_bases);
        pending.restore();
    }
    PyObject_ClearWeakRefs(ty.cast());
    Py_XDECREF((*ty).tp_base);
    for field in [(*ty).tp_dict, (*ty).tp_bases, (*ty).tp_mro, (*ty).tp_cache, (*ty).tp_subclasses] {
        Py_XDECREF(field);
    }
    PyObject_Free((*ty).tp_doc.cast_mut().cast());
    for field in [(*heap).ht_name, (*heap).ht_qualname, (*heap).ht_slots] {
        Py_XDECREF(field);
    }
    release_cached_keys(heap);
    free_instance(ty);
}

unsafe fn release_cached_keys(heap: *mut PyHeapTypeObject) {
    let keys = (&raw mut (*heap).ht_cached_keys).replace(null_mut());
    if !keys.is_null() {
        _PyDictKeys_DecRef(keys);
    }
}

/// Every class is in a cycle, as its MRO starts with itself. The bases stay, since dying instances still need them.
unsafe fn type_clear(ty: *mut PyTypeObject) -> c_int {
    // Lookups made while the dict is being emptied must not be remembered.
    (*ty).tp_flags.remove(TypeFlags::HAVE_VERSION_TAG);
    PyType_Modified(ty);
    release_cached_keys(as_heap_type(ty));
    if !(*ty).tp_dict.is_null() {
        PyDict_Clear((*ty).tp_dict);
    }
    Py_CLEAR(&raw mut (*ty).tp_mro);
    0
}

unsafe fn type_prepare(_: *mut PyObject, _: &[*mut PyObject], _: *mut PyObject) -> *mut PyObject {
    PyDict_New()
}

unsafe fn type___instancecheck___impl(class: *mut PyObject, instance: *mut PyObject) -> PyResult<bool> {
    _PyObject_RealIsInstance(instance, class).truth()
}

unsafe fn type___subclasscheck___impl(class: *mut PyObject, subclass: *mut PyObject) -> PyResult<bool> {
    _PyObject_RealIsSubclass(subclass, class).truth()
}

/// Adds the attributes of a class and its bases, going by `__dict__` and `__bases__` so that proxies work too.
pub(super) unsafe fn merge_class_dict(names: *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    check_native_stack(c" while listing attributes")?;
    if let Some(dict) = lookup_attr(class, id!("__dict__"))? {
        PyDict_Update(names, *dict).check()?;
    }
    let Some(bases) = lookup_attr(class, id!("__bases__"))? else { return Ok(()) };
    (0..PySequence_Size(*bases).check()?)
        .try_for_each(|index| merge_class_dict(names, *PySequence_GetItem(*bases, index).owned()?))
}

unsafe fn type___dir___impl(class: *mut PyObject) -> PyResult {
    let names = PyDict_New().owned()?;
    merge_class_dict(*names, class)?;
    PyDict_Keys(*names).owned()
}

unsafe fn type___sizeof___impl(ty: *mut PyTypeObject) -> usize {
    if !is_heap_type(ty) {
        return size_of::<PyTypeObject>();
    }
    let keys = (*as_heap_type(ty)).ht_cached_keys;
    size_of::<PyHeapTypeObject>() + if keys.is_null() { 0 } else { _PyDict_KeysSize(keys) as usize }
}

const TYPE_METHODS: *mut PyMethodDef = methods![
    type_mro_impl: "mro($self, /)", "Compute the order in which the bases are searched.";
    type___subclasses___impl: "__subclasses__($self, /)", "List the direct subclasses that are alive.";
    type_prepare [CLASS]: "__prepare__(*args, **kwargs)", "Make the namespace that a class body runs in.";
    type___instancecheck___impl: "__instancecheck__($self, instance, /)", "Answer isinstance(instance, self).";
    type___subclasscheck___impl: "__subclasscheck__($self, subclass, /)", "Answer issubclass(subclass, self).";
    type___dir___impl: "__dir__($self, /)", "List the attributes of the class and its bases.";
    type___sizeof___impl: "__sizeof__($self, /)", "Return the size of the type object in bytes.";
];

#[unsafe(no_mangle)]
pub static mut PyType_Type: PyTypeObject = PyTypeObject {
    tp_itemsize: size_of::<PyMemberDef>() as Py_ssize_t,
    tp_dealloc: destructor!(type_dealloc),
    tp_repr: reprfunc!(type_repr),
    tp_call: Some(type_call),
    tp_getattro: Some(type_getattro),
    tp_setattro: setattrofunc!(type_setattro),
    tp_flags: type_flags!(HAVE_GC | BASETYPE | TYPE_SUBCLASS),
    tp_doc: c"type(object) gives the object's type; type(name, bases, dict) makes a class.".as_ptr(),
    tp_traverse: traverse_fields!(PyTypeObject: tp_dict, tp_cache, tp_mro, tp_bases, tp_base),
    tp_clear: inquiry!(type_clear),
    tp_weaklistoffset: field_offset!(PyTypeObject, tp_weaklist),
    tp_methods: TYPE_METHODS,
    tp_members: TYPE_MEMBERS,
    tp_getset: TYPE_GETSETS,
    tp_dictoffset: field_offset!(PyTypeObject, tp_dict),
    tp_init: Some(type_init),
    tp_new: Some(type_new),
    tp_free: Some(PyObject_GC_Del),
    // A static type has no collector header.
    tp_is_gc: inquiry!(is_heap_type),
    ..PyTypeObject::new::<PyHeapTypeObject>(c"type")
};
