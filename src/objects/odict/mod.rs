//! `OrderedDict`: the order that it keeps beside its dict, and its C API (Objects/odictobject.c).
//!
//! The order is a doubly linked list of nodes. `od_fast_nodes` maps the index of a dict entry to its node, and is
//! rebuilt whenever the dict has a new table. Code that calls `dict`'s own methods can put the two out of step; that
//! must give errors, never a dangling node, so a node is freed only through its one place in `od_fast_nodes`.

mod iterator;
mod protocols;

pub use iterator::*;
pub use protocols::*;

use crate::python::*;

/// An end of the order, or a direction along it.
type End = usize;
const FIRST: End = 0;
const LAST: End = 1;

#[repr(C)]
struct Node {
    key: *mut PyObject,
    hash: Py_hash_t,
    neighbours: [*mut Node; 2],
}

#[repr(C)]
struct PyODictObject {
    od_dict: PyDictObject,
    od_ends: [*mut Node; 2],
    od_fast_nodes: *mut *mut Node,
    od_fast_nodes_size: Py_ssize_t,
    /// The table that `od_fast_nodes` was built for.
    od_resize_sentinel: *mut PyDictKeysObject,
    /// Changes whenever the order does. While it stands, no node has been freed.
    od_state: usize,
    od_inst_dict: *mut PyObject,
    od_weakreflist: *mut PyObject,
}

type ODict = *mut PyODictObject;

unsafe fn attach(od: ODict, node: *mut Node, end: End) {
    let (old, other) = ((*od).od_ends[end], 1 - end);
    ((*node).neighbours[end], (*node).neighbours[other]) = (null_mut(), old);
    *(if old.is_null() { &raw mut (*od).od_ends[other] } else { &raw mut (*old).neighbours[end] }) = node;
    (*od).od_ends[end] = node;
    (*od).od_state += 1;
}

unsafe fn detach(od: ODict, node: *mut Node) {
    for (end, other) in [(FIRST, LAST), (LAST, FIRST)] {
        let neighbour = (*node).neighbours[end];
        let link =
            if neighbour.is_null() { &raw mut (*od).od_ends[end] } else { &raw mut (*neighbour).neighbours[other] };
        *link = (*node).neighbours[other];
    }
    (*od).od_state += 1;
}

/// Each key in order, with its hash. It ends in an error if the order changes meanwhile.
unsafe fn ordered_keys(od: ODict) -> impl Iterator<Item = PyResult<(Owned, Py_hash_t)>> {
    let (mut node, state) = ((*od).od_ends[FIRST], (*od).od_state);
    std::iter::from_fn(move || {
        (!node.is_null()).then(|| {
            check_order_unchanged(od, state)?;
            let Node { key, hash, neighbours } = *node;
            node = neighbours[LAST];
            Ok((Owned::new_ref(key), hash))
        })
    })
}

unsafe fn check_order_unchanged(od: ODict, state: usize) -> PyResult<()> {
    if (*od).od_state == state { Ok(()) } else { raise!(PyExc_RuntimeError, "OrderedDict mutated during iteration") }
}

