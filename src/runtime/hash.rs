//! The hashes of numbers, addresses and bytes (Python/pyhash.c).

use crate::algo::float_bits::decompose;
use crate::algo::siphash::siphash24;
use crate::python::*;

/// Filled at start-up, from `PYTHONHASHSEED` or at random.
#[unsafe(no_mangle)]
pub static mut _Py_HashSecret: _Py_HashSecret_t = _Py_HashSecret_t::ZEROED;

/// A hash of -1 would mean an error.
#[inline(always)]
pub fn valid_hash(hash: Py_hash_t) -> Py_hash_t {
    if hash == -1 { -2 } else { hash }
}

/// `residue * 2**bits` modulo `2**61 - 1`.
#[inline(always)]
pub(crate) fn rotate_hash(residue: Py_uhash_t, bits: u32) -> Py_uhash_t {
    (residue << bits & _PyHASH_MODULUS) | residue >> (_PyHASH_BITS - bits)
}

/// The value modulo `2**61 - 1`, so that equal numbers of different types hash alike.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_HashDouble(value: c_double) -> Py_hash_t {
    let (mantissa, exponent) = decompose(value);
    let magnitude = match value.abs() {
        f64::INFINITY => _PyHASH_INF,
        nan if nan.is_nan() => 0,
        _ => rotate_hash(mantissa as Py_uhash_t, exponent.rem_euclid(_PyHASH_BITS.into()) as u32) as Py_hash_t,
    };
    valid_hash(if value < 0.0 { -magnitude } else { magnitude })
}

/// The low bits of an address are mostly zero, so they go to the top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_HashPointer(pointer: *mut c_void) -> Py_hash_t {
    valid_hash((pointer as Py_hash_t).rotate_right(4))
}

unsafe extern "C" fn pysiphash(start: *const c_void, length: Py_ssize_t) -> Py_hash_t {
    let [k0, k1] = *(&raw const _Py_HashSecret).cast::<[u64; 2]>();
    siphash24(k0, k1, c_slice(start.cast(), length)) as Py_hash_t
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_HashBytes(start: *const c_void, length: Py_ssize_t) -> Py_hash_t {
    if length == 0 { 0 } else { valid_hash(pysiphash(start, length)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyHash_GetFuncDef() -> *mut PyHash_FuncDef {
    static_table!(PyHash_FuncDef { hash: Some(pysiphash), name: c"siphash24".as_ptr(), hash_bits: 64, seed_bits: 128 })
}
