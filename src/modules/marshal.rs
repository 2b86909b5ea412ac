//! The `marshal` module (the end of Python/marshal.c).

use crate::python::*;

unsafe fn marshal_dumps_impl(_: *mut PyObject, value: *mut PyObject, version: Option<c_int>) -> PyResult {
    PyMarshal_WriteObjectToString(value, version.unwrap_or(Py_MARSHAL_VERSION)).owned()
}

unsafe fn marshal_dump_impl(
    module: *mut PyObject,
    value: *mut PyObject,
    file: *mut PyObject,
    version: Option<c_int>,
) -> PyResult {
    call_method(file, id!("write"), &[*marshal_dumps_impl(module, value, version)?])
}

unsafe fn marshal_loads_impl(_: *mut PyObject, data: Buffer) -> PyResult {
    unmarshal(MarshalSource::Memory(&data))
}

unsafe fn marshal_load(_: *mut PyObject, file: *mut PyObject) -> PyResult {
    // Reading nothing shows whether the file is binary.
    let sample = call_method(file, id!("read"), &[*0.into_py()?])?;
    if !PyBytes_Check(*sample) {
        return raise!(PyExc_TypeError, "file.read() returned not bytes but {:.100}", type_name(*sample));
    }
    unmarshal(MarshalSource::Stream(file))
}

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"marshal",
    c"Read and write values in the format of .pyc files.",
    methods![
        marshal_dump_impl [PARSE]: "dump($module, value, file, version=version, /)", "Write a value to a binary file.";
        marshal_load: "load($module, file, /)", "Read one value from a binary file.";
        marshal_dumps_impl [PARSE]: "dumps($module, value, version=version, /)", "Return the bytes for a value.";
        marshal_loads_impl: "loads($module, bytes, /)", "Return the first value in some bytes.";
    ],
);

pub unsafe extern "C" fn PyInit_marshal() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        module_add(*module, "version", Py_MARSHAL_VERSION)?;
        Ok(module)
    })
}
