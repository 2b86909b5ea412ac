//! The `slot_*` functions: C slots that call a class's special methods (Objects/typeobject.c).
//!
//! `len(x)` reaches `sq_length`; if the class defines `__len__`, that slot holds `slot_sq_length`. Their addresses are
//! compared, so none is inlined. `wrappers.rs` goes the other way.

use super::*;

/// Looks a special method up on the type alone. A Python function is returned unbound, which saves making a method
/// object, and `*unbound` says so. NULL without an exception if there is none.
#[inline(never)]
pub unsafe fn lookup_maybe_method(object: *mut PyObject, name: *mut PyObject, unbound: *mut bool) -> *mut PyObject {
    probe!(lookup_maybe_method(object, name, unbound));
    let method = Py_XNewRef(_PyType_Lookup(Py_TYPE(object), name));
    *unbound = !method.is_null() && PyFunction_Check(method);
    if *unbound {
        note!("function found on {}: left unbound", defining_class_name(Py_TYPE(object), name));
        return method;
    }
    // CPython binds a C method here, which only an observer can tell.
    *unbound = is_c_method_of(method, object) && !crate::probe::active();
    if *unbound {
        return method;
    }
    descriptor_getter(method).map_or(method, |get| get_and_release(get, method, object, Py_TYPE(object)))
}

#[inline(always)]
unsafe fn is_c_method_of(method: *mut PyObject, object: *mut PyObject) -> bool {
    !method.is_null()
        && Py_TYPE(method) == &raw mut PyMethodDescr_Type
        && PyObject_TypeCheck(object, (*method.cast::<PyDescrObject>()).d_type)
}

/// As `lookup_maybe_method`, but a missing method is an `AttributeError`.
#[inline(never)]
pub unsafe fn lookup_method(object: *mut PyObject, name: *mut PyObject, unbound: *mut bool) -> *mut PyObject {
    probe!(lookup_method(object, name, unbound));
    let method = lookup_maybe_method(object, name, unbound);
    if method.is_null() && !error_occurred() {
        missing_attribute(name);
    }
    method
}

/// A special method that has been looked up, bound or not.
pub struct SpecialMethod {
    pub callable: Owned,
    unbound: bool,
}

impl SpecialMethod {
    /// The usual outcome of the lookup, without a call.
    #[inline(always)]
    unsafe fn cached_function(object: *mut PyObject, name: *mut PyObject) -> Option<Self> {
        let found = peek_type_cache(Py_TYPE(object), name)?.check().ok()?;
        likely(PyFunction_Check(found)).then(|| SpecialMethod { callable: Owned::new_ref(found), unbound: true })
    }

