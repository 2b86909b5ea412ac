//! `weakref.ref` (Objects/weakrefobject.c).

use super::*;

unsafe fn weakref_call(
    reference: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> PyResult<Option<Owned>> {
    let given = Py_SIZE(args) + if kwargs.is_null() { 0 } else { PyDict_GET_SIZE(kwargs) };
    if given > 0 {
        return raise!(PyExc_TypeError, "__call__() takes at most 0 arguments ({given} given)");
    }
    Ok(live_referent(reference))
}

/// The hash is kept, so that a dead reference can still be removed from a dict.
unsafe fn weakref_hash(reference: *mut PyWeakReference) -> Py_hash_t {
    if (*reference).hash == -1 {
        let Some(referent) = live_referent(reference) else {
            return raise!(PyExc_TypeError, "weak object has gone away");
        };
        (*reference).hash = PyObject_Hash(*referent);
    }
    (*reference).hash
}

unsafe fn weakref_repr(reference: *mut PyObject) -> PyResult {
    let Some(referent) = live_referent(reference) else { return text!("<weakref at {reference:p}; dead>") };
    let name = lookup_attr(*referent, id!("__name__"))?.filter(|name| PyUnicode_Check(**name));
    let name = name.map(|name| format!(" ({})", Chars(*name))).unwrap_or_default();
    text!("<weakref at {reference:p}; to '{}' at {:p}{name}>", type_name(*referent), *referent)
}

/// Live references compare as their referents do, and dead ones by identity.
unsafe fn weakref_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !matches!(op, Py_EQ | Py_NE) || !PyWeakref_Check(right) {
        return Ok(Owned::not_implemented());
    }
    match (live_referent(left), live_referent(right)) {
        (Some(left), Some(right)) => PyObject_RichCompare(*left, *right, op).owned(),
        _ => ((left == right) == (op == Py_EQ)).into_py(),
    }
}

/// Keywords are left to a subclass's `__init__`.
unsafe extern "C" fn weakref___new__(ty: *mut PyTypeObject, args: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    const POSITIONAL: Option<newfunc> = newfunc!(new_weakref: "__new__(object[, callback], /)");
    POSITIONAL.unwrap_unchecked()(ty, args, null_mut())
}

unsafe fn weakref___init__(_: *mut PyObject, _referent: *mut PyObject, _callback: *mut PyObject) -> PyResult<()> {
    Ok(())
}

#[unsafe(no_mangle)]
pub static mut _PyWeakref_RefType: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(weakref_repr),
    tp_hash: hashfunc!(weakref_hash),
    tp_call: ternaryfunc!(weakref_call),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_richcompare: richcmpfunc!(weakref_richcompare),
    tp_members: members![PyWeakReference: "__callback__" => wr_callback: T_OBJECT | READONLY;],
    tp_init: initproc!(weakref___init__: "ref(object[, callback], /)"),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(weakref___new__),
    ..weak_type(c"weakref")
};
