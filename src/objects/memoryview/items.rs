//! `memoryview`: its items in C's native formats, and comparing them (Objects/memoryobject.c).

use super::shape_of;
use crate::algo::text::same_units;
use crate::python::*;

/// One format character of the `struct` module, with native size.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct NativeFormat(pub u8);

/// The format without any `@`.
#[inline(always)]
pub(super) unsafe fn bare_format(buffer: *const Py_buffer) -> *const c_char {
    let format = (*buffer).format;
    if format.is_null() { c"B".as_ptr() } else { format.add(usize::from(*format as u8 == b'@')) }
}

/// Runs `$integer` with `$T` as the C type of an integer format, or else `$other`.
macro_rules! with_integer_type {
    ($format:expr, |$T:ident| $integer:expr, $other:expr) => {
        with_integer_type!(@ $format, $T, $integer, $other;
            b'B' => u8, b'b' => i8, b'H' => u16, b'h' => i16, b'I' => u32, b'i' => i32,
            b'L' | b'Q' | b'N' | b'P' => u64, b'l' | b'q' | b'n' => i64)
    };
    (@ $format:expr, $T:ident, $integer:expr, $other:expr; $($letters:pat => $ty:ty),*) => {
        match $format {
            $($letters => {
                type $T = $ty;
                $integer
            })*
            _ => $other,
        }
    };
}

impl NativeFormat {
    /// Any format of one character, which may yet be one that we cannot read.
    #[inline(always)]
    unsafe fn single(buffer: *const Py_buffer) -> Option<Self> {
        let format = bare_format(buffer);
        (*format != 0 && *format.add(1) == 0).then(|| NativeFormat(*format as u8))
    }

    pub unsafe fn known(buffer: *const Py_buffer) -> Option<Self> {
        Self::single(buffer).filter(|format| format.size().is_some())
    }

    #[inline(always)]
    pub unsafe fn of(buffer: *const Py_buffer) -> PyResult<Self> {
        Self::single(buffer).ok_or_else(|| {
            raise!(PyExc_NotImplementedError, "memoryview: unsupported format {}", CText((*buffer).format))
        })
    }

    pub fn size(self) -> Option<usize> {
        with_integer_type!(
            self.0,
            |T| Some(size_of::<T>()),
            match self.0 {
                b'c' | b'?' => Some(1),
                b'f' => Some(size_of::<f32>()),
                b'd' => Some(size_of::<f64>()),
                _ => None,
            }
        )
    }

    pub fn is_byte(self) -> bool {
        matches!(self.0, b'B' | b'b' | b'c')
    }

    #[cold]
    unsafe fn unsupported<T>(self) -> PyResult<T> {
        raise!(PyExc_NotImplementedError, "memoryview: format {} not supported", char::from(self.0))
    }

    #[inline]
    unsafe fn float_at(self, item: *const u8) -> f64 {
        if self.0 == b'f' { item.cast::<f32>().read_unaligned().into() } else { item.cast::<f64>().read_unaligned() }
    }

    #[inline(always)]
    pub unsafe fn unpack_single(self, item: *const u8) -> PyResult {
        with_integer_type!(
            self.0,
            |T| item.cast::<T>().read_unaligned().into_py(),
            match self.0 {
                b'c' => new_bytes(&[*item]),
                b'?' => (*item != 0).into_py(),
                b'f' | b'd' => self.float_at(item).into_py(),
                _ => self.unsupported(),
            }
        )
    }

    /// The item's bytes come first in the result. This can run Python code, so store them afterwards.
    #[inline]
    pub unsafe fn pack_single(self, value: *mut PyObject) -> PyResult<u64> {
        let packed = match self.0 {
            b'?' => return is_true(value).map(u64::from),
            b'c' if !PyBytes_Check(value) => return self.invalid(PyExc_TypeError, "type"),
            b'c' => Ok(SingleByte::of(value).map(u64::from)),
            b'f' => PyFloat_AsDouble(value).or_raised().map(|number| Some((number as f32).to_bits().into())),
            b'd' => PyFloat_AsDouble(value).or_raised().map(|number| Some(number.to_bits())),
            b'P' => {
                PyLong_AsVoidPtr(value).found().map(|address| Some(address.map_or(0, |address| address.addr() as u64)))
            }
            _ => with_integer_type!(
                self.0,
                |T| PyNumber_Index(value)
                    .owned()
                    .map(|integer| long_value::<T>(*integer).map(|integer| i128::from(integer) as u64)),
                return self.unsupported()
            ),
        };
        match packed {
            Ok(Some(bits)) => Ok(bits),
            Err(Raised) if swallow(PyExc_TypeError).is_ok() => self.invalid(PyExc_TypeError, "type"),
            Err(Raised) if swallow(PyExc_OverflowError).or_else(|_| swallow(PyExc_ValueError)).is_err() => Err(Raised),
            _ => self.invalid(PyExc_ValueError, "value"),
        }
    }

