//! `type(name, bases, namespace)`: making a class (Objects/typeobject.c).

use super::layout::best_base;
use super::update::fixup_slot_dispatchers;
use super::*;

/// The most derived of `metatype` and the metaclasses of the bases. Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_CalculateMetaclass(
    metatype: *mut PyTypeObject,
    bases: *mut PyObject,
) -> *mut PyTypeObject {
    let mut winner = metatype;
    for candidate in tuple_items(bases).iter().map(|&base| Py_TYPE(base)) {
        if PyType_IsSubtype(winner, candidate) != 0 {
            continue;
        }
        if PyType_IsSubtype(candidate, winner) == 0 {
            return raise!(
                PyExc_TypeError,
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the \
                 metaclasses of all its bases"
            );
        }
        winner = candidate;
    }
    winner
}

#[inline(never)]
pub unsafe extern "C" fn type_new(
    metatype: *mut PyTypeObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    if metatype == &raw mut PyType_Type && Py_SIZE(args) == 1 && !has_keywords(kwargs) {
        return Py_NewRef(Py_TYPE(PyTuple_GET_ITEM(args, 0))).cast();
    }
    c_result(|| {
        let [name, bases, namespace] = class_arguments(metatype, args)?;
        for &base in tuple_items(bases) {
            if !PyType_Check(base) && lookup_attr(base, id!("__mro_entries__"))?.is_some() {
                return raise!(PyExc_TypeError, "type() doesn't support MRO entry resolution; use types.new_class()");
            }
        }
        let winner = _PyType_CalculateMetaclass(metatype, bases).check()?;
        if winner != metatype && (*winner).tp_new != Some(type_new) {
            note!("a base has the metaclass {}, so it makes the class", name_of(winner));
            let Some(new) = (*winner).tp_new else { return cannot_instantiate(winner) };
            return new(winner, args, kwargs).owned();
        }
        let bases = if Py_SIZE(bases) == 0 { (&raw mut PyBaseObject_Type,).into_py()? } else { Owned::new_ref(bases) };
        let class = build_class(winner, name, bases, PyDict_Copy(namespace).owned()?)?;
        set_names(class.cast())?;
        init_subclass(*class, kwargs)?;
        Ok(class)
    })
}

unsafe fn class_arguments(metatype: *mut PyTypeObject, args: *mut PyObject) -> PyResult<[*mut PyObject; 3]> {
    let &[name, bases, namespace] = tuple_items(args) else {
        return if metatype == &raw mut PyType_Type {
            raise!(PyExc_TypeError, "type() takes 1 or 3 arguments")
        } else {
            raise!(PyExc_TypeError, "type.__new__() takes exactly 3 arguments ({} given)", Py_SIZE(args))
        };
    };
    let checks = [(PyUnicode_Check(name), "str"), (PyTuple_Check(bases), "tuple"), (PyDict_Check(namespace), "dict")];
    let Some(index) = checks.iter().position(|(passed, _)| !passed) else { return Ok([name, bases, namespace]) };
    let wrong = tuple_items(args)[index];
    let actual = if wrong == Py_None() { CText(c"None".as_ptr()) } else { type_name(wrong) };
    raise!(PyExc_TypeError, "type.__new__() argument {} must be {}, not {actual:.50}", index + 1, checks[index].1)
}

/// What a class adds to the instances of its base.
struct Additions {
    /// The names of `__slots__`, mangled and sorted, as a tuple.
    slots: Option<Owned>,
    dict: bool,
    weakrefs: bool,
}

unsafe fn plan_additions(
    name: *mut PyObject,
    bases: *mut PyObject,
    base: *mut PyTypeObject,
    dict: *mut PyObject,
) -> PyResult<Additions> {
    let may_add_dict = (*base).tp_dictoffset == 0;
    let may_add_weakrefs = (*base).tp_weaklistoffset == 0 && (*base).tp_itemsize == 0;
    let Some(declared) = Owned::new_ref_or_none(PyDict_GetItem(dict, id!("__slots__"))) else {
        return Ok(Additions { slots: None, dict: may_add_dict, weakrefs: may_add_weakrefs });
    };
    let declared = if PyUnicode_Check(*declared) { tuple_of([declared]) } else { PySequence_Tuple(*declared).owned() }?;
    if Py_SIZE(*declared) > 0 && (*base).tp_itemsize != 0 {
        return raise!(PyExc_TypeError, "nonempty __slots__ not supported for subtype of '{}'", name_of(base));
    }

    let (mut adds_dict, mut adds_weakrefs, mut fields) = (false, false, Vec::new());
    for &slot in tuple_items(*declared) {
        valid_identifier(slot)?;
        match ascii_str(slot) {
            Some("__dict__") if may_add_dict && !adds_dict => adds_dict = true,
            Some("__dict__") => return raise!(PyExc_TypeError, "__dict__ slot disallowed: we already got one"),
            Some("__weakref__") if may_add_weakrefs && !adds_weakrefs => adds_weakrefs = true,
            Some("__weakref__") => {
                return raise!(
                    PyExc_TypeError,
                    "__weakref__ slot disallowed: either we already got one, or __itemsize__ != 0"
                );
            }
            _ => fields.push(slot),
        }
    }
    let fields = fields.into_iter().map(|slot| slot_name(name, slot, dict)).collect::<PyResult<Vec<_>>>()?.into_py()?;
    PyList_Sort(*fields).check()?;

    // The other bases promise their users a dict or weak references, whatever `__slots__` says.
    for &other in types_in(bases).iter().filter(|&&other| other != base) {
        adds_dict |= may_add_dict && (*other).tp_dictoffset != 0;
        adds_weakrefs |= may_add_weakrefs && (*other).tp_weaklistoffset != 0;
    }
    Ok(Additions { slots: Some(PyList_AsTuple(*fields).owned()?), dict: adds_dict, weakrefs: adds_weakrefs })
}

