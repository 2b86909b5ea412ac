//! The descriptors that expose a C type's methods, fields and slots, and `property` (Objects/descrobject.c).

mod fields;
mod mappingproxy;
mod member;
mod methods;
mod property;
mod wrapper;

pub use fields::*;
pub use mappingproxy::*;
pub use member::*;
pub use methods::*;
pub use property::*;
pub use wrapper::*;

use crate::python::*;

/// A descriptor of kind `kind` for instances of `owner`, with its own fields still zero.
unsafe fn descr_new<T>(kind: *mut PyTypeObject, owner: *mut PyTypeObject, name: Owned) -> PyResult<*mut T> {
    let descr = PyType_GenericAlloc(kind, 0).cast::<PyDescrObject>().check()?;
    (*descr).d_type = Py_XNewRef(owner);
    (*descr).d_name = name.into_raw();
    Ok(descr.cast())
}

#[inline(always)]
unsafe fn owner_of<T>(descr: *mut T) -> *mut PyTypeObject {
    (*descr.cast::<PyDescrObject>()).d_type
}

/// The descriptor's name and its owner's, for messages.
unsafe fn descr_names<T>(descr: *mut T) -> (Chars, CText) {
    (Chars((*descr.cast::<PyDescrObject>()).d_name), CText((*owner_of(descr)).tp_name))
}

/// C code behind a descriptor trusts the layout of what it is given.
#[inline(always)]
unsafe fn descr_check<T>(descr: *mut T, object: *mut PyObject) -> PyResult<()> {
    if PyObject_TypeCheck(object, owner_of(descr)) { Ok(()) } else { Err(does_not_apply(descr.cast(), object)) }
}

#[cold]
unsafe fn does_not_apply(descr: *mut PyObject, object: *mut PyObject) -> Raised {
    let (name, owner) = descr_names(descr);
    raise!(PyExc_TypeError, "descriptor '{name}' for '{owner}' objects doesn't apply to '{}' object", type_name(object))
}

/// The shape of every `__get__` here: reached through the class, a descriptor is itself.
#[inline(always)]
unsafe fn get_from_instance<T>(
    descr: *mut T,
    object: *mut PyObject,
    get: impl FnOnce() -> *mut PyObject,
) -> *mut PyObject {
    if object.is_null() {
        return Py_NewRef(descr).cast();
    }
    if descr_check(descr, object).is_ok() { get() } else { null_mut() }
}

/// Splits the arguments of a call to the descriptor itself, as in `list.append(items, 1)`.
#[inline(always)]
unsafe fn split_receiver<T>(descr: *mut T, args: &[*mut PyObject]) -> PyResult<(*mut PyObject, &[*mut PyObject])> {
    let Some((&receiver, rest)) = args.split_first() else {
        let (name, owner) = descr_names(descr);
        return raise!(PyExc_TypeError, "descriptor '{name}' of '{owner:.100}' object needs an argument");
    };
    Ok((receiver, rest))
}

/// As `split_receiver`, where the first argument must be an instance of the owner.
#[inline(always)]
unsafe fn split_instance<T>(descr: *mut T, args: &[*mut PyObject]) -> PyResult<(*mut PyObject, &[*mut PyObject])> {
    let (receiver, rest) = split_receiver(descr, args)?;
    if !PyObject_TypeCheck(receiver, owner_of(descr)) {
        let ((name, owner), found) = (descr_names(descr), type_name(receiver));
        return raise!(
            PyExc_TypeError,
            "descriptor '{name}' requires a '{owner:.100}' object but received a '{found:.100}'"
        );
    }
    Ok((receiver, rest))
}

unsafe fn descr_repr(descr: *mut PyObject) -> PyResult {
    let kind = match Py_TYPE(descr) {
        ty if ty == &raw mut PyMemberDescr_Type => "member",
        ty if ty == &raw mut PyGetSetDescr_Type => "attribute",
        ty if ty == &raw mut PyWrapperDescr_Type => "slot wrapper",
        _ => "method",
    };
    let (name, owner) = descr_names(descr);
    text!("<{kind} '{name}' of '{owner}' objects>")
}

unsafe fn descr_get_qualname(descr: *mut PyDescrObject) -> PyResult {
    if (*descr).d_qualname.is_null() {
        let owner = getattr((*descr).d_type.cast(), id!("__qualname__"))?;
        if !PyUnicode_Check(*owner) {
            return raise!(PyExc_TypeError, "<descriptor>.__objclass__.__qualname__ is not a unicode object");
        }
        Py_XSETREF(&raw mut (*descr).d_qualname, text!("{}.{}", Str(*owner), Chars((*descr).d_name))?.into_raw());
    }
    (*descr).d_qualname.into_py()
}

unsafe fn descr_reduce(descr: *mut PyDescrObject) -> PyResult {
    (builtin_named(id!("getattr"))?, ((*descr).d_type, (*descr).d_name)).into_py()
}

const DESCR_METHODS: *mut PyMethodDef = methods![descr_reduce: "__reduce__()", "Pickle as an attribute of the class.";];

const DESCR_MEMBERS: *mut PyMemberDef = members![PyDescrObject:
    "__objclass__" => d_type: T_OBJECT | READONLY;
    "__name__" => d_name: T_OBJECT | READONLY;
];

/// The slots that all five kinds of descriptor share.
const fn descriptor_type<T>(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: dealloc_fields!(PyDescrObject: d_type, d_name, d_qualname),
        tp_repr: reprfunc!(descr_repr),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC),
        tp_traverse: traverse_fields!(PyDescrObject: d_type),
        tp_methods: DESCR_METHODS,
        tp_members: DESCR_MEMBERS,
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<T>(name)
    }
}