    #[cold]
    unsafe fn invalid(self, class: *mut PyObject, what: &str) -> PyResult<u64> {
        raise!(class, "memoryview: invalid {what} for format '{}'", char::from(self.0))
    }
}

pub(super) unsafe fn equiv_shape(left: *const Py_buffer, right: *const Py_buffer) -> bool {
    // Once a dimension is empty, the later ones make no difference.
    let difference = shape_of(left).iter().zip(shape_of(right)).find(|(first, second)| first != second || **first == 0);
    (*left).ndim == (*right).ndim && difference.is_none_or(|(first, second)| first == second)
}

/// Reads the items of a buffer.
enum Unpacker {
    Native(NativeFormat),
    /// The `unpack_from` of a `struct.Struct`, and the size of an item.
    Struct(Owned, Py_ssize_t),
}

impl Unpacker {
    unsafe fn new(buffer: *const Py_buffer) -> PyResult<Self> {
        if let Some(format) = NativeFormat::known(buffer) {
            return Ok(Unpacker::Native(format));
        }
        let format = PyBytes_FromString((*buffer).format).owned()?;
        let compiled = call_method(*import_module(c"struct")?, id!("Struct"), &[*format])?;
        Ok(Unpacker::Struct(getattr(*compiled, id!("unpack_from"))?, (*buffer).itemsize))
    }

    unsafe fn unpack(&self, item: *const u8) -> PyResult {
        match self {
            Unpacker::Native(format) => format.unpack_single(item),
            Unpacker::Struct(unpack, size) => {
                let fields = call(**unpack, &[*new_bytes(c_slice(item, *size))?])?;
                Ok(if PyTuple_Size(*fields).check()? == 1 { Owned::new_ref(tuple_items(*fields)[0]) } else { fields })
            }
        }
    }
}

/// Buffers are equal if their shapes and the values of their items are. A format that nobody can read equals nothing.
pub(super) unsafe fn buffers_equal(left: *mut Py_buffer, right: *mut Py_buffer) -> PyResult<bool> {
    if !equiv_shape(left, right) {
        return Ok(false);
    }
    let pairs = || item_pointers(left, C_ORDER).zip(item_pointers(right, C_ORDER));
    if let Some(format) = NativeFormat::known(left).filter(|&format| Some(format) == NativeFormat::known(right)) {
        let same_bytes =
            |first: *mut u8, second: *mut u8, size| same_units(c_slice(first, size), c_slice(second, size));
        return Ok(match format.0 {
            b'f' | b'd' => pairs().all(|(first, second)| format.float_at(first) == format.float_at(second)),
            _ if PyBuffer_IsContiguous(left, C_ORDER) & PyBuffer_IsContiguous(right, C_ORDER) != 0 => {
                same_bytes((*left).buf.cast(), (*right).buf.cast(), (*left).len.min((*right).len))
            }
            _ if (*left).ndim == 1
                && (*left).itemsize == 1
                && [left, right].into_iter().all(|view| !(*view).strides.is_null() && (*view).suboffsets.is_null()) =>
            {
                let [(first, step), (second, other_step)] =
                    [left, right].map(|view| ((*view).buf.cast::<u8>(), *(*view).strides));
                (0..*(*left).shape).all(|index| *first.offset(index * step) == *second.offset(index * other_step))
            }
            _ if (*left).ndim == 1 && !(*left).strides.is_null() && !(*right).strides.is_null() => {
                let (left, right) = (&mut left.read(), &mut right.read());
                (0..*left.shape).all(|index| {
                    let [first, second] =
                        [&mut *left, &mut *right].map(|view| step_into(view, view.buf.cast(), 0, index));
                    same_bytes(first, second, left.itemsize)
                })
            }
            _ => pairs().all(|(first, second)| same_bytes(first, second, (*left).itemsize)),
        });
    }
    let (read_left, read_right) = match Unpacker::new(left).and_then(|first| Ok((first, Unpacker::new(right)?))) {
        Ok(both) => both,
        Err(Raised) if PyErr_ExceptionMatches(PyExc_ImportError) | PyErr_ExceptionMatches(PyExc_MemoryError) != 0 => {
            return Err(Raised);
        }
        Err(Raised) => return swallow(PyExc_BaseException).map(|()| false),
    };
    for (first, second) in pairs() {
        if !same_or_equal(*read_left.unpack(first)?, *read_right.unpack(second)?)? {
            return Ok(false);
        }
    }
    Ok(true)
}
