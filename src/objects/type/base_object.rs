//! `object`, the base of every class (Objects/typeobject.c).

use super::layout::compatible_for_assignment;
use super::reduce::{object___reduce___impl, object___reduce_ex___impl};
use super::*;

/// `__new__` and `__init__` get the same arguments. The default of each ignores them, but only if the class
/// overrides the other and not that one, for only then has something used them.
#[inline(always)]
unsafe fn excess_args(args: *mut PyObject, kwargs: *mut PyObject) -> bool {
    Py_SIZE(args) != 0 || has_keywords(kwargs)
}

#[inline(never)]
pub unsafe extern "C" fn object_new(
    ty: *mut PyTypeObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(object_new(ty, args, kwargs));
    if excess_args(args, kwargs) {
        if (*ty).tp_new != Some(object_new) {
            return raise!(PyExc_TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
        }
        if (*ty).tp_init == Some(object_init) {
            return raise!(PyExc_TypeError, "{:.200}() takes no arguments", name_of(ty));
        }
    }
    if PyType_HasFeature(ty, TypeFlags::IS_ABSTRACT) {
        return refuse_abstract_class(ty).into_c();
    }
    (*ty).tp_alloc.unwrap_unchecked()(ty, 0)
}

#[cold]
unsafe fn refuse_abstract_class(ty: *mut PyTypeObject) -> PyResult {
    let methods = PySequence_List(*type_abstractmethods(ty)?).owned()?;
    PyList_Sort(*methods).check()?;
    let methods = PyUnicode_Join(id!(", "), *methods).owned()?;
    raise!(
        PyExc_TypeError,
        "Can't instantiate abstract class {} with abstract methods {}",
        name_of(ty),
        Chars(*methods)
    )
}

#[inline(never)]
pub unsafe extern "C" fn object_init(object: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> c_int {
    probe!(object_init(object, args, kwargs));
    let ty = Py_TYPE(object);
    let is_overridden = (*ty).tp_init != Some(object_init);
    if excess_args(args, kwargs) && (is_overridden || (*ty).tp_new == Some(object_new)) {
        let class = name_of(if is_overridden { &raw mut PyBaseObject_Type } else { ty });
        return raise!(
            PyExc_TypeError,
            "{class:.200}.__init__() takes exactly one argument (the instance to initialize)"
        );
    }
    0
}

#[inline(never)]
pub unsafe extern "C" fn object_dealloc(object: *mut PyObject) {
    probe!(object_dealloc(object));
    free_instance(object);
}

unsafe extern "C" fn object_repr(object: *mut PyObject) -> *mut PyObject {
    c_result(|| text!("<{} object at {object:p}>", Chars(*display_name(Py_TYPE(object))?)))
}

unsafe extern "C" fn object_str(object: *mut PyObject) -> *mut PyObject {
    (*Py_TYPE(object)).tp_repr.unwrap_or(object_repr)(object)
}

unsafe fn object_hash(object: *mut PyObject) -> Py_hash_t {
    _Py_HashPointer(object.cast())
}

/// An object equals itself, and `!=` is the opposite of whatever `==` says.
unsafe fn object_richcompare(object: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    match (op, (*Py_TYPE(object)).tp_richcompare) {
        (Py_EQ, _) if object == other => true.into_py(),
        (Py_NE, Some(compare)) => {
            let equal = compare(object, other, Py_EQ).owned()?;
            if *equal == Py_NotImplemented() { Ok(equal) } else { (!is_true(*equal)?).into_py() }
        }
        _ => Ok(Owned::not_implemented()),
    }
}

unsafe fn object_get_class(object: *mut PyObject) -> Owned {
    Owned::new_ref(Py_TYPE(object))
}

unsafe fn object_set_class(object: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    if value.is_null() {
        return raise!(PyExc_TypeError, "can't delete __class__ attribute");
    }
    if !PyType_Check(value) {
        return raise!(PyExc_TypeError, "__class__ must be set to a class, not '{}' object", type_name(value));
    }
    let (old, new) = (Py_TYPE(object), value.cast::<PyTypeObject>());
    // Instances of built-in types may be shared, as small ints are. Modules never are.
    let is_module = |ty| PyType_IsSubtype(ty, &raw mut PyModule_Type) != 0;
    if !(is_heap_type(old) && is_heap_type(new) || is_module(old) && is_module(new)) {
        return raise!(PyExc_TypeError, "__class__ assignment only supported for heap types or ModuleType subclasses");
    }
    compatible_for_assignment(old, new, "__class__")?;
    if is_heap_type(new) {
        Py_INCREF(new);
    }
    let old = (&raw mut (*object).ob_type).replace(new);
    if is_heap_type(old) {
        Py_DECREF(old);
    }
    Ok(())
}

unsafe fn object_subclasshook(_: *mut PyObject, _: &[*mut PyObject]) -> Owned {
    Owned::not_implemented()
}

unsafe fn object_init_subclass(_: *mut PyObject) {}

unsafe fn object___format___impl(object: *mut PyObject, format_spec: StrArg) -> PyResult {
    if PyUnicode_GET_LENGTH(*format_spec) > 0 {
        return raise!(PyExc_TypeError, "unsupported format string passed to {:.200}.__format__", type_name(object));
    }
    PyObject_Str(object).owned()
}

unsafe fn object___sizeof___impl(object: *mut PyObject) -> Py_ssize_t {
    let ty = Py_TYPE(object);
    (*ty).tp_basicsize + if (*ty).tp_itemsize > 0 { Py_SIZE(object) * (*ty).tp_itemsize } else { 0 }
}

unsafe fn object___dir___impl(object: *mut PyObject) -> PyResult {
    let names = match lookup_attr(object, id!("__dict__"))? {
        Some(dict) if PyDict_Check(*dict) => PyDict_Copy(*dict).owned()?,
        _ => PyDict_New().owned()?,
    };
    if let Some(class) = lookup_attr(object, id!("__class__"))? {
        merge_class_dict(*names, *class)?;
    }
    PyDict_Keys(*names).owned()
}

const OBJECT_METHODS: *mut PyMethodDef = methods![
    object___reduce_ex___impl: "__reduce_ex__($self, protocol, /)", "Say how a pickle protocol can rebuild the object.";
    object___reduce___impl: "__reduce__($self, /)", "Say how pickle can rebuild the object.";
    object_subclasshook [CLASS]: "__subclasshook__(*args)", "Let an abstract class decide issubclass(); by default it does not.";
    object_init_subclass [CLASS]: "__init_subclass__()", "Called when a subclass is made; by default it does nothing.";
    object___format___impl: "__format__($self, format_spec, /)", "Return str(self); the format must be empty.";
    object___sizeof___impl: "__sizeof__($self, /)", "Return the size of the object in bytes.";
    object___dir___impl: "__dir__($self, /)", "List the attributes of the object and its class.";
];

#[unsafe(no_mangle)]
pub static mut PyBaseObject_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(object_dealloc),
    tp_repr: Some(object_repr),
    tp_hash: hashfunc!(object_hash),
    tp_str: Some(object_str),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(BASETYPE),
    tp_doc: c"object()\n--\n\nThe base of every class.".as_ptr(),
    tp_richcompare: richcmpfunc!(object_richcompare),
    tp_methods: OBJECT_METHODS,
    tp_getset: getsets!["__class__" => object_get_class, object_set_class, "The type of the object.";],
    tp_init: Some(object_init),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(object_new),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyObject>(c"object")
};
