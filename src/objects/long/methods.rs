//! `int`: its constructor, methods and type object (Objects/longobject.c).

use super::arithmetic::long_pow;
use super::division::long_round;
use super::{HEADER_SIZE, digits_start};
use crate::python::*;

unsafe extern "C" fn long_new(ty: *mut PyTypeObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    probe!(long_new(ty, args, kwargs));
    let parse_arguments: Option<newfunc> = newfunc!(long_new_impl: "int(x=0, /, base=10)");
    parse_arguments.unwrap_unchecked()(ty, args, kwargs)
}

unsafe fn long_new_impl(ty: *mut PyTypeObject, x: *mut PyObject, base: *mut PyObject) -> PyResult {
    probe!(long_new_impl(ty, x, base));
    if ty != &raw mut PyLong_Type {
        return long_subtype_new(ty, x, base);
    }
    match (x.is_null(), base.is_null()) {
        (true, true) => return 0.into_py(),
        (true, false) => return raise!(PyExc_TypeError, "int() missing string argument"),
        (false, true) => return PyNumber_Long(x).owned(),
        (false, false) => {}
    }
    let base = match PyNumber_AsSsize_t(base, null_mut()).or_raised()? {
        base @ (0 | 2..=36) => base as c_int,
        _ => return raise!(PyExc_ValueError, "int() base must be >= 2 and <= 36, or 0"),
    };
    if PyUnicode_Check(x) {
        PyLong_FromUnicodeObject(x, base).owned()
    } else if PyBytes_Check(x) {
        _PyLong_FromBytes(PyBytes_AS_STRING(x), Py_SIZE(x), base).owned()
    } else if PyByteArray_Check(x) {
        _PyLong_FromBytes(PyByteArray_AS_STRING(x), Py_SIZE(x), base).owned()
    } else {
        raise!(PyExc_TypeError, "int() can't convert non-string with explicit base")
    }
}

unsafe fn long_subtype_new(ty: *mut PyTypeObject, x: *mut PyObject, base: *mut PyObject) -> PyResult {
    note!("a subclass of int: build a plain int, then copy its digits into an instance");
    let plain = long_new_impl(&raw mut PyLong_Type, x, base)?;
    let digits = LongView::of(*plain).digits;
    let instance = (*ty).tp_alloc.unwrap_unchecked()(ty, digits.len() as Py_ssize_t).owned()?;
    Py_SET_SIZE(*instance, Py_SIZE(*plain));
    digits_start(*instance).copy_from_nonoverlapping(digits.as_ptr(), digits.len());
    Ok(instance)
}

unsafe extern "C" fn long_dealloc(long: *mut PyObject) {
    if PyLong_CheckExact(long) { PyObject_Free(long.cast()) } else { free_instance(long) }
}

unsafe fn long_to_decimal_string(long: *mut PyObject) -> PyResult {
    _PyLong_Format(long, 10).owned()
}

/// The value modulo the prime `2**61 - 1`, where a shift is a rotation.
#[inline]
pub unsafe fn long_hash(long: *mut PyObject) -> Py_hash_t {
    let hash = word_value(long).map_or_else(
        || {
            let residue = LongView::of(long).digits.chunks(2).rfold(0, |residue, pair| {
                let sum = rotate_hash(residue, 2 * PyLong_SHIFT) + crate::algo::digits::low_word(pair) as Py_uhash_t;
                if sum >= _PyHASH_MODULUS { sum - _PyHASH_MODULUS } else { sum }
            });
            residue as Py_hash_t * Py_SIZE(long).signum()
        },
        |value| value as Py_hash_t,
    );
    valid_hash(hash)
}

unsafe fn long_richcompare(a: *mut PyObject, b: *mut PyObject, op: c_int) -> PyResult {
    if !PyLong_Check(a) || !PyLong_Check(b) {
        return Ok(Owned::not_implemented());
    }
    compare_values(long_compare(a, b) as i8, 0, op).into_py()
}

unsafe fn long_bool(long: *mut PyObject) -> bool {
    Py_SIZE(long) != 0
}

unsafe fn is_little_endian(byteorder: StrArg) -> PyResult<c_int> {
    match ascii_str(*byteorder) {
        Some("little") => Ok(1),
        Some("big") => Ok(0),
        _ => raise!(PyExc_ValueError, "byteorder must be either 'little' or 'big'"),
    }
}

unsafe fn int_to_bytes(long: *mut PyLongObject, length: Py_ssize_t, byteorder: StrArg, signed: bool) -> PyResult {
    let little_endian = is_little_endian(byteorder)?;
    if length < 0 {
        return raise!(PyExc_ValueError, "length argument must be non-negative");
    }
    let bytes = PyBytes_FromStringAndSize(null(), length).owned()?;
    _PyLong_AsByteArray(long, PyBytes_AS_STRING(*bytes).cast(), length as usize, little_endian, signed.into())
        .check()?;
    Ok(bytes)
}

