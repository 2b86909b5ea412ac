//! One collection (Modules/gcmodule.c).
//!
//! Subtract from each object's count the references that come from inside the generation. Whatever still has a count
//! is referred to from outside; that, and all it reaches, lives. The rest is cyclic garbage.

use std::time::Instant;

use super::list::GcList;
use super::{COLLECTOR, DebugFlags, OLDEST, garbage};
use crate::python::*;

#[inline(always)]
unsafe fn gc_refs(op: *mut PyObject) -> Py_ssize_t {
    _PyGCHead_REFS(_Py_AS_GC(op))
}

#[inline(always)]
unsafe fn set_gc_refs(op: *mut PyObject, refs: Py_ssize_t) {
    _PyGCHead_SET_REFS(_Py_AS_GC(op), refs);
}

/// Calls `visit` on each container that `op` refers to, in `tp_traverse`'s order.
#[inline(always)]
unsafe fn for_each_referent<F: FnMut(*mut PyObject)>(op: *mut PyObject, mut visit: F) {
    #[inline(always)]
    unsafe extern "C" fn visit_container<F: FnMut(*mut PyObject)>(op: *mut PyObject, visit: *mut c_void) -> c_int {
        if PyObject_IS_GC(op) {
            (*visit.cast::<F>())(op);
        }
        0
    }
    let context = (&raw mut visit).cast();
    if PyTuple_CheckExact(op) || PyList_CheckExact(op) {
        for &item in fast_items(op).iter().rev().filter(|item| !item.is_null()) {
            visit_container::<F>(item, context);
        }
    } else if PyDict_CheckExact(op) {
        visit_dict(op.cast(), visit_container::<F>, context);
    } else if (*Py_TYPE(op)).tp_traverse == Some(subtype_traverse) {
        visit_instance(op, visit_container::<F>, context);
    } else if let Some(traverse) = (*Py_TYPE(op)).tp_traverse {
        traverse(op, visit_container::<F>, context);
    }
}

unsafe fn update_refs(containers: GcList) {
    containers.iter().for_each(|op| set_gc_refs(op, Py_REFCNT(op)));
}

unsafe fn subtract_refs(containers: GcList) {
    for op in containers.iter() {
        for_each_referent(op, |referent| {
            // Objects of other generations hold a negative state.
            if gc_refs(referent) > 0 {
                (*_Py_AS_GC(referent)).gc_refs -= 2;
            }
        });
    }
}

/// [`update_refs`] and [`subtract_refs`] in one walk, for a list that has every tracked object. An object gets its
/// count when it is first met, on the list or as a referent.
unsafe fn count_outside_refs_of_all(containers: GcList) {
    for op in containers.iter() {
        if gc_refs(op) == GC_REACHABLE {
            set_gc_refs(op, Py_REFCNT(op));
        }
        for_each_referent(op, |referent| match gc_refs(referent) {
            1.. => (*_Py_AS_GC(referent)).gc_refs -= 2,
            GC_REACHABLE => set_gc_refs(referent, Py_REFCNT(referent) - 1),
            _ => {}
        });
    }
}

/// Leaves in `young` only what is reachable, and says how many objects that is.
///
/// `inert_dicts`, if given, collects the dicts that hold no container but tuples, which may not need tracking.
unsafe fn move_unreachable(
    young: GcList,
    unreachable: GcList,
    mut inert_dicts: Option<&mut Vec<*mut PyObject>>,
) -> Py_ssize_t {
    let (mut cursor, mut survivors) = (young.first(), 0);
    while let Some(op) = cursor {
        if gc_refs(op) == 0 {
            // Unreachable so far; an object later in the list may bring it back.
            cursor = unreachable.adopt_run(young, op, |op| {
                let is_unreferenced = gc_refs(op) == 0;
                if is_unreferenced {
                    set_gc_refs(op, GC_TENTATIVELY_UNREACHABLE);
                }
                is_unreferenced
            });
            continue;
        }
        set_gc_refs(op, GC_REACHABLE);
        let mut is_inert = true;
        for_each_referent(op, |referent| {
            is_inert &= PyTuple_CheckExact(referent);
            match gc_refs(referent) {
                0 => set_gc_refs(referent, 1),
                GC_TENTATIVELY_UNREACHABLE => {
                    young.adopt(referent);
                    set_gc_refs(referent, 1);
                }
                _ => {}
            }
        });
        cursor = young.after(op);
        if is_inert && PyTuple_CheckExact(op) {
            _PyTuple_MaybeUntrack(op);
        } else if is_inert
            && PyDict_CheckExact(op)
            && let Some(dicts) = &mut inert_dicts
            && dicts.try_reserve(1).is_ok()
        {
            dicts.push(op);
        }
        survivors += Py_ssize_t::from(_PyObject_GC_IS_TRACKED(op));
    }
    survivors
}

