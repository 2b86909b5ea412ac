//! `int`: its storage, the small-int cache, and views of its digits (Objects/longobject.c).

mod arithmetic;
mod bitwise;
mod convert;
mod division;
mod methods;
mod text;

pub use arithmetic::*;
pub use bitwise::*;
pub use convert::*;
pub use division::*;
pub use methods::*;
pub use text::*;

use std::cmp::Ordering;
use std::mem::offset_of;
use std::ops::{Deref, DerefMut};

use crate::algo::digits::{self, Stop};
use crate::algo::text::copy_slice;
use crate::python::*;

const NSMALLNEGINTS: usize = 5;
const NSMALLPOSINTS: usize = 257;
const HEADER_SIZE: usize = offset_of!(PyLongObject, ob_digit);
const MAX_LONG_DIGITS: usize = (PY_SSIZE_T_MAX as usize - HEADER_SIZE) / size_of::<digit>();

/// An int of at most one digit, for static storage.
pub(super) const fn static_long(ty: *mut PyTypeObject, value: isize) -> PyLongObject {
    PyLongObject { ob_base: PyVarObject_HEAD_INIT(ty, value.signum()), ob_digit: [value.unsigned_abs() as digit] }
}

/// The shared copies of -5 to 256.
pub static mut SMALL_INTS: [PyLongObject; NSMALLNEGINTS + NSMALLPOSINTS] = {
    let mut table = [PyLongObject::ZEROED; _];
    let mut index = 0;
    while index < table.len() {
        table[index] = static_long(&raw mut PyLong_Type, index as isize - NSMALLNEGINTS as isize);
        index += 1;
    }
    table
};

/// Borrowed.
#[inline(always)]
pub const fn get_small_int(value: i64) -> *mut PyObject {
    (&raw mut SMALL_INTS).cast::<PyLongObject>().wrapping_offset(value as isize + NSMALLNEGINTS as isize).cast()
}

#[unsafe(no_mangle)]
pub static mut _PyLong_Zero: *mut PyObject = get_small_int(0);
#[unsafe(no_mangle)]
pub static mut _PyLong_One: *mut PyObject = get_small_int(1);

/// Room for `length` digits, and for one even if that is zero: see [`medium_value`].
#[inline(always)]
unsafe fn allocate(length: usize, size: Py_ssize_t) -> *mut PyLongObject {
    let bytes = HEADER_SIZE + length.max(1) * size_of::<digit>();
    let long = ready_object_block(bytes).check().unwrap_or_else(|_| PyObject_Malloc(bytes)).cast::<PyLongObject>();
    if long.is_null() {
        return no_memory();
    }
    (*long).ob_base = PyVarObject_HEAD_INIT(&raw mut PyLong_Type, size);
    long
}

#[inline(always)]
unsafe fn digits_start<T>(long: *mut T) -> *mut digit {
    long.byte_add(HEADER_SIZE).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_New(size: Py_ssize_t) -> *mut PyLongObject {
    if size as usize > MAX_LONG_DIGITS {
        return raise!(PyExc_OverflowError, "too many digits in integer");
    }
    allocate(size as usize, size)
}

#[inline(always)]
pub unsafe fn long_from_i64(value: i64) -> *mut PyObject {
    if (-(NSMALLNEGINTS as i64)..NSMALLPOSINTS as i64).contains(&value) {
        return Py_NewRef(get_small_int(value));
    }
    if value.unsigned_abs() >= PyLong_BASE.into() {
        return long_from_word(value < 0, value.unsigned_abs());
    }
    let long = allocate(1, (value >> 63 | 1) as Py_ssize_t);
    if !long.is_null() {
        (*long).ob_digit[0] = value.unsigned_abs() as digit;
    }
    long.cast()
}

/// An int of two or three digits.
#[inline(never)]
unsafe fn long_from_word(negative: bool, magnitude: u64) -> *mut PyObject {
    let top = (magnitude >> (2 * PyLong_SHIFT)) as digit;
    let length = 2 + isize::from(top != 0);
    let long = allocate(length as usize, if negative { -length } else { length });
    if !long.is_null() {
        let low = digits::split(magnitude);
        digits_start(long).cast::<[digit; 2]>().write(low);
        if top != 0 {
            digits_start(long).add(2).write(top);
        }
    }
    long.cast()
}

#[inline]
pub unsafe fn long_from_i128(value: i128) -> PyResult {
    i64::try_from(value).map_or_else(|_| long_from_two_words(value), |word| long_from_i64(word).owned())
}

#[inline(never)]
unsafe fn long_from_two_words(value: i128) -> PyResult {
    const MOST: usize = u128::BITS.div_ceil(PyLong_SHIFT) as usize;
    let length = (value.unsigned_abs().ilog2() / PyLong_SHIFT + 1) as Py_ssize_t;
    let long = allocate(MOST, if value < 0 { -length } else { length }).owned()?;
    digits::from_u128(&mut *digits_start(*long).cast::<[digit; MOST]>(), value.unsigned_abs());
    Ok(long)
}

/// The value of an int of at most two digits, which leaves room in an `i64` to add a few.
#[inline(always)]
pub unsafe fn word_value(long: *mut PyObject) -> Option<i64> {
    medium_value(long).or_else(|| {
        std::hint::cold_path();
        let (size, digits) = (Py_SIZE(long) as i64, digits_start(long));
        (size.abs() == 2).then(|| (size >> 1) * (i64::from(*digits) | i64::from(*digits.add(1)) << PyLong_SHIFT))
    })
}

/// The sign and magnitude of an int.
#[derive(Clone, Copy)]
pub struct LongView<'a> {
    pub negative: bool,
    pub digits: &'a [digit],
}

