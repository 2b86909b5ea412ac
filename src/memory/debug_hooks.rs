//! The checking allocator of `PYTHONMALLOC=debug` and `-X dev` (Objects/obmalloc.c). Each block is fenced:
//!
//! ```text
//! | size, big-endian | API letter | 7 x FORBIDDEN | the caller's bytes | 8 x FORBIDDEN | serial number |
//! ```

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::modules::_PyMem_DumpTraceback;
use crate::python::*;

const CLEAN: u8 = 0xcd;
const DEAD: u8 = 0xdd;
const FORBIDDEN: u8 = 0xfd;
const WORD: usize = size_of::<usize>();
const OVERHEAD: usize = 4 * WORD;

struct Hook {
    api: u8,
    inner: PyMemAllocatorEx,
}

static mut HOOKS: [Hook; 3] = [
    Hook { api: b'r', inner: PyMemAllocatorEx::ZEROED },
    Hook { api: b'm', inner: PyMemAllocatorEx::ZEROED },
    Hook { api: b'o', inner: PyMemAllocatorEx::ZEROED },
];
static SERIAL: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
struct Fenced(*mut u8);

impl Fenced {
    unsafe fn start(self) -> *mut c_void {
        self.0.sub(2 * WORD).cast()
    }

    unsafe fn size(self) -> usize {
        usize::from_be(self.start().cast::<usize>().read_unaligned())
    }

    unsafe fn api(self) -> u8 {
        *self.0.sub(WORD)
    }

    unsafe fn head<'a>(self) -> &'a [u8] {
        std::slice::from_raw_parts(self.0.sub(WORD - 1), WORD - 1)
    }

    unsafe fn tail<'a>(self) -> &'a [u8] {
        std::slice::from_raw_parts(self.0.add(self.size()), WORD)
    }

    unsafe fn build(start: *mut c_void, size: usize, api: u8) -> Self {
        let data = start.cast::<u8>().add(2 * WORD);
        start.cast::<usize>().write_unaligned(size.to_be());
        data.sub(WORD).write_bytes(FORBIDDEN, WORD);
        *data.sub(WORD) = api;
        data.add(size).write_bytes(FORBIDDEN, WORD);
        data.add(size + WORD).cast::<usize>().write_unaligned((SERIAL.fetch_add(1, Ordering::Relaxed) + 1).to_be());
        Fenced(data)
    }

    unsafe fn verify(self, api: u8) {
        let fault = if self.api() != api {
            format!("bad ID: Allocated using API '{}', verified using API '{}'", self.api() as char, api as char)
        } else if !intact(self.head()) {
            "bad leading pad byte".into()
        } else if !intact(self.tail()) {
            "bad trailing pad byte".into()
        } else {
            return;
        };
        eprintln!("{}", self.describe());
        _PyMem_DumpTraceback(libc::STDERR_FILENO, self.0.cast());
        Py_FatalError(format!("{fault}\0").as_ptr().cast());
    }

    unsafe fn describe(self) -> String {
        let (data, size) = (self.0, self.size());
        let mut report = format!("Debug memory block at address p={data:p}: API '{}'\n", self.api() as char);
        report += &format!("    {size} bytes originally requested\n");
        report += &describe_fence(self.head(), "p-7", |index| format!("p-{}", WORD - 1 - index));
        if !intact(self.head()) {
            return report;
        }
        report += &describe_fence(self.tail(), &format!("tail={:p}", data.add(size)), |index| format!("tail+{index}"));
        let serial = usize::from_be(data.add(size + WORD).cast::<usize>().read_unaligned());
        report += &format!("    The block was made by call #{serial} to debug malloc/realloc.\n    Data at p:");
        for index in (0..size).filter(|&index| index < WORD || index + WORD >= size) {
            let gap = if index > WORD && index + WORD == size { " ..." } else { "" };
            let _ = write!(report, "{gap} {:02x}", *data.add(index));
        }
        report + "\n"
    }
}

