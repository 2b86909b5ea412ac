//! The `_operator` module: Python's operators as functions (Modules/_operator.c).

mod getters;

pub use getters::{array_call_of_getter, get_item_at_once};

use crate::python::*;

/// The method table. Each entry is a signature, what the function computes, and how Python would write that.
macro_rules! operators {
    ($($signature:literal |$($argument:ident),+| $body:expr, $doc:literal;)* $(@ $other:expr;)*) => {
        terminated_table!(PyMethodDef: $({
            unsafe fn operator(_: *mut PyObject, $($argument: *mut PyObject),+) -> impl Returned {
                $body
            }
            method!(operator: $signature, $doc)
        },)* $($other),*)
    };
}

unsafe fn length_hint(_: *mut PyObject, object: *mut PyObject, default: Py_ssize_t) -> PyResult<Py_ssize_t> {
    PyObject_LengthHint(object, default).or_raised()
}

/// Takes a time that depends only on the length of `b`.
fn timing_safe_equal(a: &[u8], b: &[u8]) -> bool {
    let (compared, mismatch) = std::hint::black_box(if a.len() == b.len() { (a, 0) } else { (b, 1) });
    compared.iter().zip(b).fold(mismatch, |differences, (x, y)| std::hint::black_box(differences | x ^ y)) == 0
}

unsafe fn compare_digest(a: *mut PyObject, b: *mut PyObject) -> PyResult<bool> {
    if PyUnicode_Check(a) && PyUnicode_Check(b) {
        (PyUnicode_READY(a) | PyUnicode_READY(b)).check()?;
        let Some((a, b)) = ascii_str(a).zip(ascii_str(b)) else {
            return raise!(PyExc_TypeError, "comparing strings with non-ASCII characters is not supported");
        };
        return Ok(timing_safe_equal(a.as_bytes(), b.as_bytes()));
    } else if !PyObject_CheckBuffer(a) && !PyObject_CheckBuffer(b) {
        let (a, b) = (type_name(a), type_name(b));
        return raise!(
            PyExc_TypeError,
            "unsupported operand types(s) or combination of types: '{a:.100}' and '{b:.100}'"
        );
    }
    Ok(timing_safe_equal(&Buffer::get(a)?, &Buffer::get(b)?))
}

