//! `itemgetter`, `attrgetter` and `methodcaller` (Modules/_operator.c).

use crate::python::*;

#[repr(C)]
struct Getter {
    ob_base: PyObject,
    /// The tuple that it was made with.
    args: *mut PyObject,
    /// For `attrgetter`, a tuple of the names along each dotted path. For `methodcaller`, any keyword arguments.
    extra: *mut PyObject,
}

unsafe fn new_getter(ty: *mut PyTypeObject, args: &[*mut PyObject], extra: Option<Owned>) -> PyResult {
    let (args, instance) = (new_tuple(args)?, new_instance(ty)?);
    let getter = instance.cast::<Getter>();
    ((*getter).args, (*getter).extra) = (args.into_raw(), extra.into_raw());
    Ok(instance)
}

/// The one value, or a tuple of several.
#[inline(always)]
unsafe fn fetch(keys: *mut PyObject, get: impl Fn(*mut PyObject) -> PyResult) -> PyResult {
    match *tuple_items(keys) {
        [only] => get(only),
        ref several => tuple_of_each(several, get),
    }
}

unsafe fn require_some(name: &str, args: &[*mut PyObject]) -> PyResult<()> {
    if args.is_empty() { raise!(PyExc_TypeError, "{name} expected 1 arguments, got 0") } else { Ok(()) }
}

unsafe fn itemgetter_new(ty: *mut PyTypeObject, keys: &[*mut PyObject]) -> PyResult {
    require_some("itemgetter", keys)?;
    new_getter(ty, keys, None)
}

unsafe fn itemgetter_call(getter: *mut Getter, object: *mut PyObject) -> PyResult {
    fetch((*getter).args, |key| item_in_place(object, key).map_or_else(|| PyObject_GetItem(object, key).owned(), Ok))
}

/// `object[key]` for a plain list, or a tuple whose class has left indexing alone.
#[inline(always)]
unsafe fn item_in_place(object: *mut PyObject, key: *mut PyObject) -> Option<Owned> {
    let subscript = |ty: *mut PyTypeObject| type_slot!(ty, tp_as_mapping.mp_subscript);
    let is_plain = PyList_CheckExact(object)
        || PyTuple_Check(object) && subscript(Py_TYPE(object)) == subscript(&raw mut PyTuple_Type);
    let index = (is_plain && PyLong_CheckExact(key)).then(|| medium_value(key))??;
    fast_items(object).get(index as usize).map(|&item| Owned::new_ref(item))
}

/// `getter(object)`, if that is an `itemgetter` that needs no call, as the fields of a named tuple are.
#[inline(always)]
pub unsafe fn get_item_at_once(getter: *mut PyObject, object: *mut PyObject) -> Option<Owned> {
    match *(Py_TYPE(getter) == &raw mut ITEMGETTER).then(|| tuple_items((*getter.cast::<Getter>()).args))? {
        [key] => item_in_place(object, key),
        _ => None,
    }
}

unsafe fn interned(name: *mut PyObject) -> PyResult {
    let mut name = Py_NewRef(name);
    PyUnicode_InternInPlace(&mut name);
    name.owned()
}

unsafe fn attrgetter_new(ty: *mut PyTypeObject, names: &[*mut PyObject]) -> PyResult {
    require_some("attrgetter", names)?;
    let paths = tuple_of_each(names, |dotted| {
        if !PyUnicode_Check(dotted) {
            return raise!(PyExc_TypeError, "attribute name must be a string");
        }
        if PyUnicode_CheckExact(dotted) && ascii_str(dotted).is_some_and(|name| !name.contains('.')) {
            return tuple_of([interned(dotted)?]);
        }
        tuple_of_each(list_items(*PyUnicode_Split(dotted, id!("."), -1).owned()?), |name| interned(name))
    })?;
    new_getter(ty, names, Some(paths))
}

unsafe fn attrgetter_call(getter: *mut Getter, object: *mut PyObject) -> PyResult {
    fetch((*getter).extra, |path| match *tuple_items(path) {
        [name] => getattr(object, name),
        ref names => names.iter().try_fold(Owned::new_ref(object), |owner, &name| getattr(*owner, name)),
    })
}

unsafe fn methodcaller_new(ty: *mut PyTypeObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let Some(&name) = args.first() else {
        return raise!(PyExc_TypeError, "methodcaller needs at least one argument, the method name");
    };
    if !PyUnicode_Check(name) {
        return raise!(PyExc_TypeError, "method name must be a string");
    }
    let caller = new_getter(ty, args, Owned::new_ref_or_none(keywords))?;
    PyUnicode_InternInPlace(_PyTuple_ITEMS((*caller.cast::<Getter>()).args));
    Ok(caller)
}

