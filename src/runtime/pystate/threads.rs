//! Thread states (Python/pystate.c).

use super::gilstate::{forget_thread_state, note_thread_state};
use super::{clear_all, lock_lists};
use crate::python::*;

/// The state just yielded may be deleted.
pub unsafe fn threads_of(interp: *mut PyInterpreterState) -> impl Iterator<Item = *mut PyThreadState> {
    std::iter::successors((*interp).tstate_head.check().ok(), |&thread| (*thread).next.check().ok())
}

/// A state for a thread that has not started yet, and will call `_PyThreadState_Init` when it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyThreadState_Prealloc(interp: *mut PyInterpreterState) -> *mut PyThreadState {
    let thread = libc::calloc(1, size_of::<PyThreadState>()).cast::<PyThreadState>();
    if thread.is_null() {
        return thread;
    }
    (*thread).interp = interp;
    (*thread).thread_id = PyThread_get_thread_ident();
    (*thread).exc_info = &raw mut (*thread).exc_state;
    (*thread).context_ver = 1;

    let _lists = lock_lists();
    (*interp).tstate_next_unique_id += 1;
    (*thread).id = (*interp).tstate_next_unique_id;
    (*thread).next = std::mem::replace(&mut (*interp).tstate_head, thread);
    if !(*thread).next.is_null() {
        (*(*thread).next).prev = thread;
    }
    thread
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyThreadState_Init(thread: *mut PyThreadState) {
    note_thread_state(thread);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_New(interp: *mut PyInterpreterState) -> *mut PyThreadState {
    let thread = _PyThreadState_Prealloc(interp);
    if !thread.is_null() {
        note_thread_state(thread);
    }
    thread
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_Clear(thread: *mut PyThreadState) {
    // The state does not count its frame, which a parked daemon thread may still be in the middle of.
    (*thread).frame = null_mut();
    clear_all!(thread: dict, async_exc, curexc_type, curexc_value, curexc_traceback);
    clear_all!(thread: exc_state.exc_type, exc_state.exc_value, exc_state.exc_traceback);
    ((*thread).c_profilefunc, (*thread).c_tracefunc) = (None, None);
    clear_all!(thread: c_profileobj, c_traceobj, coroutine_wrapper, async_gen_firstiter, async_gen_finalizer, context);
}

unsafe fn unlink(thread: *mut PyThreadState) {
    let _lists = lock_lists();
    let PyThreadState { prev, next, interp, .. } = *thread;
    *(if prev.is_null() { &raw mut (*interp).tstate_head } else { &raw mut (*prev).next }) = next;
    if !next.is_null() {
        (*next).prev = prev;
    }
}

unsafe fn tstate_delete_common(thread: *mut PyThreadState) {
    unlink(thread);
    if let Some(on_delete) = (*thread).on_delete {
        on_delete((*thread).on_delete_data);
    }
    forget_thread_state(thread);
    libc::free(thread.cast());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_Delete(thread: *mut PyThreadState) {
    if thread == PyThreadState_GET() {
        Py_FatalError(c"PyThreadState_Delete: tstate is still current".as_ptr());
    }
    tstate_delete_common(thread);
}

/// Also releases the GIL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_DeleteCurrent() {
    tstate_delete_common(PyThreadState_Get());
    CURRENT_THREAD_STATE = null_mut();
    PyEval_ReleaseLock();
}

/// After a fork, only the thread that forked is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyThreadState_DeleteExcept(survivor: *mut PyThreadState) {
    let others: Vec<_> = threads_of((*survivor).interp).filter(|&thread| thread != survivor).collect();
    others.iter().for_each(|&thread| unlink(thread));
    for thread in others {
        PyThreadState_Clear(thread);
        libc::free(thread.cast());
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyThreadState_UncheckedGet() -> *mut PyThreadState {
    PyThreadState_GET()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_Get() -> *mut PyThreadState {
    if PyThreadState_GET().is_null() {
        Py_FatalError(c"PyThreadState_Get: no current thread".as_ptr());
    }
    PyThreadState_GET()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_Swap(thread: *mut PyThreadState) -> *mut PyThreadState {
    let previous = std::mem::replace(&mut CURRENT_THREAD_STATE, thread);
    if !thread.is_null() {
        attend_to_thread(thread);
    }
    previous
}

/// Borrowed; NULL, with no exception, if there is no current thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_GetDict() -> *mut PyObject {
    let Ok(thread) = PyThreadState_GET().check() else { return null_mut() };
    if (*thread).dict.is_null() {
        (*thread).dict = PyDict_New();
        if (*thread).dict.is_null() {
            PyErr_Clear();
        }
    }
    (*thread).dict
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_Next(thread: *mut PyThreadState) -> *mut PyThreadState {
    (*thread).next
}

/// Returns how many threads had that id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThreadState_SetAsyncExc(id: c_ulong, exception: *mut PyObject) -> c_int {
    let lists = lock_lists();
    let Some(thread) = threads_of(current_interpreter()).find(|&thread| (*thread).thread_id == id) else { return 0 };
    let replaced = std::mem::replace(&mut (*thread).async_exc, Py_XNewRef(exception));
    drop(lists);
    Py_XDECREF(replaced);
    attend_to_thread(PyThreadState_GET());
    1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyThread_CurrentFrames() -> *mut PyObject {
    c_result(|| {
        let frames = PyDict_New().owned()?;
        let _lists = lock_lists();
        for thread in interpreters().flat_map(|interp| threads_of(interp)).filter(|&thread| !(*thread).frame.is_null())
        {
            PyDict_SetItem(*frames, *(*thread).thread_id.into_py()?, (*thread).frame.cast()).check()?;
        }
        Ok(frames)
    })
}