unsafe fn valid_identifier(slot: *mut PyObject) -> PyResult<()> {
    if !PyUnicode_Check(slot) {
        return raise!(PyExc_TypeError, "__slots__ items must be strings, not '{:.200}'", type_name(slot));
    }
    if PyUnicode_IsIdentifier(slot) == 0 { raise!(PyExc_TypeError, "__slots__ must be identifiers") } else { Ok(()) }
}

unsafe fn slot_name(class_name: *mut PyObject, slot: *mut PyObject, dict: *mut PyObject) -> PyResult {
    let name = _Py_Mangle(class_name, slot).owned()?;
    // These two are the compiler's, and leave the dict before the class is finished.
    if !PyDict_GetItem(dict, *name).is_null() && !matches!(ascii_str(*name), Some("__qualname__" | "__classcell__")) {
        return raise!(PyExc_ValueError, "{} in __slots__ conflicts with class variable", Repr(*name));
    }
    Ok(name)
}

/// A heap type with room for `slot_count` members, whose slot tables are those inside it.
pub(super) unsafe fn allocate_heap_type(
    metatype: *mut PyTypeObject,
    slot_count: Py_ssize_t,
    flags: TypeFlags,
) -> PyResult {
    let class = (*metatype).tp_alloc.unwrap_or(PyType_GenericAlloc)(metatype, slot_count).owned()?;
    let (ty, heap) = (class.cast::<PyTypeObject>(), class.cast::<PyHeapTypeObject>());
    (*ty).tp_flags = flags | TypeFlags::HEAPTYPE;
    (*ty).tp_as_async = &raw mut (*heap).as_async;
    (*ty).tp_as_number = &raw mut (*heap).as_number;
    (*ty).tp_as_sequence = &raw mut (*heap).as_sequence;
    (*ty).tp_as_mapping = &raw mut (*heap).as_mapping;
    (*ty).tp_as_buffer = &raw mut (*heap).as_buffer;
    Ok(class)
}

unsafe fn build_class(metatype: *mut PyTypeObject, name: *mut PyObject, bases: Owned, dict: Owned) -> PyResult {
    let base = best_base(*bases)?;
    let additions = plan_additions(name, *bases, base, *dict)?;
    let slot_count = additions.slots.as_ref().map_or(0, |slots| Py_SIZE(**slots));
    let class = allocate_heap_type(metatype, slot_count, type_flags!(BASETYPE | HAVE_FINALIZE))?;
    let ty = class.cast::<PyTypeObject>();
    (*ty).tp_bases = bases.into_raw();
    (*ty).tp_base = Py_NewRef(base);
    (*ty).tp_dict = dict.into_raw();
    attributes::store_type_name(ty, name)?;
    adopt_namespace(ty)?;
    lay_out_instances(ty, additions)?;
    if let Some(cell) = take_from_namespace(ty, id!("__classcell__"))? {
        if !PyCell_Check(*cell) {
            let found = Repr(Py_TYPE(*cell).cast());
            return raise!(PyExc_TypeError, "__classcell__ must be a nonlocal cell, not {found:.200}");
        }
        PyCell_Set(*cell, *class);
    }
    PyType_Ready(ty).check()?;
    fixup_slot_dispatchers(ty);
    share_instance_keys(ty);
    Ok(class)
}

/// Instances mostly get the same attributes, so their dicts share one table of keys.
pub(super) unsafe fn share_instance_keys(ty: *mut PyTypeObject) {
    if (*ty).tp_dictoffset != 0 {
        (*as_heap_type(ty)).ht_cached_keys = _PyDict_NewKeysForClass();
    }
}

unsafe fn take_from_namespace(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    let value = Owned::new_ref_or_none(PyDict_GetItem((*ty).tp_dict, name));
    if value.is_some() {
        PyDict_DelItem((*ty).tp_dict, name).check()?;
    }
    Ok(value)
}

