//! A guard on the native stack, which CPython lacks.
//!
//! ```text
//!   end of the stack   SAFE.start                stack pointer
//!   |<---- margin ---->|<------------ SAFE ------------|------>|
//! ```
//!
//! While the stack pointer is in `SAFE`, a check is a subtraction and a comparison. Outside it, either the stack is
//! nearly full or we are on another one, and `survey` finds out which.

use std::cell::Cell;
use std::ops::Range;

use crate::python::*;

const PAGE: usize = 4096;
const USUAL_STACK_SIZE: usize = 8 << 20;
/// Coroutine libraries make small stacks, so these get the least margin in which an error can be raised.
const FOREIGN_MARGIN: usize = 16 << 10;
/// How many pages of such a stack one system call examines.
const PROBED_PAGES: usize = 32;

#[derive(Clone, Copy)]
struct Zone {
    start: usize,
    length: usize,
}

impl Zone {
    const EMPTY: Zone = Zone { start: 0, length: 0 };

    fn between(start: usize, end: usize) -> Self {
        Zone { start, length: end.saturating_sub(start) }
    }

    #[inline(always)]
    fn contains(self, address: usize) -> bool {
        address.wrapping_sub(self.start) < self.length
    }

    #[inline(always)]
    fn has_room(self, top: usize, bytes: usize) -> bool {
        self.contains(top) && top - self.start >= bytes
    }
}

/// That of the thread which holds the GIL.
static mut SAFE: Zone = Zone::EMPTY;

thread_local! {
    static THREAD_SAFE: Cell<Zone> = const { Cell::new(Zone::EMPTY) };
}

/// Called whenever a thread takes the GIL.
pub(crate) unsafe fn guard_this_thread_stack() {
    SAFE = THREAD_SAFE.get();
}

#[inline(always)]
unsafe fn stack_pointer() -> usize {
    let address;
    std::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
    address
}

/// For a fast path, whose slow path gets the exact answer.
#[inline(always)]
pub unsafe fn native_stack_may_be_low() -> bool {
    !SAFE.contains(stack_pointer())
}

#[inline(always)]
pub unsafe fn native_stack_is_low() -> bool {
    native_stack_may_be_low() && !survey(0)
}

/// Whether this many more bytes can be used before the stack is low. Never for more than a usual stack.
pub unsafe fn native_stack_has_room(bytes: usize) -> bool {
    bytes <= USUAL_STACK_SIZE && (SAFE.has_room(stack_pointer(), bytes) || survey(bytes))
}

/// For native recursion that CPython does not count against the limit.
#[inline(always)]
pub unsafe fn check_native_stack(place: &CStr) -> PyResult<()> {
    if native_stack_is_low() { Err(raise_too_deep(place.as_ptr())) } else { Ok(()) }
}

#[cold]
pub(crate) unsafe fn raise_too_deep(place: *const c_char) -> Raised {
    // Raising calls the exception's class, which must not be refused in turn.
    SAFE = Zone::between(0, usize::MAX);
    let raised = raise!(PyExc_RecursionError, "maximum recursion depth exceeded{}", CText(place));
    guard_this_thread_stack();
    raised
}

/// Sets `SAFE` for the stack that we are on, and says whether it has room for `bytes`.
#[cold]
#[inline(never)]
unsafe fn survey(bytes: usize) -> bool {
    let (top, own) = (stack_pointer(), stack_of_this_thread());
    SAFE = if own.contains(&top) {
        Zone::between(own.start + (own.len() / 4).min(256 << 10), own.end)
    } else {
        Zone::between(readable_down_to(top, 2 * bytes + FOREIGN_MARGIN) + FOREIGN_MARGIN, top + FOREIGN_MARGIN)
    };
    THREAD_SAFE.set(SAFE);
    SAFE.has_room(top, bytes)
}

unsafe fn stack_of_this_thread() -> Range<usize> {
    if libc::gettid() == libc::getpid() {
        // For the first thread glibc would parse /proc/self/maps. The program's path lies at the top of its stack,
        // and the limit is read afresh because a program may raise it.
        let (top, mut limit) = (libc::getauxval(libc::AT_EXECFN) as usize, std::mem::zeroed());
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        return top.saturating_sub(limit.rlim_cur.min(1 << 30) as usize)..top;
    }
    let (mut attributes, mut start, mut size) = (std::mem::zeroed(), null_mut(), 0);
    if libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0 {
        libc::pthread_attr_getstack(&attributes, &mut start, &mut size);
        libc::pthread_attr_destroy(&mut attributes);
    }
    start.addr()..start.addr() + size
}

/// The lowest address up to which memory can be read, going down from `top` until a guard page or past `wanted`
/// bytes. Nobody tells us the bounds of an extension's stack, but the kernel stops copying at the first bad page.
unsafe fn readable_down_to(top: usize, wanted: usize) -> usize {
    let mut lowest = top & !(PAGE - 1);
    while top - lowest <= wanted {
        // The first is known to be readable, so that failure means that the call is forbidden.
        let pages: [_; PROBED_PAGES] = std::array::from_fn(|index| libc::iovec {
            iov_base: lowest.saturating_sub(index * PAGE) as *mut c_void,
            iov_len: 1,
        });
        let mut copies = [0u8; PROBED_PAGES];
        let sink = libc::iovec { iov_base: copies.as_mut_ptr().cast(), iov_len: PROBED_PAGES };
        let copied = libc::process_vm_readv(libc::getpid(), &sink, 1, pages.as_ptr(), PROBED_PAGES as c_ulong, 0);
        let readable = if copied > 0 { copied as usize } else { PROBED_PAGES };
        lowest = lowest.saturating_sub((readable - 1) * PAGE);
        if readable < PROBED_PAGES || lowest == 0 {
            break;
        }
    }
    lowest
}
