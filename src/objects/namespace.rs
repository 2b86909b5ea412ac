//! `types.SimpleNamespace` (Objects/namespaceobject.c).

use crate::python::*;

#[repr(C)]
struct Namespace {
    ob_base: PyObject,
    ns_dict: *mut PyObject,
}

unsafe fn dict_of(namespace: *mut PyObject) -> PyResult {
    PyObject_GenericGetDict(namespace, null_mut()).owned()
}

unsafe extern "C" fn namespace_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let namespace = new_instance(ty)?;
        (*namespace.cast::<Namespace>()).ns_dict = PyDict_New().check()?;
        Ok(namespace)
    })
}

unsafe fn namespace_init(namespace: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult<()> {
    if Py_SIZE(args) != 0 {
        return raise!(PyExc_TypeError, "no positional arguments expected");
    }
    if kwargs.is_null() {
        return Ok(());
    }
    if PyArg_ValidateKeywordArguments(kwargs) == 0 {
        return Err(Raised);
    }
    PyDict_Update(*dict_of(namespace)?, kwargs).status()
}

/// `attributes` is a mapping or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyNamespace_New(attributes: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let namespace = namespace_new(&raw mut _PyNamespace_Type, null_mut(), null_mut()).owned()?;
        if !attributes.is_null() {
            PyDict_Update(*dict_of(*namespace)?, attributes).check()?;
        }
        Ok(namespace)
    })
}

unsafe fn namespace_repr(namespace: *mut PyObject) -> PyResult {
    let is_plain = Py_TYPE(namespace) == &raw mut _PyNamespace_Type;
    let title = if is_plain { "namespace".into() } else { type_name(namespace).to_string() };
    let Some(_scope) = ReprScope::enter(namespace)? else { return text!("{title}(...)") };
    let dict = dict_of(namespace)?;
    let names = PyDict_Keys(*dict).owned()?;
    PyList_Sort(*names).check()?;
    let mut pairs = Vec::new();
    for name in iterate(*names)? {
        let name = name?;
        if PyUnicode_Check(*name)
            && PyUnicode_GET_LENGTH(*name) > 0
            && let Some(value) = PyDict_GetItemWithError(*dict, *name).found()?
        {
            pairs.push(text!("{}={}", Str(*name), Repr(*Owned::new_ref(value)))?);
        }
    }
    text!("{title}({})", Chars(*PyUnicode_Join(id!(", "), *pairs.into_py()?).owned()?))
}

unsafe fn namespace_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyObject_TypeCheck(right, &raw mut _PyNamespace_Type) {
        return Ok(Owned::not_implemented());
    }
    PyObject_RichCompare(*dict_of(left)?, *dict_of(right)?, op).owned()
}

unsafe fn namespace_reduce(namespace: *mut PyObject) -> PyResult {
    (Py_TYPE(namespace), empty_tuple(), dict_of(namespace)?).into_py()
}

#[unsafe(no_mangle)]
pub static mut _PyNamespace_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(Namespace: ns_dict),
    tp_repr: reprfunc!(namespace_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"An object whose attributes are the keyword arguments that it was made with.".as_ptr(),
    tp_traverse: traverse_fields!(Namespace: ns_dict),
    tp_clear: clear_fields!(Namespace: ns_dict),
    tp_richcompare: richcmpfunc!(namespace_richcompare),
    tp_methods: methods![namespace_reduce: "__reduce__()", "Say how pickle can rebuild the object.";],
    tp_members: members![Namespace: "__dict__" => ns_dict: T_OBJECT | READONLY;],
    tp_dictoffset: field_offset!(Namespace, ns_dict),
    tp_init: objobjargproc!(namespace_init),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(namespace_new),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<Namespace>(c"types.SimpleNamespace")
};
