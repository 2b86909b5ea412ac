//! The number protocol: which operand's slot runs an operator, and conversions to numbers (Objects/abstract.c).

use std::mem::offset_of;

use super::null_argument;
use crate::python::*;

/// The offset of a slot in `PyNumberMethods`.
macro_rules! NB_SLOT {
    ($slot:ident) => {
        offset_of!(PyNumberMethods, $slot)
    };
}

#[inline(always)]
unsafe fn slot_of<F: Copy>(operand: *mut PyObject, slot: usize) -> Option<F> {
    let table = (*Py_TYPE(operand)).tp_as_number;
    if table.is_null() { None } else { *table.byte_add(slot).cast::<Option<F>>() }
}

/// The slots to try, in order: the left operand's, then the right's, unless that one's type is a subclass.
#[inline(always)]
unsafe fn candidates<F: Copy + PartialEq>(left: *mut PyObject, right: *mut PyObject, slot: usize) -> [Option<F>; 2] {
    let first = slot_of(left, slot);
    if Py_TYPE(left) == Py_TYPE(right) {
        return [first, None];
    }
    // The slots of `int` decline every other type.
    if PyLong_CheckExact(right) && !PyLong_Check(left) {
        return [first, None];
    }
    let second = slot_of(right, slot).filter(|&second| Some(second) != first);
    let right_goes_first = first.is_some() && second.is_some() && PyType_IsSubtype(Py_TYPE(right), Py_TYPE(left)) != 0;
    if right_goes_first { [second, first] } else { [first, second] }
}

/// What a slot returned, which is NULL for an error; `None` if it declined.
#[inline(always)]
unsafe fn answer(result: *mut PyObject) -> Option<*mut PyObject> {
    if result != Py_NotImplemented() {
        return Some(result);
    }
    Py_DECREF(result);
    None
}

#[inline(always)]
unsafe fn binary_op1(left: *mut PyObject, right: *mut PyObject, slot: usize) -> Option<*mut PyObject> {
    let [first, second] = candidates::<binaryfunc>(left, right, slot);
    first.and_then(|first| answer(first(left, right))).or_else(|| answer(second?(left, right)))
}

#[inline(always)]
unsafe fn binary_iop1(
    left: *mut PyObject,
    right: *mut PyObject,
    in_place: usize,
    slot: usize,
) -> Option<*mut PyObject> {
    slot_of::<binaryfunc>(left, in_place)
        .and_then(|own| answer(own(left, right)))
        .or_else(|| binary_op1(left, right, slot))
}

#[cold]
pub unsafe fn binop_type_error(left: *mut PyObject, right: *mut PyObject, symbol: &str) -> *mut PyObject {
    let is_print =
        PyCFunction_Check(left) && CStr::from_ptr((*(*left.cast::<PyCFunctionObject>()).m_ml).ml_name) == c"print";
    let hint =
        if symbol == ">>" && is_print { ". Did you mean \"print(<message>, file=<output_stream>)\"?" } else { "" };
    let (left, right) = (type_name(left), type_name(right));
    raise!(PyExc_TypeError, "unsupported operand type(s) for {symbol}: '{left:.100}' and '{right:.100}'{hint}")
}

/// Defines an operator and its in-place form. `else` names what sequences do when no number slot answers.
macro_rules! binary_operators {
    ($(
        $symbol:literal: $name:ident $slot:ident $(, $in_place:ident $in_place_slot:ident $(else $sequences:ident)?)?;
    )*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
            binary_op1(left, right, NB_SLOT!($slot))
                $($(.or_else(|| $sequences(left, right, false)))?)?
                .unwrap_or_else(|| binop_type_error(left, right, $symbol))
        }

        $(
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $in_place(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
                binary_iop1(left, right, NB_SLOT!($in_place_slot), NB_SLOT!($slot))
                    $(.or_else(|| $sequences(left, right, true)))?
                    .unwrap_or_else(|| binop_type_error(left, right, concat!($symbol, "=")))
            }
        )?
    )*};
}

binary_operators! {
    "+": PyNumber_Add nb_add, PyNumber_InPlaceAdd nb_inplace_add else concatenate;
    "-": PyNumber_Subtract nb_subtract, PyNumber_InPlaceSubtract nb_inplace_subtract;
    "*": PyNumber_Multiply nb_multiply, PyNumber_InPlaceMultiply nb_inplace_multiply else sequence_repeat;
    "@": PyNumber_MatrixMultiply nb_matrix_multiply, PyNumber_InPlaceMatrixMultiply nb_inplace_matrix_multiply;
    "/": PyNumber_TrueDivide nb_true_divide, PyNumber_InPlaceTrueDivide nb_inplace_true_divide;
    "//": PyNumber_FloorDivide nb_floor_divide, PyNumber_InPlaceFloorDivide nb_inplace_floor_divide;
    "%": PyNumber_Remainder nb_remainder, PyNumber_InPlaceRemainder nb_inplace_remainder;
    "<<": PyNumber_Lshift nb_lshift, PyNumber_InPlaceLshift nb_inplace_lshift;
    ">>": PyNumber_Rshift nb_rshift, PyNumber_InPlaceRshift nb_inplace_rshift;
    "&": PyNumber_And nb_and, PyNumber_InPlaceAnd nb_inplace_and;
    "|": PyNumber_Or nb_or, PyNumber_InPlaceOr nb_inplace_or;
    "^": PyNumber_Xor nb_xor, PyNumber_InPlaceXor nb_inplace_xor;
    "divmod()": PyNumber_Divmod nb_divmod;
}

