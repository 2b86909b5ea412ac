//! The `wrap_*` functions: special methods that call a type's C slots (Objects/typeobject.c).
//!
//! `list.__len__` is a descriptor that holds the `sq_length` of `list` and the wrapper for that kind of slot, which
//! unpacks the arguments and boxes the result. `slots.rs` goes the other way.

use std::mem::transmute;

use super::*;

/// Exactly `N` arguments.
unsafe fn check_num_args<const N: usize>(args: *mut PyObject) -> PyResult<[*mut PyObject; N]> {
    // CPython unpacks two arguments with a function whose message has room for a name.
    let name = if N == 2 { " " } else { "" };
    tuple_items(args)
        .try_into()
        .or_else(|_| raise!(PyExc_TypeError, "{name}expected {N} arguments, got {}", Py_SIZE(args)))
}

/// CPython unpacks this one argument as it does two.
unsafe fn repeat_count(args: *mut PyObject) -> PyResult<[*mut PyObject; 1]> {
    check_num_args(args).or_else(|_| raise!(PyExc_TypeError, " expected 1 arguments, got {}", Py_SIZE(args)))
}

/// One argument, and a second that defaults to `None`.
unsafe fn one_or_two_args(args: *mut PyObject) -> PyResult<[*mut PyObject; 2]> {
    match *tuple_items(args) {
        [first] => Ok([first, Py_None()]),
        [first, second] => Ok([first, second]),
        [] => raise!(PyExc_TypeError, " expected at least 1 arguments, got 0"),
        _ => raise!(PyExc_TypeError, " expected at most 2 arguments, got {}", Py_SIZE(args)),
    }
}

/// Each line names a wrapper and the kind of slot it calls, unpacks the arguments, and makes the call.
macro_rules! wrappers {
    (|$object:ident, $slot:ident| $($name:ident: $kind:ty, $unpack:ident $arguments:pat => $call:expr;)*) => {$(
        #[inline(never)]
        pub(super) unsafe extern "C" fn $name($object: *mut PyObject, args: *mut PyObject, wrapped: *mut c_void) -> *mut PyObject {
            let $slot = transmute::<*mut c_void, $kind>(wrapped);
            c_result(|| {
                let $arguments = $unpack(args)?;
                $call.returned()
            })
        }
    )*};
}

wrappers! { |object, slot|
    wrap_unaryfunc: unaryfunc, check_num_args [] => slot(object);
    wrap_lenfunc: lenfunc, check_num_args [] => slot(object).or_raised();
    wrap_inquirypred: inquiry, check_num_args [] => (slot(object).or_raised()? != 0);
    wrap_del: destructor, check_num_args [] => slot(object);
    wrap_next: iternextfunc, check_num_args [] => item_or_stop(slot(object));
    wrap_binaryfunc: binaryfunc, check_num_args [other] => slot(object, other);
    wrap_binaryfunc_r: binaryfunc, check_num_args [other] => slot(other, object);
    wrap_ternaryfunc: ternaryfunc, one_or_two_args [other, modulus] => slot(object, other, modulus);
    wrap_ternaryfunc_r: ternaryfunc, one_or_two_args [other, modulus] => slot(other, object, modulus);
    wrap_inplace_power: ternaryfunc, check_num_args [other] => slot(object, other, Py_None());
    wrap_indexargfunc: ssizeargfunc, repeat_count [count] => slot(object, as_size(count)?);
    wrap_sq_item: ssizeargfunc, check_num_args [index] => slot(object, getindex(object, index)?);
    wrap_sq_setitem: ssizeobjargproc, check_num_args [index, value] => slot(object, getindex(object, index)?, value).status();
    wrap_sq_delitem: ssizeobjargproc, check_num_args [index] => slot(object, getindex(object, index)?, null_mut()).status();
    wrap_objobjproc: objobjproc, check_num_args [value] => slot(object, value).truth();
    wrap_objobjargproc: objobjargproc, check_num_args [key, value] => slot(object, key, value).status();
    wrap_delitem: objobjargproc, check_num_args [key] => slot(object, key, null_mut()).status();
    wrap_setattr: setattrofunc, check_num_args [name, value] => hackcheck(object, slot, "__setattr__")?(object, name, value).status();
    wrap_delattr: setattrofunc, check_num_args [name] => hackcheck(object, slot, "__delattr__")?(object, name, null_mut()).status();
    wrap_descr_get: descrgetfunc, one_or_two_args [instance, owner] => call_descr_get(slot, object, instance, owner);
    richcmp_lt: richcmpfunc, check_num_args [other] => slot(object, other, Py_LT);
    richcmp_le: richcmpfunc, check_num_args [other] => slot(object, other, Py_LE);
    richcmp_eq: richcmpfunc, check_num_args [other] => slot(object, other, Py_EQ);
    richcmp_ne: richcmpfunc, check_num_args [other] => slot(object, other, Py_NE);
    richcmp_gt: richcmpfunc, check_num_args [other] => slot(object, other, Py_GT);
    richcmp_ge: richcmpfunc, check_num_args [other] => slot(object, other, Py_GE);
}

