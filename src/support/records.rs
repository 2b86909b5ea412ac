//! Static struct sequence types, such as `time.struct_time`.

use crate::python::*;

/// Readies a zeroed static type, once: `ready_record_type!(TYPE, "module.name", "doc", visible: "field" "doc", ...)`.
/// Only the first `visible` fields are items of the tuple. A field called "" has no name.
macro_rules! ready_record_type {
    ($ty:ident, $name:literal, $doc:literal, $visible:expr; $($field:literal $about:literal),* $(,)?) => {{
        let mut description = PyStructSequence_Desc {
            name: c_text!($name),
            doc: c_text!($doc),
            fields: terminated_table!(PyStructSequence_Field:
                $(PyStructSequence_Field { name: c_text!($field), doc: c_text!($about) }),*),
            n_in_sequence: $visible as c_int,
        };
        ready_record_type(&raw mut $ty, &mut description)
    }};
}

pub unsafe fn ready_record_type(ty: *mut PyTypeObject, description: &mut PyStructSequence_Desc) -> PyResult<()> {
    // This is the last thing to be added.
    if !(*ty).tp_dict.is_null() && !PyDict_GetItem((*ty).tp_dict, id!("n_unnamed_fields")).is_null() {
        return Ok(());
    }
    for field in (0..).map(|index| description.fields.add(index)).take_while(|&field| !(*field).name.is_null()) {
        if *(*field).name == 0 {
            (*field).name = PyStructSequence_UnnamedField;
        }
    }
    PyStructSequence_InitType2(ty, description).status()
}

/// An instance with a value for every field.
pub unsafe fn record_from(ty: *mut PyTypeObject, values: impl IntoIterator<Item = PyResult>) -> PyResult {
    let record = PyStructSequence_New(ty).owned()?;
    for (index, value) in (0..).zip(values) {
        PyTuple_SET_ITEM(*record, index, value?.into_raw());
    }
    Ok(record)
}
