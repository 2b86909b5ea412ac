//! The cycle collector (Modules/gcmodule.c): its generations and when each is collected.

pub(super) mod api;
mod collect;
mod list;

pub use collect::collect;
pub use list::GcList;

use crate::python::*;

pub const NUM_GENERATIONS: usize = 3;
pub const OLDEST: usize = NUM_GENERATIONS - 1;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct DebugFlags: c_int {
        const DEBUG_STATS = 1;
        const DEBUG_COLLECTABLE = 2;
        const DEBUG_UNCOLLECTABLE = 4;
        const DEBUG_SAVEALL = 32;
        const DEBUG_LEAK = 2 | 4 | 32;
    }
}

pub struct Generation {
    pub objects: GcList,
    pub threshold: c_int,
    /// For the youngest, allocations less deallocations; for the others, collections of the next younger one.
    pub count: c_int,
    pub collections: Py_ssize_t,
    pub collected: Py_ssize_t,
    pub uncollectable: Py_ssize_t,
}

pub struct Collector {
    pub generations: [Generation; NUM_GENERATIONS],
    /// What `gc.freeze` has put out of reach.
    pub permanent: GcList,
    pub enabled: bool,
    pub collecting: bool,
    pub debug: DebugFlags,
    pub garbage: *mut PyObject,
    pub callbacks: *mut PyObject,
    /// Survivors of the last full collection, and those that have joined them since.
    long_lived_total: Py_ssize_t,
    long_lived_pending: Py_ssize_t,
}

macro_rules! static_list {
    () => {{
        static mut HEAD: PyGC_Head = PyGC_Head { gc_next: &raw mut HEAD, gc_prev: &raw mut HEAD, gc_refs: 0 };
        GcList(&raw mut HEAD)
    }};
}

const fn generation(objects: GcList, threshold: c_int) -> Generation {
    Generation { objects, threshold, count: 0, collections: 0, collected: 0, uncollectable: 0 }
}

pub static mut COLLECTOR: Collector = Collector {
    generations: [
        generation(GcList(&raw mut YOUNGEST_GENERATION), 700),
        generation(static_list!(), 10),
        generation(static_list!(), 10),
    ],
    permanent: static_list!(),
    enabled: true,
    collecting: false,
    debug: DebugFlags::empty(),
    garbage: null_mut(),
    callbacks: null_mut(),
    long_lived_total: 0,
    long_lived_pending: 0,
};

/// Counts a new container, and collects if that was one too many.
#[inline(always)]
pub unsafe fn count_allocation() {
    let young = &raw mut COLLECTOR.generations[0];
    (*young).count += 1;
    if (*young).count > (*young).threshold {
        collect_if_allowed();
    }
}

#[inline(always)]
pub unsafe fn count_deallocation() {
    let count = &raw mut COLLECTOR.generations[0].count;
    *count -= c_int::from(*count > 0);
}

#[cold]
#[inline(never)]
unsafe fn collect_if_allowed() {
    if COLLECTOR.enabled && COLLECTOR.generations[0].threshold != 0 && !error_occurred() {
        exclusively(|| collect_generations());
    }
}

/// Runs a collection unless one is running already.
pub unsafe fn exclusively(collection: impl FnOnce() -> Py_ssize_t) -> Py_ssize_t {
    if std::mem::replace(&mut COLLECTOR.collecting, true) {
        return 0;
    }
    let found = collection();
    COLLECTOR.collecting = false;
    found
}

/// Collects the oldest generation that is over its threshold, and with it the younger ones.
unsafe fn collect_generations() -> Py_ssize_t {
    // A full collection waits for the heap to grow by a quarter; otherwise building a heap would be quadratic.
    let worthwhile = |index| index < OLDEST || COLLECTOR.long_lived_pending >= COLLECTOR.long_lived_total / 4;
    let due = |&index: &usize| {
        COLLECTOR.generations[index].count > COLLECTOR.generations[index].threshold && worthwhile(index)
    };
    (0..NUM_GENERATIONS).rfind(due).map_or(0, |index| collect_with_callback(index))
}

pub unsafe fn collect_with_callback(generation: usize) -> Py_ssize_t {
    invoke_gc_callback("start", generation, (0, 0));
    let (collected, uncollectable) = collect(generation);
    if error_occurred() {
        PyErr_WriteUnraisable(id!("garbage collection"));
    }
    invoke_gc_callback("stop", generation, (collected, uncollectable));
    collected + uncollectable
}

unsafe fn invoke_gc_callback(phase: &str, generation: usize, (collected, uncollectable): (Py_ssize_t, Py_ssize_t)) {
    let callbacks = COLLECTOR.callbacks;
    if callbacks.is_null() || Py_SIZE(callbacks) == 0 {
        return;
    }
    let describe = || {
        let info = PyDict_New().owned()?;
        dict_put(*info, "generation", generation)?;
        dict_put(*info, "collected", collected)?;
        dict_put(*info, "uncollectable", uncollectable)?;
        PyResult::Ok((new_str(phase)?, info))
    };
    let Ok((phase, info)) = describe() else { return PyErr_WriteUnraisable(null_mut()) };
    for index in (0..).take_while(|&index| index < Py_SIZE(callbacks)) {
        let callback = Owned::new_ref(PyList_GET_ITEM(callbacks, index));
        if call(*callback, &[*phase, *info]).is_err() {
            PyErr_WriteUnraisable(*callback);
        }
    }
}

/// `gc.garbage`, borrowed.
pub unsafe fn garbage() -> PyResult<*mut PyObject> {
    if COLLECTOR.garbage.is_null() {
        COLLECTOR.garbage = PyList_New(0);
    }
    COLLECTOR.garbage.check()
}
