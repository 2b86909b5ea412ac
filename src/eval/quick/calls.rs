//! Calls of Python functions, bound methods and classes.

use super::frames::*;
use super::generic::{miss, push_call_result, run_generically};
use super::sites::{Specialization, plan};
use super::*;
use crate::eval::arguments::FunctionParts;
use crate::eval::entry::{RESUMABLE, make_generator, with_arguments};

/// How a call's operands lie on the stack.
pub(super) type Form = u8;
/// CALL_FUNCTION: `callable, args...`
pub(super) const PLAIN: Form = 0;
/// CALL_METHOD: `function, receiver, args...`
pub(super) const UNBOUND: Form = 1;
/// CALL_METHOD: `NULL, callable, args...`
pub(super) const PADDED: Form = 2;
/// CALL_FUNCTION_KW: `callable, args..., values..., names`
pub(super) const KEYWORDS: Form = 3;

pub(super) struct Call {
    /// The callable's slot. The arguments follow it.
    pub place: Slot,
    pub positional: usize,
    /// A tuple or NULL.
    pub names: *mut PyObject,
}

impl Call {
    #[inline(always)]
    pub unsafe fn at(site: Ip, frame: Frame, form: Form) -> Option<Call> {
        let count = usize::from((*site).arg) + usize::from(form == UNBOUND);
        let place = stack(site, frame, count + 1 + usize::from(form == KEYWORDS));
        let names = if form == KEYWORDS { *stack(site, frame, 1) } else { null_mut() };
        require(match form {
            UNBOUND => !(*place).is_null(),
            PADDED => (*place.sub(1)).is_null(),
            _ => true,
        })?;
        Some(Call { place, positional: if form == KEYWORDS { count - Py_SIZE(names) as usize } else { count }, names })
    }

    #[inline(always)]
    pub unsafe fn args(&self) -> Slot {
        self.place.add(1)
    }

    /// Once the call is certain, so that every operand can be released alike.
    #[inline(always)]
    pub unsafe fn fill_padding(&self, form: Form) {
        if form == PADDED {
            *self.place.sub(1) = Py_NewRef(Py_None());
        }
    }
}

/// Calls `function`, and holds the reference to it that the caller has taken.
#[inline(always)]
unsafe fn enter_function(
    site: Ip,
    frame: Frame,
    function: *mut PyObject,
    args: Slot,
    count: usize,
    names: *mut PyObject,
) -> Step {
    let (thread, first) =
        (PyThreadState_GET(), instructions_of((*function.cast::<PyFunctionObject>()).func_code.cast()));
    publish_position(site, frame);
    let direct = if names.is_null() { direct_frame(frame, function.cast(), args, count) } else { None };
    let Some(callee) = direct else { return bind_and_enter(site, frame, function, args, count, names) };
    (*frame_private(callee)).link.held[0] = function;
    push_frame(thread, callee, site, finish_call);
    next(first, callee)
}

#[inline(always)]
unsafe fn bound_frame(
    function: *mut PyFunctionObject,
    args: Slot,
    count: usize,
    names: *mut PyObject,
) -> PyResult<Frame> {
    // Allocation can run finalizers, which may replace the defaults.
    let defaults = Owned::new_ref_or_none((*function).func_defaults);
    let parts = FunctionParts {
        defaults: defaults.as_ref().map_or(&[], |defaults| tuple_items(**defaults)),
        keyword_defaults: (*function).func_kwdefaults,
        closure: (*function).func_closure,
    };
    let (code, keywords) = ((*function).func_code.cast(), Keywords::named_by(names, args.add(count)));
    let frame = new_untracked_frame(PyThreadState_GET(), code, (*function).func_globals, null_mut());
    with_arguments(frame, std::slice::from_raw_parts(args, count), keywords, parts)
}

#[inline(never)]
unsafe extern "C" fn bound_frame_or_null(
    function: *mut PyObject,
    args: Slot,
    count: usize,
    names: *mut PyObject,
) -> Frame {
    bound_frame(function.cast(), args, count, names).into_c()
}

#[inline(never)]
unsafe extern "C" fn bind_and_enter(
    site: Ip,
    frame: Frame,
    function: *mut PyObject,
    args: Slot,
    count: usize,
    names: *mut PyObject,
) -> Step {
    let simple = if names.is_null() { simple_frame(frame, function.cast(), args, count) } else { None };
    let callee = simple.unwrap_or_else(|| bound_frame_or_null(function, args, count, names));
    if callee.is_null() || (*(*callee).f_code).co_flags.intersects(RESUMABLE) {
        let result = if callee.is_null() { null_mut() } else { generator_for(callee, function.cast()) };
        Py_DECREF(function);
        release_operands(site, frame);
        return push_call_result(site, frame, result);
    }
    (*frame_private(callee)).link.held[0] = function;
    push_frame(PyThreadState_GET(), callee, site, finish_call);
    start(callee)
}