/// Whether the object has a finalizer, or has to do with weak references. Most garbage does not.
#[inline(always)]
unsafe fn needs_ceremony(op: *mut PyObject) -> bool {
    let ty = Py_TYPE(op);
    let has_weakrefs = PyType_SUPPORTS_WEAKREFS(ty) && !(*PyObject_GET_WEAKREFS_LISTPTR(op)).is_null();
    let is_weakref = || (*ty).tp_basicsize >= size_of::<PyWeakReference>() as Py_ssize_t && PyWeakref_Check(op);
    has_weakrefs || (*ty).tp_finalize.is_some() || (*ty).tp_del.is_some() || is_weakref()
}

/// Objects with a `tp_del`, and all that they reach, cannot be torn down in any safe order.
unsafe fn move_legacy_finalizers(unreachable: GcList, finalizers: GcList) {
    let keep = |op| {
        finalizers.adopt(op);
        set_gc_refs(op, GC_REACHABLE);
    };
    unreachable.iter().filter(|&op| has_legacy_finalizer(op)).for_each(keep);
    let mut cursor = finalizers.first();
    while let Some(op) = cursor {
        for_each_referent(op, |referent| {
            if gc_refs(referent) == GC_TENTATIVELY_UNREACHABLE {
                keep(referent);
            }
        });
        cursor = finalizers.after(op);
    }
}

unsafe fn has_legacy_finalizer(op: *mut PyObject) -> bool {
    (*Py_TYPE(op)).tp_del.is_some()
}

/// Clears every weak reference to garbage before any callback runs, so that none can reach it. Returns how many of
/// the references died too.
unsafe fn handle_weakrefs(unreachable: GcList, old: GcList) -> Py_ssize_t {
    let mut head = PyGC_Head::ZEROED;
    let to_call = GcList::new(&raw mut head);
    let mut cursor = unreachable.first();
    while let Some(op) = cursor {
        // A weak reference that is garbage itself must never fire, not even when a finalizer frees its referent.
        if PyWeakref_Check(op) {
            _PyWeakref_ClearRef(op.cast());
        }
        while PyType_SUPPORTS_WEAKREFS(Py_TYPE(op))
            && let Ok(reference) = (*PyObject_GET_WEAKREFS_LISTPTR(op)).check()
        {
            _PyWeakref_ClearRef(reference);
            if !(*reference).wr_callback.is_null() && gc_refs(reference.cast()) != GC_TENTATIVELY_UNREACHABLE {
                to_call.adopt(Py_NewRef(reference).cast());
            }
        }
        cursor = unreachable.after(op);
    }

    let mut freed = 0;
    while let Some(reference) = to_call.first() {
        let callback = (*reference.cast::<PyWeakReference>()).wr_callback;
        if call(callback, &[reference]).is_err() {
            PyErr_WriteUnraisable(callback);
        }
        Py_DECREF(reference);
        if to_call.first() == Some(reference) {
            old.adopt(reference);
        } else {
            freed += 1;
        }
    }
    freed
}

/// Runs each finalizer that has not run yet, and says whether there was any.
unsafe fn finalize_garbage(unreachable: GcList) -> bool {
    let needs_finalizing = |op| {
        let ty = Py_TYPE(op);
        (*ty).tp_finalize.filter(|_| PyType_HasFeature(ty, TypeFlags::HAVE_FINALIZE) && !_PyGC_FINALIZED(op))
    };
    if !unreachable.iter().any(|op| needs_finalizing(op).is_some()) {
        return false;
    }
    // A finalizer may free any object on the list, so no pointer into it is kept across one.
    let mut head = PyGC_Head::ZEROED;
    let seen = GcList::new(&raw mut head);
    while let Some(op) = unreachable.first() {
        seen.adopt(op);
        if let Some(finalize) = needs_finalizing(op) {
            _PyGC_SET_FINALIZED(op);
            Py_INCREF(op);
            finalize(op);
            Py_DECREF(op);
        }
    }
    unreachable.absorb(seen);
    true
}

/// Whether a finalizer has made some of the garbage reachable again.
unsafe fn was_resurrected(unreachable: GcList) -> bool {
    update_refs(unreachable);
    subtract_refs(unreachable);
    unreachable.iter().any(|op| gc_refs(op) != 0)
}

unsafe fn save_as_garbage(op: *mut PyObject) {
    if garbage().and_then(|list| PyList_Append(list, op).status()).is_err() {
        PyErr_Clear();
    }
}

/// Breaks the cycles with `tp_clear`; reference counting does the rest.
unsafe fn delete_garbage(unreachable: GcList, old: GcList) {
    while let Some(op) = unreachable.first() {
        if COLLECTOR.debug.contains(DebugFlags::DEBUG_SAVEALL) {
            save_as_garbage(op);
        } else if let Some(clear) = (*Py_TYPE(op)).tp_clear {
            Py_INCREF(op);
            clear(op);
            Py_DECREF(op);
        }
        if unreachable.first() == Some(op) {
            old.adopt(op);
            set_gc_refs(op, GC_REACHABLE);
        }
    }
}

