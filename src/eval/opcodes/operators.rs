//! Opcodes for operators, subscripts and formatting.

use super::*;

/// Finalizers can tell that two of CPython's opcodes let go of the right operand first.
#[inline(always)]
pub unsafe fn release_binary_operands(opcode: u8, left: *mut PyObject, right: *mut PyObject) {
    let is_reversed = matches!(opcode, op::BINARY_SUBTRACT | op::BINARY_MODULO);
    let (first, second) = if is_reversed { (right, left) } else { (left, right) };
    Py_DECREF(first);
    Py_DECREF(second);
}

impl Machine {
    /// Replaces the top two values with `operation` of them.
    #[inline(always)]
    unsafe fn binary(
        &mut self,
        opcode: u8,
        operation: impl FnOnce(*mut PyObject, *mut PyObject) -> *mut PyObject,
    ) -> Effect {
        let (right, left) = (self.pop_raw(), self.pop_raw());
        let result = operation(left, right);
        release_binary_operands(opcode, left, right);
        self.push_result(result)
    }
}

/// `PyObject_IsTrue`, without a call for the usual answers.
#[inline(always)]
pub(super) unsafe fn truth_of(value: *mut PyObject) -> PyResult<bool> {
    #[inline(never)]
    unsafe fn ask(value: *mut PyObject) -> c_int {
        PyObject_IsTrue(value)
    }
    if value == Py_True() || value == Py_False() { Ok(value == Py_True()) } else { ask(value).truth() }
}

macro_rules! unary_opcodes {
    ($($name:ident: $function:ident,)*) => {$(
        pub(super) unsafe fn $name(vm: &mut Machine, _: u32) -> Effect {
            let result = $function(*vm.pop());
            vm.push_result(result)
        }
    )*};
}

unary_opcodes! {
    UNARY_POSITIVE: PyNumber_Positive,
    UNARY_NEGATIVE: PyNumber_Negative,
    UNARY_INVERT: PyNumber_Invert,
    GET_ITER: PyObject_GetIter,
}

#[inline(always)]
pub(super) unsafe fn UNARY_NOT(vm: &mut Machine, _: u32) -> Effect {
    let truth = truth_of(*vm.pop())?;
    vm.push_result((!truth).into_py().into_c())
}

macro_rules! binary_opcodes {
    ($($name:ident: $function:ident $(($modulus:expr))?,)*) => {$(
        pub(super) unsafe fn $name(vm: &mut Machine, _: u32) -> Effect {
            vm.binary(op::$name, |left, right| $function(left, right $(, $modulus)?))
        }
    )*};
}

binary_opcodes! {
    BINARY_POWER: PyNumber_Power(Py_None()),
    BINARY_MULTIPLY: PyNumber_Multiply,
    BINARY_MATRIX_MULTIPLY: PyNumber_MatrixMultiply,
    BINARY_TRUE_DIVIDE: PyNumber_TrueDivide,
    BINARY_FLOOR_DIVIDE: PyNumber_FloorDivide,
    BINARY_MODULO: remainder_or_format,
    BINARY_SUBTRACT: PyNumber_Subtract,
    BINARY_LSHIFT: PyNumber_Lshift,
    BINARY_RSHIFT: PyNumber_Rshift,
    BINARY_AND: PyNumber_And,
    BINARY_XOR: PyNumber_Xor,
    BINARY_OR: PyNumber_Or,
    BINARY_SUBSCR: PyObject_GetItem,
    INPLACE_POWER: PyNumber_InPlacePower(Py_None()),
    INPLACE_MULTIPLY: PyNumber_InPlaceMultiply,
    INPLACE_MATRIX_MULTIPLY: PyNumber_InPlaceMatrixMultiply,
    INPLACE_TRUE_DIVIDE: PyNumber_InPlaceTrueDivide,
    INPLACE_FLOOR_DIVIDE: PyNumber_InPlaceFloorDivide,
    INPLACE_MODULO: PyNumber_InPlaceRemainder,
    INPLACE_SUBTRACT: PyNumber_InPlaceSubtract,
    INPLACE_LSHIFT: PyNumber_InPlaceLshift,
    INPLACE_RSHIFT: PyNumber_InPlaceRshift,
    INPLACE_AND: PyNumber_InPlaceAnd,
    INPLACE_XOR: PyNumber_InPlaceXor,
    INPLACE_OR: PyNumber_InPlaceOr,
}

unsafe fn remainder_or_format(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    // A subclass of str on the right may have its own `__rmod__`.
    let is_formatting = PyUnicode_CheckExact(left) && (!PyUnicode_Check(right) || PyUnicode_CheckExact(right));
    if is_formatting { PyUnicode_Format(left, right) } else { PyNumber_Remainder(left, right) }
}

