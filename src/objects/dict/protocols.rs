//! `dict`: its slots, methods and type object (Objects/dictobject.c).

use super::*;

unsafe extern "C" fn dict_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    if ty == &raw mut PyDict_Type {
        return PyDict_New();
    }
    c_result(|| {
        let instance = new_instance(ty)?;
        let dict = instance.cast::<PyDictObject>();
        (*dict).ma_version_tag = next_dict_version();
        (*dict).ma_keys = new_keys_object(PyDict_MINSIZE)?;
        Ok(instance)
    })
}

unsafe extern "C" fn dict_init(dict: *mut PyObject, args: *mut PyObject, keywords: *mut PyObject) -> c_int {
    dict_update_common(dict, tuple_items(args), keywords, "dict").into_c()
}

unsafe fn dict_update(dict: *mut PyObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult<()> {
    dict_update_common(dict, args, keywords, "update")
}

unsafe fn dict_repr(dict: *mut PyDictObject) -> PyResult {
    let Some(_scope) = ReprScope::enter(dict)? else { return new_str("{...}") };
    let mut writer = TextWriter::new();
    writer.push_ascii("{")?;
    for (number, entry) in dict_entries(dict).enumerate() {
        let (key, value) = (Owned::new_ref(entry.me_key), Owned::new_ref(entry.me_value));
        if number > 0 {
            writer.push_ascii(", ")?;
        }
        writer.push_str(*PyObject_Repr(*key).owned()?)?;
        writer.push_ascii(": ")?;
        writer.push_str(*PyObject_Repr(*value).owned()?)?;
    }
    writer.push_ascii("}")?;
    writer.finish()
}

unsafe fn dict_length(dict: *mut PyDictObject) -> Py_ssize_t {
    (*dict).ma_used
}

#[inline]
pub unsafe fn dict_subscript(dict: *mut PyObject, key: *mut PyObject) -> PyResult {
    match dict_find(dict, key)? {
        Some(value) => Ok(Owned::new_ref(value)),
        None => missing_key(dict, key),
    }
}

#[inline(never)]
unsafe fn missing_key(dict: *mut PyObject, key: *mut PyObject) -> PyResult {
    if !PyDict_CheckExact(dict)
        && let Some(handler) = lookup_special(dict, id!("__missing__"))?
    {
        return call(*handler, &[key]);
    }
    key_error(key)
}

unsafe extern "C" fn dict_ass_sub(dict: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    if value.is_null() { PyDict_DelItem(dict, key) } else { dict_set(dict.cast(), key, value).into_c() }
}

pub unsafe fn dict_equal(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    if PyDict_GET_SIZE(left) != PyDict_GET_SIZE(right) {
        return Ok(false);
    }
    for entry in dict_entries(left) {
        if super::keys::dict_has_plainly(right.cast(), entry) {
            continue;
        }
        let (key, mine) = (Owned::new_ref(entry.me_key), Owned::new_ref(entry.me_value));
        match dict_find_hashed(right, *key, entry.me_hash)? {
            Some(theirs) if items_equal(*mine, theirs)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

unsafe fn dict_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyDict_Check(left) || !PyDict_Check(right) || !matches!(op, Py_EQ | Py_NE) {
        return Ok(Owned::not_implemented());
    }
    (dict_equal(left, right)? == (op == Py_EQ)).into_py()
}

unsafe fn dict___contains__(dict: *mut PyObject, key: *mut PyObject) -> PyResult<bool> {
    PyDict_Contains(dict, key).truth()
}

unsafe fn dict_get_impl(dict: *mut PyObject, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    Ok(Owned::new_ref(dict_find(dict, key)?.unwrap_or(default)))
}

unsafe fn dict_setdefault_impl(dict: *mut PyObject, key: *mut PyObject, default: *mut PyObject) -> *mut PyObject {
    Py_XNewRef(PyDict_SetDefault(dict, key, default))
}

unsafe fn dict_pop(dict: *mut PyObject, key: *mut PyObject, default: *mut PyObject) -> *mut PyObject {
    _PyDict_Pop(dict, key, default)
}

unsafe fn dict_popitem(dict: *mut PyDictObject) -> PyResult {
    // Allocate first: a collection could empty the dict.
    let pair = PyTuple_New(2).owned()?;
    if (*dict).ma_used == 0 {
        return raise!(PyExc_KeyError, "popitem(): dictionary is empty");
    }
    stop_sharing(dict)?;
    let keys = (*dict).ma_keys;
    let last = used_entries(keys).iter().rposition(|entry| !entry.me_value.is_null()).unwrap_or(0) as Py_ssize_t;
    let (key, value) = delitem_common(dict, last)?;
    // The entry can be used again, but `dk_usable` stays: the slot is still taken by a dummy.
    (*keys).dk_nentries = last;
    _PyTuple_ITEMS(*pair).cast::<[Owned; 2]>().write([key, value]);
    Ok(pair)
}

unsafe fn dict_fromkeys_impl(class: *mut PyObject, keys: *mut PyObject, value: *mut PyObject) -> *mut PyObject {
    _PyDict_FromKeys(class, keys, value)
}

unsafe fn dict_clear(dict: *mut PyObject) {
    PyDict_Clear(dict);
}

unsafe fn dict_copy(dict: *mut PyObject) -> *mut PyObject {
    PyDict_Copy(dict)
}

unsafe fn dict_sizeof(dict: *mut PyDictObject) -> Py_ssize_t {
    _PyDict_SizeOf(dict)
}

const DICT_METHODS: *mut PyMethodDef = methods![
    dict___contains__ [COEXIST]: "__contains__($self, key, /)", "Return whether key is in the dict.";
    dict_subscript [COEXIST]: "__getitem__(key, /)", "Return self[key].";
    dict_sizeof: "__sizeof__()", "Return the size of the dict in memory, in bytes.";
    dict_get_impl: "get($self, key, default=None, /)", "Return the value of key, or default if it has none.";
    dict_setdefault_impl: "setdefault($self, key, default=None, /)",
        "Return the value of key, first setting it to default if it has none.";
    dict_pop: "pop(key[, default], /)", "Remove key and return its value, or return default if it has none.";
    dict_popitem: "popitem()", "Remove and return the newest (key, value) pair.";
    dictkeys_new: "keys()", "Return a set-like view of the keys.";
    dictitems_new: "items()", "Return a set-like view of the (key, value) pairs.";
    dictvalues_new: "values()", "Return a view of the values.";
    dict_update: "update(*other, **items)", "Store the items of a mapping or of pairs, then the keyword arguments.";
    dict_fromkeys_impl: "fromkeys($type, iterable, value=None, /)", "Return a dict that maps each key to value.";
    dict_clear: "clear()", "Remove every item.";
    dict_copy: "copy()", "Return a shallow copy.";
];

#[unsafe(no_mangle)]
pub static mut PyDict_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(dict_dealloc),
    tp_repr: reprfunc!(dict_repr),
    tp_as_sequence: static_table!(PySequenceMethods { sq_contains: Some(PyDict_Contains) }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(dict_length),
        mp_subscript: binaryfunc!(dict_subscript),
        mp_ass_subscript: Some(dict_ass_sub),
    }),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE | DICT_SUBCLASS),
    tp_doc: c"dict([mapping or pairs], **items)\n\nA mapping that remembers the order of insertion.".as_ptr(),
    tp_traverse: Some(dict_traverse),
    tp_clear: inquiry!(dict_clear),
    tp_richcompare: richcmpfunc!(dict_richcompare),
    tp_iter: getiterfunc!(dict_iter),
    tp_methods: DICT_METHODS,
    tp_init: Some(dict_init),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(dict_new),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyDictObject>(c"dict")
};
