//! Calls of functions written in C or Rust, and the few built-ins that need no call at all.

use super::calls::{Call, Form, KEYWORDS, PADDED, PLAIN, UNBOUND, call_any, for_form};
use super::frames::release_operands;
use super::generic::{push_call_result, run_generically};
use super::operands::*;
use super::sinks::{Assigning, Sink, Unboxed, with_sink};
use super::sites::{Specialization, plan};
use super::*;

const NOARGS: c_int = MethodFlags::NOARGS.bits();
const ONE_ARG: c_int = MethodFlags::O.bits();
const FAST: c_int = MethodFlags::FASTCALL.bits();
const FAST_WITH_KEYWORDS: c_int = FASTCALL_AND_KEYWORDS.bits();

/// A built-in function or method descriptor, with its receiver taken out of the arguments.
struct Callee {
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: Slot,
    count: usize,
}

#[inline(always)]
unsafe fn callee_of(call: &Call, is_descriptor: bool) -> Option<Callee> {
    let (callable, args, count) = (*call.place, call.args(), call.positional);
    if !is_descriptor {
        require(PyCFunction_Check(callable))?;
        return Some(Callee {
            def: (*callable.cast::<PyCFunctionObject>()).m_ml,
            receiver: PyCFunction_GET_SELF(callable),
            args,
            count,
        });
    }
    let descriptor = callable.cast::<PyMethodDescrObject>();
    require(
        Py_TYPE(callable) == &raw mut PyMethodDescr_Type
            && count > 0
            && PyObject_TypeCheck(*args, (*descriptor).d_common.d_type),
    )?;
    Some(Callee { def: (*descriptor).d_method, receiver: *args, args: args.add(1), count: count - 1 })
}

#[inline(always)]
unsafe fn fits(callee: &Callee, form: Form, convention: c_int) -> bool {
    calling_convention(callee.def).bits() == convention
        && match convention {
            FAST_WITH_KEYWORDS => true,
            _ if form == KEYWORDS => false,
            NOARGS => callee.count == 0,
            ONE_ARG => callee.count == 1,
            _ => true,
        }
}

#[inline(never)]
unsafe extern "C" fn call_builtin<const FORM: Form, const IS_DESCRIPTOR: bool, const CONVENTION: c_int>(
    ip: Ip,
    frame: Frame,
) -> Step {
    let found = Call::at(ip, frame, FORM).and_then(|call| Some((callee_of(&call, IS_DESCRIPTOR)?, call)));
    let Some((Callee { def, receiver, args, count }, call)) =
        found.filter(|(callee, _)| fits(callee, FORM, CONVENTION))
    else {
        return call_any(ip, frame);
    };
    let thread = PyThreadState_GET();
    if (*thread).recursion_depth >= _Py_CheckRecursionLimit {
        return run_generically(ip, frame);
    }
    call.fill_padding(FORM);
    publish_position(ip, frame);
    (*thread).recursion_depth += 1;
    let result = match CONVENTION {
        NOARGS => (*def).ml_meth.plain.unwrap_unchecked()(receiver, null_mut()),
        ONE_ARG => (*def).ml_meth.plain.unwrap_unchecked()(receiver, *args),
        FAST => ((*def).ml_meth.fast)(receiver, args, count as Py_ssize_t),
        _ => ((*def).ml_meth.fast_with_keywords)(receiver, args, count as Py_ssize_t, call.names),
    };
    Py_LeaveRecursiveCall();
    let result = if result.is_null() == error_occurred() { result } else { broke_the_contract(*call.place, result) };
    release_operands(ip, frame);
    push_call_result(ip, frame, result)
}

#[cold]
#[inline(never)]
unsafe extern "C" fn broke_the_contract(callable: *mut PyObject, result: *mut PyObject) -> *mut PyObject {
    _Py_CheckFunctionResult(callable, result, null())
}

/// The operands of a call of the built-in in the site's cache, with `COUNT` arguments. The call itself would have
/// taken a level of recursion, so near the limit it has to be made.
#[inline(always)]
unsafe fn known_builtin(site: Ip, frame: Frame, count: usize) -> Option<Slot> {
    let place = stack(site, frame, count + 1);
    let is_known = PyCFunction_Check(*place) && (*(*place).cast::<PyCFunctionObject>()).m_ml == (*site).cache.builtin;
    (is_known && is_below_recursion_limit()).then_some(place)
}

