//! The method resolution order: C3 linearization, and changing `__bases__` (Objects/typeobject.c).

use super::layout::{best_base, compatible_for_assignment, solid_base};
use super::subclasses::{add_all_subclasses, held_subclasses, remove_all_subclasses};
use super::update::update_all_slots;
use super::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_IsSubtype(ty: *mut PyTypeObject, base: *mut PyTypeObject) -> c_int {
    if (*ty).tp_mro.is_null() {
        return type_is_subtype_base_chain(ty, base).into();
    }
    // MROs are short, so `contains`, which is built for long slices, would be slower.
    types_in((*ty).tp_mro).iter().position(|&class| class == base).map_or(0, |_| 1)
}

/// For a type that has no MRO yet.
#[cold]
unsafe fn type_is_subtype_base_chain(ty: *mut PyTypeObject, base: *mut PyTypeObject) -> bool {
    base == &raw mut PyBaseObject_Type || base_chain(ty).any(|class| class == base)
}

unsafe fn class_name(class: *mut PyObject) -> PyResult<Option<Owned>> {
    let name = lookup_attr(class, id!("__name__"))?.map_or_else(|| PyObject_Repr(class).owned(), Ok)?;
    Ok(PyUnicode_Check(*name).then_some(name))
}

unsafe fn check_duplicates(bases: &[*mut PyObject]) -> PyResult<()> {
    let Some((_, &base)) = bases.iter().enumerate().find(|&(index, base)| bases[index + 1..].contains(base)) else {
        return Ok(());
    };
    match class_name(base)? {
        Some(name) => raise!(PyExc_TypeError, "duplicate base class {}", Chars(*name)),
        None => raise!(PyExc_TypeError, "duplicate base class"),
    }
}

/// Names the classes that each want to come next.
unsafe fn set_mro_error(lists: &[&[*mut PyObject]]) -> PyResult<()> {
    let mut heads = Vec::<Owned>::new();
    for &head in lists.iter().filter_map(|list| list.first()) {
        if heads.iter().all(|seen| **seen != head) {
            heads.push(Owned::new_ref(head));
        }
    }
    let names = heads.iter().map(|head| Ok(class_name(**head)?.map_or("?".into(), |name| Chars(*name).to_string())));
    let names = names.collect::<PyResult<Vec<String>>>()?.join(", ");
    raise!(PyExc_TypeError, "Cannot create a consistent method resolution\norder (MRO) for bases {names}")
}

/// The first list that has `class` after its head.
pub fn tail_with(lists: &[&[*mut PyObject]], class: *mut PyObject) -> Option<usize> {
    lists.iter().position(|list| list.get(1..).is_some_and(|tail| tail.contains(&class)))
}

/// C3: keep taking the first head of a list that stands in no list's tail.
unsafe fn pmerge(merged: &mut Vec<Owned>, lists: &mut [&[*mut PyObject]]) -> PyResult<()> {
    while lists.iter().any(|list| !list.is_empty()) {
        let Some(&next) = lists.iter().filter_map(|list| list.first()).find(|&&head| tail_with(lists, head).is_none())
        else {
            return set_mro_error(lists);
        };
        merged.push(Owned::new_ref(next));
        for list in lists.iter_mut() {
            *list = list.strip_prefix(&[next]).unwrap_or(list);
        }
    }
    Ok(())
}

/// The default MRO, as a tuple.
unsafe fn mro_implementation(ty: *mut PyTypeObject) -> PyResult {
    ensure_type_ready(ty)?;
    let bases = Owned::new_ref((*ty).tp_bases);
    if let Some(&base) = types_in(*bases).iter().find(|&&base| (*base).tp_mro.is_null()) {
        return raise!(PyExc_TypeError, "Cannot extend an incomplete type '{:.100}'", name_of(base));
    }
    if let &[base] = types_in(*bases) {
        let inherited = Owned::new_ref((*base).tp_mro);
        let item = |index| if index == 0 { ty.cast() } else { PyTuple_GET_ITEM(*inherited, index - 1) };
        return tuple_from_fn(Py_SIZE(*inherited) + 1, |index| Py_NewRef(item(index))).owned();
    }
    check_duplicates(tuple_items(*bases))?;
    let mut lists: Vec<_> = types_in(*bases).iter().map(|&base| tuple_items((*base).tp_mro)).collect();
    lists.push(tuple_items(*bases));
    let mut merged = vec![Owned::new_ref(ty)];
    pmerge(&mut merged, &mut lists)?;
    tuple_from_fn(merged.len() as Py_ssize_t, |index| merged[index as usize].clone().into_raw()).owned()
}

pub(super) unsafe fn type_mro_impl(ty: *mut PyTypeObject) -> PyResult {
    PySequence_List(*mro_implementation(ty)?).owned()
}

/// A metaclass may name any classes whose C code can work on this type's instances.
unsafe fn mro_check(ty: *mut PyTypeObject, mro: *mut PyObject) -> PyResult<()> {
    let solid = solid_base(ty);
    for &class in types_in(mro) {
        if !PyType_Check(class) {
            return raise!(PyExc_TypeError, "mro() returned a non-class ('{:.500}')", type_name(class));
        }
        if PyType_IsSubtype(solid, solid_base(class)) == 0 {
            return raise!(PyExc_TypeError, "mro() returned base with unsuitable layout ('{:.500}')", name_of(class));
        }
    }
    Ok(())
}

