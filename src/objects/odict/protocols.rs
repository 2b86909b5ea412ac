//! `OrderedDict`: its slots and methods (Objects/odictobject.c). For a subclass, they go through its own
//! `__getitem__`, `__setitem__` and `__delitem__`.

use super::*;

unsafe fn mutablemapping_add_pairs(od: *mut PyObject, pairs: *mut PyObject) -> PyResult<()> {
    iterate(pairs)?.try_for_each(|pair| {
        let mut parts = iterate(*pair?)?;
        let key = parts.next().unwrap_or_else(|| raise!(PyExc_ValueError, "need more than 0 values to unpack"))?;
        let value = parts.next().unwrap_or_else(|| raise!(PyExc_ValueError, "need more than 1 value to unpack"))?;
        if parts.next().transpose()?.is_some() {
            return raise!(PyExc_ValueError, "too many values to unpack (expected 2)");
        }
        PyObject_SetItem(od, *key, *value).status()
    })
}

unsafe fn update_from(od: *mut PyObject, source: *mut PyObject) -> PyResult<()> {
    if PyDict_CheckExact(source) {
        return mutablemapping_add_pairs(od, *PyDict_Items(source).owned()?);
    }
    if let Some(keys) = lookup_attr(source, id!("keys"))? {
        return iterate(*call(*keys, &[])?)?.try_for_each(|key| {
            let key = key?;
            PyObject_SetItem(od, *key, *PyObject_GetItem(source, *key).owned()?).status()
        });
    }
    match lookup_attr(source, id!("items"))? {
        Some(items) => mutablemapping_add_pairs(od, *call(*items, &[])?),
        None => mutablemapping_add_pairs(od, source),
    }
}