/// Handles the names in a class body that mean something to `type` itself.
unsafe fn adopt_namespace(ty: *mut PyTypeObject) -> PyResult<()> {
    let dict = (*ty).tp_dict;
    if PyDict_GetItem(dict, id!("__module__")).is_null()
        && let Some(globals) = Owned::new_ref_or_none(PyEval_GetGlobals())
        && let Some(module) = Owned::new_ref_or_none(PyDict_GetItem(*globals, id!("__name__")))
    {
        PyDict_SetItem(dict, id!("__module__"), *module).check()?;
    }

    let heap = as_heap_type(ty);
    let qualname = take_from_namespace(ty, id!("__qualname__"))?.unwrap_or_else(|| Owned::new_ref((*heap).ht_name));
    if !PyUnicode_Check(*qualname) {
        return raise!(PyExc_TypeError, "type __qualname__ must be a str, not {}", type_name(*qualname));
    }
    (*heap).ht_qualname = qualname.into_raw();

    let doc = PyDict_GetItem(dict, id!("__doc__"));
    if !doc.is_null() && PyUnicode_Check(doc) {
        (*ty).tp_doc = copy_doc(utf8_str(doc)?.as_bytes())?;
    }

    let implicitly_decorated: [(_, unaryfunc); 3] = [
        (id!("__new__"), PyStaticMethod_New),
        (id!("__init_subclass__"), PyClassMethod_New),
        (id!("__class_getitem__"), PyClassMethod_New),
    ];
    for (name, decorate) in implicitly_decorated {
        if let Some(function) = Owned::new_ref_or_none(PyDict_GetItem(dict, name))
            && PyFunction_Check(*function)
        {
            PyDict_SetItem(dict, name, *decorate(*function).owned()?).check()?;
        }
    }
    Ok(())
}

/// Gives each addition its offset, and chooses the functions that manage the instance's memory.
unsafe fn lay_out_instances(ty: *mut PyTypeObject, additions: Additions) -> PyResult<()> {
    let (base, heap) = ((*ty).tp_base, as_heap_type(ty));
    let mut size = (*base).tp_basicsize;
    let mut next_field = || {
        size += POINTER_SIZE;
        size - POINTER_SIZE
    };
    (*heap).ht_slots = additions.slots.into_raw();
    (*ty).tp_members = PyHeapType_GET_MEMBERS(heap);
    for index in 0..Py_SIZE(ty) {
        let name = utf8_str(PyTuple_GET_ITEM((*heap).ht_slots, index))?.as_ptr().cast();
        *(*ty).tp_members.offset(index) =
            PyMemberDef { name, r#type: T_OBJECT_EX, offset: next_field(), ..PyMemberDef::ZEROED };
    }
    if additions.dict {
        let offset = next_field();
        (*ty).tp_dictoffset = if (*base).tp_itemsize == 0 { offset } else { -POINTER_SIZE };
    }
    if additions.weakrefs {
        (*ty).tp_weaklistoffset = next_field();
    }
    (*ty).tp_basicsize = size;
    (*ty).tp_itemsize = (*base).tp_itemsize;
    (*ty).tp_getset = subtype_getsets(additions.dict, additions.weakrefs);

    (*ty).tp_alloc = Some(PyType_GenericAlloc);
    (*ty).tp_dealloc = Some(subtype_dealloc);
    if PyType_IS_GC(base) || size > (*base).tp_basicsize {
        (*ty).tp_flags.insert(TypeFlags::HAVE_GC);
        (*ty).tp_free = Some(PyObject_GC_Del);
        (*ty).tp_traverse = Some(subtype_traverse);
        (*ty).tp_clear = Some(subtype_clear);
    } else {
        (*ty).tp_free = Some(PyObject_Free);
    }
    Ok(())
}

/// Calls `__set_name__` on each attribute that has it.
unsafe fn set_names(ty: *mut PyTypeObject) -> PyResult<()> {
    let pairs = dict_pairs((*ty).tp_dict).map(|(name, value)| (Owned::new_ref(name), Owned::new_ref(value)));
    for (name, value) in pairs.collect::<Vec<_>>() {
        let Some(set_name) = lookup_special(*value, id!("__set_name__"))? else { continue };
        if call(*set_name, &[ty.cast(), *name]).is_err() {
            let (kind, class) = (type_name(*value), name_of(ty));
            return Err(raise_from_current(|| {
                raise!(
                    PyExc_RuntimeError,
                    "Error calling __set_name__ on '{kind:.100}' instance {} in '{class:.100}'",
                    Repr(*name)
                )
            }));
        }
    }
    Ok(())
}

/// `super(class, class).__init_subclass__(**kwargs)`.
unsafe fn init_subclass(class: *mut PyObject, kwargs: *mut PyObject) -> PyResult<()> {
    let parent = call((&raw mut PySuper_Type).cast(), &[class, class])?;
    _PyObject_FastCallDict(*getattr(*parent, id!("__init_subclass__"))?, null(), 0, kwargs).owned().map(drop)
}
