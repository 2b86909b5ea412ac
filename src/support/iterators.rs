//! What the many small iterator types have in common.

use crate::python::*;

/// The type of an iterator with GC that owns `fields`: `iterator_type!(enumobject, c"enumerate", next; en_sit)`.
macro_rules! iterator_type {
    ($ty:ty, $name:expr, $next:expr; $($field:ident),+) => {
        PyTypeObject {
            tp_dealloc: {
                unsafe extern "C" fn dealloc(object: *mut PyObject) {
                    dealloc_nested(object, || { $(Py_XDECREF((*object.cast::<$ty>()).$field);)+ });
                }
                Some(dealloc)
            },
            tp_getattro: Some(PyObject_GenericGetAttr),
            tp_flags: type_flags!(HAVE_GC),
            tp_traverse: traverse_fields!($ty: $($field),+),
            tp_iter: Some(PyObject_SelfIter),
            tp_iternext: $next,
            tp_free: Some(PyObject_GC_Del),
            ..PyTypeObject::new::<$ty>($name)
        }
    };
}

/// The deallocator of a GC type whose instances can be nested to any depth. A subclass written in Python has been
/// through the trashcan already, and must not go twice.
#[inline(always)]
pub unsafe fn dealloc_nested<T>(object: *mut T, release: impl FnOnce()) {
    PyObject_GC_UnTrack(object.cast());
    if PyType_HasFeature(Py_TYPE(object), TypeFlags::HEAPTYPE) {
        release();
        return free_instance(object);
    }
    trashcan(object, || {
        release();
        free_instance(object);
    });
}

/// The same for a type that is freed often but seldom nested: it leaves the trashcan alone until the stack is low.
#[inline(always)]
pub unsafe fn dealloc_rarely_nested<T>(object: *mut T, release: impl FnOnce()) {
    #[cold]
    #[inline(never)]
    unsafe fn near_the_end<T>(object: *mut T, release: impl FnOnce()) {
        dealloc_nested(object, release);
    }
    if native_stack_may_be_low() {
        return near_the_end(object, release);
    }
    PyObject_GC_UnTrack(object.cast());
    release();
    free_instance(object);
}

/// `Py_XDECREF` of a field of a type without GC, which cannot go in the trashcan. A tuple goes in its stead.
pub unsafe fn release_nested(field: *mut PyObject) {
    let Some(field) = (!field.is_null()).then(|| Owned::steal(field)) else { return };
    if native_stack_is_low() {
        let error = FetchedError::take();
        let holder = (field,).into_py();
        error.restore();
        drop(holder);
    }
}

/// A tracked instance of a GC type, or of a subclass, whose fields `fill` gives from the header.
#[inline(always)]
pub unsafe fn new_gc_object<T>(ty: *mut PyTypeObject, fill: impl FnOnce(PyObject) -> T) -> PyResult {
    let is_plain = !PyType_HasFeature(ty, TypeFlags::HEAPTYPE) && (*ty).tp_basicsize == size_of::<T>() as Py_ssize_t;
    let object = if is_plain { _PyObject_GC_New(ty).owned()? } else { new_instance(ty)? };
    object.cast::<T>().write(fill(PyObject_HEAD_INIT(ty)));
    if is_plain {
        _PyObject_GC_TRACK(*object);
    }
    Ok(object)
}

/// The tuple that an iterator keeps for its results, if nobody else still has it, so that it may be refilled.
#[inline(always)]
pub unsafe fn reusable_tuple(tuple: *mut PyObject) -> Option<Owned> {
    if Py_REFCNT(tuple) != 1 {
        return None;
    }
    // The collector may have untracked it for what it held before.
    if !likely(_PyObject_GC_IS_TRACKED(tuple)) {
        _PyObject_GC_TRACK(tuple);
    }
    Some(Owned::new_ref(tuple))
}

/// `(first, second)`, in `spare` if that is free.
#[inline(always)]
pub unsafe fn recycled_pair(spare: *mut PyObject, first: Owned, second: Owned) -> PyResult {
    let Some(pair) = reusable_tuple(spare) else { return tuple_of([first, second]) };
    drop(_PyTuple_ITEMS(spare).cast::<[Owned; 2]>().replace([first, second]));
    Ok(pair)
}

/// `__reduce__` for an iterator that is pickled as a list of what it has left. It uses up `copy`.
pub unsafe fn reduce_to_remaining_items(copy: Owned) -> PyResult {
    let items = PySequence_List(*copy).owned()?;
    (builtin_named(id!("iter")), (items,)).into_py()
}

/// `__reduce__` for an iterator that has nothing left.
pub unsafe fn reduce_exhausted() -> PyResult {
    (builtin_named(id!("iter")), (empty_tuple(),)).into_py()
}

/// Lets go of what an iterator walked, and gives NULL. Being apart, it spares a `tp_iternext` from saving registers.
#[cold]
#[inline(never)]
pub unsafe fn end_iteration<T>(source: *mut *mut T) -> *mut PyObject {
    Py_CLEAR(source);
    null_mut()
}

/// The next item, for a `tp_iternext` that ends when its source does: the error may be no exception at all.
#[inline(always)]
pub unsafe fn pull(iterator: *mut PyObject) -> PyResult {
    if let Some(item) = ready_item(iterator) {
        return Ok(item);
    }
    // Iterators can wrap each other to any depth, with no Python frame in between.
    check_native_stack(c" while iterating")?;
    let item = (*Py_TYPE(iterator)).tp_iternext.unwrap_unchecked()(iterator);
    if likely(!item.is_null()) { Ok(Owned::steal(item)) } else { Err(Raised) }
}

/// The next item, for a `tp_iternext` that goes on after its source ends.
#[inline(always)]
pub unsafe fn pull_or_end(iterator: *mut PyObject) -> PyResult<Option<Owned>> {
    pull(iterator).map(Some).or_else(|_| end_or_error())
}

/// A parameter type that takes instances of one static type: `instance_argument!(DequeArg: DequeObject, DEQUE)`.
macro_rules! instance_argument {
    ($name:ident: $layout:ty, $class:ident) => {
        struct $name(*mut $layout);

        impl FromArg for $name {
            unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
                if PyObject_TypeCheck(argument, &raw mut $class) {
                    return Ok($name(argument.cast()));
                }
                site.mismatch(&CText($class.tp_name).to_string(), argument)
            }
        }
    };
}