#[inline(never)]
pub(super) unsafe extern "C" fn wrap_call(
    object: *mut PyObject,
    args: *mut PyObject,
    wrapped: *mut c_void,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    transmute::<*mut c_void, ternaryfunc>(wrapped)(object, args, kwargs)
}

#[inline(never)]
pub(super) unsafe extern "C" fn wrap_init(
    object: *mut PyObject,
    args: *mut PyObject,
    wrapped: *mut c_void,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    returned_pointer(transmute::<*mut c_void, initproc>(wrapped)(object, args, kwargs).status())
}

/// `tp_iternext` may end without an exception; `__next__` may not.
unsafe fn item_or_stop(item: *mut PyObject) -> *mut PyObject {
    if item.is_null() && !error_occurred() {
        PyErr_SetNone(PyExc_StopIteration);
    }
    item
}

unsafe fn as_size(number: *mut PyObject) -> PyResult<Py_ssize_t> {
    PyNumber_AsSsize_t(number, PyExc_OverflowError).or_raised()
}

unsafe fn getindex(sequence: *mut PyObject, index: *mut PyObject) -> PyResult<Py_ssize_t> {
    index_from_start(sequence, as_size(index)?)
}

/// Refuses `object.__setattr__(str, ...)` and the like, which would get around a C type's own rules.
unsafe fn hackcheck(object: *mut PyObject, slot: setattrofunc, method: &str) -> PyResult<setattrofunc> {
    match base_chain(Py_TYPE(object)).find(|&ty| !is_heap_type(ty)) {
        Some(ty) if (*ty).tp_setattro != Some(slot) => {
            raise!(PyExc_TypeError, "can't apply this {method} to {} object", name_of(ty))
        }
        _ => Ok(slot),
    }
}

unsafe fn call_descr_get(
    get: descrgetfunc,
    descr: *mut PyObject,
    instance: *mut PyObject,
    owner: *mut PyObject,
) -> *mut PyObject {
    if instance == Py_None() && owner == Py_None() {
        return raise!(PyExc_TypeError, "__get__(None, None) is invalid");
    }
    let or_null = |argument| if argument == Py_None() { null_mut() } else { argument };
    get(descr, or_null(instance), or_null(owner))
}

/// `ty.__new__(subtype, ...)`.
#[inline(never)]
pub(super) unsafe extern "C" fn tp_new_wrapper(
    ty: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    let (ty, name) = (ty.cast::<PyTypeObject>(), name_of(ty.cast()));
    let Some((&first, rest)) = tuple_items(args).split_first() else {
        return raise!(PyExc_TypeError, "{name}.__new__(): not enough arguments");
    };
    if !PyType_Check(first) {
        return raise!(PyExc_TypeError, "{name}.__new__(X): X is not a type object ({})", type_name(first));
    }
    let (subtype, subname) = (first.cast::<PyTypeObject>(), name_of(first.cast()));
    if PyType_IsSubtype(subtype, ty) == 0 {
        return raise!(PyExc_TypeError, "{name}.__new__({subname}): {subname} is not a subtype of {name}");
    }
    // `object.__new__(dict)` would make a dict that the C code of `dict` never set up.
    if let Some(c_base) = base_chain(subtype).find(|&base| (*base).tp_new != Some(slot_tp_new))
        && (*c_base).tp_new != (*ty).tp_new
    {
        return raise!(PyExc_TypeError, "{name}.__new__({subname}) is not safe, use {}.__new__()", name_of(c_base));
    }
    let Some(new) = (*ty).tp_new else { return cannot_instantiate(ty) };
    c_result(|| new(subtype, *new_tuple(rest)?, kwargs).owned())
}

pub(super) static mut TP_NEW_METHODDEF: PyMethodDef = PyMethodDef {
    ml_name: c"__new__".as_ptr(),
    ml_meth: PyMethodPointer { with_keywords: tp_new_wrapper },
    ml_flags: MethodFlags::VARARGS.union(MethodFlags::KEYWORDS),
    ml_doc: c"__new__($type, *args, **kwargs)\n--\n\nMake a new instance of the type.".as_ptr(),
};
