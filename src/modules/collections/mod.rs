//! `_collections` (Modules/_collectionsmodule.c).

mod blocks;
mod defaultdict;
mod deque;
mod deque_iterator;

use crate::python::*;

/// Whether a mapping's class leaves a method of `dict` as it is.
unsafe fn inherits_from_dict(mapping: *mut PyObject, name: *mut PyObject) -> bool {
    PyDict_Check(mapping) && _PyType_Lookup(Py_TYPE(mapping), name) == _PyType_Lookup(&raw mut PyDict_Type, name)
}

unsafe fn _count_elements(_: *mut PyObject, counts: *mut PyObject, iterable: *mut PyObject) -> PyResult<()> {
    let (mut keys, zero, one) = (iterate(iterable)?, 0.into_py()?, 1.into_py()?);
    let plus_one = |count: Owned| match PyLong_CheckExact(*count).then(|| medium_value(*count)).flatten() {
        Some(count) => (count + 1).into_py(),
        None => PyNumber_Add(*count, *one).owned(),
    };
    if inherits_from_dict(counts, id!("get")) && inherits_from_dict(counts, id!("__setitem__")) {
        return keys.try_for_each(|key| {
            let key = key?;
            let hash = quick_hash(*key)?;
            let count = Owned::new_ref(dict_find_hashed(counts, *key, hash)?.unwrap_or(*zero));
            insertdict(counts.cast(), *key, hash, *plus_one(count)?)
        });
    }
    let get = getattr(counts, id!("get"))?;
    keys.try_for_each(|key| {
        let key = key?;
        PyObject_SetItem(counts, *key, *plus_one(call(*get, &[*key, *zero])?)?).status()
    })
}

static mut COLLECTIONS_MODULE: PyModuleDef = PyModuleDef::new(
    c"_collections",
    c"The native parts of the collections module.",
    methods![_count_elements: "_count_elements(mapping, iterable, /)", "Add one to the count of each item.";],
);

pub unsafe extern "C" fn PyInit__collections() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut COLLECTIONS_MODULE).owned()?;
        for ty in [
            &raw mut deque::DEQUE,
            &raw mut defaultdict::DEFAULTDICT,
            &raw mut PyODict_Type,
            &raw mut deque_iterator::DEQUE_ITERATOR,
            &raw mut deque_iterator::DEQUE_REVERSE_ITERATOR,
        ] {
            module_add_type(*module, ty)?;
        }
        Ok(module)
    })
}
