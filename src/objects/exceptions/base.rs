//! `BaseException`: what every exception has and does (Objects/exceptions.c).

use super::*;

#[inline(always)]
fn fields(exception: *mut PyObject) -> *mut PyBaseExceptionObject {
    exception.cast()
}

#[inline(never)]
pub unsafe extern "C" fn BaseException_new(
    ty: *mut PyTypeObject,
    args: *mut PyObject,
    _: *mut PyObject,
) -> *mut PyObject {
    let args = if args.is_null() { empty_tuple() } else { args };
    if (*ty).tp_basicsize == size_of::<PyBaseExceptionObject>() as Py_ssize_t {
        let fill = |ob_base| PyBaseExceptionObject { ob_base, args: Py_NewRef(args), ..PyBaseExceptionObject::ZEROED };
        return new_gc_object(ty, fill).into_c();
    }
    new_instance(ty).inspect(|exception| (*fields(**exception)).args = Py_NewRef(args)).into_c()
}

#[inline(never)]
pub unsafe extern "C" fn BaseException_init(
    exception: *mut PyObject,
    args: *mut PyObject,
    keywords: *mut PyObject,
) -> c_int {
    c_result(|| {
        refuse_exception_keywords(Py_TYPE(exception), keywords)?;
        set_field(&raw mut (*fields(exception)).args, args);
        Ok(())
    })
}

#[inline(always)]
pub(super) unsafe fn refuse_exception_keywords(ty: *mut PyTypeObject, keywords: *mut PyObject) -> PyResult<()> {
    if keywords.is_null() || _PyArg_NoKeywords((*ty).tp_name, keywords) != 0 { Ok(()) } else { Err(Raised) }
}

/// Whether calling the class does no more than `BaseException_new` does.
#[inline(always)]
pub unsafe fn only_stores_arguments(class: *mut PyTypeObject) -> bool {
    (*class).tp_new == Some(BaseException_new) && (*class).tp_init == Some(BaseException_init)
}

/// Held, because printing an argument may replace them all. They are gone once the collector has cleared them.
pub(super) unsafe fn arguments<T>(exception: *mut T) -> Owned {
    Owned::new_ref_or_none((*fields(exception.cast())).args).unwrap_or_else(|| Owned::new_ref(empty_tuple()))
}

pub(super) unsafe fn BaseException_str(exception: *mut PyObject) -> PyResult {
    let args = arguments(exception);
    match *tuple_items(*args) {
        [] => new_str(""),
        [only] => PyObject_Str(only).owned(),
        _ => PyObject_Str(*args).owned(),
    }
}

unsafe fn BaseException_repr(exception: *mut PyObject) -> PyResult {
    let (name, args) = (CText(_PyType_Name(Py_TYPE(exception))), arguments(exception));
    match *tuple_items(*args) {
        [only] => text!("{name}({})", Repr(only)),
        _ => text!("{name}{}", Repr(*args)),
    }
}

/// `state` may be NULL.
pub(super) unsafe fn reduce_with<T>(exception: *mut T, args: Owned, state: *mut PyObject) -> PyResult {
    if state.is_null() { (Py_TYPE(exception), args).into_py() } else { (Py_TYPE(exception), args, state).into_py() }
}

unsafe fn BaseException_reduce(exception: *mut PyBaseExceptionObject) -> PyResult {
    reduce_with(exception, arguments(exception), (*exception).dict)
}

unsafe fn BaseException_setstate(exception: *mut PyObject, state: *mut PyObject) -> PyResult<()> {
    if state == Py_None() {
        return Ok(());
    }
    if !PyDict_Check(state) {
        return raise!(PyExc_TypeError, "state is not a dictionary");
    }
    dict_pairs(state).try_for_each(|(name, value)| PyObject_SetAttr(exception, name, *Owned::new_ref(value)).status())
}

unsafe fn BaseException_with_traceback(exception: *mut PyObject, traceback: *mut PyObject) -> PyResult {
    BaseException_set_tb(exception, traceback).map(|()| Owned::new_ref(exception))
}

unsafe fn BaseException_get_args(exception: *mut PyBaseExceptionObject) -> PyResult {
    (*exception).args.into_py()
}