#[inline(always)]
pub(super) unsafe fn is_below_recursion_limit() -> bool {
    (*PyThreadState_GET()).recursion_depth < _Py_CheckRecursionLimit
}

/// Runs `fast`, or else makes the call as `slow` does.
#[inline(always)]
unsafe fn shortcut(ip: Ip, frame: Frame, slow: Handler, fast: impl FnOnce() -> Option<Done>) -> Step {
    match fast() {
        Some(done) => done.go(ip, frame),
        None => slow(ip, frame),
    }
}

unsafe extern "C" fn len<S: Sink>(ip: Ip, frame: Frame) -> Step {
    shortcut(
        ip,
        frame,
        call_builtin::<PLAIN, false, ONE_ARG>,
        #[inline(always)]
        || {
            let place = known_builtin(ip, frame, 1)?;
            let (function, sized) = (*place, *place.add(1));
            let keeps_size = [&raw mut PyList_Type, &raw mut PyTuple_Type, &raw mut PyDict_Type, &raw mut PyBytes_Type]
                .contains(&Py_TYPE(sized));
            require(keeps_size || PyUnicode_CheckExact(sized) && PyUnicode_IS_READY(sized))?;
            // The store must not come before the argument's finalizer.
            require(S::STORES == 0 || Py_REFCNT(sized) > 1)?;
            let displaced = S::put_int(ip, frame, place, Py_SIZE(sized) as i64)?;
            Some(Done(ip.add(1 + S::STORES), [sized, function, displaced]))
        },
    )
}

/// `None` if `__instancecheck__` or `__class__` could have a say.
#[inline(never)]
unsafe fn plain_isinstance(object: *mut PyObject, wanted: *mut PyObject) -> Option<bool> {
    let ty = Py_TYPE(object);
    let mro = tuple_items((*ty).tp_mro.check().ok()?);
    let is_tuple = PyTuple_CheckExact(wanted);
    for index in 0..if is_tuple { Py_SIZE(wanted) } else { 1 } {
        let class = if is_tuple { PyTuple_GET_ITEM(wanted, index) } else { wanted };
        require(class == ty.cast() || PyType_CheckExact(class))?;
        if mro.contains(&class) {
            return Some(true);
        }
        require(index > 0 || reports_true_class(object))?;
    }
    Some(false)
}

unsafe extern "C" fn isinstance(ip: Ip, frame: Frame) -> Step {
    shortcut(
        ip,
        frame,
        call_builtin::<PLAIN, false, FAST>,
        #[inline(always)]
        || {
            let place = known_builtin(ip, frame, 2)?;
            let (function, object, class) = (*place, *place.add(1), *place.add(2));
            *place = (Py_TYPE(object) == class.cast() || plain_isinstance(object, class)?).into_py().into_c();
            Some(Done(ip.add(1), [class, object, function]))
        },
    )
}

unsafe extern "C" fn type_of(ip: Ip, frame: Frame) -> Step {
    shortcut(
        ip,
        frame,
        call_any,
        #[inline(always)]
        || {
            let place = stack(ip, frame, 2);
            let (callable, object) = (*place, *place.add(1));
            require(callable == (&raw mut PyType_Type).cast() && is_below_recursion_limit())?;
            *place = Py_NewRef(Py_TYPE(object)).cast();
            Some(Done(ip.add(1), [object, callable, NOTHING]))
        },
    )
}

