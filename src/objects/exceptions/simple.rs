//! `StopIteration`, `SystemExit`, `KeyError`, `ImportError` and `MemoryError` (Objects/exceptions.c).

use super::*;

pub(super) const STOP_ITERATION: PyTypeObject = PyTypeObject {
    tp_members: members![PyStopIterationObject: "value" => value: T_OBJECT, "What the generator returned.";],
    tp_init: exception_init!(|stop: PyStopIterationObject, args| {
        set_field(&raw mut (*stop).value, tuple_items(args).first().copied().unwrap_or(Py_None()));
        Ok(())
    }),
    ..exception_kind!(PyStopIterationObject: value)
};

pub(super) const SYSTEM_EXIT: PyTypeObject = PyTypeObject {
    tp_members: members![PySystemExitObject: "code" => code: T_OBJECT, "The exit status, or a message.";],
    tp_init: exception_init!(|exit: PySystemExitObject, args| {
        match *tuple_items(args) {
            [] => {}
            [code] => set_field(&raw mut (*exit).code, code),
            _ => set_field(&raw mut (*exit).code, args),
        }
        Ok(())
    }),
    ..exception_kind!(PySystemExitObject: code)
};

/// A lone key is shown by its repr, so that an empty string can be seen.
unsafe fn KeyError_str(error: *mut PyObject) -> PyResult {
    let args = arguments(error);
    if let [key] = *tuple_items(*args) { PyObject_Repr(key).owned() } else { BaseException_str(error) }
}

pub(super) const KEY_ERROR: PyTypeObject = PyTypeObject { tp_str: reprfunc!(KeyError_str), tp_new: None, ..PLAIN };

unsafe fn set_import_target(error: *mut PyImportErrorObject, name: Given<*mut PyObject>, path: Given<*mut PyObject>) {
    set_field(&raw mut (*error).name, name.0.unwrap_or_default());
    set_field(&raw mut (*error).path, path.0.unwrap_or_default());
}

unsafe fn ImportError_init(
    error: *mut PyImportErrorObject,
    args: *mut PyObject,
    keywords: *mut PyObject,
) -> PyResult<()> {
    const SET_TARGET: Option<initproc> = initproc!(set_import_target: "ImportError(*, name=None, path=None)");
    BaseException_init(error.cast(), args, null_mut()).check()?;
    SET_TARGET.unwrap_unchecked()(error.cast(), empty_tuple(), keywords).check()?;
    set_field(&raw mut (*error).msg, if let [message] = *tuple_items(args) { message } else { null_mut() });
    Ok(())
}

unsafe fn ImportError_str(error: *mut PyImportErrorObject) -> PyResult {
    let message = or_none((*error).msg);
    if PyUnicode_CheckExact(message) { message.into_py() } else { BaseException_str(error.cast()) }
}

unsafe fn ImportError_reduce(error: *mut PyImportErrorObject) -> PyResult {
    if (*error).name.is_null() && (*error).path.is_null() {
        return reduce_with(error, arguments(error), (*error).dict);
    }
    let state = if (*error).dict.is_null() { PyDict_New() } else { PyDict_Copy((*error).dict) }.owned()?;
    for (key, field) in [("name", &raw mut (*error).name), ("path", &raw mut (*error).path)] {
        if let Some(value) = Owned::new_ref_or_none(*field) {
            dict_put(*state, key, value)?;
        }
    }
    reduce_with(error, arguments(error), *state)
}

pub(super) const IMPORT_ERROR: PyTypeObject = PyTypeObject {
    tp_str: reprfunc!(ImportError_str),
    tp_methods: methods![ImportError_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_members: members![PyImportErrorObject:
        "msg" => msg: T_OBJECT, "The message.";
        "name" => name: T_OBJECT, "The name of the module.";
        "path" => path: T_OBJECT, "The path of the module.";
    ],
    tp_init: objobjargproc!(ImportError_init),
    ..exception_kind!(PyImportErrorObject: msg, name, path)
};

const MEMERRORS_SAVE: usize = 16;

/// Raising `MemoryError` must not need memory.
pub(super) static mut MEMORY_ERROR_RESERVE: FreeList<PyBaseExceptionObject, MEMERRORS_SAVE> =
    FreeList::new("MemoryError");

unsafe extern "C" fn MemoryError_new(
    ty: *mut PyTypeObject,
    args: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    let Some(error) = (ty == PyExc_MemoryError.cast()).then(|| MEMORY_ERROR_RESERVE.take()).flatten() else {
        return BaseException_new(ty, args, keywords);
    };
    let args = Py_NewRef(empty_tuple());
    *error = PyBaseExceptionObject { ob_base: PyObject_HEAD_INIT(ty), args, ..PyBaseExceptionObject::ZEROED };
    _PyObject_GC_TRACK(error);
    error.cast()
}

unsafe extern "C" fn MemoryError_dealloc(error: *mut PyObject) {
    if Py_TYPE(error) != PyExc_MemoryError.cast() {
        return PLAIN.tp_dealloc.unwrap_unchecked()(error);
    }
    PyObject_GC_UnTrack(error.cast());
    trashcan(error, || {
        PLAIN.tp_clear.unwrap_unchecked()(error);
        if !MEMORY_ERROR_RESERVE.give(error.cast()) {
            free_instance(error);
        }
    });
}

pub(super) unsafe fn preallocate_memerrors() {
    drop([(); MEMERRORS_SAVE].map(|()| MemoryError_new(PyExc_MemoryError.cast(), null_mut(), null_mut()).owned()));
}

pub(super) const MEMORY_ERROR: PyTypeObject =
    PyTypeObject { tp_dealloc: Some(MemoryError_dealloc), tp_new: Some(MemoryError_new), ..PLAIN };
