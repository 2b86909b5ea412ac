//! C's `va_list` on x86-64 System V, which stable Rust does not offer.

use crate::python::*;

const INTEGER_REGISTER_BYTES: c_uint = 6 * 8;
const ALL_REGISTER_BYTES: c_uint = INTEGER_REGISTER_BYTES + 8 * 16;

/// A `va_list` parameter in C is a pointer to this.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VaList {
    gp_offset: c_uint,
    fp_offset: c_uint,
    overflow_arg_area: *mut u64,
    reg_save_area: *mut u8,
}

impl VaList {
    /// `va_copy`. C has just stored the fields one by one, and a wider load would wait for them to reach the cache.
    #[inline(always)]
    pub unsafe fn copy_of(list: *mut VaList) -> Self {
        VaList {
            gp_offset: (&raw const (*list).gp_offset).read_volatile(),
            fp_offset: (&raw const (*list).fp_offset).read_volatile(),
            overflow_arg_area: (&raw const (*list).overflow_arg_area).read_volatile(),
            reg_save_area: (&raw const (*list).reg_save_area).read_volatile(),
        }
    }

    /// The next integer or pointer argument.
    #[inline]
    pub unsafe fn arg<T: Copy>(&mut self) -> T {
        const { assert!(size_of::<T>() <= 8) };
        if self.gp_offset == INTEGER_REGISTER_BYTES {
            return self.arg_from_stack();
        }
        self.gp_offset += 8;
        *self.reg_save_area.add(self.gp_offset as usize - 8).cast()
    }

    #[inline]
    pub unsafe fn double(&mut self) -> c_double {
        if self.fp_offset == ALL_REGISTER_BYTES {
            return self.arg_from_stack();
        }
        self.fp_offset += 16;
        *self.reg_save_area.add(self.fp_offset as usize - 16).cast()
    }

    unsafe fn arg_from_stack<T: Copy>(&mut self) -> T {
        self.overflow_arg_area = self.overflow_arg_area.add(1);
        *self.overflow_arg_area.sub(1).cast()
    }
}
