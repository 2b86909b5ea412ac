//! Numbers, hashes and time (Include/longintrepr.h, floatobject.h, complexobject.h, pyhash.h, pytime.h).

use super::layout;
use crate::python::*;

pub type digit = u32;
pub const PyLong_SHIFT: u32 = 30;
pub const PyLong_BASE: digit = 1 << PyLong_SHIFT;
pub const PyLong_MASK: digit = PyLong_BASE - 1;

c_structs! {
    /// `|ob_size|` digits of 30 bits, lowest first. The sign of `ob_size` is the number's; zero has no digits.
    struct PyLongObject {
        ob_base: PyVarObject,
        ob_digit: [digit; 1],
    }

    struct PyFloatObject {
        ob_base: PyObject,
        ob_fval: c_double,
    }

    struct Py_complex {
        real: c_double,
        imag: c_double,
    }

    struct PyComplexObject {
        ob_base: PyObject,
        cval: Py_complex,
    }

    struct PyHash_FuncDef {
        hash: Option<unsafe extern "C" fn(*const c_void, Py_ssize_t) -> Py_hash_t>,
        name: *const c_char,
        hash_bits: c_int,
        seed_bits: c_int,
    }

    /// A union in C: SipHash reads its two keys from the first 16 bytes, and expat its salt from the last 8.
    #[repr(align(8))]
    struct _Py_HashSecret_t {
        uc: [u8; 24],
    }

    struct _Py_clock_info_t {
        implementation: *const c_char,
        monotonic: c_int,
        adjustable: c_int,
        resolution: c_double,
    }
}

pub const _PyHASH_MULTIPLIER: Py_uhash_t = 1_000_003;
pub const _PyHASH_BITS: u32 = 61;
pub const _PyHASH_MODULUS: Py_uhash_t = (1 << _PyHASH_BITS) - 1;
pub const _PyHASH_INF: Py_hash_t = 314_159;

/// Nanoseconds.
pub type _PyTime_t = i64;
pub type _PyTime_round_t = c_int;
pub const _PyTime_ROUND_FLOOR: _PyTime_round_t = 0;
pub const _PyTime_ROUND_CEILING: _PyTime_round_t = 1;
pub const _PyTime_ROUND_HALF_EVEN: _PyTime_round_t = 2;
pub const _PyTime_ROUND_UP: _PyTime_round_t = 3;
pub const _PyTime_ROUND_TIMEOUT: _PyTime_round_t = _PyTime_ROUND_UP;

#[inline(always)]
pub unsafe fn PyFloat_AS_DOUBLE<T>(op: *mut T) -> c_double {
    (*op.cast::<PyFloatObject>()).ob_fval
}

/// The value of an int of at most one digit.
#[inline(always)]
pub unsafe fn medium_value<T>(op: *mut T) -> Option<i64> {
    let size = Py_SIZE(op);
    // Every int has room for one digit, so a zero's may be read and multiplied away.
    ((size + 1) as usize <= 2).then(|| size as i64 * i64::from((*op.cast::<PyLongObject>()).ob_digit[0]))
}