unsafe fn mutablemapping_update(od: *mut PyObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult<()> {
    if args.len() > 1 {
        return raise!(PyExc_TypeError, "update() takes at most 1 positional argument ({} given)", args.len());
    }
    args.iter().chain([&keywords]).filter(|source| !source.is_null()).try_for_each(|&source| update_from(od, source))
}

unsafe fn odict_init(od: *mut PyObject, args: *mut PyObject, keywords: *mut PyObject) -> PyResult<()> {
    if Py_SIZE(args) > 1 {
        return raise!(PyExc_TypeError, "expected at most 1 arguments, got {}", Py_SIZE(args));
    }
    mutablemapping_update(od, tuple_items(args), keywords)
}

unsafe extern "C" fn odict_mp_ass_sub(od: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    if value.is_null() { PyODict_DelItem(od, key) } else { PyODict_SetItem(od, key, value) }
}

unsafe fn OrderedDict_fromkeys_impl(class: *mut PyObject, keys: *mut PyObject, value: *mut PyObject) -> *mut PyObject {
    _PyDict_FromKeys(class, keys, value)
}

unsafe fn get_if_present(od: *mut PyObject, key: *mut PyObject) -> PyResult<Option<Owned>> {
    PySequence_Contains(od, key).truth()?.then(|| PyObject_GetItem(od, key).owned()).transpose()
}

unsafe fn OrderedDict_setdefault_impl(od: *mut PyObject, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    let found = if PyODict_CheckExact(od) {
        dict_find(od, key)?.map(|it| Owned::new_ref(it))
    } else {
        get_if_present(od, key)?
    };
    found.map_or_else(|| PyObject_SetItem(od, key, default).check().map(|_| Owned::new_ref(default)), Ok)
}

unsafe fn _odict_popkey_hash(od: ODict, key: *mut PyObject, hash: Py_hash_t, default: *mut PyObject) -> PyResult {
    _odict_clear_node(od, key, hash)?;
    let value = if PyODict_CheckExact(od) { dict_take(od.cast(), key, hash)? } else { get_if_present(od.cast(), key)? };
    if !PyODict_CheckExact(od) && value.is_some() {
        PyObject_DelItem(od.cast(), key).check()?;
    }
    value.or_else(|| Owned::new_ref_or_none(default)).ok_or_else(|| key_error(key))
}

unsafe fn odict_pop(od: ODict, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    _odict_popkey_hash(od, key, quick_hash(key)?, default)
}

unsafe fn OrderedDict_popitem_impl(od: ODict, last: bool) -> PyResult {
    let node = (*od).od_ends[End::from(last)];
    if node.is_null() {
        return raise!(PyExc_KeyError, "dictionary is empty");
    }
    let key = Owned::new_ref((*node).key);
    let value = _odict_popkey_hash(od, *key, (*node).hash, null_mut())?;
    tuple_of([key, value])
}

unsafe fn OrderedDict_move_to_end_impl(od: ODict, key: *mut PyObject, last: bool) -> PyResult<()> {
    let end = End::from(last);
    let place = if (*od).od_ends[end].is_null() { None } else { node_place(od, key, quick_hash(key)?)? };
    let node = place.map(|place| *place).filter(|node| !node.is_null()).ok_or_else(|| key_error::<Raised>(key))?;
    if node != (*od).od_ends[end] {
        detach(od, node);
        attach(od, node, end);
    }
    Ok(())
}

unsafe fn odict_clear(od: ODict) {
    PyDict_Clear(od.cast());
    _odict_clear_nodes(od);
}

unsafe fn odict_copy(od: ODict) -> PyResult {
    let is_exact = PyODict_CheckExact(od);
    let copy = if is_exact { PyODict_New().owned() } else { call(Py_TYPE(od).cast(), &[]) }?;
    for entry in ordered_keys(od) {
        let (key, hash) = entry?;
        if is_exact {
            odict_store(copy.cast(), *key, hash, *value_of(od, *key)?)?;
        } else {
            PyObject_SetItem(*copy, *key, *PyObject_GetItem(od.cast(), *key).owned()?).check()?;
        }
    }
    Ok(copy)
}

unsafe fn items_iterator(od: *mut PyObject) -> PyResult {
    if PyODict_CheckExact(od) {
        return odictiter_new(od.cast(), Part::Items, false);
    }
    Ok(iterate(*call_method(od, id!("items"), &[])?)?.0)
}

unsafe fn odict_repr(od: *mut PyObject) -> PyResult {
    let name = CText(_PyType_Name(Py_TYPE(od)));
    if PyDict_GET_SIZE(od) == 0 {
        return text!("{name}()");
    }
    let Some(_scope) = ReprScope::enter(od)? else { return new_str("...") };
    text!("{name}({})", Repr(*PySequence_List(*items_iterator(od)?).owned()?))
}

unsafe fn odict_reduce(od: *mut PyObject) -> PyResult {
    let attributes = getattr(od, id!("__dict__"))?;
    let state = (PyObject_Size(*attributes).check()? > 0).then_some(attributes);
    (Py_TYPE(od), empty_tuple(), state, (), items_iterator(od)?).into_py()
}

unsafe fn _odict_keys_equal(left: ODict, right: ODict) -> PyResult<bool> {
    let (mut left, mut right) = (ordered_keys(left), ordered_keys(right));
    loop {
        match (left.next().transpose()?, right.next().transpose()?) {
            (Some((mine, _)), Some((theirs, _))) if items_equal(*mine, *theirs)? => {}
            (mine, theirs) => return Ok(mine.is_none() && theirs.is_none()),
        }
    }
}

/// Order counts only between two ordered dicts.
unsafe fn odict_richcompare(od: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    if !PyDict_Check(other) || !matches!(op, Py_EQ | Py_NE) {
        return Ok(Owned::not_implemented());
    }
    let is_equal = dict_equal(od, other)? && (!PyODict_Check(other) || _odict_keys_equal(od.cast(), other.cast())?);
    (is_equal == (op == Py_EQ)).into_py()
}

unsafe fn odict_sizeof(od: ODict) -> usize {
    let nodes = if (*od).od_ends[FIRST].is_null() { 0 } else { PyDict_GET_SIZE(od) as usize };
    _PyDict_SizeOf(od.cast()) as usize
        + (*od).od_fast_nodes_size as usize * size_of::<*mut Node>()
        + nodes * size_of::<Node>()
}

unsafe fn odict_iter<const REVERSED: bool>(od: ODict) -> PyResult {
    odictiter_new(od, Part::Keys, REVERSED)
}

unsafe fn odictkeys_new(od: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(od, &raw mut PyODictKeys_Type)
}

unsafe fn odictvalues_new(od: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(od, &raw mut PyODictValues_Type)
}

unsafe fn odictitems_new(od: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(od, &raw mut PyODictItems_Type)
}

unsafe fn odict_traverse(od: ODict, visit: visitproc, arg: *mut c_void) -> c_int {
    Py_VISIT!(visit, arg, (*od).od_inst_dict);
    let mut node = (*od).od_ends[FIRST];
    while !node.is_null() {
        Py_VISIT!(visit, arg, (*node).key);
        node = (*node).neighbours[LAST];
    }
    dict_traverse(od.cast(), visit, arg)
}

unsafe fn odict_tp_clear(od: ODict) {
    Py_CLEAR(&raw mut (*od).od_inst_dict);
    odict_clear(od);
}

unsafe fn odict_dealloc(od: ODict) {
    dealloc_extended_dict(od.cast(), || {
        if !(*od).od_weakreflist.is_null() {
            PyObject_ClearWeakRefs(od.cast());
        }
        Py_XDECREF((*od).od_inst_dict);
        _odict_clear_nodes(od);
    });
}

const ODICT_METHODS: *mut PyMethodDef = methods![
    OrderedDict_fromkeys_impl: "fromkeys($type, /, iterable, value=None)", "Return an ordered dict that maps each key to value.";
    odict_sizeof: "__sizeof__()", "Return the size of the dict in memory, in bytes.";
    odict_reduce: "__reduce__()", "Return the state, for pickling.";
    OrderedDict_setdefault_impl: "setdefault($self, /, key, default=None)",
        "Return the value of key, first setting it to default if it has none.";
    odict_pop: "pop(key[, default])", "Remove key and return its value, or return default if it has none.";
    OrderedDict_popitem_impl: "popitem($self, /, last=True)", "Remove and return the last, or the first, (key, value) pair.";
    odictkeys_new: "keys()", "Return a set-like view of the keys.";
    odictvalues_new: "values()", "Return a view of the values.";
    odictitems_new: "items()", "Return a set-like view of the (key, value) pairs.";
    mutablemapping_update: "update(*other, **items)", "Store the items of a mapping or of pairs, then the keyword arguments.";
    odict_clear: "clear()", "Remove every item.";
    odict_copy: "copy()", "Return a shallow copy.";
    odict_iter::<true>: "__reversed__()", "Return an iterator from the last key to the first.";
    OrderedDict_move_to_end_impl: "move_to_end($self, /, key, last=True)", "Make key the last, or the first.";
];

#[unsafe(no_mangle)]
pub static mut PyODict_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(odict_dealloc),
    tp_repr: reprfunc!(odict_repr),
    tp_as_mapping: static_table!(PyMappingMethods { mp_ass_subscript: Some(odict_mp_ass_sub) }),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"A dict whose order can be changed, and counts in comparisons.".as_ptr(),
    tp_traverse: traverseproc!(odict_traverse),
    tp_clear: inquiry!(odict_tp_clear),
    tp_richcompare: richcmpfunc!(odict_richcompare),
    tp_weaklistoffset: field_offset!(PyODictObject, od_weakreflist),
    tp_iter: getiterfunc!(odict_iter::<false>),
    tp_methods: ODICT_METHODS,
    tp_getset: getsets!["__dict__" => get_instance_dict, set_instance_dict;],
    tp_base: &raw mut PyDict_Type,
    tp_dictoffset: field_offset!(PyODictObject, od_inst_dict),
    tp_init: objobjargproc!(odict_init),
    ..PyTypeObject::new::<PyODictObject>(c"collections.OrderedDict")
};