/// A call that only makes a generator or a coroutine.
unsafe extern "C" fn call_generator_function<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    let call = Call::at(ip, frame, FORM).filter(|call| FORM != KEYWORDS && is_generator_function(*call.place));
    let found =
        call.and_then(|call| Some((simple_frame(frame, (*call.place).cast(), call.args(), call.positional)?, call)));
    let Some((callee, call)) = found else { return call_function::<FORM>(ip, frame) };
    let function = (*call.place).cast::<PyFunctionObject>();
    call.fill_padding(FORM);
    publish_position(ip, frame);
    let generator = make_generator(callee, (*function).func_name, (*function).func_qualname);
    release_operands(ip, frame);
    push_call_result(ip, frame, generator)
}

#[inline(always)]
unsafe fn is_generator_function(callable: *mut PyObject) -> bool {
    let code = || (*callable.cast::<PyFunctionObject>()).func_code.cast::<PyCodeObject>();
    PyFunction_Check(callable) && (*code()).co_flags.intersects(RESUMABLE)
}

#[inline(never)]
unsafe extern "C" fn generator_for(callee: Frame, function: *mut PyFunctionObject) -> *mut PyObject {
    make_generator(callee, (*function).func_name, (*function).func_qualname)
}

#[inline(always)]
unsafe fn start(callee: Frame) -> Step {
    match instructions_of((*callee).f_code).check() {
        Ok(first) => next(first, callee),
        Err(_) => warm_up_and_resume(callee, (*callee).f_valuestack, 0),
    }
}

unsafe extern "C" fn call_function<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    let Some(call) = Call::at(ip, frame, FORM).filter(|call| PyFunction_Check(*call.place)) else {
        std::hint::cold_path();
        return call_any(ip, frame);
    };
    if !may_call_in_loop(PyThreadState_GET(), 1) {
        return run_generically(ip, frame);
    }
    call.fill_padding(FORM);
    enter_function(ip, frame, Py_NewRef(*call.place), call.args(), call.positional, call.names)
}

unsafe extern "C" fn call_bound_method<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    let is_python_method =
        |method: *mut PyObject| PyMethod_Check(method) && PyFunction_Check((*method.cast::<PyMethodObject>()).im_func);
    let Some(call) = Call::at(ip, frame, FORM).filter(|call| is_python_method(*call.place)) else {
        return call_any(ip, frame);
    };
    if !may_call_in_loop(PyThreadState_GET(), 1) {
        return run_generically(ip, frame);
    }
    call.fill_padding(FORM);
    publish_position(ip, frame);
    let PyMethodObject { im_func, im_self, .. } = *(*call.place).cast();
    Py_INCREF(im_func);
    Py_SETREF(call.place, Py_NewRef(im_self));
    enter_function(ip, frame, im_func, call.place, call.positional + 1, call.names)
}

/// Calls a Python function with the top `count` operands of an instruction, whose result is the function's.
#[inline(always)]
pub(super) unsafe fn call_on_operands(site: Ip, frame: Frame, function: *mut PyObject, count: usize) -> Step {
    if !may_call_in_loop(PyThreadState_GET(), 1) {
        return run_generically(site, frame);
    }
    enter_function(site, frame, Py_NewRef(function), stack(site, frame, count), count, null_mut())
}

/// A special method of a class, borrowed, if it is a Python function.
#[inline(always)]
unsafe fn python_special(ty: *mut PyTypeObject, name: *mut PyObject) -> Option<*mut PyObject> {
    _PyType_Lookup(ty, name).check().ok().filter(|&method| PyFunction_Check(method))
}

/// The `__init__` of a class whose call is no more than an allocation and that; else NULL.
#[inline(never)]
unsafe extern "C" fn plain_initializer(class: *mut PyObject) -> *mut PyObject {
    let ty = class.cast::<PyTypeObject>();
    let is_plain = (*Py_TYPE(class)).tp_call == Some(type_call)
        && (*ty).tp_new == Some(object_new)
        && (*ty).tp_init == Some(slot_tp_init)
        && !PyType_HasFeature(ty, TypeFlags::IS_ABSTRACT);
    let runs_at_once = |&init: &*mut PyObject| !is_generator_function(init);
    is_plain.then(|| python_special(ty, id!("__init__"))).flatten().filter(runs_at_once).unwrap_or_default()
}

/// The references that the tuple and dict of `type_call` would hold.
#[inline(always)]
unsafe fn packed_arguments(site: Ip, frame: Frame, instance: Slot) -> impl Iterator<Item = *mut PyObject> {
    slots_between(instance.add(1), stack(site, frame, 0)).map(|place| *place)
}

