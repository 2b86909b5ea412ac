//! `_PyAccu`: collects many small strings to be joined (Objects/accu.c).

use crate::python::*;

/// When this many strings wait, they are joined into one, since each costs far more than its characters.
const MAX_WAITING: Py_ssize_t = 100_000;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAccu_Init(accumulator: *mut _PyAccu) -> c_int {
    accumulator.write(_PyAccu { large: null_mut(), small: PyList_New(0) });
    (*accumulator).small.check().map(drop).into_c()
}

#[inline(never)]
unsafe fn flush_accumulator(accumulator: *mut _PyAccu) -> PyResult<()> {
    let small = (*accumulator).small;
    if Py_SIZE(small) == 0 {
        return Ok(());
    }
    if (*accumulator).large.is_null() {
        (*accumulator).large = PyList_New(0).check()?;
    }
    let joined = PyUnicode_Join(empty_str(), small).owned()?;
    PyList_SetSlice(small, 0, Py_SIZE(small), null_mut()).check()?;
    PyList_Append((*accumulator).large, *joined).status()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAccu_Accumulate(accumulator: *mut _PyAccu, string: *mut PyObject) -> c_int {
    c_result(|| {
        list_push((*accumulator).small.cast(), Owned::new_ref(string))?;
        if Py_SIZE((*accumulator).small) < MAX_WAITING { Ok(()) } else { flush_accumulator(accumulator) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAccu_FinishAsList(accumulator: *mut _PyAccu) -> *mut PyObject {
    let pieces = flush_accumulator(accumulator).map(|()| match (*accumulator).large {
        large if large.is_null() => Owned::new_ref((*accumulator).small),
        large => Owned::new_ref(large),
    });
    _PyAccu_Destroy(accumulator);
    pieces.into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAccu_Finish(accumulator: *mut _PyAccu) -> *mut PyObject {
    _PyAccu_FinishAsList(accumulator).owned().map(|pieces| PyUnicode_Join(empty_str(), *pieces)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAccu_Destroy(accumulator: *mut _PyAccu) {
    Py_CLEAR(&raw mut (*accumulator).small);
    Py_CLEAR(&raw mut (*accumulator).large);
}