impl LongView<'_> {
    #[inline(always)]
    pub unsafe fn of<T>(long: *mut T) -> Self {
        let size = Py_SIZE(long);
        LongView { negative: size < 0, digits: std::slice::from_raw_parts(digits_start(long), size.unsigned_abs()) }
    }

    #[inline(always)]
    fn negated(self) -> Self {
        LongView { negative: !self.negative, ..self }
    }

    /// The lowest 64 bits, in two's complement.
    #[inline(always)]
    fn low_bits(self) -> u64 {
        let magnitude = digits::to_u128(self.digits) as u64;
        if self.negative { magnitude.wrapping_neg() } else { magnitude }
    }

    /// The value of at most four digits.
    #[inline(always)]
    fn wide(self) -> Option<i128> {
        let magnitude = (self.digits.len() <= 4).then(|| digits::to_u128(self.digits) as i128)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// A new exact int of this value.
    #[inline]
    pub unsafe fn to_object(self) -> PyResult {
        let magnitude = digits::trimmed(self.digits);
        if magnitude.len() <= 2 {
            return long_from_i64(self.low_bits() as i64).owned();
        }
        LongView { digits: magnitude, ..self }.copied()
    }

    /// [`to_object`](Self::to_object) for three digits or more, with no leading zero.
    #[inline(always)]
    unsafe fn copied(self) -> PyResult {
        let size = self.digits.len() as Py_ssize_t;
        let long = allocate(self.digits.len(), if self.negative { -size } else { size }).owned()?;
        copy_slice(std::slice::from_raw_parts_mut(digits_start(*long), self.digits.len()), self.digits);
        Ok(long)
    }
}

/// The value of an int, if it fits in a machine integer of at most 64 bits.
#[inline(always)]
pub unsafe fn long_value<T: TryFrom<i64> + TryFrom<i128>>(long: *mut PyObject) -> Option<T> {
    match word_value(long) {
        Some(value) => value.try_into().ok(),
        None => LongView::of(long).wide()?.try_into().ok(),
    }
}

/// An int that nobody else can see yet, whose digits must all be written before it is finished.
struct NewLong(Owned, usize);

impl NewLong {
    #[inline(always)]
    unsafe fn new(length: usize) -> PyResult<Self> {
        let size = length as Py_ssize_t;
        if length > MAX_LONG_DIGITS { _PyLong_New(size) } else { allocate(length, size) }
            .owned()
            .map(|long| NewLong(long, length))
    }

    /// Drops leading zeros, and swaps a small value for the cached one.
    #[inline(always)]
    unsafe fn finish(self, negative: bool) -> Owned {
        let length = match *self {
            [.., _, 1..=digit::MAX] => self.len(),
            [.., _, 1..=digit::MAX, 0] => self.len() - 1,
            _ => return self.finish_short(negative),
        } as Py_ssize_t;
        Py_SET_SIZE(*self.0, if negative { -length } else { length });
        self.0
    }

    /// For one that may be small.
    #[inline(never)]
    unsafe fn finish_short(self, negative: bool) -> Owned {
        let long = self.finish_unshared(negative);
        match medium_value(*long) {
            Some(value @ -5..=256) => Owned::new_ref(get_small_int(value)),
            _ => long,
        }
    }

    /// Only zero is swapped for the cached one.
    #[inline(always)]
    unsafe fn finish_unshared(self, negative: bool) -> Owned {
        let length = digits::trimmed(&self).len() as Py_ssize_t;
        Py_SET_SIZE(*self.0, if negative { -length } else { length });
        if length == 0 { Owned::new_ref(get_small_int(0)) } else { self.0 }
    }
}

impl Deref for NewLong {
    type Target = [digit];

    #[inline(always)]
    fn deref(&self) -> &[digit] {
        unsafe { std::slice::from_raw_parts(digits_start(*self.0), self.1) }
    }
}

impl DerefMut for NewLong {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [digit] {
        unsafe { std::slice::from_raw_parts_mut(digits_start(*self.0), self.1) }
    }
}

impl From<Stop> for Raised {
    /// An interrupt has already left the signal handler's exception.
    #[cold]
    fn from(stop: Stop) -> Self {
        if stop == Stop::OutOfMemory { unsafe { no_memory() } } else { Raised }
    }
}

#[inline]
pub unsafe fn long_compare(a: *mut PyObject, b: *mut PyObject) -> Ordering {
    if let (Some(x), Some(y)) = (medium_value(a), medium_value(b)) {
        return x.cmp(&y);
    }
    compare_long_ints(a, b)
}

#[inline(never)]
unsafe fn compare_long_ints(a: *mut PyObject, b: *mut PyObject) -> Ordering {
    Py_SIZE(a).cmp(&Py_SIZE(b)).then_with(|| {
        let by_magnitude = digits::compare(LongView::of(a).digits, LongView::of(b).digits);
        if Py_SIZE(a) < 0 { by_magnitude.reverse() } else { by_magnitude }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_Copy(long: *mut PyLongObject) -> *mut PyObject {
    LongView::of(long).to_object().into_c()
}

/// The int itself, or a plain copy if it is of a subclass.
#[inline]
pub unsafe fn long_long(long: *mut PyObject) -> PyResult {
    if PyLong_CheckExact(long) { Ok(Owned::new_ref(long)) } else { LongView::of(long).to_object() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_Sign(long: *mut PyObject) -> c_int {
    Py_SIZE(long).signum() as c_int
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_NumBits(long: *mut PyObject) -> usize {
    digits::bit_length(LongView::of(long).digits)
}

/// Returns 1; the small ints are static and need no start-up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_Init() -> c_int {
    digits::INTERRUPT_CHECK.get_or_init(|| || PyErr_CheckSignals() < 0);
    1
}