/// What calling a core type with one argument comes to, when there is no need for a tuple to carry it.
unsafe fn conversion_of(callable: *mut PyObject) -> Option<unaryfunc> {
    unsafe extern "C" fn range(stop: *mut PyObject) -> *mut PyObject {
        range_new(&raw mut PyRange_Type, &[stop]).into_c()
    }
    unsafe extern "C" fn reversed(sequence: *mut PyObject) -> *mut PyObject {
        reversed_new_impl(&raw mut PyReversed_Type, sequence).into_c()
    }
    unsafe extern "C" fn enumerate(iterable: *mut PyObject) -> *mut PyObject {
        enum_new_impl(&raw mut PyEnum_Type, iterable, None).into_c()
    }
    unsafe extern "C" fn truth(value: *mut PyObject) -> *mut PyObject {
        is_true(value).into_py().into_c()
    }
    let conversions: [(*mut PyTypeObject, unaryfunc); _] = [
        (&raw mut PyRange_Type, range),
        (&raw mut PyReversed_Type, reversed),
        (&raw mut PyEnum_Type, enumerate),
        (&raw mut PyBool_Type, truth),
        (&raw mut PyLong_Type, PyNumber_Long),
        (&raw mut PyFloat_Type, PyNumber_Float),
        (&raw mut PyUnicode_Type, PyObject_Str),
        (&raw mut PyTuple_Type, PySequence_Tuple),
        (&raw mut PyList_Type, PySequence_List),
        (&raw mut PySet_Type, PySet_New),
    ];
    conversions.iter().find(|conversion| conversion.0 == callable.cast()).map(|conversion| conversion.1)
}

unsafe extern "C" fn convert(ip: Ip, frame: Frame) -> Step {
    let (place, (ty, conversion)) = (stack(ip, frame, 2), (*ip).cache.conversion);
    if *place != ty || !is_below_recursion_limit() {
        return call_any(ip, frame);
    }
    publish_position(ip, frame);
    (*PyThreadState_GET()).recursion_depth += 1;
    let argument = Py_NewRef(*place.add(1));
    let result = conversion(argument);
    Py_LeaveRecursiveCall();
    (*argument).ob_refcnt -= 1;
    release_operands(ip, frame);
    push_call_result(ip, frame, result)
}

#[inline(always)]
unsafe fn is_plain_exception_class(callable: *mut PyObject) -> bool {
    PyType_CheckExact(callable) && only_stores_arguments(callable.cast())
}

unsafe extern "C" fn make_exception(ip: Ip, frame: Frame) -> Step {
    #[inline(never)]
    unsafe extern "C" fn make(place: Slot, count: usize) -> *mut PyObject {
        let Ok(args) = new_tuple(std::slice::from_raw_parts(place.add(1), count)) else { return null_mut() };
        BaseException_new((*place).cast(), *args, null_mut())
    }
    let count = usize::from((*ip).arg);
    let place = stack(ip, frame, count + 1);
    if !is_plain_exception_class(*place) || !is_below_recursion_limit() {
        return call_any(ip, frame);
    }
    publish_position(ip, frame);
    let exception = make(place, count);
    release_operands(ip, frame);
    push_call_result(ip, frame, exception)
}

/// `items.append(item)` as a statement.
unsafe extern "C" fn append(ip: Ip, frame: Frame) -> Step {
    shortcut(
        ip,
        frame,
        call_builtin::<UNBOUND, true, ONE_ARG>,
        #[inline(always)]
        || {
            let place = stack(ip, frame, 3);
            let (method, list) = (*place, *place.add(1));
            require(method == (*ip).cache.answers[0] && PyList_CheckExact(list) && is_below_recursion_limit())?;
            simple::append_in_place(list, *place.add(2))?;
            Some(Done(ip.add(2), [list, method, NOTHING]))
        },
    )
}

