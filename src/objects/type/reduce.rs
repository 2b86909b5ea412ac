//! `object.__reduce_ex__`: how pickle and copy take an ordinary instance apart (Objects/typeobject.c).

use super::*;

unsafe fn import_copyreg() -> PyResult {
    match PyImport_GetModule(id!("copyreg")).found()? {
        Some(module) => Ok(Owned::steal(module)),
        None => PyImport_Import(id!("copyreg")).owned(),
    }
}

unsafe fn cannot_pickle(object: *mut PyObject) -> PyResult {
    raise!(PyExc_TypeError, "can't pickle {:.200} objects", type_name(object))
}

/// The list of all the `__slots__` of a class and its bases, if it has one. `copyreg` caches it on the class.
unsafe fn _PyType_GetSlotNames(ty: *mut PyTypeObject) -> PyResult<Option<Owned>> {
    let cached = PyDict_GetItemWithError((*ty).tp_dict, id!("__slotnames__")).found()?;
    let names = cached
        .map_or_else(|| call_method(*import_copyreg()?, id!("_slotnames"), &[ty.cast()]), |names| names.into_py())?;
    if *names == Py_None() || PyList_Check(*names) {
        Ok(PyList_Check(*names).then_some(names))
    } else if cached.is_some() {
        let (class, found) = (name_of(ty), type_name(*names));
        raise!(PyExc_TypeError, "{class:.200}.__slotnames__ should be a list or None, not {found:.200}")
    } else {
        raise!(PyExc_TypeError, "copyreg._slotnames didn't return a list or None")
    }
}

/// With `must_be_whole`, nothing else will restore the object, so it may not have C fields that the state leaves out.
unsafe fn _PyObject_GetState(object: *mut PyObject, must_be_whole: bool) -> PyResult {
    if let Some(getstate) = lookup_attr(object, id!("__getstate__"))? {
        return call(*getstate, &[]);
    }
    if must_be_whole && (*Py_TYPE(object)).tp_itemsize != 0 {
        return cannot_pickle(object);
    }
    let has_attributes =
        _PyObject_GetDictPtr(object).as_ref().is_some_and(|&dict| !dict.is_null() && PyDict_GET_SIZE(dict) > 0);
    let state = if has_attributes { getattr(object, id!("__dict__"))? } else { Owned::none() };
    let names = _PyType_GetSlotNames(Py_TYPE(object))?;
    let (ty, count) = (Py_TYPE(object), names.as_ref().map_or(0, |names| Py_SIZE(**names)));
    let fields = count + isize::from((*ty).tp_dictoffset != 0) + isize::from((*ty).tp_weaklistoffset != 0);
    if must_be_whole && (*ty).tp_basicsize > PyBaseObject_Type.tp_basicsize + fields * POINTER_SIZE {
        return cannot_pickle(object);
    }
    let Some(names) = names.filter(|_| count > 0) else { return Ok(state) };
    let slots = PyDict_New().owned()?;
    for index in 0..count {
        let name = Owned::new_ref(PyList_GET_ITEM(*names, index));
        if let Some(value) = lookup_attr(object, *name)? {
            PyDict_SetItem(*slots, *name, *value).check()?;
        }
        if Py_SIZE(*names) != count {
            return raise!(PyExc_RuntimeError, "__slotsname__ changed size during iteration");
        }
    }
    if PyDict_GET_SIZE(*slots) > 0 { tuple_of([state, slots]) } else { Ok(state) }
}

/// The positional and keyword arguments for `__new__`, if the class asks for any.
unsafe fn _PyObject_GetNewArguments(object: *mut PyObject) -> PyResult<Option<(Owned, Option<Owned>)>> {
    let expect = |passed: bool, value: *mut PyObject, complaint: &str| {
        if passed {
            Ok(Owned::new_ref(value))
        } else {
            raise!(PyExc_TypeError, "{complaint}, not '{:.200}'", type_name(value))
        }
    };
    if let Some(method) = lookup_special(object, id!("__getnewargs_ex__"))? {
        let pair = call(*method, &[])?;
        expect(PyTuple_Check(*pair), *pair, "__getnewargs_ex__ should return a tuple")?;
        let &[args, kwargs] = tuple_items(*pair) else {
            return raise!(
                PyExc_ValueError,
                "__getnewargs_ex__ should return a tuple of length 2, not {}",
                Py_SIZE(*pair)
            );
        };
        return Ok(Some((
            expect(PyTuple_Check(args), args, "first item of the tuple returned by __getnewargs_ex__ must be a tuple")?,
            Some(expect(
                PyDict_Check(kwargs),
                kwargs,
                "second item of the tuple returned by __getnewargs_ex__ must be a dict",
            )?),
        )));
    }
    let Some(method) = lookup_special(object, id!("__getnewargs__"))? else { return Ok(None) };
    let args = call(*method, &[])?;
    Ok(Some((expect(PyTuple_Check(*args), *args, "__getnewargs__ should return a tuple")?, None)))
}

/// Protocol 2 and later: `(constructor, arguments, state, list items, dict items)`.
unsafe fn reduce_newobj(object: *mut PyObject) -> PyResult {
    if (*Py_TYPE(object)).tp_new.is_none() {
        return cannot_pickle(object);
    }
    let new_arguments = _PyObject_GetNewArguments(object)?;
    let (copyreg, class) = (import_copyreg()?, Owned::new_ref(Py_TYPE(object)));
    let (constructor, arguments) = match &new_arguments {
        Some((args, Some(kwargs))) if has_keywords(**kwargs) => {
            (id!("__newobj_ex__"), (class, args, kwargs).into_py()?)
        }
        Some((args, _)) => (id!("__newobj__"), new_tuple(&[&[*class], tuple_items(**args)].concat())?),
        None => (id!("__newobj__"), tuple_of([class])?),
    };
    let constructor = getattr(*copyreg, constructor)?;
    let (is_list, is_dict) = (PyList_Check(object), PyDict_Check(object));
    let state = _PyObject_GetState(object, new_arguments.is_none() && !is_list && !is_dict)?;
    let list_items = is_list.then(|| PyObject_GetIter(object).owned()).transpose()?;
    let dict_items = is_dict.then(|| PyObject_GetIter(*call_method(object, id!("items"), &[])?).owned()).transpose()?;
    (constructor, arguments, state, list_items, dict_items).into_py()
}

unsafe fn _common_reduce(object: *mut PyObject, protocol: c_int) -> PyResult {
    if protocol >= 2 {
        return reduce_newobj(object);
    }
    call_method(*import_copyreg()?, id!("_reduce_ex"), &[object, *protocol.into_py()?])
}

pub(super) unsafe fn object___reduce___impl(object: *mut PyObject) -> PyResult {
    _common_reduce(object, 0)
}

pub(super) unsafe fn object___reduce_ex___impl(object: *mut PyObject, protocol: c_int) -> PyResult {
    let name = id!("__reduce__");
    if let Some(reduce) = lookup_attr(object, name)?
        && *getattr(Py_TYPE(object).cast(), name)? != _PyType_Lookup(&raw mut PyBaseObject_Type, name)
    {
        return call(*reduce, &[]);
    }
    _common_reduce(object, protocol)
}
