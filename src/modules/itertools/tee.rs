//! `tee` (Modules/itertoolsmodule.c). The copies walk one linked list of buffers, and the slowest keeps it alive.

use super::*;

const LINKCELLS: usize = 57;

#[repr(C)]
struct TeeData {
    ob_base: PyObject,
    it: *mut PyObject,
    numread: u32,
    running: bool,
    nextlink: *mut TeeData,
    values: [*mut PyObject; LINKCELLS],
}

#[repr(C)]
struct Tee {
    ob_base: PyObject,
    data: *mut TeeData,
    index: usize,
    weakreflist: *mut PyObject,
}

unsafe fn new_link(it: *mut PyObject) -> PyResult {
    new_gc_object(&raw mut TEE_DATA, |ob_base| TeeData { ob_base, it: Py_XNewRef(it), ..std::mem::zeroed() })
}

unsafe fn buffered<'a>(link: *mut TeeData) -> &'a [*mut PyObject] {
    c_slice((&raw const (*link).values).cast(), (*link).numread as Py_ssize_t)
}

unsafe fn store(link: *mut TeeData, item: Owned) {
    (*link).values[(*link).numread as usize] = item.into_raw();
    (*link).numread += 1;
}

/// The first copy to get to an item reads it for all.
unsafe fn teedataobject_getitem(link: *mut TeeData, index: usize) -> PyResult<Option<Owned>> {
    while index >= buffered(link).len() && !(*link).it.is_null() {
        if (*link).running {
            return raise!(PyExc_RuntimeError, "cannot re-enter the tee iterator");
        }
        let _link = Owned::new_ref(link);
        (*link).running = true;
        let item = pull((*link).it);
        (*link).running = false;
        store(link, item?);
        if Py_REFCNT(link) == 1 {
            return Ok(None);
        }
    }
    Ok(buffered(link).get(index).map(|&item| Owned::new_ref(item)))
}

unsafe fn teedataobject_new(_: *mut PyTypeObject, it: *mut PyObject, values: ListArg, next: *mut PyObject) -> PyResult {
    let object = new_link(it)?;
    let (link, values) = (object.cast::<TeeData>(), list_items(*values));
    let is_linked = values.len() == LINKCELLS && Py_TYPE(next) == &raw mut TEE_DATA;
    if values.len() > LINKCELLS || !is_linked && next != Py_None() || !PyIter_Check(it) {
        return raise!(PyExc_ValueError, "Invalid arguments");
    }
    values.iter().for_each(|&item| store(link, Owned::new_ref(item)));
    if is_linked {
        (*link).nextlink = Py_NewRef(next).cast();
    }
    Ok(object)
}

unsafe fn teedataobject_reduce(link: *mut TeeData) -> PyResult {
    (Py_TYPE(link), ((*link).it, buffered(link).to_vec(), (*link).nextlink)).into_py()
}

unsafe fn teedataobject_clear(link: *mut TeeData) {
    Py_CLEAR(&raw mut (*link).it);
    let values = buffered(link);
    (*link).numread = 0;
    values.iter().for_each(|&item| Py_DECREF(item));
    Py_CLEAR(&raw mut (*link).nextlink);
}

unsafe fn teedataobject_traverse(link: *mut TeeData, visit: visitproc, arg: *mut c_void) -> c_int {
    Py_VISIT!(visit, arg, (*link).it, (*link).nextlink);
    for &item in buffered(link) {
        Py_VISIT!(visit, arg, item);
    }
    0
}

pub(super) static mut TEE_DATA: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(|link| dealloc_nested(link, || teedataobject_clear(link))),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"A buffer that the copies of a tee share.".as_ptr(),
    tp_traverse: traverseproc!(teedataobject_traverse),
    tp_clear: inquiry!(teedataobject_clear),
    tp_methods: methods![teedataobject_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_new: newfunc!(teedataobject_new [ANONYMOUS]: "_tee_dataobject(iterator, values, next, /)"),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<TeeData>(c"itertools._tee_dataobject")
};

unsafe fn tee_at(link: Owned, index: usize) -> PyResult {
    new_gc_object(&raw mut TEE, |ob_base| Tee { ob_base, data: link.into_raw().cast(), index, weakreflist: null_mut() })
}

