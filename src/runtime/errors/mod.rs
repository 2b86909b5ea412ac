//! The current exception: setting, matching, normalising and chaining it (Python/errors.c).

mod location;
mod raising;

pub use location::*;
pub use raising::*;

use crate::python::*;

/// Steals all three.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Restore(class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) {
    let traceback = Owned::steal_or_none(traceback).filter(|traceback| PyTraceBack_Check(**traceback));
    let replaced = FetchedError::take();
    let thread = PyThreadState_GET();
    (*thread).curexc_type = class;
    (*thread).curexc_value = value;
    (*thread).curexc_traceback = traceback.into_raw();
    drop(replaced);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Fetch(
    class: *mut *mut PyObject,
    value: *mut *mut PyObject,
    traceback: *mut *mut PyObject,
) {
    let error = FetchedError::take();
    (*class, *value, *traceback) = (error.class.into_raw(), error.value.into_raw(), error.traceback.into_raw());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Clear() {
    drop(FetchedError::take());
}

/// The borrowed class of the current exception.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Occurred() -> *mut PyObject {
    let thread = PyThreadState_GET();
    if thread.is_null() { null_mut() } else { (*thread).curexc_type }
}

/// The exception being handled, looking outwards through running generators that handle none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_GetTopmostException(thread: *mut PyThreadState) -> *mut _PyErr_StackItem {
    let mut item = (*thread).exc_info;
    while !(*item).previous_item.is_null() && is_null_or_none((*item).exc_type) {
        item = (*item).previous_item;
    }
    item
}

#[inline(always)]
pub fn is_null_or_none(object: *mut PyObject) -> bool {
    object.is_null() || object == Py_None()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_GetExcInfo(
    class: *mut *mut PyObject,
    value: *mut *mut PyObject,
    traceback: *mut *mut PyObject,
) {
    let item = *_PyErr_GetTopmostException(PyThreadState_GET());
    (*class, *value, *traceback) =
        (Py_XNewRef(item.exc_type), Py_XNewRef(item.exc_value), Py_XNewRef(item.exc_traceback));
}

/// Steals all three.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetExcInfo(class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) {
    let item = (*PyThreadState_GET()).exc_info;
    let old = item.replace(_PyErr_StackItem { exc_type: class, exc_value: value, exc_traceback: traceback, ..*item });
    [old.exc_type, old.exc_value, old.exc_traceback].into_iter().for_each(|object| Py_XDECREF(object));
}