unsafe fn BaseException_set_args(exception: *mut PyBaseExceptionObject, args: *mut PyObject) -> PyResult<()> {
    if args.is_null() {
        return raise!(PyExc_TypeError, "args may not be deleted");
    }
    Py_XSETREF(&raw mut (*exception).args, PySequence_Tuple(args).check()?);
    Ok(())
}

unsafe fn BaseException_get_tb(exception: *mut PyBaseExceptionObject) -> PyResult {
    (*exception).traceback.into_py()
}

#[inline]
unsafe fn BaseException_set_tb(exception: *mut PyObject, traceback: *mut PyObject) -> PyResult<()> {
    if traceback.is_null() {
        return raise!(PyExc_TypeError, "__traceback__ may not be deleted");
    }
    if traceback != Py_None() && !PyTraceBack_Check(traceback) {
        return raise!(PyExc_TypeError, "__traceback__ must be a traceback or None");
    }
    set_field(&raw mut (*fields(exception)).traceback, traceback);
    Ok(())
}

/// A new reference to what is being assigned to `__cause__` or `__context__`; NULL for `None`.
unsafe fn linked_exception(role: &str, value: *mut PyObject) -> PyResult<*mut PyObject> {
    match value {
        _ if value.is_null() => raise!(PyExc_TypeError, "__{role}__ may not be deleted"),
        _ if value == Py_None() => Ok(null_mut()),
        _ if PyExceptionInstance_Check(value) => Ok(Py_NewRef(value)),
        _ => raise!(PyExc_TypeError, "exception {role} must be None or derive from BaseException"),
    }
}

unsafe fn BaseException_get_context(exception: *mut PyBaseExceptionObject) -> PyResult {
    (*exception).context.into_py()
}

unsafe fn BaseException_set_context(exception: *mut PyObject, context: *mut PyObject) -> PyResult<()> {
    linked_exception("context", context).map(|context| PyException_SetContext(exception, context))
}

unsafe fn BaseException_get_cause(exception: *mut PyBaseExceptionObject) -> PyResult {
    (*exception).cause.into_py()
}

unsafe fn BaseException_set_cause(exception: *mut PyObject, cause: *mut PyObject) -> PyResult<()> {
    linked_exception("cause", cause).map(|cause| PyException_SetCause(exception, cause))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_GetTraceback(exception: *mut PyObject) -> *mut PyObject {
    Py_XNewRef((*fields(exception)).traceback)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_SetTraceback(exception: *mut PyObject, traceback: *mut PyObject) -> c_int {
    BaseException_set_tb(exception, traceback).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_GetCause(exception: *mut PyObject) -> *mut PyObject {
    Py_XNewRef((*fields(exception)).cause)
}

/// Steals `cause`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_SetCause(exception: *mut PyObject, cause: *mut PyObject) {
    (*fields(exception)).suppress_context = 1;
    Py_XSETREF(&raw mut (*fields(exception)).cause, cause);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_GetContext(exception: *mut PyObject) -> *mut PyObject {
    Py_XNewRef((*fields(exception)).context)
}

/// Steals `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyException_SetContext(exception: *mut PyObject, context: *mut PyObject) {
    Py_XSETREF(&raw mut (*fields(exception)).context, context);
}

/// The kind of most classes, which add nothing to their base.
pub(super) const PLAIN: PyTypeObject =
    PyTypeObject { tp_new: Some(BaseException_new), ..exception_kind!(PyBaseExceptionObject) };

pub(super) const ROOT: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(BaseException_repr),
    tp_str: reprfunc!(BaseException_str),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_methods: methods![
        BaseException_reduce: "__reduce__()", "Return the state, for pickling.";
        BaseException_setstate: "__setstate__(state, /)", "Set the attributes in a dict, for unpickling.";
        BaseException_with_traceback: "with_traceback(tb, /)", "Set __traceback__ and return the exception.";
    ],
    tp_members: members![PyBaseExceptionObject: "__suppress_context__" => suppress_context: T_BOOL;],
    tp_getset: getsets![
        "__dict__" => get_instance_dict, set_instance_dict;
        "args" => BaseException_get_args, BaseException_set_args;
        "__traceback__" => BaseException_get_tb, BaseException_set_tb;
        "__context__" => BaseException_get_context, BaseException_set_context, "What was being handled at the time.";
        "__cause__" => BaseException_get_cause, BaseException_set_cause, "What followed `from` in the raise.";
    ],
    ..PLAIN
};