    #[inline(always)]
    pub unsafe fn find(object: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Self>> {
        if let Some(function) = Self::cached_function(object, name) {
            return Ok(Some(function));
        }
        let mut unbound = false;
        let found = lookup_maybe_method(object, name, &mut unbound).found()?;
        Ok(found.map(|callable| SpecialMethod { callable: Owned::steal(callable), unbound }))
    }

    #[inline(always)]
    unsafe fn require(object: *mut PyObject, name: *mut PyObject) -> PyResult<Self> {
        if let Some(function) = Self::cached_function(object, name) {
            return Ok(function);
        }
        let mut unbound = false;
        Ok(SpecialMethod { callable: lookup_method(object, name, &mut unbound).owned()?, unbound })
    }

    /// For the slots that take a failing descriptor to mean a missing method.
    #[inline(always)]
    unsafe fn find_quietly(object: *mut PyObject, name: *mut PyObject) -> Option<Self> {
        Self::find(object, name).inspect_err(|_| PyErr_Clear()).ok()?
    }

    /// Setting a special method to `None` says that the operation is not supported.
    #[inline(always)]
    fn is_disabled(&self) -> bool {
        *self.callable == Py_None()
    }

    /// `args` starts with the object that the method was looked up on.
    #[inline(always)]
    pub unsafe fn call(&self, args: &[*mut PyObject]) -> PyResult {
        match self.unbound {
            true if PyFunction_Check(*self.callable) => call_python(*self.callable, args),
            true => {
                _PyMethodDescr_FastCallKeywords(*self.callable, args.as_ptr(), args.len() as isize, null_mut()).owned()
            }
            false => call(*self.callable, &args[1..]),
        }
    }

    #[inline(always)]
    unsafe fn call_with_tuple(&self, object: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult {
        if self.unbound {
            _PyObject_Call_Prepend(*self.callable, object, args, kwargs).owned()
        } else {
            PyObject_Call(*self.callable, args, kwargs).owned()
        }
    }
}

/// Calls a special method of `args[0]`.
#[inline(always)]
pub(super) unsafe fn call_special(name: *mut PyObject, args: &[*mut PyObject]) -> *mut PyObject {
    let Ok(method) = SpecialMethod::require(args[0], name) else { return null_mut() };
    method.call(args).into_c()
}

/// As `call_special`, but a missing method gives `NotImplemented`.
#[inline(always)]
unsafe fn call_maybe(name: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    SpecialMethod::find(args[0], name)?.map_or_else(|| Ok(Owned::not_implemented()), |method| method.call(args))
}

/// Slots that pass their arguments on, and return what the method returns.
macro_rules! forwarding_slots {
    ($parameters:tt: $($slot:ident $method:literal),*) => { $(forwarding_slots!(@one $parameters $slot $method);)* };
    (@one ($($argument:ident),*) $slot:ident $method:literal) => {
        #[inline(never)]
        pub unsafe extern "C" fn $slot($($argument: *mut PyObject),*) -> *mut PyObject {
            call_special(id!($method), &[$($argument),*])
        }
    };
}

forwarding_slots! { (object):
    slot_tp_str "__str__", slot_tp_iternext "__next__", slot_nb_negative "__neg__", slot_nb_positive "__pos__",
    slot_nb_absolute "__abs__", slot_nb_invert "__invert__", slot_nb_int "__int__", slot_nb_float "__float__",
    slot_nb_index "__index__"
}

forwarding_slots! { (object, other):
    slot_mp_subscript "__getitem__", slot_nb_inplace_add "__iadd__", slot_nb_inplace_subtract "__isub__", slot_nb_inplace_multiply "__imul__",
    slot_nb_inplace_matrix_multiply "__imatmul__", slot_nb_inplace_remainder "__imod__",
    slot_nb_inplace_lshift "__ilshift__", slot_nb_inplace_rshift "__irshift__", slot_nb_inplace_and "__iand__",
    slot_nb_inplace_xor "__ixor__", slot_nb_inplace_or "__ior__", slot_nb_inplace_floor_divide "__ifloordiv__",
    slot_nb_inplace_true_divide "__itruediv__"
}

/// Slots that set with one method, and delete with another if the value is NULL.
macro_rules! assigning_slots {
    ($($slot:ident $set:literal $delete:literal),*) => {$(
        #[inline(never)]
        pub unsafe extern "C" fn $slot(object: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
            let result = if value.is_null() {
                call_special(id!($delete), &[object, key])
            } else {
                call_special(id!($set), &[object, key, value])
            };
            result.owned().map(drop).into_c()
        }
    )*};
}

assigning_slots! {
    slot_mp_ass_subscript "__setitem__" "__delitem__",
    slot_tp_setattro "__setattr__" "__delattr__",
    slot_tp_descr_set "__set__" "__delete__"
}

macro_rules! async_slots {
    ($($slot:ident $method:literal),*) => {$(
        #[inline(never)]
        pub unsafe extern "C" fn $slot(object: *mut PyObject) -> *mut PyObject {
            match SpecialMethod::find_quietly(object, id!($method)) {
                Some(method) => method.call(&[object]).into_c(),
                None => raise!(PyExc_AttributeError, "object {:.50} does not have {} method", type_name(object), $method),
            }
        }
    )*};
}

async_slots!(slot_am_await "__await__", slot_am_aiter "__aiter__", slot_am_anext "__anext__");

/// One slot serves both `__add__` and `__radd__`, and is called with the operands in their written order.
macro_rules! binary_slots {
    ($($function:ident: $field:ident == $slot:ident, $method:literal $reflected:literal;)*) => {$(
        #[inline(never)]
        pub unsafe extern "C" fn $function(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
            let in_python = |operand: *mut PyObject| type_slot!(Py_TYPE(operand), tp_as_number.$field) == Some($slot);
            binary_operator(left, right, in_python(left), in_python(right), id!($method), id!($reflected)).into_c()
        }
    )*};
    ($($slot:ident: $field:ident $method:literal $reflected:literal;)*) => {
        binary_slots!($($slot: $field == $slot, $method $reflected;)*);
    };
}

binary_slots! {
    slot_nb_add: nb_add "__add__" "__radd__";
    slot_nb_subtract: nb_subtract "__sub__" "__rsub__";
    slot_nb_multiply: nb_multiply "__mul__" "__rmul__";
    slot_nb_matrix_multiply: nb_matrix_multiply "__matmul__" "__rmatmul__";
    slot_nb_remainder: nb_remainder "__mod__" "__rmod__";
    slot_nb_divmod: nb_divmod "__divmod__" "__rdivmod__";
    slot_nb_lshift: nb_lshift "__lshift__" "__rlshift__";
    slot_nb_rshift: nb_rshift "__rshift__" "__rrshift__";
    slot_nb_and: nb_and "__and__" "__rand__";
    slot_nb_xor: nb_xor "__xor__" "__rxor__";
    slot_nb_or: nb_or "__or__" "__ror__";
    slot_nb_floor_divide: nb_floor_divide "__floordiv__" "__rfloordiv__";
    slot_nb_true_divide: nb_true_divide "__truediv__" "__rtruediv__";
}

binary_slots!(slot_nb_power_binary: nb_power == slot_nb_power, "__pow__" "__rpow__";);

/// Tries `left.method(right)`, then `right.reflected(left)`. A subclass on the right that overrides the reflected
/// method goes first.
unsafe fn binary_operator(
    left: *mut PyObject,
    right: *mut PyObject,
    ask_left: bool,
    right_in_python: bool,
    method: *mut PyObject,
    reflected: *mut PyObject,
) -> PyResult {
    let mut ask_right = right_in_python && Py_TYPE(left) != Py_TYPE(right);
    if ask_left {
        if ask_right && PyObject_TypeCheck(right, Py_TYPE(left)) && method_is_overloaded(left, right, reflected)? {
            let answer = call_maybe(reflected, &[right, left])?;
            if *answer != Py_NotImplemented() {
                return Ok(answer);
            }
            ask_right = false;
        }
        let answer = call_maybe(method, &[left, right])?;
        if *answer != Py_NotImplemented() {
            return Ok(answer);
        }
    }
    if ask_right { call_maybe(reflected, &[right, left]) } else { Ok(Owned::not_implemented()) }
}

unsafe fn method_is_overloaded(left: *mut PyObject, right: *mut PyObject, name: *mut PyObject) -> PyResult<bool> {
    let Some(derived) = lookup_attr(Py_TYPE(right).cast(), name)? else { return Ok(false) };
    let Some(inherited) = lookup_attr(Py_TYPE(left).cast(), name)? else { return Ok(true) };
    PyObject_RichCompareBool(*inherited, *derived, Py_NE).truth()
}

/// With a modulus, `__rpow__` is never tried.
#[inline(never)]
pub unsafe extern "C" fn slot_nb_power(
    base: *mut PyObject,
    exponent: *mut PyObject,
    modulus: *mut PyObject,
) -> *mut PyObject {
    if modulus == Py_None() {
        slot_nb_power_binary(base, exponent)
    } else if type_slot!(Py_TYPE(base), tp_as_number.nb_power) == Some(slot_nb_power) {
        call_special(id!("__pow__"), &[base, exponent, modulus])
    } else {
        Py_NewRef(Py_NotImplemented())
    }
}

#[inline(never)]
pub unsafe extern "C" fn slot_nb_inplace_power(
    base: *mut PyObject,
    exponent: *mut PyObject,
    _: *mut PyObject,
) -> *mut PyObject {
    call_special(id!("__ipow__"), &[base, exponent])
}

#[inline(never)]
pub unsafe extern "C" fn slot_nb_bool(object: *mut PyObject) -> c_int {
    c_result(|| {
        let Some(method) = SpecialMethod::find(object, id!("__bool__"))? else {
            return SpecialMethod::find(object, id!("__len__"))?.map_or(Ok(true), |len| is_true(*len.call(&[object])?));
        };
        let truth = method.call(&[object])?;
        if !PyBool_Check(*truth) {
            return raise!(PyExc_TypeError, "__bool__ should return bool, returned {}", type_name(*truth));
        }
        Ok(*truth == Py_True())
    })
}

#[inline(never)]
pub unsafe extern "C" fn slot_sq_length(object: *mut PyObject) -> Py_ssize_t {
    c_result(|| {
        let length = PyNumber_Index(*call_special(id!("__len__"), &[object]).owned()?).owned()?;
        if Py_SIZE(*length) < 0 {
            return raise!(PyExc_ValueError, "__len__() should return >= 0");
        }
        Ok(PyNumber_AsSsize_t(*length, PyExc_OverflowError))
    })
}

#[inline(never)]
pub unsafe extern "C" fn slot_sq_item(object: *mut PyObject, index: Py_ssize_t) -> *mut PyObject {
    c_result(|| slot_mp_subscript(object, *index.into_py()?).owned())
}

#[inline(never)]
pub unsafe extern "C" fn slot_sq_ass_item(object: *mut PyObject, index: Py_ssize_t, value: *mut PyObject) -> c_int {
    c_result(|| slot_mp_ass_subscript(object, *index.into_py()?, value).status())
}

#[inline(never)]
pub unsafe extern "C" fn slot_sq_contains(object: *mut PyObject, value: *mut PyObject) -> c_int {
    c_result(|| match SpecialMethod::find(object, id!("__contains__"))? {
        Some(method) if method.is_disabled() => {
            raise!(PyExc_TypeError, "'{:.200}' object is not a container", type_name(object))
        }
        Some(method) => is_true(*method.call(&[object, value])?),
        None => _PySequence_IterSearch(object, value, PY_ITERSEARCH_CONTAINS).truth(),
    })
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_repr(object: *mut PyObject) -> *mut PyObject {
    match SpecialMethod::find_quietly(object, id!("__repr__")) {
        Some(method) => method.call(&[object]).into_c(),
        None => text!("<{} object at {object:p}>", type_name(object)).into_c(),
    }
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_hash(object: *mut PyObject) -> Py_hash_t {
    let Some(method) = SpecialMethod::find_quietly(object, id!("__hash__")).filter(|method| !method.is_disabled())
    else {
        return PyObject_HashNotImplemented(object);
    };
    c_result(|| {
        let value = method.call(&[object])?;
        if !PyLong_Check(*value) {
            return raise!(PyExc_TypeError, "__hash__ method should return an integer");
        }
        // A value that fits is kept as it is, so that `return hash(x)` gives the same hash as `x`.
        let hash = PyLong_AsSsize_t(*value).or_raised().unwrap_or_else(|_| {
            PyErr_Clear();
            PyLong_Type.tp_hash.unwrap_unchecked()(*value)
        });
        Ok(if hash == -1 { -2 } else { hash })
    })
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_call(
    object: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    c_result(|| SpecialMethod::require(object, id!("__call__"))?.call_with_tuple(object, args, kwargs))
}

/// For a class with `__getattribute__` and no `__getattr__`.
#[inline(never)]
pub unsafe extern "C" fn slot_tp_getattro(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(slot_tp_getattro(object, name));
    call_special(id!("__getattribute__"), &[object, name])
}

/// Binds `hook` to the object, and calls it with the name.
unsafe fn call_attribute(object: *mut PyObject, hook: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(call_attribute(object, hook, name));
    let bound =
        descriptor_getter(hook).map_or_else(|| Py_NewRef(hook), |get| get(hook, object, Py_TYPE(object).cast()));
    if bound.is_null() {
        return null_mut();
    }
    let value = call_function_obj_args(bound, &[name]);
    Py_DECREF(bound);
    value
}

/// Whether a class's `__getattribute__` is the one of `object`.
#[inline]
pub unsafe fn is_generic_getattribute(descr: *mut PyObject) -> bool {
    descr.is_null()
        || Py_TYPE(descr) == &raw mut PyWrapperDescr_Type
            && (*descr.cast::<PyWrapperDescrObject>()).d_wrapped == PyObject_GenericGetAttr as *mut c_void
}

/// `__getattribute__`, and then `__getattr__` if that raised `AttributeError`.
#[inline(never)]
pub unsafe extern "C" fn slot_tp_getattr_hook(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(slot_tp_getattr_hook(object, name));
    let ty = Py_TYPE(object);
    let fallback = Py_XNewRef(_PyType_Lookup(ty, id!("__getattr__")));
    if fallback.is_null() {
        note!("{} has no __getattr__, so its slot becomes slot_tp_getattro", name_of(ty));
        (*ty).tp_getattro = Some(slot_tp_getattro);
        return slot_tp_getattro(object, name);
    }
    let getattribute = _PyType_Lookup(ty, id!("__getattribute__"));
    let mut value = if !is_generic_getattribute(getattribute) {
        call_attribute(object, *Owned::new_ref(getattribute), name)
    } else if crate::probe::active() {
        PyObject_GenericGetAttr(object, name)
    } else {
        // Only an observer could see the exception, so it is not built.
        _PyObject_GenericGetAttrWithDict(object, name, null_mut(), 1)
    };
    if value.is_null() && (!error_occurred() || swallow(PyExc_AttributeError).is_ok()) {
        note!("AttributeError, so fall back on __getattr__");
        value = call_attribute(object, fallback, name);
    }
    Py_DECREF(fallback);
    value
}

/// The special method behind a comparison operator. Borrowed.
#[inline]
pub unsafe fn comparison_method_name(op: c_int) -> *mut PyObject {
    match op {
        Py_LT => id!("__lt__"),
        Py_LE => id!("__le__"),
        Py_EQ => id!("__eq__"),
        Py_NE => id!("__ne__"),
        Py_GT => id!("__gt__"),
        _ => id!("__ge__"),
    }
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_richcompare(object: *mut PyObject, other: *mut PyObject, op: c_int) -> *mut PyObject {
    match SpecialMethod::find_quietly(object, comparison_method_name(op)) {
        Some(method) => method.call(&[object, other]).into_c(),
        None => Py_NewRef(Py_NotImplemented()),
    }
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_iter(object: *mut PyObject) -> *mut PyObject {
    match SpecialMethod::find_quietly(object, id!("__iter__")) {
        Some(method) if !method.is_disabled() => method.call(&[object]).into_c(),
        None if SpecialMethod::find_quietly(object, id!("__getitem__")).is_some() => PySeqIter_New(object),
        _ => _PyObject_NextNotImplemented(object),
    }
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_descr_get(
    descr: *mut PyObject,
    object: *mut PyObject,
    owner: *mut PyObject,
) -> *mut PyObject {
    probe!(slot_tp_descr_get(descr, object, owner));
    let Some(get) = Owned::new_ref_or_none(_PyType_Lookup(Py_TYPE(descr), id!("__get__"))) else {
        return Py_NewRef(descr);
    };
    let or_none = |argument: *mut PyObject| if argument.is_null() { Py_None() } else { argument };
    call_function_obj_args(*get, &[descr, or_none(object), or_none(owner)])
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_init(object: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> c_int {
    probe!(slot_tp_init(object, args, kwargs));
    c_result(|| {
        let result = SpecialMethod::require(object, id!("__init__"))?.call_with_tuple(object, args, kwargs)?;
        if *result != Py_None() {
            return raise!(PyExc_TypeError, "__init__() should return None, not '{:.200}'", type_name(*result));
        }
        Ok(())
    })
}

#[inline(never)]
pub unsafe extern "C" fn slot_tp_new(
    ty: *mut PyTypeObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(slot_tp_new(ty, args, kwargs));
    c_result(|| _PyObject_Call_Prepend(*getattr(ty.cast(), id!("__new__"))?, ty.cast(), args, kwargs).owned())
}

/// `__del__` may run in the middle of anything, so it leaves the current exception alone and cannot raise.
#[inline(never)]
pub unsafe extern "C" fn slot_tp_finalize(object: *mut PyObject) {
    let pending = FetchedError::take();
    if let Some(del) = SpecialMethod::find_quietly(object, id!("__del__"))
        && del.call(&[object]).is_err()
    {
        PyErr_WriteUnraisable(*del.callable);
    }
    pending.restore();
}
