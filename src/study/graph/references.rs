//! Who refers to whom, read from objects' fields and from `tp_traverse` without touching a count.

use std::collections::{HashMap, HashSet};

use crate::memory::gc::{COLLECTOR, GcList};
use crate::python::*;
use crate::study::layout::blocks_of;

/// Fields that point to an object without counting it.
const BORROWED_FIELDS: [&str; 6] = ["f_gen", "wr_object", "wr_prev", "wr_next", "__weakref__", "tp_weaklist"];

pub struct Reference {
    pub field: String,
    pub target: *mut PyObject,
    /// Whether `tp_traverse` reports it, so that the collector and `gc.get_referents` see it.
    pub traversed: bool,
}

unsafe fn traverse(object: *mut PyObject) -> Vec<*mut PyObject> {
    unsafe extern "C" fn note(target: *mut PyObject, found: *mut c_void) -> c_int {
        (*found.cast::<Vec<*mut PyObject>>()).push(target);
        0
    }
    let mut found = Vec::new();
    if let Some(traverse) = (*Py_TYPE(object)).tp_traverse.filter(|_| PyObject_IS_GC(object)) {
        traverse(object, note, (&raw mut found).cast());
    }
    found
}

/// Whether a field holds one of its target's counts. An instance counts its type only if that is a heap type.
unsafe fn is_counted(field: &str, target: *mut PyObject) -> bool {
    let lists_weak_references = field.ends_with("weakreflist") || field == "md_weaklist";
    let is_static_type = field == "ob_type" && !PyType_HasFeature(target.cast(), TypeFlags::HEAPTYPE);
    !lists_weak_references && !is_static_type && !BORROWED_FIELDS.contains(&field) && target != _PySet_Dummy
}

/// Every counted reference that `object` holds. Those in no field that we know come last, named `tp_traverse`.
pub unsafe fn references_from(object: *mut PyObject) -> Vec<Reference> {
    let traversed = traverse(object);
    let mut unclaimed = HashMap::<_, usize>::new();
    traversed.iter().for_each(|&target| *unclaimed.entry(target).or_default() += 1);
    let mut claim = |target| unclaimed.get_mut(&target).filter(|count| **count > 0).map(|count| *count -= 1).is_some();

    let holds_only_data = PyUnicode_CheckExact(object) || PyBytes_CheckExact(object) || PyLong_CheckExact(object);
    let mut references = Vec::new();
    for block in if holds_only_data { Vec::new() } else { blocks_of(object, usize::MAX) } {
        for cell in &block.cells {
            if let Some(target) = block.target(cell).filter(|&target| is_counted(&cell.name, target)) {
                references.push(Reference { field: cell.name.clone(), target, traversed: claim(target) });
            }
        }
    }
    let others = traversed.into_iter().filter(|&target| claim(target));
    references.extend(others.map(|target| Reference { field: "tp_traverse".into(), target, traversed: true }));
    references
}

/// The collector's lists, each with its name.
unsafe fn collector_lists() -> impl Iterator<Item = (String, GcList)> {
    let generations = COLLECTOR.generations.iter().enumerate();
    generations
        .map(|(age, generation)| (format!("generation {age}"), generation.objects))
        .chain([("frozen".into(), COLLECTOR.permanent)])
}

/// What the collector knows of an object: its generation, or why it has none.
pub unsafe fn tracking(object: *mut PyObject) -> String {
    if !PyObject_IS_GC(object) {
        return "no GC header".into();
    } else if !_PyObject_GC_IS_TRACKED(object) {
        return "untracked".into();
    }
    // Nothing in the header names its list, but each list is a ring that passes through its head.
    let (lists, own): (Vec<_>, _) = (collector_lists().collect(), _Py_AS_GC(object));
    let mut ring =
        std::iter::successors(Some((*own).gc_next), |&link| Some((*link).gc_next)).take_while(|&link| link != own);
    ring.find_map(|link| lists.iter().find(|(_, list)| list.0 == link))
        .map_or("being collected".into(), |(name, _)| name.clone())
}

/// For each object, those that refer to it. The search starts from all that is tracked, the running frames and
/// `extra_root`, and so finds the untracked containers too.
pub unsafe fn referrers_of_everything(extra_root: *mut PyObject) -> HashMap<*mut PyObject, Vec<*mut PyObject>> {
    let frames = threads_of(current_interpreter()).map(|thread| (*thread).frame.cast::<PyObject>());
    let tracked = collector_lists().flat_map(|(_, list)| list.iter());
    let mut pending: Vec<_> = tracked.chain(frames).chain([extra_root]).filter(|root| !root.is_null()).collect();
    let (mut seen, mut referrers) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
    let mut next = 0;
    while let Some(&object) = pending.get(next) {
        next += 1;
        if !seen.insert(object) {
            continue;
        }
        for Reference { target, .. } in references_from(object) {
            let known = referrers.entry(target).or_default();
            if known.is_empty() {
                pending.push(target);
            }
            if known.last() != Some(&object) {
                known.push(object);
            }
        }
    }
    referrers
}
