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
}
