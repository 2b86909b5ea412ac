//! Struct sequences: tuples with named fields, such as `os.stat_result` (Objects/structseq.c).
//!
//! Fields past `ob_size` are stored like the others, but can be reached only by name. The counts are kept in the
//! type's dict.

use crate::python::*;

/// The name of a field that can be reached only by index. It is known by its address.
#[unsafe(no_mangle)]
pub static mut PyStructSequence_UnnamedField: *const c_char = c"unnamed field".as_ptr();

/// Text past this length is left out of a repr.
const REPR_LIMIT: usize = 507;

unsafe fn count_of(ty: *mut PyTypeObject, key: *mut PyObject) -> Py_ssize_t {
    let count = PyDict_GetItem((*ty).tp_dict, key);
    if count.is_null() { 0 } else { PyLong_AsSsize_t(count) }
}

unsafe fn visible_size(ty: *mut PyTypeObject) -> Py_ssize_t {
    count_of(ty, id!("n_sequence_fields"))
}

unsafe fn real_size(ty: *mut PyTypeObject) -> Py_ssize_t {
    count_of(ty, id!("n_fields"))
}

/// The name of a field past the visible ones.
unsafe fn hidden_field_name(ty: *mut PyTypeObject, index: Py_ssize_t) -> *const c_char {
    (*(*ty).tp_members.offset(index - count_of(ty, id!("n_unnamed_fields")))).name
}

/// An instance whose fields are all NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_New(ty: *mut PyTypeObject) -> *mut PyObject {
    let size = real_size(ty);
    let object = _PyObject_GC_NewVar(ty, size);
    if !object.is_null() {
        Py_SET_SIZE(object, visible_size(ty));
        _PyTuple_ITEMS(object).write_bytes(0, size as usize);
    }
    object.cast()
}

/// Steals `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_SetItem(object: *mut PyObject, index: Py_ssize_t, value: *mut PyObject) {
    PyTuple_SET_ITEM(object, index, value);
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_GetItem(object: *mut PyObject, index: Py_ssize_t) -> *mut PyObject {
    PyTuple_GET_ITEM(object, index)
}

unsafe extern "C" fn structseq_dealloc(object: *mut PyObject) {
    PyObject_GC_UnTrack(object.cast());
    trashcan(object, || {
        (0..real_size(Py_TYPE(object))).for_each(|index| Py_XDECREF(PyTuple_GET_ITEM(object, index)));
        PyObject_GC_Del(object.cast());
    });
}

unsafe fn structseq_new_impl(ty: *mut PyTypeObject, sequence: *mut PyObject, dict: Given<*mut PyObject>) -> PyResult {
    let items = PySequence_Fast(sequence, c"constructor requires a sequence".as_ptr()).owned()?;
    let items = PySequence_Tuple(*items).owned()?;
    let (name, given, least, most) = (CText((*ty).tp_name), Py_SIZE(*items), visible_size(ty), real_size(ty));
    if dict.0.is_some_and(|dict| !PyDict_Check(dict)) {
        return raise!(PyExc_TypeError, "{name:.500}() takes a dict as second arg, if any");
    }
    if !(least..=most).contains(&given) {
        let (bound, limit) = match () {
            () if least == most => ("a", least),
            () if given < least => ("an at least", least),
            () => ("an at most", most),
        };
        return raise!(PyExc_TypeError, "{name:.500}() takes {bound} {limit}-sequence ({given}-sequence given)");
    }
    let object = PyStructSequence_New(ty).owned()?;
    for index in 0..most {
        let by_name = || dict.0.map_or(null_mut(), |dict| PyDict_GetItemString(dict, hidden_field_name(ty, index)));
        let value = if index < given { PyTuple_GET_ITEM(*items, index) } else { by_name() };
        PyTuple_SET_ITEM(*object, index, value.into_py()?.into_raw());
    }
    Ok(object)
}

