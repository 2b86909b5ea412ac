//! Async generators, and the awaitables that drive them one step (Objects/genobject.c).
//!
//! Both `await` and `yield` suspend the frame. A yielded value is wrapped, so that the awaitable can tell them apart:
//! it passes an awaited value up to the event loop, and ends with a yielded one.

use super::*;

#[repr(C)]
struct WrappedValue {
    ob_base: PyObject,
    value: *mut PyObject,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Progress {
    Fresh,
    Started,
    Closed,
}

/// What `asend`, `athrow` and `aclose` return.
#[repr(C)]
struct Awaitable {
    ob_base: PyObject,
    generator: *mut PyAsyncGenObject,
    /// The value to send, or the tuple of arguments to throw; NULL for `__anext__` and `aclose`.
    argument: *mut PyObject,
    progress: Progress,
}

static mut FREE_VALUES: FreeList<WrappedValue, 80> = FreeList::new("async_generator_wrapped_value");

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyAsyncGen_New(
    frame: *mut PyFrameObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    gen_new_with_qualname::<PyAsyncGenObject>(&raw mut PyAsyncGen_Type, frame, name, qualname)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyAsyncGenValueWrapperNew(value: *mut PyObject) -> *mut PyObject {
    let ty = &raw mut _PyAsyncGenWrappedValue_Type;
    let wrapper = FREE_VALUES.take().unwrap_or_else(|| _PyObject_GC_New(ty).cast());
    if !wrapper.is_null() {
        *wrapper = WrappedValue { ob_base: PyObject_HEAD_INIT(ty), value: Py_NewRef(value) };
        _PyObject_GC_TRACK(wrapper);
    }
    wrapper.cast()
}

unsafe fn wrapped_value_dealloc(wrapper: *mut WrappedValue) {
    _PyObject_GC_UNTRACK(wrapper);
    Py_DECREF((*wrapper).value);
    if !FREE_VALUES.give(wrapper) {
        PyObject_GC_Del(wrapper.cast());
    }
}

unsafe fn is_yielded(value: &Owned) -> bool {
    Py_TYPE(**value) == &raw mut _PyAsyncGenWrappedValue_Type
}

/// The event loop's hook for closing this generator, borrowed, if it is still needed.
pub(super) unsafe fn async_gen_finalizer(object: *mut PyObject) -> Option<*mut PyObject> {
    let generator = object.cast::<PyAsyncGenObject>();
    (PyAsyncGen_CheckExact(object) && (*generator).ag_closed == 0).then(|| (*generator).ag_finalizer.check().ok())?
}

unsafe fn new_awaitable(ty: *mut PyTypeObject, generator: *mut PyAsyncGenObject, argument: *mut PyObject) -> PyResult {
    if std::mem::replace(&mut (*generator).ag_hooks_inited, 1) == 0 {
        let thread = PyThreadState_GET();
        (*generator).ag_finalizer = Py_XNewRef((*thread).async_gen_finalizer);
        if let Some(first_iteration) = Owned::new_ref_or_none((*thread).async_gen_firstiter) {
            call(*first_iteration, &[generator.cast()])?;
        }
    }
    let awaitable = _PyObject_GC_New(ty).cast::<Awaitable>().check()?;
    let (generator, argument) = (Py_NewRef(generator), Py_XNewRef(argument));
    awaitable.write(Awaitable { ob_base: PyObject_HEAD_INIT(ty), generator, argument, progress: Progress::Fresh });
    _PyObject_GC_TRACK(awaitable);
    Ok(Owned::steal(awaitable))
}

unsafe fn async_gen_anext(generator: *mut PyAsyncGenObject) -> PyResult {
    async_gen_asend(generator, null_mut())
}

unsafe fn async_gen_asend(generator: *mut PyAsyncGenObject, value: *mut PyObject) -> PyResult {
    new_awaitable(&raw mut _PyAsyncGenASend_Type, generator, value)
}

unsafe fn async_gen_athrow(generator: *mut PyAsyncGenObject, args: &[*mut PyObject]) -> PyResult {
    new_awaitable(&raw mut _PyAsyncGenAThrow_Type, generator, *new_tuple(args)?)
}

unsafe fn async_gen_aclose(generator: *mut PyAsyncGenObject) -> PyResult {
    new_awaitable(&raw mut _PyAsyncGenAThrow_Type, generator, null_mut())
}

/// Turns a yielded value into the awaitable's result.
unsafe fn async_gen_unwrap_value(generator: *mut PyAsyncGenObject, step: PyResult) -> PyResult {
    match step {
        Ok(value) if !is_yielded(&value) => return Ok(value),
        Ok(value) => drop(_PyGen_SetStopIterationValue((*value.cast::<WrappedValue>()).value).status()),
        Err(Raised) => {
            if !error_occurred() {
                PyErr_SetNone(PyExc_StopAsyncIteration);
            }
            (*generator).ag_closed |= c_int::from(has_stopped(PyExc_StopAsyncIteration));
        }
    }
    Err(Raised)
}

/// For `aclose`: a yield is an error, and stopping is the awaitable's normal end.
unsafe fn expect_exit(step: PyResult) -> PyResult {
    match step {
        Ok(value) if is_yielded(&value) => raise!(PyExc_RuntimeError, "async generator ignored GeneratorExit"),
        Err(Raised) if has_stopped(PyExc_StopAsyncIteration) => stop_iteration(),
        other => other,
    }
}

unsafe fn stop_iteration() -> PyResult {
    PyErr_Clear();
    PyErr_SetNone(PyExc_StopIteration);
    Err(Raised)
}

impl Awaitable {
    unsafe fn is_asend(this: *mut Self) -> bool {
        Py_TYPE(this) == &raw mut _PyAsyncGenASend_Type
    }

    unsafe fn require_open(this: *mut Self) -> PyResult<()> {
        if (*this).progress != Progress::Closed {
            return Ok(());
        }
        let methods = if Self::is_asend(this) { "__anext__()/asend()" } else { "aclose()/athrow()" };
        raise!(PyExc_RuntimeError, "cannot reuse already awaited {methods}")
    }

    unsafe fn interpret(this: *mut Self, step: PyResult) -> PyResult {
        let is_aclose = !Self::is_asend(this) && (*this).argument.is_null();
        let result = if is_aclose { expect_exit(step) } else { async_gen_unwrap_value((*this).generator, step) };
        result.inspect_err(|_| Self::close(this))
    }

    unsafe fn send(this: *mut Self, value: *mut PyObject) -> PyResult {
        Self::require_open(this)?;
        let Awaitable { generator, argument, progress, .. } = *this;
        let is_first = progress == Progress::Fresh;
        if Self::is_asend(this) {
            (*this).progress = Progress::Started;
            let value = if is_first && value == Py_None() { argument } else { value };
            return Self::interpret(this, resume(generator.cast(), Resume::Send(value)));
        }
        if suspended_frame(generator.cast()).is_none() {
            Self::close(this);
            return stop_iteration();
        }
        if !is_first {
            return Self::interpret(this, resume(generator.cast(), Resume::Send(value)));
        }
        if (*generator).ag_closed != 0 {
            return stop_iteration();
        }
        if value != Py_None() {
            return raise!(PyExc_RuntimeError, "can't send non-None value to a just-started coroutine");
        }
        (*this).progress = Progress::Started;
        let thrown = if argument.is_null() {
            (*generator).ag_closed = 1;
            [PyExc_GeneratorExit, null_mut(), null_mut()]
        } else {
            athrow_arguments(tuple_items(argument))?
        };
        Self::interpret(this, _gen_throw(generator.cast(), false, thrown))
    }

    unsafe fn next(this: *mut Self) -> PyResult {
        Self::send(this, Py_None())
    }

    unsafe fn throw(this: *mut Self, class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) -> PyResult {
        Self::require_open(this)?;
        Self::interpret(this, gen_throw((*this).generator.cast(), class, value, traceback))
    }

    unsafe fn close(this: *mut Self) {
        (*this).progress = Progress::Closed;
    }
}

unsafe fn athrow_arguments(args: &[*mut PyObject]) -> PyResult<Thrown> {
    const ATHROW: Signature = Signature::parse("athrow(type[, value[, traceback]], /)", ClinicOptions::UNPACK);
    if !ATHROW.accepts_count(args.len()) {
        return Err(ATHROW.wrong_count(args.len(), true));
    }
    Ok(std::array::from_fn(|index| args.get(index).copied().unwrap_or_default()))
}

#[unsafe(no_mangle)]
pub static mut PyAsyncGen_Type: PyTypeObject = PyTypeObject {
    tp_as_async: static_table!(PyAsyncMethods {
        am_aiter: Some(PyObject_SelfIter),
        am_anext: unaryfunc!(async_gen_anext)
    }),
    tp_methods: methods![
        async_gen_asend: "asend(value, /)", "Return an awaitable that resumes the generator with a value.";
        async_gen_athrow: "athrow(*exception)", "Return an awaitable that resumes the generator with an exception.";
        async_gen_aclose: "aclose()", "Return an awaitable that makes the generator stop.";
    ],
    tp_members: members![PyAsyncGenObject:
        "ag_frame" => ag_frame: T_OBJECT | READONLY;
        "ag_running" => ag_running: T_BOOL | READONLY;
        "ag_code" => ag_code: T_OBJECT | READONLY;
    ],
    tp_getset: getsets![
        "__name__" => gen_get_name, gen_set_name, "name of the async generator";
        "__qualname__" => gen_get_qualname, gen_set_qualname, "qualified name of the async generator";
        "ag_await" => gen_getyieldfrom, "what is being awaited, or None";
    ],
    ..generator_type::<PyAsyncGenObject>(c"async_generator")
};

const fn awaitable_type(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: dealloc_fields!(Awaitable: generator, argument),
        tp_as_async: static_table!(PyAsyncMethods { am_await: Some(PyObject_SelfIter) }),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC),
        tp_traverse: traverse_fields!(Awaitable: generator, argument),
        tp_iter: Some(PyObject_SelfIter),
        tp_iternext: iternextfunc!(Awaitable::next),
        tp_methods: resumption_methods!(Awaitable::send, Awaitable::throw, Awaitable::close),
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<Awaitable>(name)
    }
}

#[unsafe(no_mangle)]
pub static mut _PyAsyncGenASend_Type: PyTypeObject = awaitable_type(c"async_generator_asend");

#[unsafe(no_mangle)]
pub static mut _PyAsyncGenAThrow_Type: PyTypeObject = awaitable_type(c"async_generator_athrow");

#[unsafe(no_mangle)]
pub static mut _PyAsyncGenWrappedValue_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(wrapped_value_dealloc),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(WrappedValue: value),
    ..PyTypeObject::new::<WrappedValue>(c"async_generator_wrapped_value")
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyAsyncGen_ClearFreeLists() -> c_int {
    FREE_VALUES.clear(PyObject_GC_Del)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyAsyncGen_Fini() {
    PyAsyncGen_ClearFreeLists();
}
