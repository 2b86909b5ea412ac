//! `_ast.AST`, and the making of its subclasses (the hand-written part of Python/Python-ast.c).

use crate::python::*;

#[repr(C)]
struct AST_object {
    ob_base: PyObject,
    dict: *mut PyObject,
}

/// Positional arguments fill the fields in order. Keywords set any attribute.
unsafe extern "C" fn ast_type_init(node: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> c_int {
    c_result(|| {
        let fields = lookup_attr(Py_TYPE(node).cast(), id!("_fields"))?;
        let limit = fields.as_ref().map_or(Ok(0), |fields| PySequence_Size(**fields).check())?;
        if Py_SIZE(args) > limit {
            let (class, plural) = (CText(_PyType_Name(Py_TYPE(node))), plural(limit as usize));
            return raise!(
                PyExc_TypeError,
                "{class:.400} constructor takes at most {limit} positional argument{plural}"
            );
        }
        for (index, &value) in (0..).zip(tuple_items(args)) {
            PyObject_SetAttr(node, *PySequence_GetItem(fields.as_raw(), index).owned()?, value).check()?;
        }
        if !kwargs.is_null() {
            dict_pairs(kwargs).try_for_each(|(name, value)| PyObject_SetAttr(node, name, value).status())?;
        }
        Ok(())
    })
}

unsafe fn ast_type_reduce(node: *mut PyObject) -> PyResult {
    match lookup_attr(node, id!("__dict__"))? {
        Some(dict) => (Py_TYPE(node), empty_tuple(), dict).into_py(),
        None => (Py_TYPE(node), empty_tuple()).into_py(),
    }
}

pub(super) static mut AST_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(AST_object: dict),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_traverse: traverse_fields!(AST_object: dict),
    tp_clear: clear_fields!(AST_object: dict),
    tp_methods: methods![ast_type_reduce: "__reduce__()", "Return state information for pickling.";],
    tp_getset: terminated_table!(PyGetSetDef: PyGetSetDef {
        name: c"__dict__".as_ptr(),
        get: Some(PyObject_GenericGetDict),
        set: Some(PyObject_GenericSetDict),
        ..PyGetSetDef::ZEROED
    }),
    tp_dictoffset: field_offset!(AST_object, dict),
    tp_init: Some(ast_type_init),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<AST_object>(c"_ast.AST")
};

/// `AST`, ready for use. Borrowed.
pub(super) unsafe fn root_class() -> PyResult<*mut PyObject> {
    static mut READY: bool = false;
    if !READY {
        PyType_Ready(&raw mut AST_TYPE).check()?;
        dict_put(AST_TYPE.tp_dict, "_fields", empty_tuple())?;
        dict_put(AST_TYPE.tp_dict, "_attributes", empty_tuple())?;
        PyType_Modified(&raw mut AST_TYPE);
        READY = true;
    }
    Ok((&raw mut AST_TYPE).cast())
}

pub(super) struct Class {
    pub name: &'static str,
    pub object: Owned,
    /// A tuple of interned names.
    pub fields: Owned,
    /// The one instance that stands for a member of an enumeration, such as `Load`.
    pub singleton: Option<Owned>,
}

/// A class's name, and the names of its fields.
pub(super) type Shape = (&'static str, &'static [&'static str]);

impl Class {
    unsafe fn new((name, fields): Shape, base: *mut PyObject) -> PyResult<Self> {
        // `type_` is Rust's spelling of `type`.
        let names: Vec<_> = fields.iter().map(|field| intern_for_good(field.trim_end_matches('_'))).collect();
        let (fields, namespace) = (new_tuple(&names)?, PyDict_New().owned()?);
        dict_put(*namespace, "_fields", &fields)?;
        dict_put(*namespace, "__module__", "_ast")?;
        let object = call((&raw mut PyType_Type).cast(), &[*new_str(name)?, *new_tuple(&[base])?, *namespace])?;
        Ok(Self { name, object, fields, singleton: None })
    }

    pub unsafe fn has_instance(&self, object: *mut PyObject) -> PyResult<bool> {
        PyObject_IsInstance(object, *self.object).truth()
    }
}

/// The classes of one Rust type: a base, and under it one for each variant if the type is an enum.
pub(super) struct Family {
    pub base: Class,
    pub members: Vec<Class>,
}

impl Family {
    pub unsafe fn new(base: Shape, members: &[Shape], located: bool, singletons: bool) -> PyResult<Self> {
        let base = Class::new(base, root_class()?)?;
        let attributes = new_tuple(&[id!("lineno"), id!("col_offset")][..if located { 2 } else { 0 }])?;
        PyObject_SetAttr(*base.object, id!("_attributes"), *attributes).check()?;
        let member = |&shape| {
            let mut class = Class::new(shape, *base.object)?;
            class.singleton = singletons.then(|| new_instance(class.object.cast())).transpose()?;
            Ok(class)
        };
        Ok(Self { members: members.iter().map(member).collect::<PyResult<_>>()?, base })
    }

    /// Which member `node` is an instance of.
    pub unsafe fn member_index(&self, node: *mut PyObject) -> PyResult<usize> {
        if let Some(index) = self.members.iter().position(|class| *class.object == Py_TYPE(node).cast()) {
            return Ok(index);
        }
        for (index, class) in self.members.iter().enumerate() {
            if class.has_instance(node)? {
                return Ok(index);
            }
        }
        raise!(PyExc_TypeError, "expected some sort of {}, but got {}", self.base.name, Repr(node))
    }

    pub unsafe fn add_to(&self, module: *mut PyObject) -> PyResult<()> {
        [&self.base]
            .into_iter()
            .chain(&self.members)
            .try_for_each(|class| module_add(module, class.name, &class.object))
    }
}

pub(super) trait Described {
    /// The classes are made on first use, and last for good.
    unsafe fn family() -> PyResult<&'static Family>;
}
