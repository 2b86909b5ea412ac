//! `collections.defaultdict` (Modules/_collectionsmodule.c).

use crate::python::*;

#[repr(C)]
struct DefaultDict {
    dict: PyDictObject,
    default_factory: *mut PyObject,
}

unsafe fn factory_of(this: *mut DefaultDict) -> Option<Owned> {
    Owned::new_ref_or_none((*this).default_factory).filter(|factory| **factory != Py_None())
}

unsafe fn defdict_init(this: *mut DefaultDict, args: *mut PyObject, keywords: *mut PyObject) -> PyResult<()> {
    let (factory, rest) = tuple_items(args).split_first().map_or((null_mut(), &[][..]), |(&first, rest)| (first, rest));
    if !is_null_or_none(factory) && PyCallable_Check(factory) == 0 {
        return raise!(PyExc_TypeError, "first argument must be callable or None");
    }
    Py_XSETREF(&raw mut (*this).default_factory, Py_XNewRef(factory));
    dict_update_common(this.cast(), rest, keywords, "dict")
}

unsafe fn defdict_missing(this: *mut DefaultDict, key: *mut PyObject) -> PyResult {
    let value = call(*factory_of(this).ok_or_else(|| key_error::<Raised>(key))?, &[])?;
    PyObject_SetItem(this.cast(), key, *value).check().map(|_| value)
}

unsafe fn defdict_copy(this: *mut DefaultDict) -> PyResult {
    call(Py_TYPE(this).cast(), &[*factory_of(this).into_py()?, this.cast()])
}

unsafe fn defdict_reduce(this: *mut DefaultDict) -> PyResult {
    let arguments = factory_of(this).map_or_else(|| new_tuple(&[]), |factory| tuple_of([factory]))?;
    (Py_TYPE(this), arguments, (), (), iterate(*call_method(this.cast(), id!("items"), &[])?)?.0).into_py()
}

unsafe fn defdict_repr(this: *mut DefaultDict) -> PyResult {
    let items = PyDict_Type.tp_repr.unwrap_unchecked()(this.cast()).owned()?;
    let factory = factory_of(this).into_py()?;
    // A factory may be a bound method of the dict itself.
    let shown = match ReprScope::enter(*factory)? {
        Some(_scope) => PyObject_Repr(*factory).owned()?,
        None => new_str("...")?,
    };
    text!("{}({}, {})", CText(_PyType_Name(Py_TYPE(this))), Chars(*shown), Chars(*items))
}

unsafe fn defdict_traverse(this: *mut DefaultDict, visit: visitproc, arg: *mut c_void) -> c_int {
    Py_VISIT!(visit, arg, (*this).default_factory);
    dict_traverse(this.cast(), visit, arg)
}

unsafe fn defdict_tp_clear(this: *mut DefaultDict) {
    Py_CLEAR(&raw mut (*this).default_factory);
    PyDict_Clear(this.cast());
}

unsafe fn defdict_dealloc(this: *mut DefaultDict) {
    dealloc_extended_dict(this.cast(), || Py_XDECREF((*this).default_factory));
}

pub(super) static mut DEFAULTDICT: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(defdict_dealloc),
    tp_repr: reprfunc!(defdict_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"defaultdict(default_factory[, ...])\n\nA dict that makes a value for each missing key.".as_ptr(),
    tp_traverse: traverseproc!(defdict_traverse),
    tp_clear: inquiry!(defdict_tp_clear),
    tp_methods: methods![
        defdict_missing: "__missing__(key, /)", "Store a value from the factory under key, and return it.";
        defdict_copy: "copy()", "Return a shallow copy.";
        defdict_copy: "__copy__()", "Return a shallow copy.";
        defdict_reduce: "__reduce__()", "Return the state, for pickling.";
    ],
    tp_members: members![DefaultDict: "default_factory" => default_factory: T_OBJECT, "Makes the missing values.";],
    tp_base: &raw mut PyDict_Type,
    tp_init: objobjargproc!(defdict_init),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<DefaultDict>(c"collections.defaultdict")
};