/// The instance takes the class's place on the stack, where it is the first argument of `__init__`.
unsafe extern "C" fn call_class<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    let found = Call::at(ip, frame, FORM).and_then(|call| Some((plain_initializer(*call.place).check().ok()?, call)));
    let Some((init, call)) = found else { return call_any(ip, frame) };
    let (thread, class) = (PyThreadState_GET(), *call.place);
    if !may_call_in_loop(thread, 2) {
        return run_generically(ip, frame);
    }
    call.fill_padding(FORM);
    publish_position(ip, frame);
    Py_INCREF(init);
    let instance = (*class.cast::<PyTypeObject>()).tp_alloc.unwrap_unchecked()(class.cast(), 0);
    *call.place = if instance.is_null() { Py_NewRef(class) } else { instance };
    let (args, count) = (call.place, call.positional + 1);
    let callee = match (FORM != KEYWORDS && !instance.is_null())
        .then(|| direct_frame(frame, init.cast(), args, count))
        .flatten()
    {
        Some(callee) => callee,
        None if instance.is_null() => null_mut(),
        None => bound_frame_or_null(init, args, count, call.names),
    };
    if callee.is_null() {
        Py_DECREF(init);
        release_operands(ip, frame);
        Py_DECREF(class);
        return push_call_result(ip, frame, null_mut());
    }
    packed_arguments(ip, frame, call.place).for_each(|arg| Py_INCREF(arg));
    (*frame_private(callee)).link.held = [init, class];
    (*thread).recursion_depth += 1;
    push_frame(thread, callee, ip, if FORM == PADDED { finish_construction::<1> } else { finish_construction::<0> });
    start(callee)
}

unsafe extern "C" fn finish_construction<const PADDING: usize>(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    let [init, class] = (*frame_private(callee)).link.held;
    let frame = retire(callee);
    Py_DECREF(init);
    let place = stack(site.add(1), frame, 1).add(PADDING);
    let mut instance = place.replace(class);
    if result != Py_None() {
        instance = abandon_instance(instance, result);
    }
    Py_XDECREF(result);
    Py_LeaveRecursiveCall();
    packed_arguments(site, frame, place).for_each(|arg| (*arg).ob_refcnt -= 1);
    release_operands(site, frame);
    push_call_result(site, frame, instance)
}

#[cold]
#[inline(never)]
unsafe extern "C" fn abandon_instance(instance: *mut PyObject, result: *mut PyObject) -> *mut PyObject {
    if !result.is_null() {
        set_error(PyExc_TypeError, format_args!("__init__() should return None, not '{:.200}'", type_name(result)));
    }
    Py_DECREF(instance);
    null_mut()
}

/// A site has met another kind of callable than it was made for. Python functions stay in the loop all the same.
#[inline(never)]
pub(super) unsafe extern "C" fn call_any(ip: Ip, frame: Frame) -> Step {
    let form = form_at(ip, frame);
    match Call::at(ip, frame, form).and_then(|call| python_handler(form, *call.place)) {
        Some((_, handler)) if (*ip).patience > 1 => {
            (*ip).patience -= 1;
            handler(ip, frame)
        }
        _ => miss(ip, frame),
    }
}

#[inline(always)]
unsafe fn form_at(site: Ip, frame: Frame) -> Form {
    match (*site).opcode {
        op::CALL_FUNCTION => PLAIN,
        op::CALL_FUNCTION_KW => KEYWORDS,
        _ if (*stack(site, frame, usize::from((*site).arg) + 2)).is_null() => PADDED,
        _ => UNBOUND,
    }
}

/// A handler that is generic over a [`Form`] and perhaps more, for a form known at run time.
macro_rules! for_form {
    ($form:expr, $handler:ident $(, $parameter:expr)*) => {
        match $form {
            PLAIN => $handler::<PLAIN $(, { $parameter })*> as Handler,
            UNBOUND => $handler::<UNBOUND $(, { $parameter })*>,
            PADDED => $handler::<PADDED $(, { $parameter })*>,
            _ => $handler::<KEYWORDS $(, { $parameter })*>,
        }
    };
}
pub(super) use for_form;

#[inline(always)]
unsafe fn python_handler(form: Form, callable: *mut PyObject) -> Option<(Plan, Handler)> {
    Some(match () {
        _ if is_generator_function(callable) => {
            (plan("make a generator", "a Python function"), for_form!(form, call_generator_function))
        }
        _ if PyFunction_Check(callable) => {
            (plan("call in the loop", "a Python function"), for_form!(form, call_function))
        }
        _ if PyMethod_Check(callable) && PyFunction_Check((*callable.cast::<PyMethodObject>()).im_func) => {
            (plan("unbind and call in the loop", "a bound Python function"), for_form!(form, call_bound_method))
        }
        _ if !plain_initializer(callable).is_null() => (
            plan("allocate, and call __init__ in the loop", "a class with no __new__ and a Python __init__"),
            for_form!(form, call_class),
        ),
        _ => return None,
    })
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    let form = form_at(site, frame);
    let call = Call::at(site, frame, form)?;
    match python_handler(form, *call.place) {
        Some((plan, handler)) => plan.on_stack(handler),
        None => builtin_calls::specialize(site, frame, form, &call),
    }
}
