//! A C slot as a method: `int.__add__` is a slot wrapper, and `(1).__add__` a method-wrapper (Objects/descrobject.c).

use super::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDescr_NewWrapper(
    owner: *mut PyTypeObject,
    slotdef: *mut wrapperbase,
    wrapped: *mut c_void,
) -> *mut PyObject {
    c_result(|| {
        let name = Owned::new_ref_or_none((*slotdef).name_strobj);
        let name = name.map_or_else(|| PyUnicode_InternFromString((*slotdef).name).owned(), Ok)?;
        let descr = descr_new::<PyWrapperDescrObject>(&raw mut PyWrapperDescr_Type, owner, name)?;
        (*descr).d_base = slotdef;
        (*descr).d_wrapped = wrapped;
        descr.owned()
    })
}

unsafe fn wrapperdescr_get(descr: *mut PyObject, object: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    get_from_instance(descr, object, || PyWrapper_New(descr, object))
}

#[inline]
unsafe fn wrapperdescr_raw_call(
    descr: *mut PyWrapperDescrObject,
    receiver: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> PyResult {
    let slotdef = (*descr).d_base;
    let wrapper = (*slotdef).wrapper.unwrap_unchecked();
    if (*slotdef).flags & PyWrapperFlag_KEYWORDS != 0 {
        let wrapper = std::mem::transmute::<wrapperfunc, wrapperfunc_kwds>(wrapper);
        return wrapper(receiver, args, (*descr).d_wrapped, kwargs).owned();
    }
    if has_keywords(kwargs) {
        return raise!(PyExc_TypeError, "wrapper {}() takes no keyword arguments", CText((*slotdef).name));
    }
    wrapper(receiver, args, (*descr).d_wrapped).owned()
}

unsafe fn wrapperdescr_call(descr: *mut PyWrapperDescrObject, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult {
    let (receiver, rest) = split_instance(descr, tuple_items(args))?;
    wrapperdescr_raw_call(descr, receiver, *new_tuple(rest)?, kwargs)
}

unsafe fn wrapperdescr_get_doc(descr: *mut PyWrapperDescrObject) -> *mut PyObject {
    _PyType_GetDocFromInternalDoc((*(*descr).d_base).name, (*(*descr).d_base).doc)
}

unsafe fn wrapperdescr_get_text_signature(descr: *mut PyWrapperDescrObject) -> *mut PyObject {
    _PyType_GetTextSignatureFromInternalDoc((*(*descr).d_base).name, (*(*descr).d_base).doc)
}

#[unsafe(no_mangle)]
pub static mut PyWrapperDescr_Type: PyTypeObject = PyTypeObject {
    tp_call: ternaryfunc!(wrapperdescr_call),
    tp_getset: getsets![
        "__doc__" => wrapperdescr_get_doc;
        "__qualname__" => descr_get_qualname;
        "__text_signature__" => wrapperdescr_get_text_signature;
    ],
    tp_descr_get: descrgetfunc!(wrapperdescr_get),
    ..descriptor_type::<PyWrapperDescrObject>(c"wrapper_descriptor")
};

/// A slot wrapper bound to an object.
#[repr(C)]
struct MethodWrapper {
    ob_base: PyObject,
    descr: *mut PyWrapperDescrObject,
    receiver: *mut PyObject,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyWrapper_New(descr: *mut PyObject, receiver: *mut PyObject) -> *mut PyObject {
    let wrapper = _PyObject_GC_New(&raw mut _PyMethodWrapper_Type).cast::<MethodWrapper>();
    if !wrapper.is_null() {
        (*wrapper).descr = Py_NewRef(descr).cast();
        (*wrapper).receiver = Py_NewRef(receiver);
        _PyObject_GC_TRACK(wrapper);
    }
    wrapper.cast()
}

unsafe fn wrapper_dealloc(wrapper: *mut MethodWrapper) {
    PyObject_GC_UnTrack(wrapper.cast());
    trashcan(wrapper, || {
        Py_DECREF((*wrapper).descr);
        Py_DECREF((*wrapper).receiver);
        PyObject_GC_Del(wrapper.cast());
    });
}

unsafe fn wrapper_call(wrapper: *mut MethodWrapper, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult {
    wrapperdescr_raw_call((*wrapper).descr, (*wrapper).receiver, args, kwargs)
}

unsafe fn wrapper_richcompare(left: *mut MethodWrapper, right: *mut PyObject, op: c_int) -> PyResult {
    if Py_TYPE(left) != Py_TYPE(right) {
        return Ok(Owned::not_implemented());
    }
    let right = right.cast::<MethodWrapper>();
    if (*left).descr == (*right).descr {
        return PyObject_RichCompare((*left).receiver, (*right).receiver, op).owned();
    }
    compare_values((*left).descr, (*right).descr, op).into_py()
}

unsafe fn wrapper_hash(wrapper: *mut MethodWrapper) -> PyResult<Py_hash_t> {
    check_native_stack(c" while hashing a method-wrapper")?;
    Ok(valid_hash(_Py_HashPointer((*wrapper).descr.cast()) ^ PyObject_Hash((*wrapper).receiver).or_raised()?))
}

unsafe fn wrapper_repr(wrapper: *mut MethodWrapper) -> PyResult {
    let ((name, _), receiver) = (descr_names((*wrapper).descr), (*wrapper).receiver);
    text!("<method-wrapper '{name}' of {} object at {receiver:p}>", type_name(receiver))
}

unsafe fn wrapper_reduce(wrapper: *mut MethodWrapper) -> PyResult {
    (builtin_named(id!("getattr"))?, ((*wrapper).receiver, wrapper_name(wrapper))).into_py()
}

unsafe fn wrapper_objclass(wrapper: *mut MethodWrapper) -> Owned {
    Owned::new_ref(owner_of((*wrapper).descr))
}

unsafe fn wrapper_name(wrapper: *mut MethodWrapper) -> Owned {
    Owned::new_ref((*(*wrapper).descr).d_common.d_name)
}

unsafe fn wrapper_qualname(wrapper: *mut MethodWrapper) -> PyResult {
    descr_get_qualname((*wrapper).descr.cast())
}

unsafe fn wrapper_doc(wrapper: *mut MethodWrapper) -> *mut PyObject {
    wrapperdescr_get_doc((*wrapper).descr)
}

unsafe fn wrapper_text_signature(wrapper: *mut MethodWrapper) -> *mut PyObject {
    wrapperdescr_get_text_signature((*wrapper).descr)
}

#[unsafe(no_mangle)]
pub static mut _PyMethodWrapper_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(wrapper_dealloc),
    tp_repr: reprfunc!(wrapper_repr),
    tp_hash: hashfunc!(wrapper_hash),
    tp_call: ternaryfunc!(wrapper_call),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(MethodWrapper: descr, receiver),
    tp_richcompare: richcmpfunc!(wrapper_richcompare),
    tp_methods: methods![wrapper_reduce: "__reduce__()", "Pickle as an attribute of the object.";],
    tp_members: members![MethodWrapper: "__self__" => receiver: T_OBJECT | READONLY;],
    tp_getset: getsets![
        "__objclass__" => wrapper_objclass;
        "__name__" => wrapper_name;
        "__qualname__" => wrapper_qualname;
        "__doc__" => wrapper_doc;
        "__text_signature__" => wrapper_text_signature;
    ],
    ..PyTypeObject::new::<MethodWrapper>(c"method-wrapper")
};
