//! Floats as two, four and eight bytes of IEEE 754 (Objects/floatobject.c).

use crate::algo::float_bits::{from_half, to_half};
use crate::python::*;

const NATIVE_FORMAT: &str = "IEEE, little-endian";
const UNKNOWN_FORMAT: &str = "unknown";

static mut DOUBLE_FORMAT: &str = NATIVE_FORMAT;
static mut FLOAT_FORMAT: &str = NATIVE_FORMAT;

unsafe fn format_setting(caller: &str, c_type: &CStr) -> PyResult<*mut &'static str> {
    match c_type.to_bytes() {
        b"double" => Ok(&raw mut DOUBLE_FORMAT),
        b"float" => Ok(&raw mut FLOAT_FORMAT),
        _ => raise!(PyExc_ValueError, "{caller}() argument 1 must be 'double' or 'float'"),
    }
}

pub(super) unsafe fn float___getformat__(_: *mut PyTypeObject, c_type: &CStr) -> PyResult<&'static str> {
    Ok(*format_setting("__getformat__", c_type)?)
}

pub(super) unsafe fn float___set_format__(_: *mut PyTypeObject, c_type: &CStr, format: &CStr) -> PyResult<()> {
    let setting = format_setting("__setformat__", c_type)?;
    *setting = match &*format.to_string_lossy() {
        NATIVE_FORMAT => NATIVE_FORMAT,
        UNKNOWN_FORMAT => UNKNOWN_FORMAT,
        "IEEE, big-endian" => {
            let c_type = c_type.to_string_lossy();
            return raise!(
                PyExc_ValueError,
                "can only set {c_type} format to 'unknown' or the detected platform value"
            );
        }
        _ => {
            return raise!(
                PyExc_ValueError,
                "__setformat__() argument 2 must be 'unknown', 'IEEE, little-endian' or 'IEEE, big-endian'"
            );
        }
    };
    Ok(())
}

/// Goes from little-endian order to the one asked for, or back.
fn ordered<const N: usize>(mut bytes: [u8; N], little_endian: c_int) -> [u8; N] {
    if little_endian == 0 {
        bytes.reverse();
    }
    bytes
}

unsafe fn store<const N: usize>(bytes: Option<[u8; N]>, code: char, out: *mut u8, little_endian: c_int) -> c_int {
    let Some(bytes) = bytes else { return raise!(PyExc_OverflowError, "float too large to pack with {code} format") };
    out.cast::<[u8; N]>().write(ordered(bytes, little_endian));
    0
}

unsafe fn representable(value: f64, format: &str) -> c_double {
    if value.is_finite() || format == NATIVE_FORMAT {
        return value;
    }
    raise!(PyExc_ValueError, "can't unpack IEEE 754 special value on non-IEEE platform")
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Pack2(value: c_double, out: *mut u8, little_endian: c_int) -> c_int {
    store(to_half(value).map(u16::to_le_bytes), 'e', out, little_endian)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Pack4(value: c_double, out: *mut u8, little_endian: c_int) -> c_int {
    let narrowed = Some(value as f32).filter(|narrowed| narrowed.is_finite() == value.is_finite());
    store(narrowed.map(f32::to_le_bytes), 'f', out, little_endian)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Pack8(value: c_double, out: *mut u8, little_endian: c_int) -> c_int {
    store(Some(value.to_le_bytes()), 'd', out, little_endian)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Unpack2(bytes: *const u8, little_endian: c_int) -> c_double {
    from_half(u16::from_le_bytes(ordered(*bytes.cast(), little_endian)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Unpack4(bytes: *const u8, little_endian: c_int) -> c_double {
    representable(f32::from_le_bytes(ordered(*bytes.cast(), little_endian)).into(), FLOAT_FORMAT)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Unpack8(bytes: *const u8, little_endian: c_int) -> c_double {
    representable(f64::from_le_bytes(ordered(*bytes.cast(), little_endian)), DOUBLE_FORMAT)
}

/// Returns 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_Init() -> c_int {
    (DOUBLE_FORMAT, FLOAT_FORMAT) = (NATIVE_FORMAT, NATIVE_FORMAT);
    1
}
