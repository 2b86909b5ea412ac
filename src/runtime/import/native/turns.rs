//! Keeps a thread from seeing a module whose body another thread is still running.

use crate::python::*;

/// The modules being imported, each with its thread.
static mut UNDER_WAY: Vec<(Owned, c_ulong)> = Vec::new();
/// Pairs of a waiting thread and the thread that it waits for.
static mut WAITING: Vec<(c_ulong, c_ulong)> = Vec::new();

/// Returns at once where waiting would be a deadlock, as in a circular import.
pub(in super::super) unsafe fn wait_for_other_importer(name: *mut PyObject) -> PyResult<()> {
    while let Some(&(_, importer)) = UNDER_WAY.iter().find(|(other, _)| PyUnicode_Compare(**other, name) == 0) {
        let this_thread = PyThread_get_thread_ident();
        let awaited = |thread: &c_ulong| WAITING.iter().find(|pair| pair.0 == *thread).map(|pair| pair.1);
        if std::iter::successors(Some(importer), awaited).any(|thread| thread == this_thread) {
            break;
        }
        WAITING.push((this_thread, importer));
        allow_threads(|| std::thread::sleep(std::time::Duration::from_millis(1)));
        WAITING.retain(|pair| pair.0 != this_thread);
        PyErr_CheckSignals().check()?;
    }
    Ok(())
}

/// After a `fork`, only this thread is left.
pub(in super::super) unsafe fn forget_other_importers() {
    UNDER_WAY.retain(|&(_, thread)| thread == PyThread_get_thread_ident());
    WAITING.clear();
}

/// This thread's right to import one module, until dropped.
pub(super) struct Turn(());

impl Turn {
    pub unsafe fn take(name: *mut PyObject) -> PyResult<Self> {
        wait_for_other_importer(name)?;
        UNDER_WAY.push((Owned::new_ref(name), PyThread_get_thread_ident()));
        Ok(Turn(()))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        unsafe {
            if let Some(latest) = UNDER_WAY.iter().rposition(|&(_, thread)| thread == PyThread_get_thread_ident()) {
                UNDER_WAY.remove(latest);
            }
        }
    }
}