/// For `PySequence_Concat` and its kin, on classes that define only the number slots. `None` if nothing answers.
pub unsafe fn try_number_add(left: *mut PyObject, right: *mut PyObject, in_place: bool) -> Option<*mut PyObject> {
    match in_place {
        true => binary_iop1(left, right, NB_SLOT!(nb_inplace_add), NB_SLOT!(nb_add)),
        false => binary_op1(left, right, NB_SLOT!(nb_add)),
    }
}

pub unsafe fn try_number_multiply(left: *mut PyObject, right: *mut PyObject, in_place: bool) -> Option<*mut PyObject> {
    match in_place {
        true => binary_iop1(left, right, NB_SLOT!(nb_inplace_multiply), NB_SLOT!(nb_multiply)),
        false => binary_op1(left, right, NB_SLOT!(nb_multiply)),
    }
}

#[inline]
unsafe fn concatenate(left: *mut PyObject, right: *mut PyObject, in_place: bool) -> Option<*mut PyObject> {
    let methods = (*Py_TYPE(left)).tp_as_sequence.as_ref()?;
    Some(methods.sq_inplace_concat.filter(|_| in_place).or(methods.sq_concat)?(left, right))
}

unsafe fn sequence_repeat(left: *mut PyObject, right: *mut PyObject, in_place: bool) -> Option<*mut PyObject> {
    let reflected = || Some((type_slot!(Py_TYPE(right), tp_as_sequence.sq_repeat)?, right, left));
    let (repeat, sequence, count) = match (*Py_TYPE(left)).tp_as_sequence.as_ref() {
        Some(methods) if in_place => (methods.sq_inplace_repeat.or(methods.sq_repeat)?, left, right),
        Some(&PySequenceMethods { sq_repeat: Some(repeat), .. }) => (repeat, left, right),
        _ => reflected()?,
    };
    if !PyIndex_Check(count) {
        return Some(raise!(PyExc_TypeError, "can't multiply sequence by non-int of type '{:.200}'", type_name(count)));
    }
    Some(c_result(|| Ok(repeat(sequence, PyNumber_AsSsize_t(count, PyExc_OverflowError).or_raised()?))))
}