fn intact(fence: &[u8]) -> bool {
    fence.iter().all(|&byte| byte == FORBIDDEN)
}

fn describe_fence(fence: &[u8], place: &str, name: impl Fn(usize) -> String) -> String {
    let mut report = format!("    The {} pad bytes at {place} are ", fence.len());
    if intact(fence) {
        return report + "FORBIDDENBYTE, as expected.\n";
    }
    report += &format!("not all FORBIDDENBYTE ({FORBIDDEN:#04x}):\n");
    for (index, &byte) in fence.iter().enumerate() {
        let _ = writeln!(
            report,
            "        at {}: {byte:#04x}{}",
            name(index),
            if byte == FORBIDDEN { "" } else { " *** OUCH" }
        );
    }
    report
}

unsafe fn hook<'a>(context: *mut c_void) -> &'a Hook {
    let hook = &*context.cast::<Hook>();
    if hook.api != b'r' && PyGILState_Check() == 0 {
        Py_FatalError(c"Python memory allocator called without holding the GIL".as_ptr());
    }
    hook
}

unsafe fn allocate(context: *mut c_void, size: usize, fill: u8) -> *mut c_void {
    let Hook { api, inner } = hook(context);
    let start = inner.malloc.unwrap_unchecked()(inner.ctx, size + OVERHEAD);
    if start.is_null() {
        return start;
    }
    let Fenced(data) = Fenced::build(start, size, *api);
    data.write_bytes(fill, size);
    data.cast()
}

#[inline(never)]
unsafe extern "C" fn debug_malloc(context: *mut c_void, size: usize) -> *mut c_void {
    allocate(context, size, CLEAN)
}

unsafe extern "C" fn debug_calloc(context: *mut c_void, count: usize, size: usize) -> *mut c_void {
    allocate(context, count * size, 0)
}

unsafe extern "C" fn debug_realloc(context: *mut c_void, data: *mut c_void, size: usize) -> *mut c_void {
    if data.is_null() {
        return debug_malloc(context, size);
    }
    let (Hook { api, inner }, block) = (hook(context), Fenced(data.cast()));
    block.verify(*api);
    let old_size = block.size();
    let start = inner.realloc.unwrap_unchecked()(inner.ctx, block.start(), size + OVERHEAD);
    if start.is_null() {
        return start;
    }
    let Fenced(data) = Fenced::build(start, size, *api);
    data.add(old_size.min(size)).write_bytes(CLEAN, size.saturating_sub(old_size));
    data.cast()
}

unsafe extern "C" fn debug_free(context: *mut c_void, data: *mut c_void) {
    if data.is_null() {
        return;
    }
    let (Hook { api, inner }, block) = (hook(context), Fenced(data.cast()));
    block.verify(*api);
    block.start().write_bytes(DEAD, block.size() + OVERHEAD);
    inner.free.unwrap_unchecked()(inner.ctx, block.start());
}

pub(super) unsafe fn wrapped_by_debug_hooks(allocator: &PyMemAllocatorEx) -> Option<PyMemAllocatorEx> {
    HOOKS.iter().find(|&hook| std::ptr::addr_eq(hook, allocator.ctx)).map(|hook| hook.inner)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMem_SetupDebugHooks() {
    for domain in [PYMEM_DOMAIN_RAW, PYMEM_DOMAIN_MEM, PYMEM_DOMAIN_OBJ] {
        let (hook, mut current) = (&raw mut HOOKS[domain as usize], PyMemAllocatorEx::ZEROED);
        PyMem_GetAllocator(domain, &mut current);
        if wrapped_by_debug_hooks(&current).is_none() {
            (*hook).inner = current;
            let mut checking = PyMemAllocatorEx {
                ctx: hook.cast(),
                malloc: Some(debug_malloc),
                calloc: Some(debug_calloc),
                realloc: Some(debug_realloc),
                free: Some(debug_free),
            };
            PyMem_SetAllocator(domain, &mut checking);
        }
    }
}
