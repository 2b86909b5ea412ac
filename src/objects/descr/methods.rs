//! The descriptors of C methods and class methods, such as `list.append` and `dict.fromkeys` (Objects/descrobject.c).

use super::*;

unsafe fn new_method_descr(kind: *mut PyTypeObject, owner: *mut PyTypeObject, method: *mut PyMethodDef) -> PyResult {
    let descr = descr_new::<PyMethodDescrObject>(kind, owner, PyUnicode_InternFromString((*method).ml_name).owned()?)?;
    (*descr).d_method = method;
    descr.owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDescr_NewMethod(owner: *mut PyTypeObject, method: *mut PyMethodDef) -> *mut PyObject {
    new_method_descr(&raw mut PyMethodDescr_Type, owner, method).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDescr_NewClassMethod(owner: *mut PyTypeObject, method: *mut PyMethodDef) -> *mut PyObject {
    new_method_descr(&raw mut PyClassMethodDescr_Type, owner, method).into_c()
}

/// Reached through an instance, a C method becomes a built-in function bound to it.
#[inline(never)]
pub unsafe extern "C" fn method_get(
    descr: *mut PyObject,
    object: *mut PyObject,
    owner: *mut PyObject,
) -> *mut PyObject {
    probe!(method_get(descr, object, owner));
    let method = (*descr.cast::<PyMethodDescrObject>()).d_method;
    get_from_instance(descr, object, || PyCFunction_NewEx(method, object, null_mut()))
}

unsafe fn classmethod_get(
    descr: *mut PyMethodDescrObject,
    object: *mut PyObject,
    class: *mut PyObject,
) -> *mut PyObject {
    let (name, owner) = descr_names(descr);
    if class.is_null() && object.is_null() {
        return raise!(PyExc_TypeError, "descriptor '{name}' for type '{owner}' needs either an object or a type");
    }
    let class = if class.is_null() { Py_TYPE(object) } else { class.cast() };
    if !PyType_Check(class) {
        let found = type_name(class);
        return raise!(
            PyExc_TypeError,
            "descriptor '{name}' for type '{owner}' needs a type, not a '{found}' as arg 2"
        );
    }
    if PyType_IsSubtype(class, owner_of(descr)) == 0 {
        let found = CText((*class).tp_name);
        return raise!(PyExc_TypeError, "descriptor '{name}' for type '{owner}' doesn't apply to type '{found}'");
    }
    PyCFunction_NewEx((*descr).d_method, class.cast(), null_mut())
}

/// Calls a C method whose receiver is the first argument, as `items.append(1)` does without binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMethodDescr_FastCallKeywords(
    descr: *mut PyObject,
    args: *const *mut PyObject,
    count: Py_ssize_t,
    names: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyMethodDescr_FastCallKeywords(descr, args, count, names));
    let Ok((receiver, _)) = split_instance(descr, c_slice(args, count)) else { return null_mut() };
    let method = (*descr.cast::<PyMethodDescrObject>()).d_method;
    if names.is_null()
        && let Some(result) = call_at_once(descr, method, receiver, args.add(1), count - 1)
    {
        return result;
    }
    call_with_care(descr, args.add(1), count - 1, names, method, receiver)
}

unsafe fn call_with_dict(
    descr: *mut PyMethodDescrObject,
    (receiver, args): (*mut PyObject, &[*mut PyObject]),
    kwargs: *mut PyObject,
) -> PyResult {
    let result = _PyMethodDef_RawFastCallDict((*descr).d_method, receiver, args.as_ptr(), args.len() as isize, kwargs);
    checked_result(descr.cast(), result).owned()
}

unsafe fn methoddescr_call(descr: *mut PyMethodDescrObject, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult {
    call_with_dict(descr, split_instance(descr, tuple_items(args))?, kwargs)
}

unsafe fn classmethoddescr_call(
    descr: *mut PyMethodDescrObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> PyResult {
    let ((class, rest), (name, owner)) = (split_receiver(descr, tuple_items(args))?, descr_names(descr));
    if !PyType_Check(class) {
        let found = type_name(class);
        return raise!(PyExc_TypeError, "descriptor '{name}' requires a type but received a '{found:.100}' instance");
    }
    if PyType_IsSubtype(class.cast(), owner_of(descr)) == 0 {
        let found = CText((*class.cast::<PyTypeObject>()).tp_name);
        return raise!(
            PyExc_TypeError,
            "descriptor '{name}' requires a subtype of '{owner:.100}' but received '{found:.100}'"
        );
    }
    call_with_dict(descr, (class, rest), kwargs)
}

unsafe fn method_get_doc(descr: *mut PyMethodDescrObject) -> *mut PyObject {
    _PyType_GetDocFromInternalDoc((*(*descr).d_method).ml_name, (*(*descr).d_method).ml_doc)
}

unsafe fn method_get_text_signature(descr: *mut PyMethodDescrObject) -> *mut PyObject {
    _PyType_GetTextSignatureFromInternalDoc((*(*descr).d_method).ml_name, (*(*descr).d_method).ml_doc)
}

const METHOD_GETSETS: *mut PyGetSetDef = getsets![
    "__doc__" => method_get_doc;
    "__qualname__" => descr_get_qualname;
    "__text_signature__" => method_get_text_signature;
];

#[unsafe(no_mangle)]
pub static mut PyMethodDescr_Type: PyTypeObject = PyTypeObject {
    tp_call: ternaryfunc!(methoddescr_call),
    tp_getset: METHOD_GETSETS,
    tp_descr_get: Some(method_get),
    ..descriptor_type::<PyMethodDescrObject>(c"method_descriptor")
};

#[unsafe(no_mangle)]
pub static mut PyClassMethodDescr_Type: PyTypeObject = PyTypeObject {
    tp_call: ternaryfunc!(classmethoddescr_call),
    tp_getset: METHOD_GETSETS,
    tp_descr_get: descrgetfunc!(classmethod_get),
    ..descriptor_type::<PyMethodDescrObject>(c"classmethod_descriptor")
};
