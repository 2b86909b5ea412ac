//! The generator and coroutine types: their making, finalizing and attributes (Objects/genobject.c).

use super::*;

/// Steals `frame`. Fields past those of a plain generator start as zero.
#[inline(always)]
pub(super) unsafe fn gen_new_with_qualname<T>(
    ty: *mut PyTypeObject,
    frame: *mut PyFrameObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    let generator = _PyObject_GC_Malloc(size_of::<T>()).cast::<PyGenObject>();
    if generator.is_null() {
        Py_DECREF(frame);
        return null_mut();
    }
    let name = if name.is_null() { (*(*frame).f_code).co_name } else { name };
    *generator = PyGenObject {
        ob_base: PyObject_HEAD_INIT(ty),
        gi_frame: frame,
        gi_code: Py_NewRef((*frame).f_code).cast(),
        gi_name: Py_NewRef(name),
        gi_qualname: Py_NewRef(if qualname.is_null() { name } else { qualname }),
        ..PyGenObject::ZEROED
    };
    generator.add(1).cast::<u8>().write_bytes(0, size_of::<T>() - size_of::<PyGenObject>());
    (*frame).f_gen = generator.cast();
    _PyObject_GC_TRACK(generator);
    generator.cast()
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGen_NewWithQualName(
    frame: *mut PyFrameObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    gen_new_with_qualname::<PyGenObject>(&raw mut PyGen_Type, frame, name, qualname)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGen_New(frame: *mut PyFrameObject) -> *mut PyObject {
    PyGen_NewWithQualName(frame, null_mut(), null_mut())
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCoro_New(
    frame: *mut PyFrameObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    let coroutine = gen_new_with_qualname::<PyCoroObject>(&raw mut PyCoro_Type, frame, name, qualname);
    match (*PyThreadState_GET()).coroutine_origin_tracking_depth {
        depth @ 1.. if !coroutine.is_null() => with_origin(Owned::steal(coroutine), depth as usize).into_c(),
        _ => coroutine,
    }
}

#[cold]
#[inline(never)]
unsafe fn with_origin(coroutine: Owned, depth: usize) -> PyResult {
    (*coroutine.cast::<PyCoroObject>()).cr_origin = compute_cr_origin(depth)?.into_raw();
    Ok(coroutine)
}

unsafe fn compute_cr_origin(depth: usize) -> PyResult {
    let frames = std::iter::successors(PyEval_GetFrame().check().ok(), |&frame| (*frame).f_back.check().ok());
    let describe = |frame: *mut PyFrameObject| {
        ((*(*frame).f_code).co_filename, PyFrame_GetLineNumber(frame), (*(*frame).f_code).co_name)
    };
    PyList_AsTuple(*frames.take(depth).map(describe).collect::<Vec<_>>().into_py()?).owned()
}

/// Whether closing the generator would run any of its code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGen_NeedsFinalizing(generator: *mut PyGenObject) -> c_int {
    let has_handler = |frame: *mut PyFrameObject| {
        (&(*frame).f_blockstack)[..(*frame).f_iblock as usize]
            .iter()
            .any(|block| block.b_type != c_int::from(opcode::SETUP_LOOP))
    };
    suspended_frame(generator).is_some_and(has_handler).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGen_Finalize(object: *mut PyObject) {
    let generator = object.cast::<PyGenObject>();
    let Some(frame) = suspended_frame(generator) else { return };
    // With no handler to run and nobody watching, GeneratorExit would only unwind the frame.
    if PyGen_CheckExact(generator)
        && PyGen_NeedsFinalizing(generator) == 0
        && !Attention::any()
        && Py_REFCNT(frame) == 1
        && _PyGen_yf(generator).owned().is_err()
    {
        return close_without_raising(generator, frame);
    }
    let pending = FetchedError::take();
    let outcome = if let Some(finalizer) = async_gen_finalizer(object) {
        call(finalizer, &[object]).map(drop)
    } else if (*frame).f_lasti == -1 && (*(*frame).f_code).co_flags.contains(CodeFlags::COROUTINE) {
        _PyErr_WarnUnawaitedCoroutine(object);
        Ok(())
    } else {
        gen_close(generator)
    };
    if outcome.is_err() && error_occurred() {
        PyErr_WriteUnraisable(object);
    }
    pending.restore();
}

unsafe fn close_without_raising(generator: *mut PyGenObject, frame: *mut PyFrameObject) {
    let mut top = std::mem::take(&mut (*frame).f_stacktop);
    while top > (*frame).f_valuestack {
        top = top.sub(1);
        Py_XDECREF(*top);
    }
    finish_generator(generator, false);
}

unsafe fn gen_dealloc(generator: *mut PyGenObject) {
    _PyObject_GC_UNTRACK(generator);
    if !(*generator).gi_weakreflist.is_null() {
        PyObject_ClearWeakRefs(generator.cast());
    }
    if suspended_frame(generator).is_some() {
        _PyObject_GC_TRACK(generator);
        if PyObject_CallFinalizerFromDealloc(generator.cast()) != 0 {
            return;
        }
        _PyObject_GC_UNTRACK(generator);
    }
    if let Some(field) = extra_field(generator) {
        Py_CLEAR(field);
    }
    release_frame(generator);
    Py_DECREF((*generator).gi_code);
    Py_DECREF((*generator).gi_name);
    Py_DECREF((*generator).gi_qualname);
    clear_handled_exception(generator);
    PyObject_GC_Del(generator.cast());
}

/// `cr_origin` or `ag_finalizer`.
unsafe fn extra_field(generator: *mut PyGenObject) -> Option<*mut *mut PyObject> {
    (!PyGen_CheckExact(generator)).then(|| generator.add(1).cast())
}

unsafe fn gen_traverse(generator: *mut PyGenObject, visit: visitproc, arg: *mut c_void) -> c_int {
    if PyAsyncGen_CheckExact(generator) {
        Py_VISIT!(visit, arg, (*generator.cast::<PyAsyncGenObject>()).ag_finalizer);
    }
    let PyGenObject { gi_frame, gi_code, gi_name, gi_qualname, gi_exc_state: handled, .. } = *generator;
    Py_VISIT!(
        visit,
        arg,
        gi_frame,
        gi_code,
        gi_name,
        gi_qualname,
        handled.exc_type,
        handled.exc_value,
        handled.exc_traceback
    );
    0
}

unsafe fn gen_repr(generator: *mut PyGenObject) -> PyResult {
    text!("<{} object {} at {generator:p}>", type_name(generator), Str((*generator).gi_qualname))
}

pub(super) unsafe fn gen_get_name(generator: *mut PyGenObject) -> PyResult {
    (*generator).gi_name.into_py()
}

pub(super) unsafe fn gen_set_name(generator: *mut PyGenObject, value: *mut PyObject) -> PyResult<()> {
    set_name_field(&raw mut (*generator).gi_name, value, "__name__")
}

pub(super) unsafe fn gen_get_qualname(generator: *mut PyGenObject) -> PyResult {
    (*generator).gi_qualname.into_py()
}

pub(super) unsafe fn gen_set_qualname(generator: *mut PyGenObject, value: *mut PyObject) -> PyResult<()> {
    set_name_field(&raw mut (*generator).gi_qualname, value, "__qualname__")
}

pub(super) unsafe fn gen_getyieldfrom(generator: *mut PyGenObject) -> Option<Owned> {
    Owned::steal_or_none(_PyGen_yf(generator))
}

unsafe fn gen_send(generator: *mut PyGenObject, value: *mut PyObject) -> *mut PyObject {
    _PyGen_Send(generator, value)
}

/// The methods that every resumable object has.
macro_rules! resumption_methods {
    ($send:path, $throw:path, $close:path) => {
        methods![
            $send: "send(value, /)", "Resume with a value, and return what is yielded next.";
            $throw: "throw(type[, value[, traceback]], /)", "Resume with an exception, and return what is yielded next.";
            $close: "close()", "Make it stop.";
        ]
    };
}
pub(super) use resumption_methods;

const GENERATOR_METHODS: *mut PyMethodDef = resumption_methods!(gen_send, gen_throw, gen_close);

pub(super) const fn generator_type<T>(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: destructor!(gen_dealloc),
        tp_repr: reprfunc!(gen_repr),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC | HAVE_FINALIZE),
        tp_traverse: traverseproc!(gen_traverse),
        tp_weaklistoffset: field_offset!(PyGenObject, gi_weakreflist),
        tp_finalize: Some(_PyGen_Finalize),
        ..PyTypeObject::new::<T>(name)
    }
}

#[unsafe(no_mangle)]
pub static mut PyGen_Type: PyTypeObject = PyTypeObject {
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: Some(gen_iternext),
    tp_methods: GENERATOR_METHODS,
    tp_members: members![PyGenObject:
        "gi_frame" => gi_frame: T_OBJECT | READONLY;
        "gi_running" => gi_running: T_BOOL | READONLY;
        "gi_code" => gi_code: T_OBJECT | READONLY;
    ],
    tp_getset: getsets![
        "__name__" => gen_get_name, gen_set_name, "name of the generator";
        "__qualname__" => gen_get_qualname, gen_set_qualname, "qualified name of the generator";
        "gi_yieldfrom" => gen_getyieldfrom, "what a suspended yield from is iterating, or None";
    ],
    ..generator_type::<PyGenObject>(c"generator")
};

#[unsafe(no_mangle)]
pub static mut PyCoro_Type: PyTypeObject = PyTypeObject {
    tp_as_async: static_table!(PyAsyncMethods { am_await: unaryfunc!(coro_await) }),
    tp_methods: GENERATOR_METHODS,
    tp_members: members![PyCoroObject:
        "cr_frame" => cr_frame: T_OBJECT | READONLY;
        "cr_running" => cr_running: T_BOOL | READONLY;
        "cr_code" => cr_code: T_OBJECT | READONLY;
        "cr_origin" => cr_origin: T_OBJECT | READONLY;
    ],
    tp_getset: getsets![
        "__name__" => gen_get_name, gen_set_name, "name of the coroutine";
        "__qualname__" => gen_get_qualname, gen_set_qualname, "qualified name of the coroutine";
        "cr_await" => gen_getyieldfrom, "what is being awaited, or None";
    ],
    ..generator_type::<PyCoroObject>(c"coroutine")
};

/// A coroutine, or a generator marked by `types.coroutine`.
#[inline]
pub unsafe fn is_awaitable_generator(object: *mut PyObject) -> bool {
    let flags = || (*(*object.cast::<PyGenObject>()).gi_code.cast::<PyCodeObject>()).co_flags;
    PyCoro_CheckExact(object) || PyGen_CheckExact(object) && flags().contains(CodeFlags::ITERABLE_COROUTINE)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCoro_GetAwaitableIter(object: *mut PyObject) -> *mut PyObject {
    if is_awaitable_generator(object) {
        return Py_NewRef(object);
    }
    let Some(am_await) = type_slot!(Py_TYPE(object), tp_as_async.am_await) else {
        return raise!(PyExc_TypeError, "object {:.100} can't be used in 'await' expression", type_name(object));
    };
    c_result(|| match am_await(object).owned()? {
        iterator if is_awaitable_generator(*iterator) => raise!(PyExc_TypeError, "__await__() returned a coroutine"),
        iterator if PyIter_Check(*iterator) => Ok(iterator),
        other => raise!(PyExc_TypeError, "__await__() returned non-iterator of type '{:.100}'", type_name(*other)),
    })
}

/// A coroutine is not an iterator; `__await__` returns one of these, which is.
#[repr(C)]
struct PyCoroWrapper {
    ob_base: PyObject,
    cw_coroutine: *mut PyGenObject,
}

unsafe fn coro_await(coroutine: *mut PyGenObject) -> PyResult {
    let wrapper = _PyObject_GC_New(&raw mut _PyCoroWrapper_Type).owned()?;
    (*wrapper.cast::<PyCoroWrapper>()).cw_coroutine = Py_NewRef(coroutine);
    _PyObject_GC_TRACK(*wrapper);
    Ok(wrapper)
}

unsafe fn coro_wrapper_iternext(wrapper: *mut PyCoroWrapper) -> *mut PyObject {
    gen_iternext((*wrapper).cw_coroutine.cast())
}

unsafe fn coro_wrapper_send(wrapper: *mut PyCoroWrapper, value: *mut PyObject) -> *mut PyObject {
    gen_send((*wrapper).cw_coroutine, value)
}

unsafe fn coro_wrapper_throw(
    wrapper: *mut PyCoroWrapper,
    class: *mut PyObject,
    value: *mut PyObject,
    traceback: *mut PyObject,
) -> PyResult {
    gen_throw((*wrapper).cw_coroutine, class, value, traceback)
}

unsafe fn coro_wrapper_close(wrapper: *mut PyCoroWrapper) -> PyResult<()> {
    gen_close((*wrapper).cw_coroutine)
}

#[unsafe(no_mangle)]
pub static mut _PyCoroWrapper_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(PyCoroWrapper: cw_coroutine),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"The iterator that drives a coroutine.".as_ptr(),
    tp_traverse: traverse_fields!(PyCoroWrapper: cw_coroutine),
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: iternextfunc!(coro_wrapper_iternext),
    tp_methods: resumption_methods!(coro_wrapper_send, coro_wrapper_throw, coro_wrapper_close),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyCoroWrapper>(c"coroutine_wrapper")
};