#[inline(always)]
unsafe fn entry_index(od: ODict, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Option<Py_ssize_t>> {
    match dict_lookup(od.cast(), key, hash, &mut null_mut()) {
        DKIX_ERROR => Err(Raised),
        index => Ok((index >= 0).then_some(index)),
    }
}

unsafe fn fast_nodes_are_current(od: ODict) -> bool {
    let keys = (*od).od_dict.ma_keys;
    (*od).od_resize_sentinel == keys && (*od).od_fast_nodes_size == (*keys).dk_size
}

/// Rebuilds `od_fast_nodes`. It gives up, for the caller to try again, if a comparison changes the dict.
#[cold]
unsafe fn _odict_resize(od: ODict) -> PyResult<()> {
    let (keys, state, version) = ((*od).od_dict.ma_keys, (*od).od_state, (*od).od_dict.ma_version_tag);
    let size = (*keys).dk_size;
    let places = PyMem_Calloc(size as usize, size_of::<*mut Node>()).cast::<*mut Node>();
    if places.is_null() {
        return no_memory();
    }
    let mut node = (*od).od_ends[FIRST];
    while !node.is_null() {
        let index = entry_index(od, *Owned::new_ref((*node).key), (*node).hash);
        if index.is_err() || (*od).od_state != state || (*od).od_dict.ma_version_tag != version {
            PyMem_Free(places.cast());
            return index.map(drop);
        }
        index?.inspect(|&index| *places.offset(index) = node);
        node = (*node).neighbours[LAST];
    }
    PyMem_Free((*od).od_fast_nodes.cast());
    ((*od).od_fast_nodes, (*od).od_fast_nodes_size, (*od).od_resize_sentinel) = (places, size, keys);
    Ok(())
}

/// Where the node of a key belongs, if the dict has that key.
unsafe fn node_place(od: ODict, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Option<*mut *mut Node>> {
    loop {
        let Some(index) = entry_index(od, key, hash)? else { return Ok(None) };
        if fast_nodes_are_current(od) {
            return Ok(Some((*od).od_fast_nodes.offset(index)));
        }
        _odict_resize(od)?;
    }
}

unsafe fn _odict_add_new_node(od: ODict, key: *mut PyObject, hash: Py_hash_t) -> PyResult<()> {
    let place = node_place(od, key, hash)?.ok_or_else(|| key_error::<Raised>(key))?;
    if (*place).is_null() {
        let node = PyObject_Malloc(size_of::<Node>()).cast::<Node>().check().or_else(|_| no_memory::<PyResult<_>>())?;
        ((*node).key, (*node).hash, *place) = (Py_NewRef(key), hash, node);
        attach(od, node, LAST);
    }
    Ok(())
}

unsafe fn free_node(node: *mut Node) {
    let key = (*node).key;
    PyObject_Free(node.cast());
    Py_DECREF(key);
}

/// Takes a key out of the order, but not out of the dict.
unsafe fn _odict_clear_node(od: ODict, key: *mut PyObject, hash: Py_hash_t) -> PyResult<()> {
    if let Some(node) = node_place(od, key, hash)?.map(|place| place.replace(null_mut())).filter(|node| !node.is_null())
    {
        detach(od, node);
        free_node(node);
    }
    Ok(())
}

unsafe fn _odict_clear_nodes(od: ODict) {
    let mut node = (*od).od_ends[FIRST];
    PyMem_Free((*od).od_fast_nodes.cast());
    ((*od).od_fast_nodes, (*od).od_fast_nodes_size, (*od).od_ends) = (null_mut(), 0, [null_mut(); 2]);
    (*od).od_state += 1;
    while !node.is_null() {
        let next = (*node).neighbours[LAST];
        free_node(std::mem::replace(&mut node, next));
    }
}

unsafe fn odict_store(od: ODict, key: *mut PyObject, hash: Py_hash_t, value: *mut PyObject) -> PyResult<()> {
    insertdict(od.cast(), key, hash, value)?;
    _odict_add_new_node(od, key, hash).inspect_err(|_| {
        let error = FetchedError::take();
        _PyDict_DelItem_KnownHash(od.cast(), key, hash);
        error.chain();
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyODict_New() -> *mut PyObject {
    PyDict_Type.tp_new.unwrap_unchecked()(&raw mut PyODict_Type, null_mut(), null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyODict_SetItem(od: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    c_result(|| odict_store(od.cast(), key, quick_hash(key)?, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyODict_DelItem(od: *mut PyObject, key: *mut PyObject) -> c_int {
    c_result(|| {
        let hash = quick_hash(key)?;
        _odict_clear_node(od.cast(), key, hash).map(|()| _PyDict_DelItem_KnownHash(od, key, hash))
    })
}
