//! The functions that the `debug-refs` feature adds to `sys`, for finding leaks and unchecked allocations.
//!
//! CPython's debug build keeps a running total in `Py_INCREF`. Ours takes a census instead, so that it also sees
//! what extension modules do. An object that nothing reaches escapes the census, but not `sys.getallocatedblocks`.

use std::collections::HashSet;

use crate::python::*;

#[derive(Default)]
struct Census {
    seen: HashSet<*mut PyObject>,
    waiting: Vec<*mut PyObject>,
}

impl Census {
    fn note(&mut self, objects: impl IntoIterator<Item = *mut PyObject>) {
        self.waiting.extend(objects.into_iter().filter(|&object| !object.is_null() && self.seen.insert(object)));
    }

    unsafe fn note_referents(&mut self, object: *mut PyObject) {
        unsafe extern "C" fn visit(object: *mut PyObject, census: *mut c_void) -> c_int {
            (*census.cast::<Census>()).note([object]);
            0
        }
        self.note([Py_TYPE(object).cast()]);
        if let Some(traverse) = (*Py_TYPE(object)).tp_traverse.filter(|_| PyObject_IS_GC(object)) {
            traverse(object, visit, std::ptr::from_mut(self).cast());
        }
        // The collector is not shown what cannot be part of a cycle.
        if PyDict_Check(object) {
            self.note(dict_pairs(object).map(|(key, _)| key));
        } else if PyCode_Check(object) {
            let code = *object.cast::<PyCodeObject>();
            self.note([code.co_code, code.co_consts, code.co_names, code.co_varnames, code.co_freevars]);
            self.note([code.co_cellvars, code.co_filename, code.co_name, code.co_lnotab]);
        }
    }
}

unsafe fn gettotalrefcount(_: *mut PyObject) -> PyResult<Py_ssize_t> {
    let (mut census, mut total) = (Census::default(), 0);
    let tracked = call_method(*import_module(c"gc")?, id!("get_objects"), &[])?;
    census.note([*tracked]);
    while let Some(object) = census.waiting.pop() {
        if Py_REFCNT(object) <= 0 {
            negative_reference_count(object);
        }
        total += Py_REFCNT(object);
        census.note_referents(object);
    }
    Ok(total)
}

unsafe fn fail_allocation(_: *mut PyObject, countdown: Py_ssize_t) -> bool {
    ALLOCATIONS_BEFORE_FAILURE.swap(countdown, std::sync::atomic::Ordering::Relaxed) < 0
}

unsafe fn miscount(_: *mut PyObject, object: *mut PyObject, error: Py_ssize_t) {
    (*object).ob_refcnt += error;
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    gettotalrefcount: "gettotalrefcount()", "Return the sum of the reference counts of all reachable objects.";
    fail_allocation: "_fail_allocation(countdown, /)",
        "Fail one allocation after countdown others, or none for -1. Return whether the last such failure happened.";
    miscount: "_miscount(object, error, /)", "Falsify a reference count, to prove that a check notices.";
];
