//! The data descriptors of C types: members, which are struct fields, and getsets (Objects/descrobject.c).

use super::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDescr_NewMember(owner: *mut PyTypeObject, member: *mut PyMemberDef) -> *mut PyObject {
    c_result(|| {
        let name = PyUnicode_InternFromString((*member).name).owned()?;
        let descr = descr_new::<PyMemberDescrObject>(&raw mut PyMemberDescr_Type, owner, name)?;
        (*descr).d_member = member;
        descr.owned()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDescr_NewGetSet(owner: *mut PyTypeObject, getset: *mut PyGetSetDef) -> *mut PyObject {
    c_result(|| {
        let name = PyUnicode_InternFromString((*getset).name).owned()?;
        let descr = descr_new::<PyGetSetDescrObject>(&raw mut PyGetSetDescr_Type, owner, name)?;
        (*descr).d_getset = getset;
        descr.owned()
    })
}

unsafe fn member_get(descr: *mut PyMemberDescrObject, object: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    let member = (*descr).d_member;
    get_from_instance(descr, object, || {
        let is_slot = (*member).r#type == T_OBJECT_EX;
        let value = if is_slot { *object.byte_offset((*member).offset).cast() } else { null_mut::<PyObject>() };
        if value.is_null() { PyMember_GetOne(object.cast(), member) } else { Py_NewRef(value) }
    })
}

unsafe fn member_set(descr: *mut PyMemberDescrObject, object: *mut PyObject, value: *mut PyObject) -> PyResult<c_int> {
    descr_check(descr, object)?;
    Ok(PyMember_SetOne(object.cast(), (*descr).d_member, value))
}

#[cold]
unsafe fn lacks_accessor<R: Failure>(descr: *mut PyGetSetDescrObject, ability: &str) -> R {
    let (name, owner) = descr_names(descr);
    raise!(PyExc_AttributeError, "attribute '{name}' of '{owner:.100}' objects is not {ability}")
}

unsafe fn getset_get(descr: *mut PyGetSetDescrObject, object: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    let PyGetSetDef { get, closure, .. } = *(*descr).d_getset;
    get_from_instance(descr, object, || {
        get.map_or_else(|| lacks_accessor(descr, "readable"), |get| get(object, closure))
    })
}

unsafe fn getset_set(descr: *mut PyGetSetDescrObject, object: *mut PyObject, value: *mut PyObject) -> PyResult<c_int> {
    descr_check(descr, object)?;
    let PyGetSetDef { set, closure, .. } = *(*descr).d_getset;
    set.map_or_else(|| lacks_accessor(descr, "writable"), |set| Ok(set(object, value, closure)))
}

unsafe fn optional_text<'a>(text: *const c_char) -> Option<&'a CStr> {
    (!text.is_null()).then(|| CStr::from_ptr(text))
}

unsafe fn member_get_doc<'a>(descr: *mut PyMemberDescrObject) -> Option<&'a CStr> {
    optional_text((*(*descr).d_member).doc)
}

unsafe fn getset_get_doc<'a>(descr: *mut PyGetSetDescrObject) -> Option<&'a CStr> {
    optional_text((*(*descr).d_getset).doc)
}

#[unsafe(no_mangle)]
pub static mut PyMemberDescr_Type: PyTypeObject = PyTypeObject {
    tp_getset: getsets!["__doc__" => member_get_doc; "__qualname__" => descr_get_qualname;],
    tp_descr_get: descrgetfunc!(member_get),
    tp_descr_set: descrsetfunc!(member_set),
    ..descriptor_type::<PyMemberDescrObject>(c"member_descriptor")
};

#[unsafe(no_mangle)]
pub static mut PyGetSetDescr_Type: PyTypeObject = PyTypeObject {
    tp_methods: null_mut(),
    tp_getset: getsets!["__doc__" => getset_get_doc; "__qualname__" => descr_get_qualname;],
    tp_descr_get: descrgetfunc!(getset_get),
    tp_descr_set: descrsetfunc!(getset_set),
    ..descriptor_type::<PyGetSetDescrObject>(c"getset_descriptor")
};