pub(super) unsafe fn BINARY_ADD(vm: &mut Machine, _: u32) -> Effect {
    if both_are_strings(vm) {
        unicode_concatenate(vm)
    } else {
        vm.binary(op::BINARY_ADD, |left, right| PyNumber_Add(left, right))
    }
}

pub(super) unsafe fn INPLACE_ADD(vm: &mut Machine, _: u32) -> Effect {
    if both_are_strings(vm) {
        unicode_concatenate(vm)
    } else {
        vm.binary(op::INPLACE_ADD, |left, right| PyNumber_InPlaceAdd(left, right))
    }
}

unsafe fn both_are_strings(vm: &Machine) -> bool {
    PyUnicode_CheckExact(vm.peek(2)) && PyUnicode_CheckExact(vm.peek(1))
}

/// In `s += t`, the variable is about to be overwritten. Emptying it first leaves the string with one owner, so that
/// it can grow in place.
unsafe fn unicode_concatenate(vm: &mut Machine) -> Effect {
    let (right, mut left) = (vm.pop(), vm.pop_raw());
    if Py_REFCNT(left) == 2 {
        let (next, locals) = ((*vm.frame).f_lasti as usize + 2, (*vm.frame).f_locals);
        let variable = match bytes_slice((*vm.code()).co_code).get(next..next + 2) {
            Some(&[op::STORE_FAST, index]) => Some(vm.local(index.into())),
            Some(&[op::STORE_DEREF, index]) => Some(vm.cell_contents(index.into())),
            Some(&[op::STORE_NAME, index]) if !locals.is_null() && PyDict_CheckExact(locals) => {
                if PyDict_GetItem(locals, vm.name(index.into())) == left {
                    PyDict_DelItem(locals, vm.name(index.into()));
                }
                None
            }
            _ => None,
        };
        variable.filter(|&variable| *variable == left).inspect(|&variable| Py_CLEAR(variable));
    }
    PyUnicode_Append(&mut left, *right);
    vm.push_result(left)
}

pub(super) unsafe fn STORE_SUBSCR(vm: &mut Machine, _: u32) -> Effect {
    let (key, container, value) = (vm.pop(), vm.pop(), vm.pop());
    let status = PyObject_SetItem(*container, *key, *value);
    drop((value, container, key));
    status.status().and(NEXT)
}

pub(super) unsafe fn DELETE_SUBSCR(vm: &mut Machine, _: u32) -> Effect {
    let (key, container) = (vm.pop(), vm.pop());
    let status = PyObject_DelItem(*container, *key);
    drop((container, key));
    status.status().and(NEXT)
}

pub(super) unsafe fn COMPARE_OP(vm: &mut Machine, comparison: u32) -> Effect {
    vm.binary(op::COMPARE_OP, |left, right| cmp_outcome(comparison, left, right).into_c())
}

#[inline(always)]
unsafe fn cmp_outcome(comparison: u32, left: *mut PyObject, right: *mut PyObject) -> PyResult {
    match comparison {
        op::PyCmp_IS => left == right,
        op::PyCmp_IS_NOT => left != right,
        op::PyCmp_IN => PySequence_Contains(right, left).truth()?,
        op::PyCmp_NOT_IN => !PySequence_Contains(right, left).truth()?,
        op::PyCmp_EXC_MATCH => exception_matches(left, right)?,
        _ => return PyObject_RichCompare(left, right, comparison as c_int).owned(),
    }
    .into_py()
}

unsafe fn exception_matches(raised: *mut PyObject, caught: *mut PyObject) -> PyResult<bool> {
    let classes = if PyTuple_Check(caught) { tuple_items(caught) } else { std::slice::from_ref(&caught) };
    if !classes.iter().all(|&class| PyExceptionClass_Check(class)) {
        return raise!(PyExc_TypeError, "catching classes that do not inherit from BaseException is not allowed");
    }
    Ok(PyErr_GivenExceptionMatches(raised, caught) != 0)
}

pub(super) unsafe fn FORMAT_VALUE(vm: &mut Machine, flags: u32) -> Effect {
    let spec = (flags as i32 & op::FVS_HAVE_SPEC != 0).then(|| vm.pop());
    let mut value = vm.pop();
    value = match flags as i32 & op::FVC_MASK {
        op::FVC_STR => PyObject_Str(*value).owned()?,
        op::FVC_REPR => PyObject_Repr(*value).owned()?,
        op::FVC_ASCII => PyObject_ASCII(*value).owned()?,
        _ => value,
    };
    if spec.is_some() || !PyUnicode_CheckExact(*value) {
        value = PyObject_Format(*value, spec.as_raw()).owned()?;
    }
    vm.push_result(value.into_raw())
}