unsafe fn overrides_mro(metatype: *mut PyTypeObject) -> bool {
    let default = &raw mut PyType_Type;
    metatype != default && _PyType_Lookup(metatype, id!("mro")) != _PyType_Lookup(default, id!("mro"))
}

unsafe fn mro_invoke(ty: *mut PyTypeObject) -> PyResult {
    if !overrides_mro(Py_TYPE(ty)) {
        return mro_implementation(ty);
    }
    let mro = PySequence_Tuple(*call_special(id!("mro"), &[ty.cast()]).owned()?).owned()?;
    mro_check(ty, *mro)?;
    Ok(mro)
}

/// Changes reach a type only through its bases. So if its lookups may depend on any other class, it is not cached.
unsafe fn type_mro_modified(ty: *mut PyTypeObject) {
    let uncached = |&class: &*mut PyTypeObject| !PyType_HasFeature(class, TypeFlags::HAVE_VERSION_TAG);
    if overrides_mro(Py_TYPE(ty)) || types_in((*ty).tp_mro).iter().any(uncached) {
        (*ty).tp_flags.remove(TypeFlags::HAVE_VERSION_TAG);
    }
    PyType_Modified(ty);
}

/// The record of one replaced `tp_mro`, by which it can be put back.
pub(super) struct MroChange {
    ty: Owned,
    new: Owned,
    old: Option<Owned>,
}

/// Computes and stores `tp_mro`. `None` if the metaclass's `mro()` itself caused a newer one to be stored.
pub(super) unsafe fn mro_internal(ty: *mut PyTypeObject) -> PyResult<Option<MroChange>> {
    let before = Owned::new_ref_or_none((*ty).tp_mro);
    let new = mro_invoke(ty)?;
    if (*ty).tp_mro != before.as_raw() {
        return Ok(None);
    }
    let old = Owned::steal_or_none((&raw mut (*ty).tp_mro).replace(new.clone().into_raw()));
    type_mro_modified(ty);
    Ok(Some(MroChange { ty: Owned::new_ref(ty), new, old }))
}

unsafe fn mro_hierarchy(ty: *mut PyTypeObject, changes: &mut Vec<MroChange>) -> PyResult<()> {
    check_native_stack(c" while computing an MRO")?;
    let Some(change) = mro_internal(ty)? else { return Ok(()) };
    changes.push(change);
    held_subclasses(ty).iter().try_for_each(|subclass| mro_hierarchy(subclass.cast(), changes))
}

unsafe fn check_new_bases(ty: *mut PyTypeObject, bases: *mut PyObject) -> PyResult<()> {
    let name = name_of(ty);
    if !PyTuple_Check(bases) {
        return raise!(PyExc_TypeError, "can only assign tuple to {name}.__bases__, not {}", type_name(bases));
    }
    if Py_SIZE(bases) == 0 {
        return raise!(PyExc_TypeError, "can only assign non-empty tuple to {name}.__bases__, not ()");
    }
    for &base in types_in(bases) {
        if !PyType_Check(base) {
            return raise!(PyExc_TypeError, "{name}.__bases__ must be tuple of classes, not '{}'", type_name(base));
        }
        // During a metaclass's `mro()`, the MRO and the chain of `tp_base` can disagree.
        if PyType_IsSubtype(base, ty) != 0 || type_is_subtype_base_chain(base, ty) {
            return raise!(PyExc_TypeError, "a __bases__ item causes an inheritance cycle");
        }
    }
    Ok(())
}

/// `cls.__bases__ = bases`. Each step may run a metaclass's `mro()`, which may assign `__bases__` again; the
/// innermost assignment then stands.
pub(super) unsafe fn type_set_bases(ty: *mut PyTypeObject, bases: *mut PyObject) -> PyResult<()> {
    attributes::check_set_special_type_attr(ty, bases, "__bases__")?;
    check_new_bases(ty, bases)?;
    let base = best_base(bases)?;
    compatible_for_assignment((*ty).tp_base, base, "__bases__")?;

    let old_bases = Owned::steal((&raw mut (*ty).tp_bases).replace(Py_NewRef(bases)));
    let old_base = Owned::steal((&raw mut (*ty).tp_base).replace(Py_NewRef(base)));
    let mut changes = Vec::new();
    if mro_hierarchy(ty, &mut changes).is_err() {
        for MroChange { ty, new, old } in changes.into_iter().rev() {
            let ty = ty.cast::<PyTypeObject>();
            if (*ty).tp_mro == *new {
                PyType_Modified(ty);
                Py_SETREF(&raw mut (*ty).tp_mro, old.into_raw());
            }
        }
        if (*ty).tp_bases == bases {
            PyType_Modified(ty);
            Py_SETREF(&raw mut (*ty).tp_base, old_base.into_raw().cast());
            Py_SETREF(&raw mut (*ty).tp_bases, old_bases.into_raw());
        }
        return Err(Raised);
    }
    if (*ty).tp_bases == bases {
        remove_all_subclasses(ty, *old_bases);
        add_all_subclasses(ty, bases)?;
        update_all_slots(ty);
    }
    Ok(())
}
