//! Weak references and the list of them that each referent heads (Objects/weakrefobject.c).
//!
//! ```text
//! referent -> [plain ref] <-> [plain proxy] <-> newest other <-> ... <-> oldest other
//! ```
//!
//! A reference or proxy with no callback is shared by all who ask for one, and stays at the front to be found.

mod proxy;
mod reference;

pub use proxy::*;
pub use reference::*;

use crate::python::*;

/// The references from `head` on. Borrowed, so nothing may run Python code while this is in use.
pub unsafe fn weak_references(head: *mut PyWeakReference) -> impl Iterator<Item = *mut PyWeakReference> {
    let live = |reference: *mut PyWeakReference| (!reference.is_null()).then_some(reference);
    std::iter::successors(live(head), move |&reference| live((*reference).wr_next))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyWeakref_GetWeakrefCount(head: *mut PyWeakReference) -> Py_ssize_t {
    weak_references(head).count() as Py_ssize_t
}

/// The shared reference and the shared proxy, each NULL if there is none.
unsafe fn get_basic_refs(referent: *mut PyObject) -> [*mut PyWeakReference; 2] {
    let head = *PyObject_GET_WEAKREFS_LISTPTR(referent);
    let is_plain = |reference: *mut PyWeakReference| !reference.is_null() && (*reference).wr_callback.is_null();
    let (reference, next) =
        if is_plain(head) && PyWeakref_CheckRefExact(head) { (head, (*head).wr_next) } else { (null_mut(), head) };
    [reference, if is_plain(next) && PyWeakref_CheckProxy(next) { next } else { null_mut() }]
}

/// A reference or proxy of type `ty`. `callback` may be NULL or `None`.
unsafe fn new_weakref(ty: *mut PyTypeObject, referent: *mut PyObject, callback: *mut PyObject) -> PyResult {
    if !PyType_SUPPORTS_WEAKREFS(Py_TYPE(referent)) {
        return raise!(PyExc_TypeError, "cannot create weak reference to '{}' object", type_name(referent));
    }
    let callback = if callback == Py_None() { null_mut() } else { callback };
    let shared_place = match ty {
        _ if !callback.is_null() => None,
        ty if ty == &raw mut _PyWeakref_RefType => Some(0),
        ty if ty == &raw mut _PyWeakref_ProxyType || ty == &raw mut _PyWeakref_CallableProxyType => Some(1),
        _ => None,
    };
    let shared = || shared_place.and_then(|place| Owned::new_ref_or_none(get_basic_refs(referent)[place]));
    if let Some(shared) = shared() {
        return Ok(shared);
    }
    let object = (*ty).tp_alloc.unwrap_or(PyType_GenericAlloc)(ty, 0).owned()?;
    let reference = object.cast::<PyWeakReference>();
    (*reference).wr_object = Py_None();
    // Allocating may have run the collector, and so any code at all.
    if let Some(shared) = shared() {
        return Ok(shared);
    }
    (*reference).hash = -1;
    (*reference).wr_object = referent;
    (*reference).wr_callback = Py_XNewRef(callback);
    let in_front = get_basic_refs(referent).into_iter().take(shared_place.unwrap_or(2));
    link_after(in_front.filter(|basic| !basic.is_null()).last().unwrap_or_default(), reference);
    Ok(object)
}

/// The pointer that leads to what follows `previous`, which is NULL for the start of the list.
unsafe fn link_from(previous: *mut PyWeakReference, referent: *mut PyObject) -> *mut *mut PyWeakReference {
    if previous.is_null() { PyObject_GET_WEAKREFS_LISTPTR(referent) } else { &raw mut (*previous).wr_next }
}

unsafe fn link_after(previous: *mut PyWeakReference, reference: *mut PyWeakReference) {
    let next = link_from(previous, (*reference).wr_object).replace(reference);
    (*reference).wr_prev = previous;
    (*reference).wr_next = next;
    if !next.is_null() {
        (*next).wr_prev = reference;
    }
}

/// Makes a reference dead, but leaves it its callback for the collector to call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyWeakref_ClearRef(reference: *mut PyWeakReference) {
    let referent = (&raw mut (*reference).wr_object).replace(Py_None());
    if referent == Py_None() {
        return;
    }
    let previous = (&raw mut (*reference).wr_prev).replace(null_mut());
    let next = (&raw mut (*reference).wr_next).replace(null_mut());
    *link_from(previous, referent) = next;
    if !next.is_null() {
        (*next).wr_prev = previous;
    }
}

unsafe fn clear_weakref(reference: *mut PyWeakReference) -> c_int {
    _PyWeakref_ClearRef(reference);
    Py_CLEAR(&raw mut (*reference).wr_callback);
    0
}

unsafe fn weakref_dealloc(reference: *mut PyWeakReference) {
    PyObject_GC_UnTrack(reference.cast());
    // Nothing may find a dead reference while it waits in the trashcan.
    _PyWeakref_ClearRef(reference);
    dealloc_rarely_nested(reference, move || Py_CLEAR(&raw mut (*reference).wr_callback));
}

/// The slots that references and proxies share.
const fn weak_type(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: destructor!(weakref_dealloc),
        tp_flags: type_flags!(HAVE_GC),
        tp_traverse: traverse_fields!(PyWeakReference: wr_callback),
        tp_clear: inquiry!(clear_weakref),
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<PyWeakReference>(name)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyWeakref_NewRef(referent: *mut PyObject, callback: *mut PyObject) -> *mut PyObject {
    new_weakref(&raw mut _PyWeakref_RefType, referent, callback).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyWeakref_NewProxy(referent: *mut PyObject, callback: *mut PyObject) -> *mut PyObject {
    let ty = if PyCallable_Check(referent) != 0 {
        &raw mut _PyWeakref_CallableProxyType
    } else {
        &raw mut _PyWeakref_ProxyType
    };
    new_weakref(ty, referent, callback).into_c()
}

/// Borrowed; `None` if the referent is dead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyWeakref_GetObject(reference: *mut PyObject) -> *mut PyObject {
    if reference.is_null() || !PyWeakref_Check(reference) {
        bad_internal_call()
    } else {
        PyWeakref_GET_OBJECT(reference)
    }
}

/// For a deallocator: makes every reference to the object dead, and only then calls their callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_ClearWeakRefs(object: *mut PyObject) {
    if object.is_null() || !PyType_SUPPORTS_WEAKREFS(Py_TYPE(object)) || Py_REFCNT(object) != 0 {
        return bad_internal_call();
    }
    let list = PyObject_GET_WEAKREFS_LISTPTR(object);
    let mut callbacks = Vec::new();
    while !(*list).is_null() {
        let reference = *list;
        _PyWeakref_ClearRef(reference);
        // A reference that is itself being destroyed gets no call.
        if !(*reference).wr_callback.is_null() && Py_REFCNT(reference) > 0 {
            let callback = (&raw mut (*reference).wr_callback).replace(null_mut());
            callbacks.push((Owned::steal(callback), Owned::new_ref(reference)));
        }
    }
    if callbacks.is_empty() {
        return;
    }
    let pending = FetchedError::take();
    for (callback, reference) in &callbacks {
        if call(**callback, &[**reference]).is_err() {
            PyErr_WriteUnraisable(**callback);
        }
    }
    drop(callbacks);
    pending.restore();
}

/// The referent, unless it is dead.
#[inline]
pub unsafe fn live_referent<T>(reference: *mut T) -> Option<Owned> {
    let referent = PyWeakref_GET_OBJECT(reference);
    (referent != Py_None()).then(|| Owned::new_ref(referent))
}
