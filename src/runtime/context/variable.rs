//! `contextvars.ContextVar`, and the tokens that undo its assignments (Python/context.c).

use super::*;

#[repr(C)]
struct ContextVar {
    ob_base: PyObject,
    name: *mut PyObject,
    default: *mut PyObject,
    /// The value last seen, borrowed from the context; good while `cached_for` is still the `thread_epoch`.
    cached: *mut PyObject,
    cached_for: [u64; 2],
    hash: Py_hash_t,
}

#[repr(C)]
struct Token {
    ob_base: PyObject,
    context: *mut PyObject,
    variable: *mut PyObject,
    /// NULL if the variable had no value.
    old_value: *mut PyObject,
    used: bool,
}

/// Changes whenever another thread runs, or this one enters or leaves a context.
unsafe fn thread_epoch() -> [u64; 2] {
    [(*PyThreadState_GET()).id, (*PyThreadState_GET()).context_ver]
}

unsafe fn contextvar_new(_: *mut PyTypeObject, name: *mut PyObject, default: *mut PyObject) -> PyResult {
    if !PyUnicode_Check(name) {
        return raise!(PyExc_TypeError, "context variable name must be a str");
    }
    let name_hash = PyObject_Hash(name).or_raised()?;
    let variable = _PyObject_GC_New(&raw mut PyContextVar_Type).check()?;
    *variable.cast() = ContextVar {
        ob_base: *variable,
        name: Py_NewRef(name),
        default: Py_XNewRef(default),
        cached: null_mut(),
        cached_for: [0; 2],
        hash: valid_hash(_Py_HashPointer(variable.cast()) ^ name_hash),
    };
    if _PyObject_GC_MAY_BE_TRACKED(name) || !default.is_null() && _PyObject_GC_MAY_BE_TRACKED(default) {
        _PyObject_GC_TRACK(variable);
    }
    variable.owned()
}

/// The value in the current context.
unsafe fn current_value(variable: *mut ContextVar) -> PyResult<Option<Owned>> {
    let context = (*PyThreadState_GET()).context;
    if context.is_null() {
        return Ok(None);
    }
    if !(*variable).cached.is_null() && (*variable).cached_for == thread_epoch() {
        return Ok(Some(Owned::new_ref((*variable).cached)));
    }
    let value = hamt_find(vars_of(context.cast())?.cast(), variable.cast())?;
    ((*variable).cached, (*variable).cached_for) = (value.as_raw(), thread_epoch());
    Ok(value)
}

/// A NULL `value` removes the variable from the context.
unsafe fn assign(context: *mut Context, variable: *mut ContextVar, value: *mut PyObject) -> PyResult<()> {
    loop {
        let old = vars_of(context)?;
        let new = if value.is_null() {
            hamt_without(old.cast(), variable.cast())
        } else {
            hamt_assoc(old.cast(), variable.cast(), value)
        }?;
        // Allocating may have run a finalizer that set another variable.
        if *vars_of(context)? != *old {
            continue;
        }
        if value.is_null() && *new == *old {
            return lookup_error(variable);
        }
        ((*variable).cached, (*variable).cached_for) = (value, thread_epoch());
        Py_XSETREF(&raw mut (*context).vars, new.into_raw());
        return Ok(());
    }
}

unsafe fn lookup_error<T>(variable: *mut ContextVar) -> PyResult<T> {
    PyErr_SetObject(PyExc_LookupError, variable.cast());
    Err(Raised)
}

unsafe fn value_or_default(variable: *mut ContextVar, default: *mut PyObject) -> PyResult<Option<Owned>> {
    Ok(current_value(variable)?
        .or_else(|| Owned::new_ref_or_none(default))
        .or_else(|| Owned::new_ref_or_none((*variable).default)))
}

unsafe fn contextvar_get(variable: *mut ContextVar, default: Given<*mut PyObject>) -> PyResult {
    value_or_default(variable, default.0.unwrap_or_default())?.map_or_else(|| lookup_error(variable), Ok)
}

unsafe fn contextvar_set(variable: *mut ContextVar, value: *mut PyObject) -> PyResult {
    let (context, old_value) = (current_context()?, current_value(variable)?);
    let token = new_gc_object(&raw mut PyContextToken_Type, |ob_base| Token {
        ob_base,
        context: Py_NewRef(*context),
        variable: Py_NewRef(variable).cast(),
        old_value: old_value.into_raw(),
        used: false,
    })?;
    assign(context.cast(), variable, value)?;
    Ok(token)
}

