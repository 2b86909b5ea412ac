//! `complex`: its C API, operators and type object (Objects/complexobject.c).

mod arithmetic;
mod construct;

pub use arithmetic::*;
pub use construct::*;

use crate::algo::float_text::{self, Style};
use crate::python::*;

#[inline(always)]
unsafe fn cval(complex: *mut PyObject) -> Py_complex {
    (*complex.cast::<PyComplexObject>()).cval
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyComplex_FromCComplex(value: Py_complex) -> *mut PyObject {
    let complex = PyObject_Malloc(size_of::<PyComplexObject>()).cast::<PyComplexObject>();
    if complex.is_null() {
        return no_memory();
    }
    complex.write(PyComplexObject { ob_base: PyObject_HEAD_INIT(&raw mut PyComplex_Type), cval: value });
    complex.cast()
}

impl PyValue for Py_complex {}
impl IntoPy for Py_complex {
    #[inline(always)]
    unsafe fn into_py(self) -> PyResult {
        PyComplex_FromCComplex(self).owned()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyComplex_FromDoubles(real: c_double, imag: c_double) -> *mut PyObject {
    PyComplex_FromCComplex(Py_complex { real, imag })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyComplex_RealAsDouble(number: *mut PyObject) -> c_double {
    if PyComplex_Check(number) { cval(number).real } else { PyFloat_AsDouble(number) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyComplex_ImagAsDouble(number: *mut PyObject) -> c_double {
    if PyComplex_Check(number) { cval(number).imag } else { 0.0 }
}

unsafe extern "C" fn complex_dealloc(complex: *mut PyObject) {
    if PyComplex_CheckExact(complex) { PyObject_Free(complex.cast()) } else { free_instance(complex) }
}

unsafe fn complex_repr(complex: *mut PyObject) -> PyResult {
    let Py_complex { real, imag } = cval(complex);
    let part = |value, always_sign| float_text::format(value, b'r', 0, Style { always_sign, ..Style::default() });
    if real.to_bits() == 0 {
        text!("{}j", part(imag, false)?)
    } else {
        text!("({}{}j)", part(real, false)?, part(imag, true)?)
    }
}

unsafe fn complex_hash(complex: *mut PyObject) -> Py_hash_t {
    let Py_complex { real, imag } = cval(complex);
    valid_hash(_Py_HashDouble(real).wrapping_add(_Py_HashDouble(imag).wrapping_mul(_PyHASH_MULTIPLIER as Py_hash_t)))
}

/// The value of a complex, a float or an int; `None` for anything else.
#[inline(always)]
unsafe fn to_complex(number: *mut PyObject) -> PyResult<Option<Py_complex>> {
    if PyComplex_CheckExact(number) {
        return Ok(Some(cval(number)));
    }
    let real = convert_to_double(number)?.map(|real| Py_complex { real, imag: 0.0 });
    Ok(real.or_else(|| PyComplex_Check(number).then(|| cval(number))))
}

/// Applies `operation` if both operands are numbers, and otherwise declines.
#[inline(always)]
unsafe fn with_values<R: Returned>(
    a: *mut PyObject,
    b: *mut PyObject,
    operation: impl Fn(Py_complex, Py_complex) -> R,
) -> PyResult {
    #[inline(never)]
    unsafe fn converting<R: Returned>(
        a: *mut PyObject,
        b: *mut PyObject,
        operation: impl Fn(Py_complex, Py_complex) -> R,
    ) -> PyResult {
        if let Some(x) = to_complex(a)?
            && let Some(y) = to_complex(b)?
        {
            return operation(x, y).returned();
        }
        Ok(Owned::not_implemented())
    }
    if PyComplex_CheckExact(a) && PyComplex_CheckExact(b) {
        return operation(cval(a), cval(b)).returned();
    }
    converting(a, b, operation)
}

unsafe fn complex_div(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    let by_zero = || raise!(PyExc_ZeroDivisionError, "complex division by zero");
    with_values(a, b, |x, y| -> PyResult<_> { quotient(x, y).ok_or_else(by_zero) })
}

pub(crate) unsafe fn complex_pow(a: *mut PyObject, b: *mut PyObject, modulus: *mut PyObject) -> PyResult {
    with_values(a, b, |base, exponent| match power(base, exponent) {
        _ if modulus != Py_None() => raise!(PyExc_ValueError, "complex modulo"),
        None => raise!(PyExc_ZeroDivisionError, "0.0 to a negative or complex power"),
        Some(result) if result.real.is_infinite() || result.imag.is_infinite() => {
            raise!(PyExc_OverflowError, "complex exponentiation")
        }
        Some(result) => result.into_py(),
    })
}

unsafe fn complex_pos(complex: *mut PyObject) -> PyResult {
    if PyComplex_CheckExact(complex) { Ok(Owned::new_ref(complex)) } else { cval(complex).into_py() }
}

unsafe fn complex_abs(complex: *mut PyObject) -> PyResult<f64> {
    magnitude(cval(complex)).ok_or_else(|| raise!(PyExc_OverflowError, "absolute value too large"))
}

unsafe fn refuse(what: &str) -> PyResult {
    raise!(PyExc_TypeError, "can't {what}")
}

unsafe fn complex_richcompare(complex: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    let value = cval(complex);
    if op != Py_EQ && op != Py_NE {
        return Ok(Owned::not_implemented());
    } else if !PyLong_Check(other) {
        return with_values(complex, other, |x, y| (x.real == y.real && x.imag == y.imag) == (op == Py_EQ));
    }
    if value.imag == 0.0 { float_richcompare(*value.real.into_py()?, other, op) } else { (op == Py_NE).into_py() }
}

unsafe fn complex_conjugate(complex: *mut PyObject) -> Py_complex {
    Py_complex { imag: -cval(complex).imag, ..cval(complex) }
}

unsafe fn complex_getnewargs(complex: *mut PyObject) -> (f64, f64) {
    (cval(complex).real, cval(complex).imag)
}

unsafe fn complex__format__(complex: *mut PyObject, spec: StrArg) -> PyResult {
    format_with(_PyComplex_FormatAdvancedWriter, complex, spec)
}

/// `PyComplexObject` with its parts as fields of their own, for the member table.
#[repr(C)]
struct ComplexParts {
    ob_base: PyObject,
    real: c_double,
    imag: c_double,
}

#[unsafe(no_mangle)]
pub static mut PyComplex_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(complex_dealloc),
    tp_repr: reprfunc!(complex_repr),
    tp_as_number: static_table!(PyNumberMethods {
        nb_add: binaryfunc!(|a, b| with_values(a, b, |x, y| _Py_c_sum(x, y))),
        nb_subtract: binaryfunc!(|a, b| with_values(a, b, |x, y| _Py_c_diff(x, y))),
        nb_multiply: binaryfunc!(|a, b| with_values(a, b, |x, y| _Py_c_prod(x, y))),
        nb_remainder: binaryfunc!(|_: *mut PyObject, _| refuse("mod complex numbers.")),
        nb_divmod: binaryfunc!(|_: *mut PyObject, _| refuse("take floor or mod of complex number.")),
        nb_power: ternaryfunc!(complex_pow),
        nb_negative: unaryfunc!(|complex| _Py_c_neg(cval(complex))),
        nb_positive: unaryfunc!(complex_pos),
        nb_absolute: unaryfunc!(complex_abs),
        nb_bool: inquiry!(|complex| !is_zero(cval(complex))),
        nb_int: unaryfunc!(|_: *mut PyObject| refuse("convert complex to int")),
        nb_float: unaryfunc!(|_: *mut PyObject| refuse("convert complex to float")),
        nb_floor_divide: binaryfunc!(|_: *mut PyObject, _| refuse("take floor of complex number.")),
        nb_true_divide: binaryfunc!(complex_div),
    }),
    tp_hash: hashfunc!(complex_hash),
    tp_str: reprfunc!(complex_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(BASETYPE),
    tp_doc: c"complex(real=0, imag=0)\n--\n\nThe complex number real + imag * 1j, or the one that text spells."
        .as_ptr(),
    tp_richcompare: richcmpfunc!(complex_richcompare),
    tp_methods: methods![
        complex_conjugate: "conjugate()", "Return the number with its imaginary part negated.";
        complex_getnewargs: "__getnewargs__()", "Return the arguments that rebuild this number.";
        complex__format__ [PARSE]: "__format__(format_spec, /)", "Format the number as format_spec says.";
    ],
    tp_members: members![ComplexParts:
        "real" => real: T_DOUBLE | READONLY, "The real part.";
        "imag" => imag: T_DOUBLE | READONLY, "The imaginary part.";
    ],
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: newfunc!(complex_new: "complex(real=0, imag=0)"),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyComplexObject>(c"complex")
};
