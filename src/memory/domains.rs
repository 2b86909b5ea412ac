//! The three families of allocation functions, and the allocators that can be put behind them (Objects/obmalloc.c).

use std::sync::atomic::{AtomicIsize, Ordering};

use super::debug_hooks::wrapped_by_debug_hooks;
use super::pools::{free_at_once, pymalloc_alloc, pymalloc_calloc, pymalloc_free, pymalloc_realloc, take_ready_block};
use crate::python::*;

// A request for nothing still gets a block of its own.
unsafe extern "C" fn system_malloc(_: *mut c_void, size: usize) -> *mut c_void {
    libc::malloc(size.max(1))
}

unsafe extern "C" fn system_calloc(_: *mut c_void, count: usize, size: usize) -> *mut c_void {
    libc::calloc((count * size).max(1), 1)
}

unsafe extern "C" fn system_realloc(_: *mut c_void, block: *mut c_void, size: usize) -> *mut c_void {
    libc::realloc(block, size.max(1))
}

unsafe extern "C" fn system_free(_: *mut c_void, block: *mut c_void) {
    libc::free(block);
}

// The one copy whose address is stored.
#[inline(never)]
unsafe extern "C" fn pymalloc_free_hook(context: *mut c_void, block: *mut c_void) {
    pymalloc_free(context, block);
}

const SYSTEM: PyMemAllocatorEx = PyMemAllocatorEx {
    ctx: null_mut(),
    malloc: Some(system_malloc),
    calloc: Some(system_calloc),
    realloc: Some(system_realloc),
    free: Some(system_free),
};

const PYMALLOC: PyMemAllocatorEx = PyMemAllocatorEx {
    ctx: null_mut(),
    malloc: Some(pymalloc_alloc),
    calloc: Some(pymalloc_calloc),
    realloc: Some(pymalloc_realloc),
    free: Some(pymalloc_free_hook),
};

static mut BUILT_IN: [PyMemAllocatorEx; 2] = [SYSTEM, PYMALLOC];
/// By `PyMemAllocatorDomain`.
static mut ALLOCATORS: [PyMemAllocatorEx; 3] = [SYSTEM, PYMALLOC, PYMALLOC];
/// Nothing stands between callers and the pools: no other allocator, and no observer.
static mut POOLS_ARE_DIRECT: bool = true;

fn same_allocator(left: &PyMemAllocatorEx, right: &PyMemAllocatorEx) -> bool {
    (left.malloc, left.calloc, left.realloc, left.free) == (right.malloc, right.calloc, right.realloc, right.free)
}

/// Nothing has replaced or wrapped the raw allocator.
#[inline(always)]
pub(super) unsafe fn raw_blocks_are_from_malloc() -> bool {
    ALLOCATORS[0].free == BUILT_IN[0].free && ALLOCATORS[0].malloc == BUILT_IN[0].malloc
}

/// Called when an allocator or the probe's observer changes.
pub(crate) unsafe fn choose_allocation_route() {
    POOLS_ARE_DIRECT =
        ALLOCATORS[1..].iter().all(|it| same_allocator(it, &BUILT_IN[1])) && !crate::probe::is_observed();
}

/// Counts down to the allocation that `sys._fail_allocation` chose; negative if there is none.
pub static ALLOCATIONS_BEFORE_FAILURE: AtomicIsize = AtomicIsize::new(-1);

#[inline(always)]
fn is_refused(size: usize) -> bool {
    size > PY_SSIZE_T_MAX as usize
        || cfg!(feature = "debug-refs") && ALLOCATIONS_BEFORE_FAILURE.fetch_sub(1, Ordering::Relaxed) == 0
}

#[inline(never)]
unsafe fn allocate_in(domain: PyMemAllocatorDomain, size: usize) -> *mut c_void {
    let allocator = &ALLOCATORS[domain as usize];
    if is_refused(size) {
        return null_mut();
    }
    reported(domain, allocator.malloc.unwrap_unchecked()(allocator.ctx, size), size)
}

unsafe fn allocate_zeroed_in(domain: PyMemAllocatorDomain, count: usize, item_size: usize) -> *mut c_void {
    let allocator = &ALLOCATORS[domain as usize];
    let Some(size) = count.checked_mul(item_size).filter(|&size| !is_refused(size)) else {
        return null_mut();
    };
    reported(domain, allocator.calloc.unwrap_unchecked()(allocator.ctx, count, item_size), size)
}

unsafe fn reallocate_in(domain: PyMemAllocatorDomain, block: *mut c_void, size: usize) -> *mut c_void {
    let allocator = &ALLOCATORS[domain as usize];
    if is_refused(size) {
        return null_mut();
    }
    report_free(domain, block);
    reported(domain, allocator.realloc.unwrap_unchecked()(allocator.ctx, block, size), size)
}

#[inline(never)]
unsafe fn free_in(domain: PyMemAllocatorDomain, address: *mut c_void) {
    let allocator = &ALLOCATORS[domain as usize];
    report_free(domain, address);
    allocator.free.unwrap_unchecked()(allocator.ctx, address);
}

#[inline(always)]
unsafe fn report_free(domain: PyMemAllocatorDomain, address: *mut c_void) {
    if domain != PYMEM_DOMAIN_RAW && !address.is_null() {
        event!(Free { address });
    }
}

