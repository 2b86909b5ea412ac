//! What the small-object allocator holds (Objects/obmalloc.c).

use std::fmt::Write;

use super::arenas::{ARENA_SIZE, ARENAS, Arena};
use super::large_blocks::LARGE_BLOCKS;
use super::pools::{ALIGNMENT, Pool, SIZE_CLASSES, SMALL_REQUEST_THRESHOLD, blocks_per_pool};
use crate::python::*;

unsafe fn pools() -> impl Iterator<Item = &'static Pool> {
    ARENAS.iter().flat_map(Arena::pools_in_use).map(|pool| &*pool)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_GetAllocatedBlocks() -> Py_ssize_t {
    pools().map(Pool::blocks_in_use).sum::<usize>() as Py_ssize_t + LARGE_BLOCKS
}

unsafe fn print(out: *mut libc::FILE, report: &str) {
    libc::fwrite(report.as_ptr().cast(), 1, report.len(), out);
}

/// Returns 0, printing nothing, if the small-object allocator is not in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_DebugMallocStats(out: *mut libc::FILE) -> c_int {
    let arenas = ARENAS.iter().filter(|arena| arena.is_mapped()).count();
    if arenas == 0 {
        return 0;
    }
    let mut report = format!("Small block threshold = {SMALL_REQUEST_THRESHOLD}, in {SIZE_CLASSES} size classes.\n\n");
    report += "class   size   num pools   blocks in use  avail blocks\n";
    report += "-----   ----   ---------   -------------  ------------\n";
    let mut allocated = 0;
    for class in 0..SIZE_CLASSES {
        let size = (class + 1) * ALIGNMENT;
        let of_this_size = || pools().filter(|pool| pool.block_size as usize == size);
        let (count, used) = (of_this_size().count(), of_this_size().map(Pool::blocks_in_use).sum::<usize>());
        if count > 0 {
            let available = count * blocks_per_pool(size) - used;
            let _ = writeln!(report, "{class:5} {size:6} {count:11} {used:15} {available:13}");
            allocated += used * size;
        }
    }
    let _ = writeln!(report, "\n{:35}= {arenas:20}", "# arenas allocated current");
    let _ = writeln!(report, "{:35}= {allocated:20}", "# bytes in allocated blocks");
    let _ = writeln!(report, "{:35}= {:20}", "Total", arenas * ARENA_SIZE);
    print(out, &report);
    1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDebugAllocatorStats(out: *mut libc::FILE, name: *const c_char, count: c_int, size: usize) {
    let blocks = format!("{count} {}s * {size} bytes each", CText(name));
    print(out, &format!("{blocks:>48} = {:20}\n", count as usize * size));
}

/// What the free lists hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_DebugTypeStats(out: *mut libc::FILE) {
    unsafe fn describe<T, const N: usize>(out: *mut libc::FILE, list: &FreeList<T, N>, name: &str, extra: usize) {
        let name = format!("free {name}\0");
        _PyDebugAllocatorStats(out, name.as_ptr().cast(), list.length as c_int, size_of::<T>() + extra);
    }
    describe(out, &CFUNCTION_FREE_LIST, "PyCFunctionObject", 0);
    describe(out, &DICT_FREE_LIST, "PyDictObject", 0);
    describe(out, &FLOAT_FREE_LIST, "PyFloatObject", 0);
    describe(out, &FRAME_FREE_LIST, "PyFrameObject", 0);
    describe(out, &LIST_FREE_LIST, "PyListObject", 0);
    describe(out, &METHOD_FREE_LIST, "PyMethodObject", 0);
    for (size, list) in TUPLE_FREE_LISTS.iter().enumerate().skip(1) {
        describe(out, list, &format!("{size}-sized PyTupleObject"), (size - 1) * size_of::<*mut PyObject>());
    }
}
