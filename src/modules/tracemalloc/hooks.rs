//! The allocators that record each block and pass the request on (Modules/_tracemalloc.c).

use std::cell::Cell;

use super::traces::{Block, Traces, traces};
use crate::python::*;

pub static mut IS_TRACING: bool = false;
pub static mut TRACEBACK_LIMIT: usize = 1;
static mut UNKNOWN_FILENAME: *mut PyObject = null_mut();
/// By domain, the allocators that ours stand in front of.
static mut WRAPPED: [PyMemAllocatorEx; 3] = [PyMemAllocatorEx::ZEROED; 3];

thread_local! {
    /// One allocator calls another for large blocks, and only the outer request is recorded.
    static IS_PAUSED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `body` without recording this thread's allocations.
pub fn untraced<T>(body: impl FnOnce() -> T) -> T {
    let was_paused = IS_PAUSED.replace(true);
    let result = body();
    IS_PAUSED.set(was_paused);
    result
}

pub fn python_block(address: *const c_void) -> Block {
    Block { domain: 0, address: address as usize }
}

pub unsafe fn with_gil<T>(body: impl FnOnce() -> T) -> T {
    let state = PyGILState_Ensure();
    let result = body();
    PyGILState_Release(state);
    result
}

pub unsafe fn record(block: Block, size: usize) -> bool {
    // Tracing may have stopped while this thread waited for the GIL.
    !IS_TRACING || traces().add(block, size, TRACEBACK_LIMIT, UNKNOWN_FILENAME)
}

/// Records what `allocate` returns in place of `old`, which is NULL for a new block.
unsafe fn traced(
    context: *mut c_void,
    (old, size): (*mut c_void, usize),
    allocate: impl FnOnce(&PyMemAllocatorEx) -> *mut c_void,
) -> *mut c_void {
    let (wrapped, is_paused) = (&*context.cast::<PyMemAllocatorEx>(), IS_PAUSED.get());
    let run = || {
        let new = allocate(wrapped);
        if !new.is_null() && !old.is_null() {
            traces().remove(python_block(old));
        }
        // A block that has moved cannot be refused any more.
        if !new.is_null() && !is_paused && !record(python_block(new), size) && old.is_null() {
            wrapped.free.unwrap_unchecked()(wrapped.ctx, new);
            return null_mut();
        }
        new
    };
    let needs_gil = !is_paused && std::ptr::eq(wrapped, &WRAPPED[PYMEM_DOMAIN_RAW as usize]);
    untraced(|| if needs_gil { with_gil(run) } else { run() })
}

unsafe extern "C" fn tracemalloc_malloc(context: *mut c_void, size: usize) -> *mut c_void {
    traced(context, (null_mut(), size), |wrapped| wrapped.malloc.unwrap_unchecked()(wrapped.ctx, size))
}

unsafe extern "C" fn tracemalloc_calloc(context: *mut c_void, count: usize, size: usize) -> *mut c_void {
    traced(context, (null_mut(), count * size), |wrapped| wrapped.calloc.unwrap_unchecked()(wrapped.ctx, count, size))
}

unsafe extern "C" fn tracemalloc_realloc(context: *mut c_void, old: *mut c_void, size: usize) -> *mut c_void {
    traced(context, (old, size), |wrapped| wrapped.realloc.unwrap_unchecked()(wrapped.ctx, old, size))
}

unsafe extern "C" fn tracemalloc_free(context: *mut c_void, block: *mut c_void) {
    let wrapped = &*context.cast::<PyMemAllocatorEx>();
    // First the trace: once the block is free, another thread may be given the address.
    traces().remove(python_block(block));
    wrapped.free.unwrap_unchecked()(wrapped.ctx, block);
}

pub unsafe fn start(traceback_limit: usize) {
    if IS_TRACING {
        return;
    }
    (UNKNOWN_FILENAME, TRACEBACK_LIMIT, IS_TRACING) = (id!("<unknown>"), traceback_limit, true);
    for (domain, wrapped) in (0..).zip(&mut WRAPPED) {
        PyMem_GetAllocator(domain, wrapped);
        let mut hooks = PyMemAllocatorEx {
            ctx: std::ptr::from_mut(wrapped).cast(),
            malloc: Some(tracemalloc_malloc),
            calloc: Some(tracemalloc_calloc),
            realloc: Some(tracemalloc_realloc),
            free: Some(tracemalloc_free),
        };
        PyMem_SetAllocator(domain, &mut hooks);
    }
}

pub unsafe fn stop() {
    if std::mem::take(&mut IS_TRACING) {
        (0..).zip(&mut WRAPPED).for_each(|(domain, wrapped)| PyMem_SetAllocator(domain, wrapped));
        clear();
    }
}

pub unsafe fn clear() {
    // Dropping the file names frees memory, so the lock must be released by then.
    let old = std::mem::replace(&mut *traces(), Traces::new());
    drop(old);
}
