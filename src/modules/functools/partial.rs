//! `functools.partial` (Modules/_functoolsmodule.c).

use super::*;

#[repr(C)]
pub(super) struct Partial {
    ob_base: PyObject,
    function: *mut PyObject,
    /// An exact tuple and an exact dict.
    args: *mut PyObject,
    keywords: *mut PyObject,
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
    /// Where CPython notes the function's calling convention; it keeps the two the same size.
    _use_fastcall: c_int,
}

/// The parts, held: a call or a repr may replace them through `__setstate__`.
unsafe fn parts(this: *mut Partial) -> [Owned; 3] {
    [(*this).function, (*this).args, (*this).keywords].map(|part| Owned::new_ref(part))
}

/// A new dict of `stored` and then `given`, either of which may be NULL.
unsafe fn merged_keywords(stored: *mut PyObject, given: *mut PyObject) -> PyResult {
    let merged = if stored.is_null() { PyDict_New() } else { PyDict_Copy(stored) }.owned()?;
    if !given.is_null() {
        PyDict_Update(*merged, given).check()?;
    }
    Ok(merged)
}

unsafe fn partial_new(ty: *mut PyTypeObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let Some((&function, args)) = args.split_first() else {
        return raise!(PyExc_TypeError, "type 'partial' takes at least one argument");
    };
    require_callable(function)?;
    let inner = function.cast::<Partial>();
    // A plain partial of a plain partial calls the inner function directly.
    let (function, args, keywords) = if ty == &raw mut PARTIAL && Py_TYPE(inner) == ty && (*inner).dict.is_null() {
        let [function, stored_args, stored_keywords] = parts(inner);
        (
            function,
            new_tuple(&[tuple_items(*stored_args), args].concat())?,
            merged_keywords(*stored_keywords, keywords)?,
        )
    } else {
        (Owned::new_ref(function), new_tuple(args)?, merged_keywords(null_mut(), keywords)?)
    };
    new_gc_object(ty, |ob_base| Partial {
        ob_base,
        function: function.into_raw(),
        args: args.into_raw(),
        keywords: keywords.into_raw(),
        ..std::mem::zeroed()
    })
}

unsafe fn partial_call(this: *mut Partial, args: *mut PyObject, keywords: *mut PyObject) -> PyResult {
    call_with(this, tuple_items(args), keywords)
}

pub(super) unsafe fn call_with(this: *mut Partial, given: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let [function, stored_args, stored_keywords] = parts(this);
    let has_keywords = PyDict_GET_SIZE(*stored_keywords) > 0;
    let merged = has_keywords.then(|| merged_keywords(*stored_keywords, keywords)).transpose()?;
    let keywords = merged.as_deref().copied().unwrap_or(keywords);
    let stored = tuple_items(*stored_args);
    let (mut few, count) = ([null_mut(); 8], stored.len() + given.len());
    if count > few.len() {
        return PyObject_Call(*function, *PySequence_Concat(*stored_args, *new_tuple(given)?).owned()?, keywords)
            .owned();
    }
    few.iter_mut().zip(stored.iter().chain(given)).for_each(|(place, &argument)| *place = argument);
    _PyObject_FastCallDict(*function, few.as_ptr(), count as Py_ssize_t, keywords).owned()
}

unsafe fn partial_repr(this: *mut Partial) -> PyResult {
    let Some(_scope) = ReprScope::enter(this)? else { return new_str("...") };
    let [function, args, keywords] = parts(this);
    let mut rest = TextWriter::new();
    for &argument in tuple_items(*args) {
        rest.push_str(*text!(", {}", Repr(argument))?)?;
    }
    for (name, value) in dict_pairs(*keywords) {
        rest.push_str(*text!(", {}={}", Str(*Owned::new_ref(name)), Repr(*Owned::new_ref(value)))?)?;
    }
    let rest = rest.finish()?;
    text!("{}({}{})", type_name(this), Repr(*function), Chars(*rest))
}

unsafe fn partial_reduce(this: *mut Partial) -> PyResult {
    let [function, args, keywords] = parts(this);
    (Py_TYPE(this), (&function,), (&function, args, keywords, (*this).dict)).into_py()
}

unsafe fn partial_setstate(this: *mut Partial, state: *mut PyObject) -> PyResult<()> {
    let is_optional_dict = |part| part == Py_None() || PyDict_Check(part);
    let (function, args, keywords, dict) = match if PyTuple_Check(state) { tuple_items(state) } else { &[] } {
        &[function, args, keywords, dict]
            if PyCallable_Check(function) != 0
                && PyTuple_Check(args)
                && [keywords, dict].into_iter().all(is_optional_dict) =>
        {
            (function, args, keywords, dict)
        }
        _ => return raise!(PyExc_TypeError, "invalid partial state"),
    };
    let args = PySequence_Tuple(args).owned()?;
    let keywords = match keywords {
        _ if PyDict_CheckExact(keywords) => Py_NewRef(keywords),
        _ if keywords == Py_None() => PyDict_New().check()?,
        _ => PyDict_Copy(keywords).check()?,
    };
    Py_SETREF(&raw mut (*this).function, Py_NewRef(function));
    Py_SETREF(&raw mut (*this).args, args.into_raw());
    Py_SETREF(&raw mut (*this).keywords, keywords);
    Py_XSETREF(&raw mut (*this).dict, if dict == Py_None() { null_mut() } else { Py_NewRef(dict) });
    Ok(())
}

unsafe fn partial_dealloc(this: *mut Partial) {
    dealloc_nested(this, || {
        if !(*this).weakreflist.is_null() {
            PyObject_ClearWeakRefs(this.cast());
        }
        [(*this).function, (*this).args, (*this).keywords, (*this).dict].into_iter().for_each(|part| Py_XDECREF(part));
    });
}

pub(super) static mut PARTIAL: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(partial_dealloc),
    tp_repr: reprfunc!(partial_repr),
    tp_call: ternaryfunc!(partial_call),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"partial(func, *args, **keywords)\n\nA function with some of its arguments filled in.".as_ptr(),
    tp_traverse: traverse_fields!(Partial: function, args, keywords, dict),
    tp_weaklistoffset: field_offset!(Partial, weakreflist),
    tp_methods: methods![
        partial_reduce: "__reduce__()", "Return the state, for pickling.";
        partial_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    tp_members: members![Partial:
        "func" => function: T_OBJECT | READONLY, "The function that is called.";
        "args" => args: T_OBJECT | READONLY, "The arguments that go before those of each call.";
        "keywords" => keywords: T_OBJECT | READONLY, "The keyword arguments that each call starts from.";
    ],
    tp_getset: getsets!["__dict__" => get_instance_dict, set_instance_dict;],
    tp_dictoffset: field_offset!(Partial, dict),
    tp_new: newfunc!(partial_new: "partial(*args, **keywords)"),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<Partial>(c"functools.partial")
};
