//! `float`: its storage, free list and conversions (Objects/floatobject.c).

mod arithmetic;
mod methods;
mod pack;

pub use arithmetic::*;
pub use methods::*;
pub use pack::*;

use crate::algo::float_text;
use crate::python::*;

const PyFloat_MAXFREELIST: usize = 100;

pub static mut FLOAT_FREE_LIST: FreeList<PyFloatObject, PyFloat_MAXFREELIST> = FreeList::new("float");

#[inline(always)]
pub unsafe fn float_from_f64(value: f64) -> *mut PyObject {
    FLOAT_FREE_LIST.take().map_or_else(|| allocate(value), |recycled| fill(recycled, value))
}

#[inline(always)]
unsafe fn fill(float: *mut PyFloatObject, ob_fval: f64) -> *mut PyObject {
    float.write(PyFloatObject { ob_base: PyObject_HEAD_INIT(&raw mut PyFloat_Type), ob_fval });
    float.cast()
}

#[inline(never)]
unsafe fn allocate(value: f64) -> *mut PyObject {
    PyObject_Malloc(size_of::<PyFloatObject>()).check().map_or_else(|_| no_memory(), |block| fill(block.cast(), value))
}

/// Disposes of an exact float whose count has reached zero.
#[inline(always)]
pub unsafe fn float_release(float: *mut PyObject) {
    #[inline(never)]
    unsafe fn free(float: *mut PyObject) {
        PyObject_Free(float.cast());
    }
    if !FLOAT_FREE_LIST.give(float.cast()) {
        free(float);
    }
}

unsafe extern "C" fn float_dealloc(float: *mut PyObject) {
    if !PyFloat_CheckExact(float) {
        std::hint::cold_path();
        return free_instance(float);
    }
    split_on_observer!(float_release(float))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_FromDouble(value: c_double) -> *mut PyObject {
    split_on_observer!(float_from_f64(value))
}

/// What `__float__` gives, or `None` if the type has none.
pub unsafe fn call_nb_float(number: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(convert) = type_slot!(Py_TYPE(number), tp_as_number.nb_float) else { return Ok(None) };
    let result = convert(number).owned()?;
    if PyFloat_CheckExact(*result) {
        return Ok(Some(result));
    }
    check_conversion(&format!("{:.50}.__float__", type_name(number)), result, &raw mut PyFloat_Type).map(Some)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_AsDouble(number: *mut PyObject) -> c_double {
    #[inline(never)]
    unsafe fn convert(number: *mut PyObject) -> PyResult<f64> {
        if number.is_null() {
            return raise!(PyExc_TypeError, "bad argument type for built-in operation");
        } else if PyLong_CheckExact(number) {
            return long_float(number);
        } else if PyFloat_Check(number) {
            return Ok(PyFloat_AS_DOUBLE(number));
        }
        match call_nb_float(number)? {
            Some(float) => Ok(PyFloat_AS_DOUBLE(*float)),
            None => raise!(PyExc_TypeError, "must be real number, not {:.50}", type_name(number)),
        }
    }
    if !number.is_null() && PyFloat_CheckExact(number) { PyFloat_AS_DOUBLE(number) } else { convert(number).into_c() }
}

unsafe fn parse_float(text: &[u8], source: *mut PyObject) -> PyResult {
    let text = without_underscores(text, "float", source)?;
    let text = trim_c_spaces(&text);
    match float_text::parse_prefix(text) {
        Some((value, length)) if length == text.len() => value.into_py(),
        _ if text.is_empty() => raise!(PyExc_ValueError, "could not convert string to float: "),
        _ => raise!(PyExc_ValueError, "could not convert string to float: {}", Repr(source)),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_FromString(source: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if PyUnicode_Check(source) {
            let ascii = _PyUnicode_TransformDecimalAndSpaceToASCII(source).owned()?;
            return parse_float(utf8_str(*ascii)?.as_bytes(), source);
        }
        match Buffer::get(source) {
            Ok(buffer) => parse_float(&buffer, source),
            Err(Raised) => {
                raise!(
                    PyExc_TypeError,
                    "float() argument must be a string or a number, not '{:.200}'",
                    type_name(source)
                )
            }
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_GetMax() -> c_double {
    f64::MAX
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_GetMin() -> c_double {
    f64::MIN_POSITIVE
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_ClearFreeList() -> c_int {
    FLOAT_FREE_LIST.clear(PyObject_Free)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_Fini() {
    PyFloat_ClearFreeList();
}