/// The raw domain is used without the GIL, so it cannot report.
#[inline(always)]
unsafe fn reported(domain: PyMemAllocatorDomain, address: *mut c_void, size: usize) -> *mut c_void {
    if domain != PYMEM_DOMAIN_RAW && !address.is_null() {
        event!(Allocate { address, size });
    }
    address
}

/// A block for an object if one can be had without any call, else NULL.
#[inline(always)]
pub unsafe fn ready_object_block(size: usize) -> *mut c_void {
    if POOLS_ARE_DIRECT { take_ready_block(size) } else { null_mut() }
}

/// Frees an object's block if that needs no call, and says whether it did.
#[inline(always)]
pub unsafe fn free_object_block_at_once(block: *mut c_void) -> bool {
    POOLS_ARE_DIRECT && free_at_once(block)
}

macro_rules! allocation_functions {
    ($($domain:ident: $malloc:ident, $calloc:ident, $realloc:ident, $free:ident;)*) => {$(
        #[inline(always)]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $malloc(size: usize) -> *mut c_void {
            let block = if $domain == PYMEM_DOMAIN_RAW { null_mut() } else { ready_object_block(size) };
            if block.is_null() {
                std::hint::cold_path();
                return allocate_in($domain, size);
            }
            block
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $calloc(count: usize, item_size: usize) -> *mut c_void {
            allocate_zeroed_in($domain, count, item_size)
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $realloc(block: *mut c_void, size: usize) -> *mut c_void {
            if $domain != PYMEM_DOMAIN_RAW && POOLS_ARE_DIRECT && size <= PY_SSIZE_T_MAX as usize {
                return pymalloc_realloc(null_mut(), block, size);
            }
            reallocate_in($domain, block, size)
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $free(block: *mut c_void) {
            if $domain != PYMEM_DOMAIN_RAW && POOLS_ARE_DIRECT {
                pymalloc_free(null_mut(), block);
            } else {
                std::hint::cold_path();
                free_in($domain, block);
            }
        }
    )*};
}

allocation_functions! {
    PYMEM_DOMAIN_RAW: PyMem_RawMalloc, PyMem_RawCalloc, PyMem_RawRealloc, PyMem_RawFree;
    PYMEM_DOMAIN_MEM: PyMem_Malloc, PyMem_Calloc, PyMem_Realloc, PyMem_Free;
    PYMEM_DOMAIN_OBJ: PyObject_Malloc, PyObject_Calloc, PyObject_Realloc, PyObject_Free;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMem_GetAllocator(domain: PyMemAllocatorDomain, allocator: *mut PyMemAllocatorEx) {
    *allocator = ALLOCATORS.get(domain as usize).copied().unwrap_or(PyMemAllocatorEx::ZEROED);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMem_SetAllocator(domain: PyMemAllocatorDomain, allocator: *mut PyMemAllocatorEx) {
    if let Some(slot) = ALLOCATORS.get_mut(domain as usize) {
        *slot = *allocator;
        choose_allocation_route();
    }
}

/// Applies a value of `PYTHONMALLOC`; -1 if it is not one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_SetupAllocators(name: *const c_char) -> c_int {
    let (small, debug) = match if name.is_null() { &[] } else { CStr::from_ptr(name).to_bytes() } {
        b"" | b"default" | b"pymalloc" => (BUILT_IN[1], false),
        b"debug" | b"pymalloc_debug" => (BUILT_IN[1], true),
        b"malloc" => (BUILT_IN[0], false),
        b"malloc_debug" => (BUILT_IN[0], true),
        _ => return -1,
    };
    ALLOCATORS = [BUILT_IN[0], small, small];
    choose_allocation_route();
    if debug {
        PyMem_SetupDebugHooks();
    }
    0
}

/// NULL if the allocators are not one of the sets that `PYTHONMALLOC` names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_GetAllocatorsName() -> *const c_char {
    let wrapped = ALLOCATORS.map(|allocator| wrapped_by_debug_hooks(&allocator));
    let (allocators, names) = match wrapped {
        [Some(raw), Some(mem), Some(object)] => ([raw, mem, object], [c"malloc_debug", c"pymalloc_debug"]),
        _ => (ALLOCATORS, [c"malloc", c"pymalloc"]),
    };
    let is_set =
        |small| allocators.iter().zip([&BUILT_IN[0], small, small]).all(|(it, known)| same_allocator(it, known));
    BUILT_IN.iter().position(is_set).map_or(null(), |index| names[index].as_ptr())
}

unsafe fn duplicate<T>(start: *const T, length: usize, allocate: unsafe extern "C" fn(usize) -> *mut c_void) -> *mut T {
    let copy = allocate((length + 1) * size_of::<T>()).cast::<T>();
    if !copy.is_null() {
        copy.copy_from_nonoverlapping(start, length + 1);
    }
    copy
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_Strdup(string: *const c_char) -> *mut c_char {
    duplicate(string, libc::strlen(string), PyMem_Malloc)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_RawStrdup(string: *const c_char) -> *mut c_char {
    duplicate(string, libc::strlen(string), PyMem_RawMalloc)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_RawWcsdup(string: *const Py_UNICODE) -> *mut Py_UNICODE {
    duplicate(string, libc::wcslen(string), PyMem_RawMalloc)
}