unsafe fn specialize_shortcut(site: Ip, frame: Frame, form: Form, call: &Call) -> Option<Specialization> {
    let callable = *call.place;
    if form == UNBOUND {
        require(
            callable == _PyType_Lookup(&raw mut PyList_Type, id!("append"))
                && call.positional == 2
                && (*site.add(1)).opcode == op::POP_TOP,
        )?;
        (*site).cache.answers[0] = callable;
        return plan("append in place", "an exact list with room to spare").on_stack(append);
    }
    require(form == PLAIN)?;
    if callable == (&raw mut PySuper_Type).cast() {
        return super_calls::specialize(site, frame);
    }
    if callable == (&raw mut PyType_Type).cast() && call.positional == 1 {
        return plan("read ob_type", "the callable is type").on_stack(type_of);
    }
    if is_plain_exception_class(callable) {
        return plan("make the exception directly", "a class that only stores its arguments").on_stack(make_exception);
    }
    if let Some(conversion) = conversion_of(callable).filter(|_| call.positional == 1) {
        (*site).cache.conversion = (callable, conversion);
        return plan("convert without packing the argument", "the same core type").on_stack(convert);
    }
    let Callee { def, receiver, count, .. } = callee_of(call, false)?;
    let module =
        (!receiver.is_null() && PyModule_CheckExact(receiver)).then(|| PyModule_GetDef(receiver))?.check().ok()?;
    require(CStr::from_ptr((*module).m_name) == c"builtins")?;
    (*site).cache.builtin = def;
    match (CStr::from_ptr((*def).ml_name).to_bytes(), count) {
        (b"len", 1) => with_sink!(site, frame, |S| plan("read the length", "the same built-in, and a core container")
            .on_stack(len::<S>)),
        (b"isinstance", 2) => {
            plan("search the MRO", "the same built-in, and classes with no metaclass").on_stack(isinstance)
        }
        _ => None,
    }
}

/// Any callable that `call_function` would hand to `_PyObject_FastCallKeywords`.
unsafe extern "C" fn call_object<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    let Some(call) = Call::at(ip, frame, FORM).filter(|call| Py_TYPE(*call.place) == (*ip).cache.operator.ty) else {
        return call_any(ip, frame);
    };
    call.fill_padding(FORM);
    publish_position(ip, frame);
    let callable = Py_NewRef(*call.place);
    let result = _PyObject_FastCallKeywords(callable, call.args(), call.positional as Py_ssize_t, call.names);
    (*callable).ob_refcnt -= 1;
    release_operands(ip, frame);
    push_call_result(ip, frame, result)
}

/// A callable that has an [`ArrayCall`].
unsafe extern "C" fn call_unpacked<const FORM: Form>(ip: Ip, frame: Frame) -> Step {
    // Apart, since it lends a local, which would cost the handler its final jump.
    #[inline(never)]
    unsafe extern "C" fn run(site: Ip, place: Slot, count: usize) -> *mut PyObject {
        let callable = Owned::new_ref(*place);
        call_with_array((*site).cache.array_call.1, *callable, std::slice::from_raw_parts(place.add(1), count))
    }
    let Some(call) = Call::at(ip, frame, FORM).filter(|call| Py_TYPE(*call.place) == (*ip).cache.array_call.0) else {
        return call_any(ip, frame);
    };
    call.fill_padding(FORM);
    publish_position(ip, frame);
    let result = run(ip, call.place, call.positional);
    release_operands(ip, frame);
    push_call_result(ip, frame, result)
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, form: Form, call: &Call) -> Option<Specialization> {
    let ty = Py_TYPE(*call.place);
    specialize_shortcut(site, frame, form, call).or_else(|| specialize_builtin(form, call)).or_else(|| {
        require(ty != &raw mut PyMethodDescr_Type && ty != &raw mut PyMethod_Type)?;
        if let Some(call) = array_call_of(ty).filter(|_| form != KEYWORDS) {
            (*site).cache.array_call = (ty, call);
            let handler = for_form!(form, call_unpacked);
            return plan("call without packing the arguments", "the callable's exact type").on_stack(handler);
        }
        (*site).cache.operator.ty = ty;
        plan("pack the arguments and call", "the callable's exact type").on_stack(for_form!(form, call_object))
    })
}

unsafe fn specialize_builtin(form: Form, call: &Call) -> Option<Specialization> {
    let is_descriptor = !PyCFunction_Check(*call.place);
    let callee = callee_of(call, is_descriptor)?;
    macro_rules! first_fitting {
        ($($convention:ident),*) => {
            match () {
                $(_ if fits(&callee, form, $convention) && is_descriptor => for_form!(form, call_builtin, true, $convention),
                _ if fits(&callee, form, $convention) => for_form!(form, call_builtin, false, $convention),)*
                _ => return None,
            }
        };
    }
    plan("call the built-in directly", "the same calling convention").on_stack(first_fitting!(
        NOARGS,
        ONE_ARG,
        FAST,
        FAST_WITH_KEYWORDS
    ))
}
