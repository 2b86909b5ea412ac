//! Native threads, locks and thread-specific storage (Python/thread.c, thread_pthread.h).

use std::mem::zeroed;

use crate::python::*;

const MIN_STACK_SIZE: usize = 0x8000;

#[unsafe(no_mangle)]
pub extern "C" fn PyThread_init_thread() {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_start_new_thread(function: freefunc, argument: *mut c_void) -> c_ulong {
    extern "C" fn run(start: *mut c_void) -> *mut c_void {
        unsafe {
            let (function, argument) = *Box::from_raw(start.cast::<(freefunc, *mut c_void)>());
            function(argument);
        }
        null_mut()
    }
    let (mut attributes, mut thread) = (zeroed(), zeroed());
    libc::pthread_attr_init(&mut attributes);
    libc::pthread_attr_setdetachstate(&mut attributes, libc::PTHREAD_CREATE_DETACHED);
    if !PyThreadState_GET().is_null() && PyThread_get_stacksize() != 0 {
        libc::pthread_attr_setstacksize(&mut attributes, PyThread_get_stacksize());
    }
    let start = Box::into_raw(Box::new((function, argument)));
    let status = libc::pthread_create(&mut thread, &attributes, run, start.cast());
    libc::pthread_attr_destroy(&mut attributes);
    if status != 0 {
        drop(Box::from_raw(start));
        return PYTHREAD_INVALID_THREAD_ID;
    }
    thread
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_get_thread_ident() -> c_ulong {
    libc::pthread_self()
}

/// For C callers only: it unwinds the stack, which must hold no Rust frame that has work left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_exit_thread() {
    libc::pthread_exit(null_mut());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_get_stacksize() -> usize {
    (*current_interpreter()).pythread_stacksize
}

/// Zero means the system's default. Returns -1 if the size is not valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_set_stacksize(size: usize) -> c_int {
    if size != 0 && size < MIN_STACK_SIZE {
        return -1;
    }
    (*current_interpreter()).pythread_stacksize = size;
    0
}

// A lock is a semaphore: any thread may release it, and a signal interrupts a wait.

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_allocate_lock() -> PyThread_type_lock {
    let lock = PyMem_RawMalloc(size_of::<libc::sem_t>());
    if !lock.is_null() {
        libc::sem_init(lock.cast(), 0, 1);
    }
    lock
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_free_lock(lock: PyThread_type_lock) {
    if !lock.is_null() {
        libc::sem_destroy(lock.cast());
        PyMem_RawFree(lock);
    }
}

unsafe fn deadline_after(microseconds: c_longlong) -> libc::timespec {
    let mut time: libc::timespec = zeroed();
    libc::clock_gettime(libc::CLOCK_REALTIME, &mut time);
    let nanoseconds = time.tv_nsec + microseconds % 1_000_000 * 1000;
    libc::timespec {
        tv_sec: time.tv_sec + microseconds / 1_000_000 + nanoseconds / 1_000_000_000,
        tv_nsec: nanoseconds % 1_000_000_000,
    }
}

/// A negative timeout waits for ever.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_acquire_lock_timed(
    lock: PyThread_type_lock,
    microseconds: c_longlong,
    interruptible: c_int,
) -> PyLockStatus {
    let deadline = (microseconds > 0).then(|| deadline_after(microseconds));
    loop {
        let status = match &deadline {
            Some(deadline) => libc::sem_timedwait(lock.cast(), deadline),
            None if microseconds == 0 => libc::sem_trywait(lock.cast()),
            None => libc::sem_wait(lock.cast()),
        };
        if status == 0 {
            return PY_LOCK_ACQUIRED;
        } else if *libc::__errno_location() != libc::EINTR {
            return PY_LOCK_FAILURE;
        } else if interruptible != 0 {
            return PY_LOCK_INTR;
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_acquire_lock(lock: PyThread_type_lock, wait: c_int) -> c_int {
    PyThread_acquire_lock_timed(lock, if wait == NOWAIT_LOCK { 0 } else { -1 }, 0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_release_lock(lock: PyThread_type_lock) {
    libc::sem_post(lock.cast());
}

fn c_status(error_number: c_int) -> c_int {
    -c_int::from(error_number != 0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_create_key() -> c_int {
    let mut key = 0;
    if libc::pthread_key_create(&mut key, None) == 0 { key as c_int } else { -1 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_delete_key(key: c_int) {
    libc::pthread_key_delete(key as libc::pthread_key_t);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_set_key_value(key: c_int, value: *mut c_void) -> c_int {
    c_status(libc::pthread_setspecific(key as libc::pthread_key_t, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_get_key_value(key: c_int) -> *mut c_void {
    libc::pthread_getspecific(key as libc::pthread_key_t)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_delete_key_value(key: c_int) {
    PyThread_set_key_value(key, null_mut());
}

/// POSIX keys survive a fork, so there is nothing to redo.
#[unsafe(no_mangle)]
pub extern "C" fn PyThread_ReInitTLS() {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_alloc() -> *mut Py_tss_t {
    PyMem_RawCalloc(1, size_of::<Py_tss_t>()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_free(key: *mut Py_tss_t) {
    if !key.is_null() {
        PyThread_tss_delete(key);
        PyMem_RawFree(key.cast());
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_is_created(key: *mut Py_tss_t) -> c_int {
    (*key)._is_initialized
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_create(key: *mut Py_tss_t) -> c_int {
    if (*key)._is_initialized == 0 && libc::pthread_key_create(&raw mut (*key)._key, None) != 0 {
        return -1;
    }
    (*key)._is_initialized = 1;
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_delete(key: *mut Py_tss_t) {
    if std::mem::take(&mut (*key)._is_initialized) != 0 {
        libc::pthread_key_delete((*key)._key);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_set(key: *mut Py_tss_t, value: *mut c_void) -> c_int {
    c_status(libc::pthread_setspecific((*key)._key, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_tss_get(key: *mut Py_tss_t) -> *mut c_void {
    libc::pthread_getspecific((*key)._key)
}

static mut THREAD_INFO_TYPE: PyTypeObject = PyTypeObject::ZEROED;
static mut THREAD_INFO: PyStructSequence_Desc = PyStructSequence_Desc {
    name: c"sys.thread_info".as_ptr(),
    doc: c"How threads are implemented.".as_ptr(),
    fields: terminated_table!(PyStructSequence_Field:
        PyStructSequence_Field { name: c"name".as_ptr(), doc: c"the thread library".as_ptr() },
        PyStructSequence_Field { name: c"lock".as_ptr(), doc: c"what a lock is made of".as_ptr() },
        PyStructSequence_Field { name: c"version".as_ptr(), doc: c"the library's version".as_ptr() },
    ),
    n_in_sequence: 3,
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyThread_GetInfo() -> *mut PyObject {
    c_result(|| {
        if THREAD_INFO_TYPE.tp_name.is_null() {
            PyStructSequence_InitType2(&raw mut THREAD_INFO_TYPE, &raw mut THREAD_INFO).check()?;
        }
        let mut buffer = [0; 64];
        let length = libc::confstr(libc::_CS_GNU_LIBPTHREAD_VERSION, buffer.as_mut_ptr(), buffer.len());
        let version = (length > 1).then(|| CStr::from_ptr(buffer.as_ptr()));
        let info = PyStructSequence_New(&raw mut THREAD_INFO_TYPE).owned()?;
        for (index, field) in (0..).zip([Some(c"pthread"), Some(c"semaphore"), version]) {
            PyTuple_SET_ITEM(*info, index, field.into_py()?.into_raw());
        }
        Ok(info)
    })
}
