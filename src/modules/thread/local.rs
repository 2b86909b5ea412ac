//! `_thread._local`: an object with a separate attribute dict for each thread (Modules/_threadmodule.c).
//!
//! The local owns the dicts, so that the collector sees cycles through them. Each thread's state holds a dummy that
//! takes that thread's dict away when it dies.
//!
//! ```text
//! thread state's dict --> dummy - - weak - -> local --> {thread id: attribute dict}
//! ```

use crate::python::*;

#[repr(C)]
struct LocalObject {
    ob_base: PyObject,
    /// What `__init__` is called with in each new thread.
    args: *mut PyObject,
    kwargs: *mut PyObject,
    dicts: *mut PyObject,
    weakreflist: *mut PyObject,
    /// The thread that came last, and its dict: borrowed, or NULL.
    recent_thread: u64,
    recent_dict: *mut PyObject,
}

#[repr(C)]
struct LocalDummy {
    ob_base: PyObject,
    local_reference: *mut PyObject,
    thread_id: *mut PyObject,
}

unsafe fn discard(dict: *mut PyObject, key: *mut PyObject) {
    if !dict.is_null() && !PyDict_GetItem(dict, key).is_null() {
        let pending = FetchedError::take();
        PyDict_DelItem(dict, key);
        pending.restore();
    }
}

unsafe fn localdummy_dealloc(dummy: *mut LocalDummy) {
    let (reference, thread_id) = (Owned::steal((*dummy).local_reference), Owned::steal((*dummy).thread_id));
    free_instance(dummy);
    let owner = Owned::new_ref(PyWeakref_GET_OBJECT(*reference));
    if *owner != Py_None() {
        let local = owner.cast::<LocalObject>();
        (*local).recent_dict = null_mut();
        discard((*local).dicts, *thread_id);
    }
}

pub(super) static mut LOCAL_DUMMY_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(localdummy_dealloc),
    tp_doc: c"Stands for a thread-local object in a thread's state.".as_ptr(),
    ..PyTypeObject::new::<LocalDummy>(c"_thread._localdummy")
};

/// Where a thread's state keeps this local's dummy.
unsafe fn dummy_key(local: *mut LocalObject) -> PyResult {
    text!("thread.local.{local:p}")
}

/// Gives the current thread an empty dict.
unsafe fn enrol_thread(local: *mut LocalObject) -> PyResult {
    let state = PyThreadState_GetDict();
    if state.is_null() || (*local).dicts.is_null() {
        return raise!(PyExc_SystemError, "Couldn't get thread-state dictionary");
    }
    let (reference, thread_id) =
        (PyWeakref_NewRef(local.cast(), null_mut()).owned()?, (*PyThreadState_GET()).id.into_py()?);
    let dummy = new_instance(&raw mut LOCAL_DUMMY_TYPE)?;
    let fields = dummy.cast::<LocalDummy>();
    ((*fields).local_reference, (*fields).thread_id) = (reference.into_raw(), thread_id.into_raw());
    PyDict_SetItem(state, *dummy_key(local)?, *dummy).check()?;
    let dict = PyDict_New().owned()?;
    PyDict_SetItem((*local).dicts, (*fields).thread_id, *dict).check()?;
    Ok(dict)
}

unsafe fn has_own_init(ty: *mut PyTypeObject) -> bool {
    (*ty).tp_init != PyBaseObject_Type.tp_init
}

/// The current thread's dict. The first time, `__init__` fills it.
unsafe fn thread_dict(local: *mut LocalObject) -> PyResult {
    let thread = (*PyThreadState_GET()).id;
    if (*local).recent_thread == thread && !(*local).recent_dict.is_null() {
        return Ok(Owned::new_ref((*local).recent_dict));
    }
    if !(*local).dicts.is_null()
        && let Some(dict) = Owned::new_ref_or_none(PyDict_GetItem((*local).dicts, *thread.into_py()?))
    {
        ((*local).recent_thread, (*local).recent_dict) = (thread, *dict);
        return Ok(dict);
    }
    let (dict, key, ty) = (enrol_thread(local)?, dummy_key(local)?, Py_TYPE(local));
    if has_own_init(ty) && (*ty).tp_init.is_some_and(|init| init(local.cast(), (*local).args, (*local).kwargs) < 0) {
        // The next access starts afresh.
        discard(PyThreadState_GetDict(), *key);
        return Err(Raised);
    }
    Ok(dict)
}

unsafe fn local_new(ty: *mut PyTypeObject, args: &[*mut PyObject], kwargs: *mut PyObject) -> PyResult {
    if !has_own_init(ty) && (!args.is_empty() || !kwargs.is_null()) {
        return raise!(PyExc_TypeError, "Initialization arguments are not supported");
    }
    let instance = new_instance(ty)?;
    let local = instance.cast::<LocalObject>();
    (*local).args = new_tuple(args)?.into_raw();
    (*local).kwargs = Py_XNewRef(kwargs);
    (*local).dicts = PyDict_New().check()?;
    enrol_thread(local)?;
    Ok(instance)
}

unsafe fn local_clear(local: *mut LocalObject) {
    (*local).recent_dict = null_mut();
    for field in [&raw mut (*local).dicts, &raw mut (*local).args, &raw mut (*local).kwargs] {
        Py_CLEAR(field);
    }
    let pending = FetchedError::take();
    if let Ok(key) = dummy_key(local) {
        threads_of(current_interpreter()).for_each(|thread| discard((*thread).dict, *key));
    }
    pending.restore();
}

unsafe fn local_dealloc(local: *mut LocalObject) {
    PyObject_GC_UnTrack(local.cast());
    if !(*local).weakreflist.is_null() {
        PyObject_ClearWeakRefs(local.cast());
    }
    local_clear(local);
    free_instance(local);
}

unsafe fn is_dict_name(name: *mut PyObject) -> bool {
    PyUnicode_Check(name) && ascii_str(name) == Some("__dict__")
}

unsafe fn local_getattro(local: *mut LocalObject, name: *mut PyObject) -> PyResult {
    let dict = thread_dict(local)?;
    if is_dict_name(name) { Ok(dict) } else { _PyObject_GenericGetAttrWithDict(local.cast(), name, *dict, 0).owned() }
}

unsafe fn local_setattro(local: *mut LocalObject, name: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    let dict = thread_dict(local)?;
    if is_dict_name(name) {
        return raise!(PyExc_AttributeError, "'{:.50}' object attribute '__dict__' is read-only", type_name(local));
    }
    _PyObject_GenericSetAttrWithDict(local.cast(), name, value, *dict).status()
}

pub(super) static mut LOCAL_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(local_dealloc),
    tp_getattro: getattrofunc!(local_getattro),
    tp_setattro: setattrofunc!(local_setattro),
    tp_flags: type_flags!(BASETYPE | HAVE_GC),
    tp_doc: c"An object whose attributes each thread has its own copy of.".as_ptr(),
    tp_traverse: traverse_fields!(LocalObject: args, kwargs, dicts),
    tp_clear: inquiry!(local_clear),
    tp_weaklistoffset: field_offset!(LocalObject, weakreflist),
    tp_new: newfunc!(local_new: "_local(*args, **kwargs)"),
    ..PyTypeObject::new::<LocalObject>(c"_thread._local")
};