unsafe fn methodcaller_call(caller: *mut Getter, object: *mut PyObject) -> PyResult {
    let (name, arguments) = tuple_items((*caller).args).split_at(1);
    let method = getattr(object, name[0])?;
    _PyObject_FastCallDict(*method, arguments.as_ptr(), arguments.len() as Py_ssize_t, (*caller).extra).owned()
}

#[inline(always)]
pub unsafe fn array_call_of_getter(ty: *mut PyTypeObject) -> Option<ArrayCall> {
    Some(match () {
        _ if ty == &raw mut ITEMGETTER => |this, args| (args.len() == 1).then(|| itemgetter_call(this.cast(), args[0])),
        _ if ty == &raw mut ATTRGETTER => |this, args| (args.len() == 1).then(|| attrgetter_call(this.cast(), args[0])),
        _ => return None,
    })
}

unsafe fn keywords_of(getter: *mut Getter) -> Option<*mut PyObject> {
    Some((*getter).extra).filter(|&extra| !extra.is_null() && PyDict_Check(extra))
}

unsafe fn getter_repr(getter: *mut Getter) -> PyResult {
    let Some(_scope) = ReprScope::enter(getter)? else { return text!("{}(...)", type_name(getter)) };
    let positional = tuple_items((*getter).args).iter().map(|&value| text!("{}", Repr(value)));
    let named = keywords_of(getter).into_iter().flat_map(|keywords| dict_pairs(keywords));
    let parts = positional.chain(named.map(|(name, value)| text!("{}={}", Str(name), Repr(value))));
    let parts = parts.collect::<PyResult<Vec<_>>>()?.into_py()?;
    text!("{}({})", type_name(getter), Chars(*PyUnicode_Join(id!(", "), *parts).owned()?))
}

unsafe fn getter_reduce(getter: *mut Getter) -> PyResult {
    let Some(keywords) = keywords_of(getter) else { return (Py_TYPE(getter), (*getter).args).into_py() };
    // A pickle has no place for keyword arguments, so a partial carries them.
    let partial = getattr(*import_module(c"functools")?, id!("partial"))?;
    let (name, arguments) = tuple_items((*getter).args).split_at(1);
    let constructor = PyObject_Call(*partial, *(Py_TYPE(getter), name[0]).into_py()?, keywords).owned()?;
    (constructor, new_tuple(arguments)).into_py()
}

const GETTER_METHODS: *mut PyMethodDef = methods![getter_reduce: "__reduce__()", "Return the state, for pickling.";];

const fn getter_type(
    name: &'static CStr,
    doc: &'static CStr,
    new: Option<newfunc>,
    call: Option<ternaryfunc>,
) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: dealloc_fields!(Getter: args, extra),
        tp_repr: reprfunc!(getter_repr),
        tp_call: call,
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC),
        tp_doc: doc.as_ptr(),
        tp_traverse: traverse_fields!(Getter: args, extra),
        tp_methods: GETTER_METHODS,
        tp_new: new,
        ..PyTypeObject::new::<Getter>(name)
    }
}

pub(super) static mut ITEMGETTER: PyTypeObject = getter_type(
    c"operator.itemgetter",
    c"itemgetter(*keys)\n\nA function that gives its argument's item at the key, or a tuple for several keys.",
    newfunc!(itemgetter_new: "itemgetter(*keys)"),
    callfunc!(itemgetter_call: "itemgetter(object, /)"),
);

pub(super) static mut ATTRGETTER: PyTypeObject = getter_type(
    c"operator.attrgetter",
    c"attrgetter(*names)\n\nA function that gives its argument's attribute at a dotted name, or a tuple of several.",
    newfunc!(attrgetter_new: "attrgetter(*names)"),
    callfunc!(attrgetter_call: "attrgetter(object, /)"),
);

pub(super) static mut METHODCALLER: PyTypeObject = PyTypeObject {
    // CPython has a third field, which `sys.getsizeof` counts.
    tp_basicsize: 40,
    ..getter_type(
        c"operator.methodcaller",
        c"methodcaller(name, *args, **kwargs)\n\nA function that calls this method of its argument.",
        newfunc!(methodcaller_new: "methodcaller(*args, **kwargs)"),
        callfunc!(methodcaller_call: "methodcaller(object, /)"),
    )
};
