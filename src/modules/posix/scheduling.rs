//! Priorities, scheduling policies and processor affinity (Modules/posixmodule.c).

use super::*;

static mut SCHED_PARAM: PyTypeObject = PyTypeObject::ZEROED;

system_calls! { immediate:
    setpriority(which: c_int, who: c_int, priority: c_int);
    sched_get_priority_max(policy: c_int) -> c_int;
    sched_get_priority_min(policy: c_int) -> c_int;
    sched_getscheduler(pid: c_int) -> c_int;
}

system_calls! { blocking:
    sched_yield();
}

unsafe fn nice(_: *mut PyObject, increment: c_int) -> PyResult<c_int> {
    checked_by_errno(|| libc::nice(increment))
}

unsafe fn getpriority(_: *mut PyObject, which: c_int, who: c_int) -> PyResult<c_int> {
    checked_by_errno(|| libc::getpriority(which as c_uint, who as c_uint))
}

unsafe fn sched_param_new(ty: *mut PyTypeObject, priority: *mut PyObject) -> PyResult {
    record_from(ty, [priority.into_py()])
}

impl FromArg for libc::sched_param {
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        if Py_TYPE(argument) != &raw mut SCHED_PARAM {
            return raise!(PyExc_TypeError, "must have a sched_param object");
        }
        match PyLong_AsLong(PyTuple_GET_ITEM(argument, 0)).or_raised()?.try_into() {
            Ok(sched_priority) => Ok(libc::sched_param { sched_priority }),
            Err(_) => raise!(PyExc_OverflowError, "sched_priority out of range"),
        }
    }
}

unsafe fn sched_getparam(_: *mut PyObject, pid: c_int) -> PyResult {
    let parameters = filled_by(|parameters| libc::sched_getparam(pid, parameters).or_errno())?;
    record_from(&raw mut SCHED_PARAM, [parameters.sched_priority.into_py()])
}

unsafe fn sched_setparam(_: *mut PyObject, pid: c_int, parameters: libc::sched_param) -> PyResult<()> {
    libc::sched_setparam(pid, &parameters).or_errno().map(drop)
}

unsafe fn sched_setscheduler(_: *mut PyObject, pid: c_int, policy: c_int, with: libc::sched_param) -> PyResult<()> {
    libc::sched_setscheduler(pid, policy, &with).or_errno().map(drop)
}

unsafe fn sched_rr_get_interval(_: *mut PyObject, pid: c_int) -> PyResult<f64> {
    let interval = filled_by(|interval| libc::sched_rr_get_interval(pid, interval).or_errno())?;
    Ok(interval.tv_sec as f64 + 1e-9 * interval.tv_nsec as f64)
}

/// Lengthens a mask of processors, one bit each.
unsafe fn widen(mask: &mut Vec<u8>, size: usize) -> PyResult<()> {
    let size = size.next_multiple_of(size_of::<c_ulong>()).max(mask.len());
    mask.try_reserve(size - mask.len())?;
    mask.resize(size, 0);
    Ok(())
}

unsafe fn sched_setaffinity(_: *mut PyObject, pid: c_int, processors: *mut PyObject) -> PyResult<()> {
    let mut mask = Vec::new();
    for item in iterate(processors)? {
        let item = item?;
        if !PyLong_Check(*item) {
            let class = Repr(Py_TYPE(*item).cast());
            return raise!(PyExc_TypeError, "expected an iterator of ints, but iterator yielded {class}");
        }
        let processor = match PyLong_AsLong(*item).or_raised()? {
            ..0 => return raise!(PyExc_ValueError, "negative CPU number"),
            number if number >= c_int::MAX.into() => return raise!(PyExc_OverflowError, "CPU number too large"),
            number => number as usize,
        };
        widen(&mut mask, processor / 8 + 1)?;
        mask[processor / 8] |= 1 << (processor % 8);
    }
    libc::sched_setaffinity(pid, mask.len(), mask.as_ptr().cast()).or_errno().map(drop)
}

unsafe fn sched_getaffinity(_: *mut PyObject, pid: c_int) -> PyResult {
    let mut mask = vec![0_u8; size_of::<libc::cpu_set_t>()];
    while libc::sched_getaffinity(pid, mask.len(), mask.as_mut_ptr().cast()) < 0 {
        if last_errno() != libc::EINVAL {
            return raise_errno(last_errno());
        }
        let doubled = 2 * mask.len();
        widen(&mut mask, doubled)?;
    }
    let processors: Vec<_> = (0..8 * mask.len()).filter(|bit| mask[bit / 8] >> (bit % 8) & 1 != 0).collect();
    PySet_New(*processors.into_py()?).owned()
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    nice: "nice($module, increment, /)", "Add to this process's niceness and return the sum.";
    getpriority: "getpriority($module, /, which, who)", "Return the priority of a process, group or user.";
    setpriority: "setpriority($module, /, which, who, priority)", "Set the priority of a process, group or user.";
    sched_get_priority_max: "sched_get_priority_max($module, /, policy)", "Return a policy's highest priority.";
    sched_get_priority_min: "sched_get_priority_min($module, /, policy)", "Return a policy's lowest priority.";
    sched_getparam: "sched_getparam($module, pid, /)", "Return a process's scheduling parameters.";
    sched_setparam: "sched_setparam($module, pid, param, /)", "Set a process's scheduling parameters.";
    sched_getscheduler: "sched_getscheduler($module, pid, /)", "Return a process's scheduling policy.";
    sched_setscheduler: "sched_setscheduler($module, pid, policy, param, /)", "Set a process's scheduling policy.";
    sched_rr_get_interval: "sched_rr_get_interval($module, pid, /)", "Return a process's time slice in seconds.";
    sched_yield: "sched_yield($module, /)", "Give up the processor.";
    sched_getaffinity: "sched_getaffinity($module, pid, /)", "Return the processors that a process may run on.";
    sched_setaffinity: "sched_setaffinity($module, pid, mask, /)", "Set the processors that a process may run on.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    ready_record_type!(SCHED_PARAM, "posix.sched_param", "sched_param(sched_priority)\n--\n\nScheduling parameters.", 1;
        "sched_priority" "priority within the policy",
    )?;
    SCHED_PARAM.tp_new = newfunc!(sched_param_new: "sched_param(sched_priority)");
    module_add_type(module, &raw mut SCHED_PARAM)
}
