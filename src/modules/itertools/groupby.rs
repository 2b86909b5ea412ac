//! `groupby` (Modules/itertoolsmodule.c).

use super::*;

#[repr(C)]
struct Groupby {
    ob_base: PyObject,
    it: *mut PyObject,
    keyfunc: *mut PyObject,
    /// The key of the newest group.
    tgtkey: *mut PyObject,
    /// The item that has been read but not yielded, and its key; or both NULL.
    currkey: *mut PyObject,
    currvalue: *mut PyObject,
    /// The one group that may still yield. Only compared, so not counted.
    currgrouper: *mut Grouper,
}

#[repr(C)]
struct Grouper {
    ob_base: PyObject,
    parent: *mut Groupby,
    tgtkey: *mut PyObject,
}

unsafe fn groupby_new(ty: *mut PyTypeObject, iterable: *mut PyObject, key: *mut PyObject) -> PyResult {
    let it = iterator_of(iterable)?;
    new_gc_object(ty, |ob_base| Groupby { ob_base, it: it.into_raw(), keyfunc: Py_NewRef(key), ..std::mem::zeroed() })
}

/// Steals both. The old ones are released only when the new ones are both in place.
unsafe fn set_current(this: *mut Groupby, key: *mut PyObject, value: *mut PyObject) {
    let old_value = (&raw mut (*this).currvalue).replace(value);
    Py_XSETREF(&raw mut (*this).currkey, key);
    Py_XDECREF(old_value);
}

unsafe fn groupby_step(this: *mut Groupby) -> PyResult<()> {
    let value = pull((*this).it)?;
    let key = if (*this).keyfunc == Py_None() { value.clone() } else { call((*this).keyfunc, &[*value])? };
    set_current(this, key.into_raw(), value.into_raw());
    Ok(())
}

unsafe fn groupby_next(this: *mut Groupby) -> PyResult {
    (*this).currgrouper = null_mut();
    let key = loop {
        match Owned::new_ref_or_none((*this).currkey) {
            Some(key) if (*this).tgtkey.is_null() || !items_equal((*this).tgtkey, *key)? => break key,
            _ => groupby_step(this)?,
        }
    };
    Py_XSETREF(&raw mut (*this).tgtkey, Py_NewRef(*key));
    let group = grouper_new(&raw mut GROUPER, GroupbyArg(this), *key)?;
    tuple_of([key, group])
}

unsafe fn groupby_reduce(this: *mut Groupby) -> PyResult {
    let Groupby { it, keyfunc, tgtkey, currkey, currvalue, .. } = *this;
    if tgtkey.is_null() || currkey.is_null() {
        return (Py_TYPE(this), (it, keyfunc)).into_py();
    }
    let state = (currkey, currvalue, tgtkey).into_py();
    (Py_TYPE(this), (it, keyfunc), state?).into_py()
}

unsafe fn groupby_restore(this: *mut Groupby, key: *mut PyObject, value: *mut PyObject, group_key: *mut PyObject) {
    set_current(this, Py_NewRef(key), Py_NewRef(value));
    Py_XSETREF(&raw mut (*this).tgtkey, Py_NewRef(group_key));
}

unsafe fn groupby_setstate(this: *mut PyObject, state: *mut PyObject) -> PyResult<()> {
    unpack_state!(this, state, groupby_restore: "state(key, value, group_key, /)")
}

pub(super) static mut GROUPBY: PyTypeObject = tool_type!(Groupby: it, keyfunc, tgtkey, currkey, currvalue;
    c"itertools.groupby", "groupby(iterable, key=None)\n\nYield (key, iterator) for each run of items with equal keys.";
    new: newfunc!(groupby_new: "groupby(iterable, key=None)"),
    next: groupby_next, reduce: groupby_reduce, setstate: groupby_setstate);

instance_argument!(GroupbyArg: Groupby, GROUPBY);

unsafe fn grouper_new(ty: *mut PyTypeObject, GroupbyArg(parent): GroupbyArg, key: *mut PyObject) -> PyResult {
    let group = new_gc_object(ty, |ob_base| Grouper { ob_base, parent: Py_NewRef(parent), tgtkey: Py_NewRef(key) })?;
    (*parent).currgrouper = group.cast();
    Ok(group)
}

unsafe fn grouper_next(group: *mut Grouper) -> PyResult<Option<Owned>> {
    let parent = (*group).parent;
    if (*parent).currgrouper != group {
        return Ok(None);
    }
    while (*parent).currkey.is_null() {
        groupby_step(parent)?;
    }
    if !items_equal((*group).tgtkey, (*parent).currkey)? {
        return Ok(None);
    }
    let value = Owned::new_ref_or_none((*parent).currvalue);
    set_current(parent, null_mut(), null_mut());
    Ok(value)
}

unsafe fn grouper_reduce(group: *mut Grouper) -> PyResult {
    if (*(*group).parent).currgrouper != group {
        return reduce_exhausted();
    }
    (Py_TYPE(group), ((*group).parent, (*group).tgtkey)).into_py()
}

pub(super) static mut GROUPER: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC),
    ..tool_type!(Grouper: parent, tgtkey; c"itertools._grouper", "The items of one group.";
        new: newfunc!(grouper_new [ANONYMOUS]: "_grouper(parent, key, /)"), next: grouper_next, reduce: grouper_reduce)
};