unsafe fn tee_copy(this: *mut Tee) -> PyResult {
    tee_at(Owned::new_ref((*this).data), (*this).index)
}

unsafe fn tee_new(_: *mut PyTypeObject, iterable: *mut PyObject) -> PyResult {
    let it = iterator_of(iterable)?;
    if Py_TYPE(*it) == &raw mut TEE { tee_copy(it.cast()) } else { tee_at(new_link(*it)?, 0) }
}

unsafe fn tee_next(this: *mut Tee) -> PyResult<Option<Owned>> {
    let (link, index) = ((*this).data, (*this).index);
    if index == buffered(link).len()
        && index < LINKCELLS
        && !(*link).it.is_null()
        && !(*link).running
        && let Some(item) = ready_item((*link).it)
    {
        store(link, item);
    }
    let Some(&item) = buffered(link).get(index) else { return read_on(this) };
    (*this).index = index + 1;
    Ok(Some(Owned::new_ref(item)))
}

#[inline(never)]
unsafe fn read_on(this: *mut Tee) -> PyResult<Option<Owned>> {
    while (*this).index == LINKCELLS {
        let link = (*this).data;
        if (*link).nextlink.is_null() {
            let _link = Owned::new_ref(link);
            Py_XSETREF(&raw mut (*link).nextlink, new_link((*link).it)?.into_raw().cast());
        } else {
            (*this).index = 0;
            Py_SETREF(&raw mut (*this).data, Py_NewRef((*link).nextlink));
        }
    }
    let index = (*this).index;
    Ok(teedataobject_getitem((*this).data, index)?.inspect(|_| (*this).index = index + 1))
}

unsafe fn tee_reduce(this: *mut Tee) -> PyResult {
    (Py_TYPE(this), (empty_tuple(),), ((*this).data, (*this).index)).into_py()
}

instance_argument!(TeeDataArg: TeeData, TEE_DATA);

unsafe fn tee_restore(this: *mut Tee, link: TeeDataArg, index: c_int) -> PyResult<()> {
    if index as usize > LINKCELLS {
        return raise!(PyExc_ValueError, "Index out of range");
    }
    (*this).index = index as usize;
    Py_SETREF(&raw mut (*this).data, Py_NewRef(link.0));
    Ok(())
}

unsafe fn tee_setstate(this: *mut PyObject, state: *mut PyObject) -> PyResult<()> {
    unpack_state!(this, state, tee_restore: "state(data, index, /)")
}

unsafe fn tee_dealloc(this: *mut Tee) {
    dealloc_nested(this, || {
        if !(*this).weakreflist.is_null() {
            PyObject_ClearWeakRefs(this.cast());
        }
        Py_DECREF((*this).data);
    });
}

pub(super) static mut TEE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(tee_dealloc),
    tp_getattro: None,
    tp_flags: type_flags!(HAVE_GC),
    tp_weaklistoffset: field_offset!(Tee, weakreflist),
    ..tool_type!(Tee: data; c"itertools._tee", "An iterator that can be copied.";
        new: newfunc!(tee_new [UNPACK]: "_tee(iterable, /)"), next: tee_next, reduce: tee_reduce, setstate: tee_setstate,
        more: [tee_copy: "__copy__()", "Return an independent iterator at the same place.";])
};

pub(super) unsafe fn tee(_: *mut PyObject, iterable: *mut PyObject, count: Py_ssize_t) -> PyResult {
    if count < 0 {
        return raise!(PyExc_ValueError, "n must be >= 0");
    }
    let copies = PyTuple_New(count).owned()?;
    for index in 0..count {
        let copy = if index > 0 {
            call_method(PyTuple_GET_ITEM(*copies, index - 1), id!("__copy__"), &[])?
        } else {
            let it = iterator_of(iterable)?;
            if lookup_attr(*it, id!("__copy__"))?.is_some() { it } else { tee_new(&raw mut TEE, *it)? }
        };
        PyTuple_SET_ITEM(*copies, index, copy.into_raw());
    }
    Ok(copies)
}
