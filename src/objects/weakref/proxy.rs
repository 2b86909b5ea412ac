//! `weakref.proxy`: a weak reference that passes every operation on to its referent (Objects/weakrefobject.c).

use super::*;

/// An operand with any proxy taken off.
unsafe fn unwrap(operand: *mut PyObject) -> PyResult {
    if !PyWeakref_CheckProxy(operand) {
        return Ok(Owned::new_ref(operand));
    }
    live_referent(operand).ok_or_else(|| raise!(PyExc_ReferenceError, "weakly-referenced object no longer exists"))
}

/// A slot that calls `$function` with the arguments before `;` unwrapped, and those after it as they are.
macro_rules! forward {
    ($function:ident($($operand:ident),+ $(; $($other:ident: $ty:ty),+)?) $(-> $result:ty)?) => {{
        unsafe extern "C" fn slot($($operand: *mut PyObject),+ $($(, $other: $ty)+)?) -> forward!(@result $($result)?) {
            c_result(|| Ok($function($(*unwrap($operand)?),+ $($(, $other)+)?)))
        }
        Some(slot)
    }};
    (@result) => { *mut PyObject };
    (@result $result:ty) => { $result };
}

unsafe fn proxy_repr(proxy: *mut PyObject) -> PyResult {
    let referent = PyWeakref_GET_OBJECT(proxy);
    text!("<weakproxy at {proxy:p} to {} at {referent:p}>", type_name(referent))
}

unsafe fn assign_or_delete_item(object: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    if value.is_null() { PyObject_DelItem(object, key) } else { PyObject_SetItem(object, key, value) }
}

unsafe fn advance(object: *mut PyObject) -> *mut PyObject {
    if (*Py_TYPE(object)).tp_iternext.is_none() { _PyObject_NextNotImplemented(object) } else { PyIter_Next(object) }
}

unsafe fn proxy_bytes(proxy: *mut PyObject) -> PyResult {
    call_method(*unwrap(proxy)?, id!("__bytes__"), &[])
}

const PROXY_AS_NUMBER: *mut PyNumberMethods = static_table!(PyNumberMethods {
    nb_add: forward!(PyNumber_Add(left, right)),
    nb_subtract: forward!(PyNumber_Subtract(left, right)),
    nb_multiply: forward!(PyNumber_Multiply(left, right)),
    nb_remainder: forward!(PyNumber_Remainder(left, right)),
    nb_divmod: forward!(PyNumber_Divmod(left, right)),
    nb_power: forward!(PyNumber_Power(base, exponent, modulus)),
    nb_negative: forward!(PyNumber_Negative(proxy)),
    nb_positive: forward!(PyNumber_Positive(proxy)),
    nb_absolute: forward!(PyNumber_Absolute(proxy)),
    nb_bool: forward!(PyObject_IsTrue(proxy) -> c_int),
    nb_invert: forward!(PyNumber_Invert(proxy)),
    nb_lshift: forward!(PyNumber_Lshift(left, right)),
    nb_rshift: forward!(PyNumber_Rshift(left, right)),
    nb_and: forward!(PyNumber_And(left, right)),
    nb_xor: forward!(PyNumber_Xor(left, right)),
    nb_or: forward!(PyNumber_Or(left, right)),
    nb_int: forward!(PyNumber_Long(proxy)),
    nb_float: forward!(PyNumber_Float(proxy)),
    nb_inplace_add: forward!(PyNumber_InPlaceAdd(left, right)),
    nb_inplace_subtract: forward!(PyNumber_InPlaceSubtract(left, right)),
    nb_inplace_multiply: forward!(PyNumber_InPlaceMultiply(left, right)),
    nb_inplace_remainder: forward!(PyNumber_InPlaceRemainder(left, right)),
    nb_inplace_power: forward!(PyNumber_InPlacePower(base, exponent, modulus)),
    nb_inplace_lshift: forward!(PyNumber_InPlaceLshift(left, right)),
    nb_inplace_rshift: forward!(PyNumber_InPlaceRshift(left, right)),
    nb_inplace_and: forward!(PyNumber_InPlaceAnd(left, right)),
    nb_inplace_xor: forward!(PyNumber_InPlaceXor(left, right)),
    nb_inplace_or: forward!(PyNumber_InPlaceOr(left, right)),
    nb_floor_divide: forward!(PyNumber_FloorDivide(left, right)),
    nb_true_divide: forward!(PyNumber_TrueDivide(left, right)),
    nb_inplace_floor_divide: forward!(PyNumber_InPlaceFloorDivide(left, right)),
    nb_inplace_true_divide: forward!(PyNumber_InPlaceTrueDivide(left, right)),
    nb_index: forward!(PyNumber_Index(proxy)),
});

const fn proxy_type(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_repr: reprfunc!(proxy_repr),
        tp_as_number: PROXY_AS_NUMBER,
        tp_as_sequence: static_table!(PySequenceMethods {
            sq_length: forward!(PyObject_Size(proxy) -> Py_ssize_t),
            sq_contains: forward!(PySequence_Contains(proxy; value: *mut PyObject) -> c_int),
        }),
        tp_as_mapping: static_table!(PyMappingMethods {
            mp_length: forward!(PyObject_Size(proxy) -> Py_ssize_t),
            mp_subscript: forward!(PyObject_GetItem(proxy, key)),
            mp_ass_subscript: forward!(assign_or_delete_item(proxy; key: *mut PyObject, value: *mut PyObject) -> c_int),
        }),
        tp_str: forward!(PyObject_Str(proxy)),
        tp_getattro: forward!(PyObject_GetAttr(proxy, name)),
        tp_setattro: forward!(PyObject_SetAttr(proxy; name: *mut PyObject, value: *mut PyObject) -> c_int),
        tp_richcompare: forward!(PyObject_RichCompare(left, right; op: c_int)),
        tp_iter: forward!(PyObject_GetIter(proxy)),
        tp_iternext: forward!(advance(proxy)),
        ..weak_type(name)
    }
}

#[unsafe(no_mangle)]
pub static mut _PyWeakref_ProxyType: PyTypeObject = PyTypeObject {
    tp_methods: methods![proxy_bytes: "__bytes__()", "Return the bytes of the referent.";],
    ..proxy_type(c"weakproxy")
};

#[unsafe(no_mangle)]
pub static mut _PyWeakref_CallableProxyType: PyTypeObject = PyTypeObject {
    tp_call: forward!(PyObject_Call(proxy; args: *mut PyObject, kwargs: *mut PyObject)),
    ..proxy_type(c"weakcallableproxy")
};