unsafe fn clear_freelists() {
    let lists: [unsafe extern "C" fn() -> c_int; _] = [
        PyMethod_ClearFreeList,
        PyFrame_ClearFreeList,
        PyCFunction_ClearFreeList,
        PyTuple_ClearFreeList,
        PyFloat_ClearFreeList,
        PyList_ClearFreeList,
        PyDict_ClearFreeList,
        PyAsyncGen_ClearFreeLists,
    ];
    for clear in lists {
        clear();
    }
}

pub(super) unsafe fn log(message: std::fmt::Arguments) {
    let pending = FetchedError::take();
    if let Ok(message) = format_text(message) {
        PyFile_WriteObject(*message, PySys_GetObject(c"stderr".as_ptr()), Py_PRINT_RAW);
    }
    pending.restore();
}

/// Counts the objects, and names them if `flag` is set.
unsafe fn tally(objects: GcList, flag: DebugFlags, verdict: &str) -> Py_ssize_t {
    if COLLECTOR.debug.contains(flag) {
        objects.iter().for_each(|op| log(format_args!("gc: {verdict} <{} {op:p}>\n", type_name(op))));
    }
    objects.iter().count() as Py_ssize_t
}

unsafe fn log_start(generation: usize) -> Instant {
    let [young, middle, old] = [0, 1, 2].map(|index| COLLECTOR.generations[index].objects.iter().count());
    log(format_args!("gc: collecting generation {generation}...\n"));
    log(format_args!("gc: objects in each generation: {young} {middle} {old}\n"));
    log(format_args!("gc: objects in permanent generation: {}\n", COLLECTOR.permanent.iter().count()));
    Instant::now()
}

/// Collects `generation` and all younger ones. Returns how many objects were collected, and how many could not be.
pub unsafe fn collect(generation: usize) -> (Py_ssize_t, Py_ssize_t) {
    let started = COLLECTOR.debug.contains(DebugFlags::DEBUG_STATS).then(|| log_start(generation));
    let young = COLLECTOR.generations[generation].objects;
    let old = COLLECTOR.generations[OLDEST.min(generation + 1)].objects;
    if generation < OLDEST {
        COLLECTOR.generations[generation + 1].count += 1;
    }
    for index in 0..=generation {
        COLLECTOR.generations[index].count = 0;
        if index < generation {
            young.absorb(COLLECTOR.generations[index].objects);
        }
    }

    let mut heads = [PyGC_Head::ZEROED; 2];
    let (unreachable, finalizers) = (GcList::new(&raw mut heads[0]), GcList::new(&raw mut heads[1]));
    if generation == OLDEST && COLLECTOR.permanent.first().is_none() {
        count_outside_refs_of_all(young);
    } else {
        update_refs(young);
        subtract_refs(young);
    }
    let mut inert_dicts = Vec::new();
    let survivors = move_unreachable(young, unreachable, (generation == OLDEST).then_some(&mut inert_dicts));
    if generation == OLDEST {
        let untracked = inert_dicts.into_iter().filter(|&dict| {
            _PyDict_MaybeUntrack(dict);
            !_PyObject_GC_IS_TRACKED(dict)
        });
        COLLECTOR.long_lived_total = survivors - untracked.count() as Py_ssize_t;
        COLLECTOR.long_lived_pending = 0;
    } else {
        if generation == OLDEST - 1 {
            COLLECTOR.long_lived_pending += survivors;
        }
        old.absorb(young);
    }

    let (mut collected, is_plain) =
        unreachable.iter().fold((0, true), |(count, is_plain), op| (count + 1, is_plain && !needs_ceremony(op)));
    if !is_plain || !COLLECTOR.debug.is_empty() {
        move_legacy_finalizers(unreachable, finalizers);
        collected =
            tally(unreachable, DebugFlags::DEBUG_COLLECTABLE, "collectable") + handle_weakrefs(unreachable, old);
    }
    if !is_plain && finalize_garbage(unreachable) && was_resurrected(unreachable) {
        collected -= unreachable.iter().map(|op| set_gc_refs(op, GC_REACHABLE)).count() as Py_ssize_t;
        old.absorb(unreachable);
    } else {
        delete_garbage(unreachable, old);
    }

    let uncollectable = tally(finalizers, DebugFlags::DEBUG_UNCOLLECTABLE, "uncollectable");
    if let Some(started) = started {
        let (found, seconds) = (collected + uncollectable, started.elapsed().as_secs_f64());
        let counts =
            if found == 0 { String::new() } else { format!(", {found} unreachable, {uncollectable} uncollectable") };
        log(format_args!("gc: done{counts}, {seconds:.4}s elapsed\n"));
    }
    let save_all = COLLECTOR.debug.contains(DebugFlags::DEBUG_SAVEALL);
    finalizers.iter().filter(|&op| save_all || has_legacy_finalizer(op)).for_each(|op| save_as_garbage(op));
    old.absorb(finalizers);
    if generation == OLDEST {
        clear_freelists();
    }

    let statistics = &raw mut COLLECTOR.generations[generation];
    (*statistics).collections += 1;
    (*statistics).collected += collected;
    (*statistics).uncollectable += uncollectable;
    event!(Collection { generation, collected, uncollectable });
    (collected, uncollectable)
}
