//! The `gc` module (Modules/gcmodule.c).

use crate::memory::gc::{self, COLLECTOR, DebugFlags, NUM_GENERATIONS, OLDEST};
use crate::python::*;

unsafe fn gc_enable(_: *mut PyObject) {
    COLLECTOR.enabled = true;
}

unsafe fn gc_disable(_: *mut PyObject) {
    COLLECTOR.enabled = false;
}

unsafe fn gc_isenabled(_: *mut PyObject) -> bool {
    COLLECTOR.enabled
}

unsafe fn gc_collect(_: *mut PyObject, generation: c_int) -> PyResult<Py_ssize_t> {
    if generation as usize >= NUM_GENERATIONS {
        return raise!(PyExc_ValueError, "invalid generation");
    }
    Ok(gc::exclusively(|| gc::collect_with_callback(generation as usize)))
}

unsafe fn gc_set_debug(_: *mut PyObject, flags: c_int) {
    COLLECTOR.debug = DebugFlags::from_bits_retain(flags);
}

unsafe fn gc_get_debug(_: *mut PyObject) -> c_int {
    COLLECTOR.debug.bits()
}

unsafe fn gc_set_threshold(_: *mut PyObject, young: c_int, middle: Option<c_int>, old: Option<c_int>) {
    for (generation, threshold) in COLLECTOR.generations.iter_mut().zip([Some(young), middle, old]) {
        generation.threshold = threshold.unwrap_or(generation.threshold);
    }
}

unsafe fn gc_get_threshold(_: *mut PyObject) -> (c_int, c_int, c_int) {
    COLLECTOR.generations.each_ref().map(|generation| generation.threshold).into()
}

unsafe fn gc_get_count(_: *mut PyObject) -> (c_int, c_int, c_int) {
    COLLECTOR.generations.each_ref().map(|generation| generation.count).into()
}

/// A list of the tracked objects that pass a test, which must not run Python code.
unsafe fn tracked_objects(wanted: impl Fn(*mut PyObject) -> bool) -> PyResult {
    let found = PyList_New(0).owned()?;
    for op in COLLECTOR.generations.iter().flat_map(|generation| generation.objects.iter()) {
        if op != *found && wanted(op) {
            PyList_Append(*found, op).check()?;
        }
    }
    Ok(found)
}

unsafe fn gc_get_objects(_: *mut PyObject) -> PyResult {
    tracked_objects(|_| true)
}

unsafe fn gc_get_referrers(_: *mut PyObject, targets: &[*mut PyObject]) -> PyResult {
    unsafe extern "C" fn is_target(op: *mut PyObject, targets: *mut c_void) -> c_int {
        (*targets.cast::<&[*mut PyObject]>()).contains(&op).into()
    }
    // `get_referrers(*objects)` passes a tuple's own items, and that tuple is no news to the caller.
    let is_argument_tuple = |op| PyTuple_CheckExact(op) && tuple_items(op).as_ptr() == targets.as_ptr();
    let context = (&raw const targets).cast_mut().cast();
    tracked_objects(|op| {
        !is_argument_tuple(op)
            && (*Py_TYPE(op)).tp_traverse.is_some_and(|traverse| traverse(op, is_target, context) != 0)
    })
}

unsafe fn gc_get_referents(_: *mut PyObject, objects: &[*mut PyObject]) -> PyResult {
    unsafe extern "C" fn append(op: *mut PyObject, list: *mut c_void) -> c_int {
        PyList_Append(list.cast(), op)
    }
    let found = PyList_New(0).owned()?;
    for &op in objects.iter().filter(|&&op| PyObject_IS_GC(op)) {
        if let Some(traverse) = (*Py_TYPE(op)).tp_traverse {
            traverse(op, append, found.cast()).check()?;
        }
    }
    Ok(found)
}

unsafe fn gc_get_stats(_: *mut PyObject) -> PyResult<Vec<Owned>> {
    // Read first: building the result may start a collection.
    let figures = COLLECTOR.generations.each_ref().map(|it| [it.collections, it.collected, it.uncollectable]);
    let describe = |figures: [Py_ssize_t; 3]| {
        let dict = PyDict_New().owned()?;
        for (name, figure) in ["collections", "collected", "uncollectable"].into_iter().zip(figures) {
            dict_put(*dict, name, figure)?;
        }
        Ok(dict)
    };
    figures.into_iter().map(describe).collect()
}

unsafe fn gc_is_tracked(_: *mut PyObject, op: *mut PyObject) -> bool {
    PyObject_IS_GC(op) && _PyObject_GC_IS_TRACKED(op)
}

unsafe fn gc_freeze(_: *mut PyObject) {
    for generation in &mut COLLECTOR.generations {
        COLLECTOR.permanent.absorb(generation.objects);
        generation.count = 0;
    }
}

unsafe fn gc_unfreeze(_: *mut PyObject) {
    COLLECTOR.generations[OLDEST].objects.absorb(COLLECTOR.permanent);
}

unsafe fn gc_get_freeze_count(_: *mut PyObject) -> usize {
    COLLECTOR.permanent.iter().count()
}

const FUNCTIONS: *mut PyMethodDef = methods![
    gc_enable: "enable($module, /)", "Turn automatic collection on.";
    gc_disable: "disable($module, /)", "Turn automatic collection off.";
    gc_isenabled: "isenabled($module, /)", "Return whether automatic collection is on.";
    gc_set_debug: "set_debug($module, flags, /)", "Choose, by DEBUG_* flags, what collections report on sys.stderr.";
    gc_get_debug: "get_debug($module, /)", "Return the debugging flags.";
    gc_get_count: "get_count($module, /)", "Return how far each generation has come towards its threshold.";
    gc_set_threshold: "set_threshold(threshold0[, threshold1[, threshold2]], /)", "Set the thresholds; 0 stops collection.";
    gc_get_threshold: "get_threshold($module, /)", "Return the threshold of each generation.";
    gc_collect: "collect($module, /, generation=2)", "Collect now, and return how many objects were unreachable.";
    gc_get_objects: "get_objects($module, /)", "Return every tracked object.";
    gc_get_stats: "get_stats($module, /)", "Return each generation's totals.";
    gc_is_tracked: "is_tracked($module, obj, /)", "Return whether the collector tracks obj.";
    gc_get_referrers: "get_referrers(*objs)", "Return the tracked objects that refer to any of objs.";
    gc_get_referents: "get_referents(*objs)", "Return the objects that any of objs refers to.";
    gc_freeze: "freeze($module, /)", "Exempt every object now tracked from later collections.";
    gc_unfreeze: "unfreeze($module, /)", "Move the frozen objects back into the oldest generation.";
    gc_get_freeze_count: "get_freeze_count($module, /)", "Return how many objects are frozen.";
];

static mut MODULE: PyModuleDef = PyModuleDef::new(c"gc", c"The collector of reference cycles.", FUNCTIONS);

pub unsafe extern "C" fn PyInit_gc() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        if COLLECTOR.callbacks.is_null() {
            COLLECTOR.callbacks = PyList_New(0).check()?;
        }
        module_add(*module, "garbage", gc::garbage()?)?;
        module_add(*module, "callbacks", COLLECTOR.callbacks)?;
        for flag in <DebugFlags as bitflags::Flags>::FLAGS {
            module_add(*module, flag.name(), flag.value().bits())?;
        }
        Ok(module)
    })
}
