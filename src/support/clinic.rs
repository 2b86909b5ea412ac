//! Our Argument Clinic: a signature and a typed Rust function become a method table entry.
//!
//! ```text
//! unsafe fn list_pop(list: *mut PyListObject, index: Py_ssize_t) -> PyResult { ... }
//!
//! const LIST_METHODS: *mut PyMethodDef = methods![
//!     list_pop: "pop($self, index=-1, /)", "Remove and return the item at index.";
//!     list_subscript [COEXIST]: "__getitem__(key, /)", "Return self[key].";
//! ];
//! ```
//!
//! - The function takes its receiver (the instance, class or module, as any pointer type), then one argument for
//!   each parameter. [`FromArg`] says how each type converts, and [`Returned`] what the function may return.
//! - Parameters before `/` are positional only, and those after `*` keyword only. `*args` arrives as a
//!   `&[*mut PyObject]`, and `**kwargs` as a dict or NULL.
//! - A parameter is optional if it has a default or stands in brackets, as in `"find(sub[, start[, end]], /)"`.
//!   A default that is a small integer, `True`, `False`, `sys.maxsize` or `None` is passed for you. With any other,
//!   or none, take an `Option`, or a raw pointer that will be NULL.
//! - A signature with `$self`, `$module` or `$type` (a class method) is the `__text_signature__`.
//! - The calling convention and CPython's error messages follow from the signature; [`ClinicOptions`] in brackets
//!   cover the functions that CPython parses by hand.

use crate::python::*;

/// A `tp_methods` or `m_methods` table.
macro_rules! methods {
    ($($function:path $([$($option:ident)|+])?: $signature:literal, $doc:literal;)*) => {
        terminated_table!(PyMethodDef: $(method!($function $([$($option)|+])?: $signature, $doc)),*)
    };
}

/// One `PyMethodDef`.
macro_rules! method {
    ($function:path $([$($option:ident)|+])?: $signature:literal, $doc:literal) => {{
        builtin_entry!($function, $signature $($(, $option)+)?);
        const NAME: &[u8; CLINIC_SIGNATURE.name_length + 1] = &CLINIC_SIGNATURE.c_name();
        method_def::<ClinicEntry>(NAME, c_text!($signature, "\n--\n\n", $doc), c_text!($signature, "\n\n", $doc))
    }};
}

/// A `tp_new`: `newfunc!(float_new: "float(x=0, /)", exact PyFloat_Type)`. With `exact`, keywords are refused only
/// for that type, so that a subclass's `__init__` may have its own.
macro_rules! newfunc {
    ($function:path $([$($option:ident)|+])?: $signature:literal $(, exact $ty:ident)?) => {{
        builtin_entry!($function, $signature $($(, $option)+)?);
        unsafe extern "C" fn new(ty: *mut PyTypeObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
            $(let kwargs = if ty == &raw mut $ty { kwargs } else { null_mut() };)?
            call_with_tuple::<ClinicEntry>(ty.cast(), args, kwargs).into_c()
        }
        Some(new)
    }};
}