const OPERATOR_METHODS: *mut PyMethodDef = operators! {
    "truth($module, a, /)" |a| is_true(a), "bool(a)";
    "contains($module, a, b, /)" |a, b| PySequence_Contains(a, b).truth(), "b in a";
    "indexOf($module, a, b, /)" |a, b| PySequence_Index(a, b).check(), "Return where b first occurs in a.";
    "countOf($module, a, b, /)" |a, b| PySequence_Count(a, b).check(), "Return how often b occurs in a.";
    "is_($module, a, b, /)" |a, b| a == b, "a is b";
    "is_not($module, a, b, /)" |a, b| a != b, "a is not b";
    "index($module, a, /)" |a| PyNumber_Index(a), "a.__index__()";
    "add($module, a, b, /)" |a, b| PyNumber_Add(a, b), "a + b";
    "sub($module, a, b, /)" |a, b| PyNumber_Subtract(a, b), "a - b";
    "mul($module, a, b, /)" |a, b| PyNumber_Multiply(a, b), "a * b";
    "matmul($module, a, b, /)" |a, b| PyNumber_MatrixMultiply(a, b), "a @ b";
    "floordiv($module, a, b, /)" |a, b| PyNumber_FloorDivide(a, b), "a // b";
    "truediv($module, a, b, /)" |a, b| PyNumber_TrueDivide(a, b), "a / b";
    "mod($module, a, b, /)" |a, b| PyNumber_Remainder(a, b), "a % b";
    "neg($module, a, /)" |a| PyNumber_Negative(a), "-a";
    "pos($module, a, /)" |a| PyNumber_Positive(a), "+a";
    "abs($module, a, /)" |a| PyNumber_Absolute(a), "abs(a)";
    "inv($module, a, /)" |a| PyNumber_Invert(a), "~a";
    "invert($module, a, /)" |a| PyNumber_Invert(a), "~a";
    "lshift($module, a, b, /)" |a, b| PyNumber_Lshift(a, b), "a << b";
    "rshift($module, a, b, /)" |a, b| PyNumber_Rshift(a, b), "a >> b";
    "not_($module, a, /)" |a| PyObject_Not(a).truth(), "not a";
    "and_($module, a, b, /)" |a, b| PyNumber_And(a, b), "a & b";
    "xor($module, a, b, /)" |a, b| PyNumber_Xor(a, b), "a ^ b";
    "or_($module, a, b, /)" |a, b| PyNumber_Or(a, b), "a | b";
    "iadd($module, a, b, /)" |a, b| PyNumber_InPlaceAdd(a, b), "a += b";
    "isub($module, a, b, /)" |a, b| PyNumber_InPlaceSubtract(a, b), "a -= b";
    "imul($module, a, b, /)" |a, b| PyNumber_InPlaceMultiply(a, b), "a *= b";
    "imatmul($module, a, b, /)" |a, b| PyNumber_InPlaceMatrixMultiply(a, b), "a @= b";
    "ifloordiv($module, a, b, /)" |a, b| PyNumber_InPlaceFloorDivide(a, b), "a //= b";
    "itruediv($module, a, b, /)" |a, b| PyNumber_InPlaceTrueDivide(a, b), "a /= b";
    "imod($module, a, b, /)" |a, b| PyNumber_InPlaceRemainder(a, b), "a %= b";
    "ilshift($module, a, b, /)" |a, b| PyNumber_InPlaceLshift(a, b), "a <<= b";
    "irshift($module, a, b, /)" |a, b| PyNumber_InPlaceRshift(a, b), "a >>= b";
    "iand($module, a, b, /)" |a, b| PyNumber_InPlaceAnd(a, b), "a &= b";
    "ixor($module, a, b, /)" |a, b| PyNumber_InPlaceXor(a, b), "a ^= b";
    "ior($module, a, b, /)" |a, b| PyNumber_InPlaceOr(a, b), "a |= b";
    "concat($module, a, b, /)" |a, b| PySequence_Concat(a, b), "a + b, for sequences";
    "iconcat($module, a, b, /)" |a, b| PySequence_InPlaceConcat(a, b), "a += b, for sequences";
    "getitem($module, a, b, /)" |a, b| PyObject_GetItem(a, b), "a[b]";
    "setitem($module, a, b, c, /)" |a, b, c| PyObject_SetItem(a, b, c).status(), "a[b] = c";
    "delitem($module, a, b, /)" |a, b| PyObject_DelItem(a, b).status(), "del a[b]";
    "pow($module, a, b, /)" |a, b| PyNumber_Power(a, b, Py_None()), "a ** b";
    "ipow($module, a, b, /)" |a, b| PyNumber_InPlacePower(a, b, Py_None()), "a **= b";
    "eq($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_EQ), "a == b";
    "ne($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_NE), "a != b";
    "lt($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_LT), "a < b";
    "le($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_LE), "a <= b";
    "gt($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_GT), "a > b";
    "ge($module, a, b, /)" |a, b| PyObject_RichCompare(a, b, Py_GE), "a >= b";
    "_compare_digest($module, a, b, /)" |a, b| compare_digest(a, b), "a == b, in a time that hides where they differ";
    @ method!(length_hint: "length_hint($module, obj, default=0, /)", "Return the length of obj, or an estimate.");
};

static mut OPERATOR_MODULE: PyModuleDef = PyModuleDef::new(c"_operator", c"Operators as functions.", OPERATOR_METHODS);

pub unsafe extern "C" fn PyInit__operator() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut OPERATOR_MODULE).owned()?;
        for ty in [&raw mut getters::ITEMGETTER, &raw mut getters::ATTRGETTER, &raw mut getters::METHODCALLER] {
            module_add_type(*module, ty)?;
        }
        Ok(module)
    })
}