unsafe fn int_from_bytes(ty: *mut PyTypeObject, source: *mut PyObject, byteorder: StrArg, signed: bool) -> PyResult {
    let little_endian = is_little_endian(byteorder)?;
    let source = PyObject_Bytes(source).owned()?;
    let bytes = bytes_slice(*source);
    let long = _PyLong_FromByteArray(bytes.as_ptr(), bytes.len(), little_endian, signed.into()).owned()?;
    if ty == &raw mut PyLong_Type { Ok(long) } else { call(ty.cast(), &[*long]) }
}

unsafe fn int_bit_length(long: *mut PyObject) -> usize {
    _PyLong_NumBits(long)
}

unsafe fn int___getnewargs__(long: *mut PyObject) -> PyResult {
    (LongView::of(long).to_object(),).into_py()
}

unsafe fn int___format__(long: *mut PyObject, spec: StrArg) -> PyResult {
    format_with(_PyLong_FormatAdvancedWriter, long, spec)
}

unsafe fn int___sizeof__(long: *mut PyObject) -> usize {
    HEADER_SIZE + size_of_val(LongView::of(long).digits)
}

fn long_get0(_: *mut PyObject) -> c_int {
    0
}

fn long_get1(_: *mut PyObject) -> c_int {
    1
}

const LONG_METHODS: *mut PyMethodDef = methods![
    long_long: "conjugate()", "Return the complex conjugate, which for an int is itself.";
    int_bit_length: "bit_length($self, /)",
        "Return how many binary digits the absolute value has.\n\n>>> (-255).bit_length()\n8";
    int_to_bytes: "to_bytes($self, /, length, byteorder, *, signed=False)", "Return the int as so many bytes.";
    int_from_bytes: "from_bytes($type, /, bytes, byteorder, *, signed=False)", "Return the int that the bytes spell.";
    long_long: "__trunc__()", "Return the int itself.";
    long_long: "__floor__()", "Return the int itself.";
    long_long: "__ceil__()", "Return the int itself.";
    long_round [PARSE | ANONYMOUS]: "__round__([ndigits], /)", "Round to a power of ten if ndigits is negative.";
    int___getnewargs__: "__getnewargs__($self, /)", "Return the arguments that rebuild this int.";
    int___format__: "__format__($self, format_spec, /)", "Format the int as format_spec says.";
    int___sizeof__: "__sizeof__($self, /)", "Return the size in memory, in bytes.";
];

/// A binary slot that declines unless both operands are ints.
macro_rules! int_operator {
    ($operation:ident) => {
        binaryfunc!(|a: *mut PyObject, b| match PyLong_Check(a) && PyLong_Check(b) {
            true => $operation(a, b).returned(),
            false => Ok(Owned::not_implemented()),
        })
    };
}

#[unsafe(no_mangle)]
pub static mut PyLong_Type: PyTypeObject = PyTypeObject {
    tp_basicsize: HEADER_SIZE as Py_ssize_t,
    tp_itemsize: size_of::<digit>() as Py_ssize_t,
    tp_dealloc: Some(long_dealloc),
    tp_repr: reprfunc!(long_to_decimal_string),
    tp_as_number: static_table!(PyNumberMethods {
        nb_add: int_operator!(long_add),
        nb_subtract: int_operator!(long_sub),
        nb_multiply: int_operator!(long_mul),
        nb_remainder: int_operator!(long_mod),
        nb_divmod: int_operator!(long_divmod),
        nb_power: ternaryfunc!(long_pow),
        nb_negative: unaryfunc!(long_neg),
        nb_positive: unaryfunc!(long_long),
        nb_absolute: unaryfunc!(long_abs),
        nb_bool: inquiry!(long_bool),
        nb_invert: unaryfunc!(long_invert),
        nb_lshift: int_operator!(long_lshift),
        nb_rshift: int_operator!(long_rshift),
        nb_and: int_operator!(long_and),
        nb_xor: int_operator!(long_xor),
        nb_or: int_operator!(long_or),
        nb_int: unaryfunc!(long_long),
        nb_float: unaryfunc!(long_float),
        nb_floor_divide: int_operator!(long_div),
        nb_true_divide: int_operator!(long_true_divide),
        nb_index: unaryfunc!(long_long),
    }),
    tp_hash: hashfunc!(long_hash),
    tp_str: reprfunc!(long_to_decimal_string),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(BASETYPE | LONG_SUBCLASS),
    tp_doc: c"int([x]) -> integer\nint(x, base=10) -> integer\n\nAn integer of any size, from a number or text.\n\n\
        >>> int('ff', 16)\n255"
        .as_ptr(),
    tp_richcompare: richcmpfunc!(long_richcompare),
    tp_methods: LONG_METHODS,
    tp_getset: getsets![
        "real" => long_long, "The real part: the int itself.";
        "imag" => long_get0, "The imaginary part: 0.";
        "numerator" => long_long, "The numerator in lowest terms: the int itself.";
        "denominator" => long_get1, "The denominator in lowest terms: 1.";
    ],
    tp_new: Some(long_new),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyLongObject>(c"int")
};