unsafe fn ternary_op(
    base: *mut PyObject,
    exponent: *mut PyObject,
    modulus: *mut PyObject,
    slot: usize,
) -> *mut PyObject {
    let [first, second] = candidates::<ternaryfunc>(base, exponent, slot);
    let third = slot_of(modulus, slot).filter(|&third| ![first, second].contains(&Some(third)));
    if let Some(result) = [first, second, third].into_iter().find_map(|power| answer(power?(base, exponent, modulus))) {
        return result;
    } else if modulus == Py_None() {
        return binop_type_error(base, exponent, "** or pow()");
    }
    let [base, exponent, modulus] = [base, exponent, modulus].map(|operand| type_name(operand));
    raise!(PyExc_TypeError, "unsupported operand type(s) for pow(): '{base:.100}', '{exponent:.100}', '{modulus:.100}'")
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_Power(
    base: *mut PyObject,
    exponent: *mut PyObject,
    modulus: *mut PyObject,
) -> *mut PyObject {
    ternary_op(base, exponent, modulus, NB_SLOT!(nb_power))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_InPlacePower(
    base: *mut PyObject,
    exponent: *mut PyObject,
    modulus: *mut PyObject,
) -> *mut PyObject {
    let in_place = type_slot!(Py_TYPE(base), tp_as_number.nb_inplace_power).is_some();
    ternary_op(base, exponent, modulus, if in_place { NB_SLOT!(nb_inplace_power) } else { NB_SLOT!(nb_power) })
}

macro_rules! unary_operators {
    ($($symbol:literal: $name:ident $slot:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(operand: *mut PyObject) -> *mut PyObject {
            if operand.is_null() {
                return null_argument();
            }
            match type_slot!(Py_TYPE(operand), tp_as_number.$slot) {
                Some(operation) => operation(operand),
                None => raise!(PyExc_TypeError, "bad operand type for {}: '{:.200}'", $symbol, type_name(operand)),
            }
        }
    )*};
}

unary_operators! {
    "unary -": PyNumber_Negative nb_negative;
    "unary +": PyNumber_Positive nb_positive;
    "unary ~": PyNumber_Invert nb_invert;
    "abs()": PyNumber_Absolute nb_absolute;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_Check(object: *mut PyObject) -> c_int {
    let has = |slot| slot_of::<unaryfunc>(object, slot).is_some();
    (!object.is_null() && (has(NB_SLOT!(nb_int)) || has(NB_SLOT!(nb_float)))).into()
}

#[inline(never)]
unsafe fn call_nb_index(object: *mut PyObject) -> PyResult {
    if object.is_null() {
        return null_argument();
    }
    let Some(convert) = type_slot!(Py_TYPE(object), tp_as_number.nb_index) else {
        return raise!(PyExc_TypeError, "'{:.200}' object cannot be interpreted as an integer", type_name(object));
    };
    let index = convert(object).owned()?;
    if PyLong_CheckExact(*index) { Ok(index) } else { check_conversion("__index__", index, &raw mut PyLong_Type) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_Index(object: *mut PyObject) -> *mut PyObject {
    if !object.is_null() && PyLong_Check(object) { Py_NewRef(object) } else { call_nb_index(object).into_c() }
}

/// An index that does not fit raises `overflow_error`, or is clamped if that is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_AsSsize_t(object: *mut PyObject, overflow_error: *mut PyObject) -> Py_ssize_t {
    #[inline(never)]
    unsafe fn convert(object: *mut PyObject, overflow_error: *mut PyObject) -> PyResult<Py_ssize_t> {
        let index = PyNumber_Index(object).owned()?;
        match long_value(*index) {
            Some(value) => Ok(value),
            None if overflow_error.is_null() => Ok(if Py_SIZE(*index) < 0 { PY_SSIZE_T_MIN } else { PY_SSIZE_T_MAX }),
            None => raise!(overflow_error, "cannot fit '{:.200}' into an index-sized integer", type_name(object)),
        }
    }
    if !object.is_null()
        && PyLong_CheckExact(object)
        && let Some(value) = medium_value(object)
    {
        return value as Py_ssize_t;
    }
    convert(object, overflow_error).into_c()
}

unsafe fn convert_to_int(object: *mut PyObject) -> PyResult {
    let has_nb_int = |object| slot_of::<unaryfunc>(object, NB_SLOT!(nb_int)).is_some();
    let through_nb_int = |object| long_long(*_PyLong_FromNbInt(object).owned()?);
    if has_nb_int(object) {
        return through_nb_int(object);
    }
    if !PyUnicode_CheckExact(object)
        && let Some(method) = lookup_special(object, id!("__trunc__"))?
    {
        return match call(*method, &[])? {
            long if PyLong_Check(*long) => long_long(*long),
            integral if has_nb_int(*integral) => through_nb_int(*integral),
            other => raise!(PyExc_TypeError, "__trunc__ returned non-Integral (type {:.200})", type_name(*other)),
        };
    }
    if PyUnicode_Check(object) {
        return PyLong_FromUnicodeObject(object, 10).owned();
    }
    let Ok(buffer) = Buffer::get(object) else {
        let found = type_name(object);
        return raise!(
            PyExc_TypeError,
            "int() argument must be a string, a bytes-like object or a number, not '{found:.200}'"
        );
    };
    // The copy ends in a NUL, which a buffer need not.
    let bytes = if PyBytes_Check(object) { Owned::new_ref(object) } else { new_bytes(&buffer)? };
    _PyLong_FromBytes(PyBytes_AS_STRING(*bytes), Py_SIZE(*bytes), 10).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_Long(object: *mut PyObject) -> *mut PyObject {
    probe!(PyNumber_Long(object));
    if object.is_null() {
        return null_argument();
    } else if PyLong_CheckExact(object) {
        note!("already an exact int: the same object is returned");
        return Py_NewRef(object);
    }
    convert_to_int(object).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_Float(object: *mut PyObject) -> *mut PyObject {
    if object.is_null() {
        return null_argument();
    } else if PyFloat_CheckExact(object) {
        return Py_NewRef(object);
    }
    c_result(|| match call_nb_float(object)? {
        Some(float) => float_float(*float),
        None if PyFloat_Check(object) => float_float(object),
        None => PyFloat_FromString(object).owned(),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyNumber_ToBase(object: *mut PyObject, base: c_int) -> *mut PyObject {
    if !matches!(base, 2 | 8 | 10 | 16) {
        return raise!(PyExc_SystemError, "PyNumber_ToBase: base must be 2, 8, 10 or 16");
    }
    c_result(|| _PyLong_Format(*PyNumber_Index(object).owned()?, base).owned())
}