/// A `tp_init`, written as `newfunc!` is. The function returns `PyResult<()>`.
macro_rules! initproc {
    ($function:path $([$($option:ident)|+])?: $signature:literal $(, exact $ty:ident)?) => {{
        builtin_entry!($function, $signature $($(, $option)+)?);
        unsafe extern "C" fn init(object: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> c_int {
            $(let kwargs = if Py_TYPE(object) == &raw mut $ty { kwargs } else { null_mut() };)?
            call_with_tuple::<ClinicEntry>(object, args, kwargs).map(drop).into_c()
        }
        Some(init)
    }};
}

/// A `tp_call` with a signature.
macro_rules! callfunc {
    ($function:path $([$($option:ident)|+])?: $signature:literal) => {{
        builtin_entry!($function, $signature $($(, $option)+)?);
        unsafe extern "C" fn entry(object: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
            call_with_tuple::<ClinicEntry>(object, args, kwargs).into_c()
        }
        Some(entry)
    }};
}

macro_rules! builtin_entry {
    ($function:path, $signature:literal $(, $option:ident)*) => {
        const CLINIC_SIGNATURE: &Signature =
            &Signature::parse($signature, ClinicOptions::empty()$(.union(ClinicOptions::$option))*);
        struct ClinicEntry;
        impl Builtin for ClinicEntry {
            const SIGNATURE: &Signature = CLINIC_SIGNATURE;

            #[inline(always)]
            unsafe fn invoke(receiver: *mut PyObject, arguments: BoundArguments) -> PyResult {
                Arity::<{ CLINIC_SIGNATURE.arity }>::apply($function, CLINIC_SIGNATURE, receiver, arguments)
            }
        }
    };
}

pub trait Builtin {
    const SIGNATURE: &Signature;
    unsafe fn invoke(receiver: *mut PyObject, arguments: BoundArguments) -> PyResult;
}

#[derive(Clone, Copy)]
pub struct BoundArguments {
    /// The named parameters in order. One that was left out is NULL or past the end.
    values: &'static [*mut PyObject],
    pub(super) rest: &'static [*mut PyObject],
    keywords: *mut PyObject,
}

impl BoundArguments {
    #[inline(always)]
    unsafe fn by_position(signature: &Signature, args: *const *mut PyObject, count: usize) -> Self {
        let all = c_slice(args, count as Py_ssize_t);
        let (values, rest) =
            all.split_at(if signature.rest_at.is_some() { count.min(signature.positional) } else { count });
        BoundArguments { values, rest, keywords: null_mut() }
    }

    #[inline(always)]
    unsafe fn convert<T: FromArg>(self, signature: &'static Signature, place: usize) -> PyResult<T> {
        if let Some(rest) = T::from_rest(self.rest) {
            return Ok(rest);
        }
        let index = place - usize::from(signature.rest_at.is_some_and(|rest_at| rest_at < place));
        let site = ArgSite { signature, index };
        if signature.keywords_at == Some(place) {
            return T::from_arg(self.keywords, site);
        }
        match self.values.get(index) {
            Some(&value) if index < signature.required || !value.is_null() => T::from_arg(value, site),
            _ => match T::omitted(signature.omitted(index)) {
                Some(default) => Ok(default),
                None => bad_internal_call(),
            },
        }
    }
}

/// Calls a function of `N` arguments after its receiver.
pub struct Arity<const N: usize>;

macro_rules! arities {
    ([$($ty:ident $place:literal)*] $count:literal $(, $next:ident $next_count:literal)*) => {
        impl Arity<$count> {
            #[inline(always)]
            pub unsafe fn apply<Receiver, Result: Returned, $($ty: FromArg),*>(
                function: unsafe fn(*mut Receiver, $($ty),*) -> Result,
                signature: &'static Signature,
                receiver: *mut PyObject,
                arguments: BoundArguments,
            ) -> PyResult {
                if !signature.takes_keywords() && !signature.accepts_count(arguments.values.len()) {
                    return Err(signature.wrong_count(arguments.values.len(), true $(&& $ty::IS_OBJECT)*));
                }
                function(receiver.cast(), $(arguments.convert::<$ty>(signature, $place)?),*).returned()
            }
        }
        arities!(@next [$($ty $place)*] $count $(, $next $next_count)*);
    };
    (@next $done:tt $count:literal) => {};
    (@next [$($done:tt)*] $count:literal, $next:ident $next_count:literal $($later:tt)*) => {
        arities!([$($done)* $next $count] $next_count $($later)*);
    };
}
arities!([] 0, A 1, B 2, C 3, D 4, E 5, F 6, G 7, H 8, I 9, J 10, K 11, L 12, M 13, N 14, O 15);

/// What a slot returns to C.
#[inline(always)]
pub unsafe fn returned_pointer(result: impl Returned) -> *mut PyObject {
    result.returned().into_c()
}

pub const fn method_def<B: Builtin>(
    name: &'static [u8],
    published_doc: *const c_char,
    plain_doc: *const c_char,
) -> PyMethodDef {
    let signature = B::SIGNATURE;
    let convention = signature.convention();
    let binding = signature.options.bits()
        & (MethodFlags::CLASS.bits() | MethodFlags::STATIC.bits() | MethodFlags::COEXIST.bits());
    PyMethodDef {
        ml_name: name.as_ptr().cast(),
        ml_meth: if convention.contains(MethodFlags::KEYWORDS) {
            PyMethodPointer { fast_with_keywords: enter_with_keywords::<B> }
        } else if convention.contains(MethodFlags::FASTCALL) {
            PyMethodPointer { fast: enter_with_array::<B> }
        } else {
            PyMethodPointer { plain: Some(enter_with_at_most_one::<B>) }
        },
        ml_flags: convention.union(MethodFlags::from_bits_retain(binding)),
        ml_doc: if signature.options.contains(ClinicOptions::PUBLISH) { published_doc } else { plain_doc },
    }
}

unsafe extern "C" fn enter_with_at_most_one<B: Builtin>(receiver: *mut PyObject, arg: *mut PyObject) -> *mut PyObject {
    B::invoke(receiver, BoundArguments::by_position(B::SIGNATURE, &arg, B::SIGNATURE.arity)).into_c()
}

unsafe extern "C" fn enter_with_array<B: Builtin>(
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    count: Py_ssize_t,
) -> *mut PyObject {
    B::invoke(receiver, BoundArguments::by_position(B::SIGNATURE, args, count as usize)).into_c()
}

unsafe extern "C" fn enter_with_keywords<B: Builtin>(
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    count: Py_ssize_t,
    names: *mut PyObject,
) -> *mut PyObject {
    let names = if names.is_null() { &[] } else { tuple_items(names) };
    let keywords =
        || names.iter().copied().zip(c_slice(args.wrapping_offset(count), names.len() as isize).iter().copied());
    bind_and_invoke::<B, _>(receiver, c_slice(args, count), names.len(), keywords).into_c()
}

#[inline(always)]
pub unsafe fn call_with_tuple<B: Builtin>(
    receiver: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> PyResult {
    let keyword_count = if kwargs.is_null() { 0 } else { PyDict_GET_SIZE(kwargs) as usize };
    if B::SIGNATURE.takes_keywords() {
        let keywords = || (keyword_count > 0).then(|| dict_pairs(kwargs)).into_iter().flatten();
        return bind_and_invoke::<B, _>(receiver, tuple_items(args), keyword_count, keywords);
    }
    if keyword_count > 0 {
        return Err(B::SIGNATURE.no_keywords());
    }
    B::invoke(receiver, BoundArguments::by_position(B::SIGNATURE, _PyTuple_ITEMS(args), Py_SIZE(args) as usize))
}

#[inline(always)]
unsafe fn bind_and_invoke<B: Builtin, Keywords: Iterator<Item = (*mut PyObject, *mut PyObject)>>(
    receiver: *mut PyObject,
    positional: &[*mut PyObject],
    keyword_count: usize,
    keywords: impl FnOnce() -> Keywords,
) -> PyResult {
    let signature = B::SIGNATURE;
    let mut arguments = BoundArguments::by_position(signature, positional.as_ptr(), positional.len());
    let (mut values, extra);
    if keyword_count > 0 || !signature.accepts_count(positional.len()) {
        values = [null_mut(); MAX_PARAMETERS];
        extra = signature.bind(positional, &mut keywords(), keyword_count, &mut values)?;
        arguments.values = c_slice(values.as_ptr(), MAX_PARAMETERS as Py_ssize_t);
        arguments.keywords = extra.as_raw();
    }
    B::invoke(receiver, arguments)
}
