//! The free lists that several types keep: dead objects wait here, and the last one freed is the first reused.

use crate::python::*;

/// At most `LIMIT` dead objects, chained through their `ob_type`.
pub struct FreeList<T, const LIMIT: usize> {
    pub name: &'static str,
    head: *mut T,
    pub length: usize,
}

impl<T, const LIMIT: usize> FreeList<T, LIMIT> {
    pub const fn new(name: &'static str) -> Self {
        FreeList { name, head: null_mut(), length: 0 }
    }

    /// A dead object's type is not needed, so the link goes there; the count stays zero for anyone who looks.
    #[inline(always)]
    unsafe fn link(object: *mut T) -> *mut *mut T {
        object.cast::<*mut T>().add(1)
    }

    /// The memory of a dead object. The caller sets its whole header again.
    #[inline(always)]
    pub unsafe fn take(&mut self) -> Option<*mut T> {
        let (object, list) = (self.take_unobserved()?, self.name);
        event!(FreeListTake { list, object: object.cast() });
        Some(object)
    }

    /// For the quick tier, which does not run while the probe has an observer.
    #[inline(always)]
    pub unsafe fn take_unobserved(&mut self) -> Option<*mut T> {
        let object = self.head;
        if object.is_null() {
            std::hint::cold_path();
            return None;
        }
        self.head = *Self::link(object);
        self.length -= 1;
        Some(object)
    }

    /// For a long list, whose objects have left the cache: fetches the one that is next, with its GC header.
    #[inline(always)]
    pub unsafe fn prefetch(&self) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(self.head.wrapping_byte_sub(size_of::<PyGC_Head>()).cast());
        _mm_prefetch::<_MM_HINT_T0>(self.head.wrapping_add(1).cast());
    }

    /// Keeps a dead object, unless the list is full.
    #[inline(always)]
    pub unsafe fn give(&mut self, object: *mut T) -> bool {
        let (is_kept, list) = (self.give_unobserved(object), self.name);
        if is_kept {
            event!(FreeListGive { list, object: object.cast() });
        }
        is_kept
    }

    #[inline(always)]
    pub unsafe fn give_unobserved(&mut self, object: *mut T) -> bool {
        if self.length >= LIMIT {
            std::hint::cold_path();
            return false;
        }
        *Self::link(object) = self.head;
        self.head = object;
        self.length += 1;
        true
    }

    /// Frees every object, and says how many there were.
    pub unsafe fn clear(&mut self, free: freefunc) -> c_int {
        let count = self.length as c_int;
        while let Some(object) = self.take() {
            free(object.cast());
        }
        count
    }
}
