//! `OrderedDict`: its iterator and views (Objects/odictobject.c).

use super::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Keys,
    Values,
    Items,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct odictiterobject {
    ob_base: PyObject,
    part: Part,
    is_reversed: bool,
    /// NULL once exhausted.
    di_odict: ODict,
    di_size: Py_ssize_t,
    di_state: usize,
    /// Good only while the dict's state is `di_state`.
    di_current: *mut Node,
    /// The pair that an iterator over items reuses.
    di_result: *mut PyObject,
}

pub(super) unsafe fn odictiter_new(od: ODict, part: Part, is_reversed: bool) -> PyResult {
    let pair = (part == Part::Items).then(|| ((), ()).into_py()).transpose()?;
    new_gc_object(&raw mut PyODictIter_Type, |ob_base| odictiterobject {
        ob_base,
        part,
        is_reversed,
        di_odict: Py_NewRef(od),
        di_size: PyDict_GET_SIZE(od),
        di_state: (*od).od_state,
        di_current: (*od).od_ends[if is_reversed { LAST } else { FIRST }],
        di_result: pair.into_raw(),
    })
}

/// The value of a key that is in the order, and so ought to be in the dict.
pub(super) unsafe fn value_of(od: ODict, key: *mut PyObject) -> PyResult {
    dict_find(od, key)?.map(|value| Owned::new_ref(value)).ok_or_else(|| key_error(key))
}

unsafe fn odictiter_iternext(iterator: *mut odictiterobject) -> PyResult<Option<Owned>> {
    let odictiterobject { di_odict: od, di_current: node, part, is_reversed, .. } = *iterator;
    let finish = move || Py_CLEAR(&raw mut (*iterator).di_odict);
    if od.is_null() || node.is_null() {
        finish();
        return Ok(None);
    }
    check_order_unchanged(od, (*iterator).di_state).inspect_err(|_| finish())?;
    if (*iterator).di_size != PyDict_GET_SIZE(od) {
        (*iterator).di_size = -1;
        return raise!(PyExc_RuntimeError, "OrderedDict changed size during iteration");
    }
    (*iterator).di_current = (*node).neighbours[if is_reversed { FIRST } else { LAST }];
    let key = Owned::new_ref((*node).key);
    if part == Part::Keys {
        return Ok(Some(key));
    }
    let value = value_of(Owned::new_ref(od).cast(), *key).inspect_err(|_| finish())?;
    if part == Part::Values { Ok(Some(value)) } else { recycled_pair((*iterator).di_result, key, value).map(Some) }
}

unsafe fn odictiter_reduce(iterator: *mut odictiterobject) -> PyResult {
    reduce_to_remaining_items(new_gc_object(&raw mut PyODictIter_Type, |ob_base| {
        Py_XINCREF((*iterator).di_odict);
        Py_XINCREF((*iterator).di_result);
        odictiterobject { ob_base, ..*iterator }
    })?)
}

#[unsafe(no_mangle)]
pub static mut PyODictIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: methods![odictiter_reduce: "__reduce__()", "Return the state, for pickling.";],
    ..iterator_type!(odictiterobject, c"odict_iterator", iternextfunc!(odictiter_iternext); di_odict, di_result)
};

unsafe fn view_iter<const REVERSED: bool>(view: *mut _PyDictViewObject) -> PyResult {
    let part = match Py_TYPE(view) {
        ty if ty == &raw mut PyODictKeys_Type => Part::Keys,
        ty if ty == &raw mut PyODictValues_Type => Part::Values,
        _ => Part::Items,
    };
    odictiter_new((*view).dv_dict.cast(), part, REVERSED)
}

const fn view_type(name: &'static CStr, base: *mut PyTypeObject) -> PyTypeObject {
    PyTypeObject {
        tp_iter: getiterfunc!(view_iter::<false>),
        tp_methods: methods![view_iter::<true>: "__reversed__()", "Return an iterator from the last to the first.";],
        tp_base: base,
        tp_flags: TypeFlags::empty(),
        ..PyTypeObject::new::<_PyDictViewObject>(name)
    }
}

#[unsafe(no_mangle)]
pub static mut PyODictKeys_Type: PyTypeObject = view_type(c"odict_keys", &raw mut PyDictKeys_Type);
#[unsafe(no_mangle)]
pub static mut PyODictValues_Type: PyTypeObject = view_type(c"odict_values", &raw mut PyDictValues_Type);
#[unsafe(no_mangle)]
pub static mut PyODictItems_Type: PyTypeObject = view_type(c"odict_items", &raw mut PyDictItems_Type);
