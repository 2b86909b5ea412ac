//! The C fields of an object at a glance, for the page. Unlike `study layout`, it meets objects that are half built.

use crate::include::layout::{CStruct, Field};
use crate::python::*;
use crate::study::layout::struct_of;
use crate::study::summary::{c_name_text, summary};

/// A type has too many fields to glance at; these are the ones that a lookup reads.
const TYPE_FIELDS: [&str; 6] = ["tp_name", "tp_dict", "tp_mro", "tp_basicsize", "tp_dictoffset", "tp_version_tag"];

/// `None` for a field that is NULL, or is not an object, a name or a number.
unsafe fn field_text(object: *mut PyObject, field: &Field) -> Option<String> {
    let place = object.byte_add(field.offset);
    match field.rust_type.replace(' ', "").as_str() {
        "*mutPyObject" | "*mutPyTypeObject" | "*mutPyFrameObject" | "*mutPyCodeObject" => {
            Some(*place.cast::<*mut PyObject>()).filter(|target| !target.is_null()).map(|target| summary(target))
        }
        "*constc_char" => Some(c_name_text(*place.cast())),
        "Py_ssize_t" => Some(place.cast::<Py_ssize_t>().read().to_string()),
        "c_int" | "c_uint" => Some(place.cast::<c_int>().read().to_string()),
        "c_double" => Some(place.cast::<f64>().read().to_string()),
        _ => None,
    }
}

/// The name of the object's struct, and its fields after `ob_refcnt`.
pub unsafe fn fields_of(object: *mut PyObject) -> (&'static str, Vec<(String, String)>) {
    let (layout, ty) = (if PyType_Check(object) { &PyTypeObject::LAYOUT } else { struct_of(object) }, Py_TYPE(object));
    let mut fields = vec![("ob_type".into(), summary(ty.cast()))];
    if Py_REFCNT(object) == 0 {
        return (layout.name, fields);
    }
    if layout.fields[0].size == size_of::<PyVarObject>() && !PyType_Check(object) {
        fields.push(("ob_size".into(), Py_SIZE(object).to_string()));
    }
    let own = layout.fields.iter().filter(|field| field.offset >= size_of::<PyObject>());
    let chosen = own.filter(|field| !PyType_Check(object) || TYPE_FIELDS.contains(&field.name));
    fields.extend(chosen.filter_map(|field| Some((field.name.into(), field_text(object, field)?))));
    if layout.name == "PyObject" && (*ty).tp_dictoffset > 0 {
        let offset = (*ty).tp_dictoffset;
        fields.push((format!("dict at +{offset}"), summary(*object.byte_offset(offset).cast())));
    }
    (layout.name, fields)
}