unsafe fn contextvar_reset(variable: *mut ContextVar, object: *mut PyObject) -> PyResult<()> {
    let token = object.cast::<Token>();
    if Py_TYPE(object) != &raw mut PyContextToken_Type {
        return raise!(PyExc_TypeError, "expected an instance of Token, got {}", Repr(object));
    }
    if (*token).used {
        return raise!(PyExc_RuntimeError, "{} has already been used once", Repr(object));
    }
    if (*token).variable != variable.cast() {
        return raise!(PyExc_ValueError, "{} was created by a different ContextVar", Repr(object));
    }
    if (*token).context != *current_context()? {
        return raise!(PyExc_ValueError, "{} was created in a different Context", Repr(object));
    }
    (*token).used = true;
    assign((*token).context.cast(), variable, (*token).old_value)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContextVar_New(name: *const c_char, default: *mut PyObject) -> *mut PyObject {
    c_result(|| contextvar_new(&raw mut PyContextVar_Type, *PyUnicode_FromString(name).owned()?, default))
}

/// `*value` is NULL if there is neither a value nor a default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContextVar_Get(
    variable: *mut PyObject,
    default: *mut PyObject,
    value: *mut *mut PyObject,
) -> c_int {
    *value = null_mut();
    c_result(|| {
        value_or_default(expect_exact(variable, &raw mut PyContextVar_Type)?, default)
            .map(|found| *value = found.into_raw())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContextVar_Set(variable: *mut PyObject, value: *mut PyObject) -> *mut PyObject {
    c_result(|| contextvar_set(expect_exact(variable, &raw mut PyContextVar_Type)?, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContextVar_Reset(variable: *mut PyObject, token: *mut PyObject) -> c_int {
    c_result(|| {
        contextvar_reset(
            expect_exact(variable, &raw mut PyContextVar_Type)?,
            expect_exact(token, &raw mut PyContextToken_Type)?,
        )
    })
}

unsafe fn contextvar_tp_hash(variable: *mut ContextVar) -> Py_hash_t {
    (*variable).hash
}

unsafe fn contextvar_tp_repr(variable: *mut ContextVar) -> PyResult {
    let name = Repr((*variable).name);
    if (*variable).default.is_null() {
        return text!("<ContextVar name={name} at {variable:p}>");
    }
    text!("<ContextVar name={name} default={} at {variable:p}>", Repr((*variable).default))
}

unsafe fn contextvar_cls_getitem(class: *mut PyObject, _: *mut PyObject) -> Owned {
    Owned::new_ref(class)
}

#[unsafe(no_mangle)]
pub static mut PyContextVar_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(ContextVar: name, default),
    tp_repr: reprfunc!(contextvar_tp_repr),
    tp_hash: hashfunc!(contextvar_tp_hash),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(ContextVar: name, default),
    tp_clear: clear_fields!(ContextVar: name, default),
    tp_methods: methods![
        contextvar_get: "get($self, default=None, /)", "Return the value in the current context, or else a default.";
        contextvar_set: "set($self, value, /)", "Give the variable a value, and return a token that undoes that.";
        contextvar_reset: "reset($self, token, /)", "Undo the assignment that made the token.";
        contextvar_cls_getitem [CLASS]: "__class_getitem__(item, /)", "Allow ContextVar[int] in annotations.";
    ],
    tp_members: members![ContextVar: "name" => name: T_OBJECT | READONLY;],
    tp_new: newfunc!(contextvar_new: "ContextVar(name, /, *, default=...)"),
    ..PyTypeObject::new::<ContextVar>(c"ContextVar")
};

unsafe extern "C" fn token_tp_new(_: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    raise!(PyExc_RuntimeError, "Tokens can only be created by ContextVars")
}

unsafe fn token_tp_repr(token: *mut Token) -> PyResult {
    text!("<Token{} var={} at {token:p}>", if (*token).used { " used" } else { "" }, Repr((*token).variable))
}

unsafe fn token_get_var(token: *mut Token) -> PyResult {
    (*token).variable.into_py()
}

unsafe fn token_get_old_value(token: *mut Token) -> Owned {
    Owned::new_ref(if (*token).old_value.is_null() { &raw mut MISSING } else { (*token).old_value })
}

#[unsafe(no_mangle)]
pub static mut PyContextToken_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(Token: context, variable, old_value),
    tp_repr: reprfunc!(token_tp_repr),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(Token: context, variable, old_value),
    tp_clear: clear_fields!(Token: context, variable, old_value),
    tp_getset: getsets!["var" => token_get_var; "old_value" => token_get_old_value;],
    tp_new: Some(token_tp_new),
    ..PyTypeObject::new::<Token>(c"Token")
};

unsafe fn missing_repr(_: *mut PyObject) -> &'static str {
    "<Token.MISSING>"
}

static mut MISSING_TYPE: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(missing_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    ..PyTypeObject::new::<PyObject>(c"Token.MISSING")
};

static mut MISSING: PyObject = PyObject_HEAD_INIT(&raw mut MISSING_TYPE);

pub(super) unsafe fn ready_token_type() -> PyResult<()> {
    PyType_Ready(&raw mut MISSING_TYPE).check()?;
    PyType_Ready(&raw mut PyContextToken_Type).check()?;
    dict_put(PyContextToken_Type.tp_dict, "MISSING", &raw mut MISSING)
}