unsafe fn structseq_repr(object: *mut PyObject) -> PyResult {
    let mut text = format!("{:.100}(", type_name(object));
    text.reserve(REPR_LIMIT);
    let mut members = named_entries((*Py_TYPE(object)).tp_members);
    for (index, &value) in tuple_items(object).iter().enumerate() {
        let Some(member) = members.next() else {
            return raise!(
                PyExc_SystemError,
                "In structseq_repr(), member {index} name is NULL for type {:.500}",
                type_name(object)
            );
        };
        let (name, shown) = (CStr::from_ptr((*member).name).to_string_lossy(), PyObject_Repr(value).owned()?);
        let field = [&*name, "=", utf8_str(*shown)?, ", "];
        if text.len() + field.iter().map(|part| part.len()).sum::<usize>() > REPR_LIMIT {
            return new_str(&(text + "...)"));
        }
        text.extend(field);
    }
    text.truncate(text.strip_suffix(", ").unwrap_or(&text).len());
    new_str(&(text + ")"))
}

unsafe fn structseq_reduce(object: *mut PyObject) -> PyResult {
    let (ty, hidden) = (Py_TYPE(object), PyDict_New().owned()?);
    for index in Py_SIZE(object)..real_size(ty) {
        PyDict_SetItemString(*hidden, hidden_field_name(ty, index), *PyTuple_GET_ITEM(object, index).into_py()?)
            .check()?;
    }
    (ty, (new_tuple(tuple_items(object))?, hidden)).into_py()
}

/// Overwrites `ty` with a new type of these fields, and readies it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_InitType2(ty: *mut PyTypeObject, desc: *mut PyStructSequence_Desc) -> c_int {
    let fields = || named_entries((*desc).fields).map(|field| *field);
    let named = (0..).zip(fields()).filter(|(_, field)| field.name != PyStructSequence_UnnamedField);
    let members = named.map(|(index, PyStructSequence_Field { name, doc })| {
        let offset = field_offset!(PyTupleObject, ob_item) + index * size_of::<*mut PyObject>() as Py_ssize_t;
        PyMemberDef { name, r#type: T_OBJECT, offset, flags: READONLY, doc }
    });
    // An attempt that ran out of memory is taken up where it stopped.
    if (*ty).tp_name != (*desc).name {
        let members = members.chain([PyMemberDef::ZEROED]).collect::<Vec<_>>().leak();
        *ty = PyTypeObject {
            tp_name: (*desc).name,
            tp_basicsize: field_offset!(PyTupleObject, ob_item),
            tp_itemsize: size_of::<*mut PyObject>() as Py_ssize_t,
            tp_dealloc: Some(structseq_dealloc),
            tp_repr: reprfunc!(structseq_repr),
            tp_doc: (*desc).doc,
            tp_methods: methods![structseq_reduce: "__reduce__()", "Say how pickle can rebuild the object.";],
            tp_members: members.as_mut_ptr(),
            tp_base: &raw mut PyTuple_Type,
            tp_new: newfunc!(structseq_new_impl: "structseq(sequence, dict=None)"),
            tp_free: Some(PyObject_GC_Del),
            ..PyTypeObject::new::<PyTupleObject>(c"")
        };
    }
    c_result(|| {
        PyType_Ready(ty).check()?;
        Py_INCREF(ty);
        dict_put((*ty).tp_dict, "n_sequence_fields", (*desc).n_in_sequence)?;
        dict_put((*ty).tp_dict, "n_fields", fields().count())?;
        dict_put(
            (*ty).tp_dict,
            "n_unnamed_fields",
            fields().filter(|field| field.name == PyStructSequence_UnnamedField).count(),
        )
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_InitType(ty: *mut PyTypeObject, desc: *mut PyStructSequence_Desc) {
    PyStructSequence_InitType2(ty, desc);
}

/// The type is like a static one, and lives for good.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStructSequence_NewType(desc: *mut PyStructSequence_Desc) -> *mut PyTypeObject {
    let ty = Box::into_raw(Box::new(PyTypeObject::ZEROED));
    if PyStructSequence_InitType2(ty, desc) < 0 { null_mut() } else { ty }
}
