//! `isinstance` and `issubclass` (Objects/abstract.c).
//!
//! A metaclass may decide either. Failing that, any object with a tuple of `__bases__` counts as a class, and an
//! instance may claim a `__class__` that is not its type.

use crate::python::*;

unsafe fn abstract_get_bases(class: *mut PyObject) -> PyResult<Option<Owned>> {
    Ok(lookup_attr(class, id!("__bases__"))?.filter(|bases| PyTuple_Check(**bases)))
}

unsafe fn abstract_issubclass(mut derived: Owned, class: *mut PyObject) -> PyResult<bool> {
    let _depth = Recursion::enter(c" in __issubclass__")?;
    while *derived != class {
        let Some(bases) = abstract_get_bases(*derived)? else { return Ok(false) };
        let &[only] = tuple_items(*bases) else {
            return any_of(*bases, |base| abstract_issubclass(Owned::new_ref(base), class));
        };
        derived = Owned::new_ref(only);
    }
    Ok(true)
}

unsafe fn check_class(class: *mut PyObject, complaint: &str) -> PyResult<()> {
    abstract_get_bases(class)?.map_or_else(|| raise!(PyExc_TypeError, "{complaint}"), |_| Ok(()))
}

#[inline(always)]
unsafe fn any_of(tuple: *mut PyObject, test: impl Fn(*mut PyObject) -> PyResult<bool>) -> PyResult<bool> {
    for &item in tuple_items(tuple) {
        if test(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `instance.__class__` is sure to be the instance's type, which saves asking.
#[inline]
pub unsafe fn reports_true_class(instance: *mut PyObject) -> bool {
    let ty = Py_TYPE(instance);
    if (*ty).tp_getattro != Some(PyObject_GenericGetAttr) && (*ty).tp_getattro != Some(type_getattro) {
        return false;
    }
    let descr = _PyType_Lookup(ty, id!("__class__")).cast::<PyGetSetDescrObject>();
    !descr.is_null()
        && Py_TYPE(descr) == &raw mut PyGetSetDescr_Type
        && (*descr).d_getset == PyBaseObject_Type.tp_getset
}

#[inline]
unsafe fn recursive_isinstance(instance: *mut PyObject, class: *mut PyObject) -> PyResult<bool> {
    if !PyType_Check(class) {
        check_class(class, "isinstance() arg 2 must be a type or tuple of types")?;
        return lookup_attr(instance, id!("__class__"))?
            .map_or(Ok(false), |claimed| abstract_issubclass(claimed, class));
    }
    if PyType_IsSubtype(Py_TYPE(instance), class.cast()) != 0 {
        return Ok(true);
    }
    if reports_true_class(instance) {
        return Ok(false);
    }
    let claimed = lookup_attr(instance, id!("__class__"))?;
    Ok(claimed.is_some_and(|claimed| PyType_Check(*claimed) && PyType_IsSubtype(claimed.cast(), class.cast()) != 0))
}

#[inline]
unsafe fn recursive_issubclass(derived: *mut PyObject, class: *mut PyObject) -> PyResult<bool> {
    if PyType_Check(derived) && PyType_Check(class) {
        return Ok(PyType_IsSubtype(derived.cast(), class.cast()) != 0);
    }
    check_class(derived, "issubclass() arg 1 must be a class")?;
    check_class(class, "issubclass() arg 2 must be a class or tuple of classes")?;
    abstract_issubclass(Owned::new_ref(derived), class)
}

/// The part that the two checks share, for a `class` that is not a plain type. `None` if the default rule applies.
#[inline(always)]
unsafe fn ask_tuple_or_metaclass(
    subject: *mut PyObject,
    class: *mut PyObject,
    check: objobjproc,
    (hook, place): (*mut PyObject, &CStr),
) -> PyResult<Option<bool>> {
    if PyTuple_Check(class) {
        let _depth = Recursion::enter(place)?;
        return any_of(class, |option| check(subject, option).truth()).map(Some);
    }
    let Some(method) = SpecialMethod::find(class, hook)? else { return Ok(None) };
    let answer = Recursion::enter(place).and_then(|_depth| method.call(&[class, subject]))?;
    is_true(*answer).map(Some)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_IsInstance(instance: *mut PyObject, class: *mut PyObject) -> c_int {
    if Py_TYPE(instance) == class.cast() {
        return 1;
    }
    c_result(|| {
        if !PyType_CheckExact(class) {
            let hook = (id!("__instancecheck__"), c" in __instancecheck__");
            if let Some(answer) = ask_tuple_or_metaclass(instance, class, PyObject_IsInstance, hook)? {
                return Ok(answer);
            }
        }
        recursive_isinstance(instance, class)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_IsSubclass(derived: *mut PyObject, class: *mut PyObject) -> c_int {
    c_result(|| {
        if !PyType_CheckExact(class) {
            let hook = (id!("__subclasscheck__"), c" in __subclasscheck__");
            if let Some(answer) = ask_tuple_or_metaclass(derived, class, PyObject_IsSubclass, hook)? {
                return Ok(answer);
            }
        }
        recursive_issubclass(derived, class)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_RealIsInstance(instance: *mut PyObject, class: *mut PyObject) -> c_int {
    recursive_isinstance(instance, class).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_RealIsSubclass(derived: *mut PyObject, class: *mut PyObject) -> c_int {
    recursive_issubclass(derived, class).into_c()
}
