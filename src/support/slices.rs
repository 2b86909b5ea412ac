//! The indices that a slice object selects.

use crate::python::*;

#[derive(Clone, Copy)]
pub struct SliceBounds {
    pub start: Py_ssize_t,
    pub stop: Py_ssize_t,
    pub step: Py_ssize_t,
    /// How many items are selected; set by [`within`](Self::within).
    pub length: Py_ssize_t,
}

impl SliceBounds {
    #[inline(always)]
    pub unsafe fn within(mut self, size: Py_ssize_t) -> Self {
        self.length = PySlice_AdjustIndices(size, &mut self.start, &mut self.stop, self.step);
        self
    }

    /// Where the slice's `index`th item is in the sequence.
    #[inline(always)]
    pub fn at(self, index: Py_ssize_t) -> Py_ssize_t {
        self.start + index * self.step
    }

    /// Fills `out` with the items that the slice, which has been fitted to `source`, selects.
    #[inline]
    pub unsafe fn gather<T: Copy>(self, out: &mut [T], source: &[T]) {
        if self.step == -1 && !out.is_empty() {
            let backwards = source[..=self.start as usize].iter().rev();
            return out.iter_mut().zip(backwards).for_each(|(slot, &item)| *slot = item);
        }
        (0..).zip(out).for_each(|(index, slot)| *slot = *source.as_ptr().offset(self.at(index)));
    }
}

/// `memcpy`, by way of [`copy_slice`](crate::algo::text::copy_slice), which has no slow case.
#[inline(always)]
pub unsafe fn copy_bytes<S, T>(source: *const S, target: *mut T, size: usize) {
    if size > 0 {
        let target = std::slice::from_raw_parts_mut(target.cast::<u8>(), size);
        crate::algo::text::copy_slice(target, std::slice::from_raw_parts(source.cast(), size));
    }
}
