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
    /// This may run `__index__`, so read the sequence's size only afterwards.
    #[inline]
    pub unsafe fn unpack(slice: *mut PyObject) -> PyResult<Self> {
        let (mut start, mut stop, mut step) = (0, 0, 0);
        PySlice_Unpack(slice, &mut start, &mut stop, &mut step).check()?;
        Ok(SliceBounds { start, stop, step, length: 0 })
    }

    #[inline]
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
