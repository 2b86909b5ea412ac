//! `super`: attribute lookup that starts part of the way along an MRO (Objects/typeobject.c).

use super::*;

#[repr(C)]
pub struct SuperObject {
    pub ob_base: PyObject,
    /// The search starts after this class.
    pub r#type: *mut PyTypeObject,
    /// What descriptors are bound to; NULL for `super(cls)`.
    pub obj: *mut PyObject,
    /// The class whose MRO is searched: the type of `obj`, or `obj` itself in a class method.
    pub obj_type: *mut PyTypeObject,
}

unsafe fn super_repr(proxy: *mut SuperObject) -> PyResult {
    let class = if (*proxy).r#type.is_null() { CText(c"NULL".as_ptr()) } else { name_of((*proxy).r#type) };
    if (*proxy).obj_type.is_null() {
        return text!("<super: <class '{class}'>, NULL>");
    }
    text!("<super: <class '{class}'>, <{} object>>", name_of((*proxy).obj_type))
}

/// What the first class after `after` in the MRO of `start` holds under `name`: a new reference, or NULL without an
/// exception.
#[inline]
pub unsafe fn lookup_after_class(
    start: *mut PyTypeObject,
    after: *mut PyTypeObject,
    name: *mut PyObject,
) -> *mut PyObject {
    let Some(mro) = Owned::new_ref_or_none((*start).tp_mro) else { return null_mut() };
    let mut values = types_in(*mro)
        .iter()
        .skip_while(|&&class| class != after)
        .skip(1)
        .map(|&class| PyDict_GetItem((*class).tp_dict, name));
    values.find(|value| !value.is_null()).map_or(null_mut(), |value| Py_NewRef(value))
}

#[inline(never)]
pub unsafe extern "C" fn super_getattro(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let proxy = object.cast::<SuperObject>();
    // `__class__` is that of the proxy, not of the object behind it.
    if !(*proxy).obj_type.is_null() && PyUnicode_Check(name) && ascii_str(name) != Some("__class__") {
        let attribute = lookup_after_class((*proxy).obj_type, (*proxy).r#type, name);
        if let Some(get) = descriptor_getter(attribute) {
            let (receiver, start) = ((*proxy).obj, (*proxy).obj_type);
            return get_and_release(
                get,
                attribute,
                if receiver == start.cast() { null_mut() } else { receiver },
                start,
            );
        }
        if !attribute.is_null() {
            return attribute;
        }
    }
    PyObject_GenericGetAttr(object, name)
}

/// The class whose MRO `super(ty, object)` searches.
#[inline]
unsafe fn supercheck(ty: *mut PyTypeObject, object: *mut PyObject) -> PyResult {
    let is_subclass = |class: *mut PyObject| PyType_Check(class) && PyType_IsSubtype(class.cast(), ty) != 0;
    if is_subclass(object) {
        return Ok(Owned::new_ref(object));
    }
    if PyObject_TypeCheck(object, ty) {
        return Ok(Owned::new_ref(Py_TYPE(object)));
    }
    match lookup_attr(object, id!("__class__"))? {
        Some(claimed) if is_subclass(*claimed) => Ok(claimed),
        _ => raise!(PyExc_TypeError, "super(type, obj): obj must be an instance or subtype of type"),
    }
}

/// `super(cls)`, kept as a class attribute, binds to the instance that it is reached through.
unsafe fn super_descr_get(proxy: *mut SuperObject, object: *mut PyObject, _: *mut PyObject) -> PyResult {
    if object.is_null() || object == Py_None() || !(*proxy).obj.is_null() || (*proxy).r#type.is_null() {
        return Ok(Owned::new_ref(proxy));
    }
    call(Py_TYPE(proxy).cast(), &[(*proxy).r#type.cast(), object])
}

/// What `super()` stands for in a frame: the class in its `__class__` cell, and its first argument. Borrowed.
#[inline]
pub unsafe fn implicit_super_arguments(frame: *mut PyFrameObject) -> PyResult<(*mut PyTypeObject, *mut PyObject)> {
    let fail = |problem: &str| raise!(PyExc_RuntimeError, "super(): {problem}");
    if frame.is_null() {
        return fail("no current frame");
    }
    let (code, locals) = ((*frame).f_code, (&raw mut (*frame).f_localsplus).cast::<*mut PyObject>());
    if (*code).co_argcount == 0 {
        return fail("no arguments");
    }
    let (cells, cell_count) = (locals.add((*code).co_nlocals as usize), Py_SIZE((*code).co_cellvars));
    let contents =
        |cell: *mut PyObject| (!cell.is_null() && PyCell_Check(cell)).then(|| (*cell.cast::<PyCellObject>()).ob_ref);

    // An argument that an inner function uses has moved into a cell.
    let mut receiver = *locals;
    if receiver.is_null()
        && let Some(index) = c_slice((*code).co_cell2arg, cell_count).iter().position(|&argument| argument == 0)
    {
        receiver = contents(*cells.add(index)).unwrap_or_default();
    }
    if receiver.is_null() {
        return fail("arg[0] deleted");
    }
    let Some(index) = tuple_items((*code).co_freevars).iter().position(|&name| ascii_str(name) == Some("__class__"))
    else {
        return fail("__class__ cell not found");
    };
    match contents(*cells.offset(cell_count).add(index)) {
        None => fail("bad __class__ cell"),
        Some(class) if class.is_null() => fail("empty __class__ cell"),
        Some(class) if PyType_Check(class) => Ok((class.cast(), receiver)),
        Some(other) => fail(&format!("__class__ is not a type ({})", type_name(other))),
    }
}

unsafe fn super_init(proxy: *mut SuperObject, class: Option<TypeArg>, object: *mut PyObject) -> PyResult<()> {
    let (class, object) = match class {
        Some(class) => (class.cast(), object),
        None => implicit_super_arguments((*PyThreadState_GET()).frame)?,
    };
    let (class, object) =
        (Owned::new_ref(class), Owned::new_ref_or_none(object).filter(|object| **object != Py_None()));
    let start = object.as_ref().map(|object| supercheck(class.cast(), **object)).transpose()?;
    Py_XSETREF(&raw mut (*proxy).r#type, class.into_raw().cast());
    Py_XSETREF(&raw mut (*proxy).obj, object.into_raw());
    Py_XSETREF(&raw mut (*proxy).obj_type, start.into_raw().cast());
    Ok(())
}

#[unsafe(no_mangle)]
pub static mut PySuper_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(SuperObject: obj, r#type, obj_type),
    tp_repr: reprfunc!(super_repr),
    tp_getattro: Some(super_getattro),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"super([type[, object]]) finds attributes in the classes after type in the object's MRO.".as_ptr(),
    tp_traverse: traverse_fields!(SuperObject: obj, r#type, obj_type),
    tp_members: members![SuperObject:
        "__thisclass__" => r#type: T_OBJECT | READONLY, "The class after which the search starts.";
        "__self__" => obj: T_OBJECT | READONLY, "The object that methods are bound to, or None.";
        "__self_class__" => obj_type: T_OBJECT | READONLY, "The class whose MRO is searched, or None.";
    ],
    tp_descr_get: descrgetfunc!(super_descr_get),
    tp_init: initproc!(super_init [PARSE]: "super([type[, object]], /)"),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<SuperObject>(c"super")
};