/// Calls an exception class: with no arguments for NULL or `None`, with a tuple's items, or else with `value`.
pub unsafe fn _PyErr_CreateException(class: *mut PyObject, value: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let args = match value {
            _ if is_null_or_none(value) => new_tuple(&[])?,
            _ if PyTuple_Check(value) => Owned::new_ref(value),
            _ => new_tuple(&[value])?,
        };
        if only_stores_arguments(class.cast()) && PyType_CheckExact(class) && !crate::probe::active() {
            return BaseException_new(class.cast(), *args, null_mut()).owned();
        }
        PyObject_Call(class, *args, null_mut()).owned()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetObject(class: *mut PyObject, value: *mut PyObject) {
    let thread = PyThreadState_GET();
    let is_plain =
        !class.is_null() && PyExceptionClass_Check(class) && (value.is_null() || !PyExceptionInstance_Check(value));
    let is_first =
        (*thread).curexc_type.addr() | (*thread).curexc_value.addr() | (*thread).curexc_traceback.addr() == 0;
    if likely(is_plain && is_first && is_null_or_none((*_PyErr_GetTopmostException(thread)).exc_value)) {
        ((*thread).curexc_type, (*thread).curexc_value) = (Py_NewRef(class), Py_XNewRef(value));
        return;
    }
    set_with_context_and_traceback(class, value);
}

#[inline(never)]
unsafe extern "C" fn set_with_context_and_traceback(class: *mut PyObject, value: *mut PyObject) {
    if !class.is_null() && !PyExceptionClass_Check(class) {
        return raise!(PyExc_SystemError, "exception {} not a BaseException subclass", Repr(class));
    }
    let (class, mut value) = (Owned::new_ref_or_none(class), Owned::new_ref_or_none(value));
    let is_instance = |value: *mut PyObject| !value.is_null() && PyExceptionInstance_Check(value);
    let handled = (*_PyErr_GetTopmostException(PyThreadState_GET())).exc_value;
    if is_instance(handled) && class.is_some() {
        let handled = Owned::new_ref(handled);
        // Only an instance can have a context, so this one cannot wait until it is caught.
        if !is_instance(value.as_raw()) {
            PyErr_Clear();
            let Ok(instance) = _PyErr_CreateException(class.as_raw(), value.as_raw()).owned() else { return };
            value = Some(instance);
        }
        if is_instance(value.as_raw()) && value.as_raw() != *handled {
            cut_from_context_chain(handled.cast(), value.as_raw());
            PyException_SetContext(value.as_raw(), handled.into_raw());
        }
    }
    let traceback = if is_instance(value.as_raw()) { PyException_GetTraceback(value.as_raw()) } else { null_mut() };
    PyErr_Restore(class.into_raw(), value.into_raw(), traceback);
}

/// Keeps a re-raised exception from becoming its own context. The chain may have a cycle already, which `behind`
/// finds by following at half speed.
unsafe fn cut_from_context_chain(mut link: *mut PyBaseExceptionObject, exception: *mut PyObject) {
    let (mut behind, mut steps) = (link, 0_usize);
    while !(*link).context.is_null() && PyExceptionInstance_Check((*link).context) {
        if (*link).context == exception {
            return Py_CLEAR(&raw mut (*link).context);
        }
        link = (*link).context.cast();
        if link == behind {
            return;
        }
        steps += 1;
        if steps.is_multiple_of(2) {
            behind = (*behind).context.cast();
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_GivenExceptionMatches(given: *mut PyObject, wanted: *mut PyObject) -> c_int {
    if given.is_null() || wanted.is_null() {
        return 0;
    }
    if PyTuple_Check(wanted) {
        let matches = |&one: &*mut PyObject| PyErr_GivenExceptionMatches(given, one) != 0;
        return (!native_stack_is_low() && tuple_items(wanted).iter().any(matches)).into();
    }
    let given = if PyExceptionInstance_Check(given) { Py_TYPE(given).cast() } else { given };
    if given != wanted && PyExceptionClass_Check(given) && PyExceptionClass_Check(wanted) {
        return PyType_IsSubtype(given.cast(), wanted.cast());
    }
    (given == wanted).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_ExceptionMatches(wanted: *mut PyObject) -> c_int {
    let current = PyErr_Occurred();
    if current == wanted && !current.is_null() { 1 } else { PyErr_GivenExceptionMatches(current, wanted) }
}

unsafe fn instantiate(class: *mut *mut PyObject, value: *mut *mut PyObject) -> PyResult<()> {
    if (*value).is_null() {
        *value = Py_NewRef(Py_None());
    }
    let actual = Py_TYPE(*value).cast::<PyObject>();
    if actual == *class || !PyExceptionClass_Check(*class) {
        return Ok(());
    }
    if PyExceptionInstance_Check(*value) && PyObject_IsSubclass(actual, *class).truth()? {
        Py_SETREF(class, Py_NewRef(Py_TYPE(*value).cast()));
    } else {
        Py_SETREF(value, _PyErr_CreateException(*class, *value).check()?);
    }
    Ok(())
}

/// Makes `*value` an instance of `*class`. If that raises, the new exception takes the place of the old.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_NormalizeException(
    class: *mut *mut PyObject,
    value: *mut *mut PyObject,
    traceback: *mut *mut PyObject,
) {
    const PATIENCE: usize = 32;
    for attempt in 1..=PATIENCE + 2 {
        if (*class).is_null() || instantiate(class, value).is_ok() {
            return;
        }
        Py_CLEAR(class);
        Py_CLEAR(value);
        if attempt == PATIENCE {
            let () = raise!(PyExc_RecursionError, "maximum recursion depth exceeded while normalizing an exception");
        }
        let error = FetchedError::take();
        (*class, *value) = (error.class.into_raw(), error.value.into_raw());
        if let Some(newer) = error.traceback {
            Py_XSETREF(traceback, newer.into_raw());
        }
    }
    Py_FatalError(if PyErr_GivenExceptionMatches(*class, PyExc_MemoryError) != 0 {
        c"Cannot recover from MemoryErrors while normalizing exceptions.".as_ptr()
    } else {
        c"Cannot recover from the recursive normalization of other exceptions.".as_ptr()
    });
}

impl FetchedError {
    /// The exception as one object that carries its traceback.
    pub unsafe fn into_instance(self) -> Option<Owned> {
        let error = self.normalized();
        let instance = error.value.filter(|value| PyExceptionInstance_Check(**value))?;
        if let Some(traceback) = error.traceback {
            PyException_SetTraceback(*instance, *traceback);
        }
        Some(instance)
    }
}

/// Lets `adjust` change the current exception's instance.
pub unsafe fn adjust_current_exception(adjust: impl FnOnce(*mut PyObject)) {
    let error = FetchedError::take().normalized();
    if let Some(instance) = error.value.as_ref().filter(|value| PyExceptionInstance_Check(***value)) {
        adjust(**instance);
    }
    error.restore();
}

/// Restores an exception, or makes it the context of one that was raised since. Steals all three.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_ChainExceptions(class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) {
    if class.is_null() {
        return;
    }
    let [class, value, traceback] = [class, value, traceback].map(|object| Owned::steal_or_none(object));
    let earlier = FetchedError { class, value, traceback };
    if !error_occurred() {
        return earlier.restore();
    }
    let later = FetchedError::take();
    let context = earlier.into_instance();
    later.restore();
    adjust_current_exception(|instance| PyException_SetContext(instance, context.into_raw()));
}
