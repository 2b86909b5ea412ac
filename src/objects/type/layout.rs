//! Which classes have instances of the same shape, and so can be combined or exchanged (Objects/typeobject.c).

use super::*;

/// Whether instances of `ty` hold more than those of `base`, not counting a dict and a weak reference list that a
/// class statement put at the end.
unsafe fn extra_ivars(ty: *mut PyTypeObject, base: *mut PyTypeObject) -> bool {
    let mut size = (*ty).tp_basicsize;
    if (*ty).tp_itemsize != 0 || (*base).tp_itemsize != 0 {
        return size != (*base).tp_basicsize || (*ty).tp_itemsize != (*base).tp_itemsize;
    }
    for (own, inherited) in
        [((*ty).tp_weaklistoffset, (*base).tp_weaklistoffset), ((*ty).tp_dictoffset, (*base).tp_dictoffset)]
    {
        if is_heap_type(ty) && own != 0 && inherited == 0 && own + POINTER_SIZE == size {
            size = own;
        }
    }
    size != (*base).tp_basicsize
}

/// The most derived ancestor that added to the instance's C struct.
pub(super) unsafe fn solid_base(ty: *mut PyTypeObject) -> *mut PyTypeObject {
    let ancestors: Vec<_> = base_chain(ty).collect();
    ancestors.iter().rfold(&raw mut PyBaseObject_Type, |solid, &ty| if extra_ivars(ty, solid) { ty } else { solid })
}

/// The base whose instance layout extends those of all the others. `bases` is not empty.
pub(super) unsafe fn best_base(bases: *mut PyObject) -> PyResult<*mut PyTypeObject> {
    let mut best = types_in(bases)[0];
    for &base in types_in(bases) {
        if !PyType_Check(base) {
            return raise!(PyExc_TypeError, "bases must be types");
        }
        ensure_type_ready(base)?;
        if !PyType_HasFeature(base, TypeFlags::BASETYPE) {
            return raise!(PyExc_TypeError, "type '{:.100}' is not an acceptable base type", name_of(base));
        }
        if base == best {
            continue;
        }
        let (winner, candidate) = (solid_base(best), solid_base(base));
        if PyType_IsSubtype(winner, candidate) == 0 {
            if PyType_IsSubtype(candidate, winner) == 0 {
                return raise!(PyExc_TypeError, "multiple bases have instance lay-out conflict");
            }
            best = base;
        }
    }
    Ok(best)
}

unsafe fn compatible_with_tp_base(child: *mut PyTypeObject) -> bool {
    let shape = |ty: *mut PyTypeObject| {
        ((*ty).tp_dictoffset, (*ty).tp_weaklistoffset, (*ty).tp_basicsize, (*ty).tp_itemsize, PyType_IS_GC(ty))
    };
    let parent = (*child).tp_base;
    !parent.is_null()
        && shape(child) == shape(parent)
        && ((*child).tp_dealloc == Some(subtype_dealloc) || (*child).tp_dealloc == (*parent).tp_dealloc)
}

/// For two classes with the same `tp_base`.
unsafe fn same_slots_added(a: *mut PyTypeObject, b: *mut PyTypeObject) -> bool {
    if !is_heap_type(a) || !is_heap_type(b) {
        return false;
    }
    let mut size = (*(*a).tp_base).tp_basicsize;
    for offsets in [[(*a).tp_dictoffset, (*b).tp_dictoffset], [(*a).tp_weaklistoffset, (*b).tp_weaklistoffset]] {
        if offsets == [size; 2] {
            size += POINTER_SIZE;
        }
    }
    let (slots_a, slots_b) = ((*as_heap_type(a)).ht_slots, (*as_heap_type(b)).ht_slots);
    if !slots_a.is_null() && !slots_b.is_null() {
        if PyObject_RichCompareBool(slots_a, slots_b, Py_EQ) != 1 {
            return false;
        }
        size += POINTER_SIZE * Py_SIZE(slots_a);
    }
    size == (*a).tp_basicsize && size == (*b).tp_basicsize
}

/// Whether memory laid out for `old` may be treated as an instance of `new`.
pub(super) unsafe fn compatible_for_assignment(
    old: *mut PyTypeObject,
    new: *mut PyTypeObject,
    attribute: &str,
) -> PyResult<()> {
    let origin = |ty| base_chain(ty).find(|&ty| !compatible_with_tp_base(ty)).unwrap_or(ty);
    let (old_origin, new_origin) = (origin(old), origin(new));
    let difference = if (*new).tp_free != (*old).tp_free {
        "deallocator"
    } else if new_origin == old_origin
        || (*new_origin).tp_base == (*old_origin).tp_base && same_slots_added(new_origin, old_origin)
    {
        return Ok(());
    } else {
        "object layout"
    };
    raise!(PyExc_TypeError, "{attribute} assignment: '{}' {difference} differs from '{}'", name_of(new), name_of(old))
}
