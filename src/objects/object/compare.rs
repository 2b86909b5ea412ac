//! Comparison, hashing and truth (Objects/object.c).

use crate::python::*;

/// The operator that gives the same answer with its operands exchanged.
#[unsafe(no_mangle)]
pub static mut _Py_SwappedOp: [c_int; 6] = [Py_GT, Py_GE, Py_EQ, Py_NE, Py_LT, Py_LE];

const OPERATOR_SYMBOLS: [&str; 6] = ["<", "<=", "==", "!=", ">", ">="];

/// Asks each operand in turn. A right operand of a derived type goes first, so that it can override its base.
#[inline(never)]
pub unsafe fn do_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int, left_declined: bool) -> PyResult {
    let ask = |asked: *mut PyObject, other: *mut PyObject, op: c_int| -> PyResult<Option<Owned>> {
        let Some(compare) = (*Py_TYPE(asked)).tp_richcompare else { return Ok(None) };
        Ok(Some(compare(asked, other, op).owned()?).filter(|answer| **answer != Py_NotImplemented()))
    };
    let ask_right = || ask(right, left, _Py_SwappedOp[op as usize]);
    let right_first =
        !left_declined && Py_TYPE(left) != Py_TYPE(right) && PyType_IsSubtype(Py_TYPE(right), Py_TYPE(left)) != 0;
    if right_first && let Some(answer) = ask_right()? {
        return Ok(answer);
    }
    if !left_declined && let Some(answer) = ask(left, right, op)? {
        return Ok(answer);
    }
    if !right_first && let Some(answer) = ask_right()? {
        return Ok(answer);
    }
    match op {
        Py_EQ | Py_NE => ((left == right) == (op == Py_EQ)).into_py(),
        _ => raise!(
            PyExc_TypeError,
            "'{}' not supported between instances of '{:.100}' and '{:.100}'",
            OPERATOR_SYMBOLS[op as usize],
            type_name(left),
            type_name(right)
        ),
    }
}

/// The answer for two plain numbers or two strings, none of which can run Python code.
#[inline(always)]
unsafe fn compare_plain_values(left: *mut PyObject, right: *mut PyObject, op: c_int) -> Option<bool> {
    if Py_TYPE(left) != Py_TYPE(right) {
        let value = |number| match PyFloat_CheckExact(number) {
            true => Some(PyFloat_AS_DOUBLE(number)),
            false => PyLong_CheckExact(number).then(|| medium_value(number))?.map(|value| value as f64),
        };
        Some(compare_values(value(left)?, value(right)?, op))
    } else if PyLong_CheckExact(left) {
        Some(compare_values(long_compare(left, right) as i8, 0, op))
    } else if PyFloat_CheckExact(left) {
        Some(compare_values(PyFloat_AS_DOUBLE(left), PyFloat_AS_DOUBLE(right), op))
    } else if PyUnicode_CheckExact(left) && PyUnicode_IS_READY(left) && PyUnicode_IS_READY(right) {
        Some(compare_strings(left, right, op))
    } else {
        None
    }
}

/// `PyObject_RichCompare`, for items borrowed from a container that the comparison may change.
#[inline]
pub unsafe fn compare_items(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    match compare_plain_values(left, right, op) {
        Some(answer) => answer.into_py(),
        None => PyObject_RichCompare(*Owned::new_ref(left), *Owned::new_ref(right), op).owned(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_RichCompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> *mut PyObject {
    if left.is_null() || right.is_null() {
        return if error_occurred() { null_mut() } else { bad_internal_call() };
    }
    let Ok(_depth) = Recursion::enter(c" in comparison") else { return null_mut() };
    let Some(compare) = (*Py_TYPE(left)).tp_richcompare.filter(|_| Py_TYPE(left) == Py_TYPE(right)) else {
        return do_richcompare(left, right, op, false).into_c();
    };
    match compare(left, right, op) {
        declined if declined == Py_NotImplemented() => {
            Py_DECREF(declined);
            do_richcompare(left, right, op, true).into_c()
        }
        answer => answer,
    }
}

/// Unlike `==`, this takes an object to be equal to itself without asking it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_RichCompareBool(left: *mut PyObject, right: *mut PyObject, op: c_int) -> c_int {
    if left == right && matches!(op, Py_EQ | Py_NE) {
        return c_int::from(op == Py_EQ);
    }
    if !left.is_null()
        && !right.is_null()
        && let Some(answer) = compare_plain_values(left, right, op)
    {
        return answer.into();
    }
    c_result(|| is_true(*PyObject_RichCompare(left, right, op).owned()?))
}

/// The `tp_hash` of a type whose `__hash__` is `None`.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyObject_HashNotImplemented(object: *mut PyObject) -> Py_hash_t {
    raise!(PyExc_TypeError, "unhashable type: '{:.200}'", type_name(object))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Hash(object: *mut PyObject) -> Py_hash_t {
    match (*Py_TYPE(object)).tp_hash {
        Some(hash) => hash(object),
        None => hash_after_readying(object),
    }
}

/// An extension need not ready a type that only inherits from `object`.
#[cold]
unsafe fn hash_after_readying(object: *mut PyObject) -> Py_hash_t {
    if ensure_type_ready(Py_TYPE(object)).is_err() {
        return -1;
    }
    (*Py_TYPE(object)).tp_hash.unwrap_or(PyObject_HashNotImplemented)(object)
}

/// The truth of a value whose type need not be asked.
#[inline(always)]
pub unsafe fn plain_truth(object: *mut PyObject) -> Option<bool> {
    let by_size =
        PyBool_Check(object) || PyLong_CheckExact(object) || PyUnicode_CheckExact(object) && PyUnicode_IS_READY(object);
    if by_size { Some(Py_SIZE(object) != 0) } else { (object == Py_None()).then_some(false) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_IsTrue(object: *mut PyObject) -> c_int {
    if let Some(truth) = plain_truth(object) {
        return truth.into();
    }
    let ty = Py_TYPE(object);
    if let Some(truth) = type_slot!(ty, tp_as_number.nb_bool) {
        return truth(object).min(1);
    }
    let length = type_slot!(ty, tp_as_mapping.mp_length).or_else(|| type_slot!(ty, tp_as_sequence.sq_length));
    length.map_or(1, |length| length(object).signum() as c_int)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Not(object: *mut PyObject) -> c_int {
    is_true(object).map(|truth| !truth).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCallable_Check(object: *mut PyObject) -> c_int {
    c_int::from(!object.is_null() && (*Py_TYPE(object)).tp_call.is_some())
}
