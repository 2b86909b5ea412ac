//! What `bytes` and `bytearray` share: one table of methods, and the slots that only read.
//!
//! CPython compiles Objects/stringlib/ once for each type; here a method asks [`ByteString`] which it has.

use std::ops::Range;

use super::search::*;
use super::transform::*;
use super::*;
use crate::algo::text;

pub(crate) use super::search::bytes_contains;
pub use super::transform::SingleByte;

/// Which of the two types an operand is, and so which a result must be.
#[derive(Clone, Copy, PartialEq)]
pub enum ByteString {
    Bytes,
    Array,
}

impl ByteString {
    #[inline(always)]
    pub unsafe fn of(string: *mut PyObject) -> Self {
        if PyBytes_Check(string) { Self::Bytes } else { Self::Array }
    }

    #[inline(always)]
    pub unsafe fn contents<'a>(string: *mut PyObject) -> &'a [u8] {
        if PyBytes_Check(string) { bytes_slice(string) } else { bytearray_slice(string) }
    }

    /// A new object whose contents `fill` writes. Neither type has GC, so no Python code runs.
    #[inline(always)]
    pub unsafe fn filled(self, size: usize, fill: impl FnOnce(&mut [u8])) -> PyResult {
        let string = match self {
            Self::Bytes => bytes_filled_by(size, |_| ())?,
            Self::Array => PyByteArray_FromStringAndSize(null(), size as Py_ssize_t).owned()?,
        };
        let start = if self == Self::Bytes { PyBytes_AS_STRING(*string) } else { PyByteArray_AS_STRING(*string) };
        fill(std::slice::from_raw_parts_mut(start.cast(), size));
        Ok(string)
    }

    #[inline]
    pub unsafe fn copy(self, contents: &[u8]) -> PyResult {
        match self {
            Self::Bytes => new_bytes(contents),
            Self::Array => {
                PyByteArray_FromStringAndSize(contents.as_ptr().cast(), contents.len() as Py_ssize_t).owned()
            }
        }
    }

    /// A `bytes` as this type.
    pub(super) unsafe fn converted(self, bytes: Owned) -> PyResult {
        if self == Self::Bytes { Ok(bytes) } else { self.copy(bytes_slice(*bytes)) }
    }

    /// The items of any buffer, in C order.
    pub unsafe fn gathered(self, view: *mut Py_buffer) -> PyResult {
        let mut status = 0;
        let copy = |out: &mut [u8]| status = PyBuffer_ToContiguous(out.as_mut_ptr().cast(), view, (*view).len, C_ORDER);
        let string = self.filled((*view).len as usize, copy)?;
        status.status().map(|()| string)
    }

    /// A part of a string. All of an exact `bytes` is that object.
    #[inline]
    pub(super) unsafe fn piece(string: *mut PyObject, range: Range<usize>) -> PyResult {
        Self::slicer(string)(range)
    }

    /// [`piece`](Self::piece) for many parts of a string that cannot be resized meanwhile.
    #[inline(always)]
    pub(super) unsafe fn slicer(string: *mut PyObject) -> impl Fn(Range<usize>) -> PyResult {
        let (kind, whole) = (Self::of(string), Self::contents(string));
        #[inline(always)]
        move |range| match kind {
            _ if range.len() == whole.len() && PyBytes_CheckExact(string) => Ok(Owned::new_ref(string)),
            Self::Bytes if let Some(part) = short_part(whole, &range) => Ok(part),
            Self::Bytes => copied_bytes(&whole[range]),
            Self::Array => kind.copy(&whole[range]),
        }
    }

    /// Whether the object is exactly of one of the two types, and so can be read without an export.
    #[inline(always)]
    pub(super) unsafe fn is_one(object: *mut PyObject) -> bool {
        PyBytes_CheckExact(object) || PyByteArray_CheckExact(object)
    }

    /// Lends both operands of `+`, which may be any buffers, to code that runs no Python.
    #[inline(always)]
    pub(crate) unsafe fn with_operands(
        left: *mut PyObject,
        right: *mut PyObject,
        operation: impl FnOnce(&[u8], &[u8]) -> PyResult,
    ) -> PyResult {
        let exports;
        let (first, second) = if Self::is_one(left) && Self::is_one(right) {
            (Self::contents(left), Self::contents(right))
        } else {
            exports = Buffer::get(left)
                .and_then(|first| Ok((first, Buffer::get(right)?)))
                .or_else(|_| Self::cannot_concat(left, right))?;
            (&*exports.0, &*exports.1)
        };
        operation(first, second)
    }

    /// The answer of a rich comparison.
    #[inline(always)]
    pub(crate) unsafe fn compare(left: &[u8], right: &[u8], op: c_int) -> PyResult {
        match op {
            Py_EQ | Py_NE => text::same_units(left, right) == (op == Py_EQ),
            _ => compare_values(text::compare_bytes(left, right) as i8, 0, op),
        }
        .into_py()
    }

    pub(crate) unsafe fn cannot_concat<T>(left: *mut PyObject, right: *mut PyObject) -> PyResult<T> {
        raise!(PyExc_TypeError, "can't concat {:.100} to {:.100}", type_name(right), type_name(left))
    }

    #[inline]
    pub(crate) unsafe fn joined(self, left: &[u8], right: &[u8]) -> PyResult {
        self.filled(left.len() + right.len(), |out| text::concat_into(out, left, right))
    }
}

pub(crate) unsafe fn bytes_length(string: *mut PyObject) -> Py_ssize_t {
    Py_SIZE(string)
}

#[inline]
pub(crate) unsafe fn bytes_item(string: *mut PyObject, index: Py_ssize_t) -> PyResult<u8> {
    match ByteString::contents(string).get(index as usize) {
        Some(&byte) => Ok(byte),
        None => raise!(PyExc_IndexError, "{}index out of range", if PyBytes_Check(string) { "" } else { "bytearray " }),
    }
}

/// What is between the brackets. A negative index has been counted from the end.
pub(crate) enum ByteKey {
    Index(Py_ssize_t),
    Slice(SliceBounds),
}

impl ByteKey {
    #[inline(always)]
    pub unsafe fn parse(string: *mut PyObject, key: *mut PyObject) -> PyResult<Self> {
        if PySlice_Check(key) {
            return SliceBounds::unpack(key).map(ByteKey::Slice);
        }
        if !PyLong_CheckExact(key) && !PyIndex_Check(key) {
            let noun = if PyBytes_Check(string) { "byte" } else { "bytearray" };
            return raise!(PyExc_TypeError, "{noun} indices must be integers or slices, not {:.200}", type_name(key));
        }
        let index = index_value(key, PyExc_IndexError)?;
        Ok(ByteKey::Index(if index < 0 { index + Py_SIZE(string) } else { index }))
    }
}

pub(crate) unsafe fn bytes_subscript(string: *mut PyObject, key: *mut PyObject) -> PyResult {
    let slice = match ByteKey::parse(string, key)? {
        ByteKey::Index(index) => return bytes_item(string, index).into_py(),
        ByteKey::Slice(slice) => slice.within(Py_SIZE(string)),
    };
    if slice.step == 1 {
        return ByteString::piece(string, slice.start as usize..(slice.start + slice.length) as usize);
    }
    ByteString::of(string).filled(slice.length as usize, |out| slice.gather(out, ByteString::contents(string)))
}

pub(crate) unsafe fn bytes_repeat(string: *mut PyObject, count: Py_ssize_t) -> PyResult {
    let kind = ByteString::of(string);
    match Py_SIZE(string).checked_mul(count.max(0)) {
        Some(size) if size == Py_SIZE(string) => ByteString::piece(string, 0..size as usize),
        // CPython makes a new object, as `is` and `tracemalloc` can tell.
        Some(0) if kind == ByteString::Bytes => super::allocate(0, |size| PyObject_Malloc(size)),
        Some(size) => kind.filled(size as usize, |out| text::repeat_into(out, ByteString::contents(string))),
        None if kind == ByteString::Bytes => raise!(PyExc_OverflowError, "repeated bytes are too long"),
        None => no_memory(),
    }
}

/// The `tp_iternext` of the type whose contents `start` finds.
#[inline(always)]
pub(crate) unsafe fn next_byte(
    iterator: *mut IndexIterator,
    start: unsafe fn(*mut PyObject) -> *mut c_char,
) -> *mut PyObject {
    next_by_index(iterator, |string, index| long_from_i64((*start(string).offset(index) as u8).into()))
}

/// Under `-b`, warns of an operation that mixes bytes with text.
pub(crate) unsafe fn bytes_warning(message: &str) -> PyResult<()> {
    if Py_BytesWarningFlag == 0 { Ok(()) } else { warn(PyExc_BytesWarning, format_args!("{message}")) }
}

/// Under `-b`, warns with `message` if `==` or `!=` has an instance of `class` on either side.
pub(crate) unsafe fn warn_of_comparison(
    operands: [*mut PyObject; 2],
    op: c_int,
    class: *mut PyTypeObject,
    message: &str,
) -> PyResult<()> {
    let is_instance = |operand| PyObject_IsInstance(operand, class.cast()).truth();
    if Py_BytesWarningFlag != 0
        && matches!(op, Py_EQ | Py_NE)
        && (is_instance(operands[0])? || is_instance(operands[1])?)
    {
        bytes_warning(message)?;
    }
    Ok(())
}

/// The size that `bytes(source)` or `bytearray(source)` asks for, if `source` is an integer.
pub(crate) unsafe fn requested_size(source: *mut PyObject) -> PyResult<Option<usize>> {
    if !PyIndex_Check(source) {
        return Ok(None);
    }
    match index_value(source, PyExc_OverflowError) {
        Ok(..0) => raise!(PyExc_ValueError, "negative count"),
        Ok(size) => Ok(Some(size as usize)),
        Err(Raised) => swallow(PyExc_TypeError).map(|()| None),
    }
}

unsafe fn bytes_decode(string: *mut PyObject, encoding: Option<&CStr>, errors: Option<&CStr>) -> *mut PyObject {
    PyUnicode_FromEncodedObject(string, optional_c_str(encoding), optional_c_str(errors))
}

/// The entries of a method table, as a slice.
macro_rules! method_list {
    ($($function:path $([$($option:ident)|+])?: $signature:literal, $doc:literal;)*) => {
        &[$(method!($function $([$($option)|+])?: $signature, $doc)),*]
    };
}

/// A `tp_methods` table of these methods and the shared ones.
macro_rules! byte_string_methods {
    ($($entries:tt)*) => {{
        const OWN: &[PyMethodDef] = method_list![$($entries)*];
        static mut TABLE: [PyMethodDef; OWN.len() + SHARED_BYTES_METHODS.len() + 1] = with_shared_bytes_methods(OWN);
        (&raw mut TABLE).cast()
    }};
}
pub(crate) use {byte_string_methods, method_list};

pub(crate) const fn with_shared_bytes_methods<const N: usize>(own: &[PyMethodDef]) -> [PyMethodDef; N] {
    let mut table = [PyMethodDef::ZEROED; N];
    // SAFETY: the entries are plain data, and `N` counts both lists.
    unsafe {
        table.as_mut_ptr().copy_from(own.as_ptr(), own.len());
        table.as_mut_ptr().add(own.len()).copy_from(SHARED_BYTES_METHODS.as_ptr(), SHARED_BYTES_METHODS.len());
    }
    table
}

pub(crate) const SHARED_BYTES_METHODS: &[PyMethodDef] = method_list![
    bytes_capitalize: "capitalize()", "Return a copy with the first letter in upper case and the rest in lower.";
    bytes_center: "center(width[, fillchar], /)", "Return a copy padded on both sides.";
    bytes_count [PARSE]: "count(sub[, start[, end]], /)", "Return how often sub occurs, without overlaps.";
    bytes_decode: "decode($self, /, encoding='utf-8', errors='strict')", "Return the text that these bytes encode.";
    bytes_endswith [PARSE]: "endswith(suffix[, start[, end]], /)", "Return whether it ends with suffix, or any in a tuple.";
    bytes_expandtabs: "expandtabs(tabsize=8)", "Return a copy with spaces in place of tabs.";
    bytes_find [PARSE]: "find(sub[, start[, end]], /)", "Return where sub first occurs, or -1.";
    bytes_fromhex: "fromhex($type, string, /)", "Read pairs of hexadecimal digits, with any spaces between them.";
    bytes_hex: "hex()", "Return two hexadecimal digits for each byte.";
    bytes_index [PARSE]: "index(sub[, start[, end]], /)", "Return where sub first occurs, or raise ValueError.";
    bytes_isalnum: "isalnum()", "Return whether it is one or more ASCII letters and digits.";
    bytes_isalpha: "isalpha()", "Return whether it is one or more ASCII letters.";
    bytes_isascii: "isascii()", "Return whether every byte is below 128.";
    bytes_isdigit: "isdigit()", "Return whether it is one or more ASCII digits.";
    bytes_islower: "islower()", "Return whether it has letters, all in lower case.";
    bytes_isspace: "isspace()", "Return whether it is one or more ASCII spaces.";
    bytes_istitle: "istitle()", "Return whether it has words, each with only its first letter in upper case.";
    bytes_isupper: "isupper()", "Return whether it has letters, all in upper case.";
    bytes_join: "join($self, iterable_of_bytes, /)", "Concatenate the items, with self between them.";
    bytes_ljust: "ljust(width[, fillchar], /)", "Return a copy padded on the right.";
    bytes_lower: "lower()", "Return a copy with ASCII letters in lower case.";
    bytes_lstrip: "lstrip($self, bytes=None, /)", "Return a copy without these bytes, or spaces, at its start.";
    bytes_maketrans [STATIC | PUBLISH]: "maketrans(frm, to, /)", "Return a table for translate that maps frm to to.";
    bytes_partition: "partition($self, sep, /)", "Return what is before the first sep, sep, and what is after.";
    bytes_replace: "replace($self, old, new, count=-1, /)", "Return a copy with new in place of old.";
    bytes_rfind [PARSE]: "rfind(sub[, start[, end]], /)", "Return where sub last occurs, or -1.";
    bytes_rindex [PARSE]: "rindex(sub[, start[, end]], /)", "Return where sub last occurs, or raise ValueError.";
    bytes_rjust: "rjust(width[, fillchar], /)", "Return a copy padded on the left.";
    bytes_rpartition: "rpartition($self, sep, /)", "Return what is before the last sep, sep, and what is after.";
    bytes_rsplit: "rsplit($self, /, sep=None, maxsplit=-1)", "Like split, but counting from the end.";
    bytes_rstrip: "rstrip($self, bytes=None, /)", "Return a copy without these bytes, or spaces, at its end.";
    bytes_split: "split($self, /, sep=None, maxsplit=-1)", "Return the pieces between each sep, or run of spaces.";
    bytes_splitlines: "splitlines($self, /, keepends=False)", "Return the lines.";
    bytes_startswith [PARSE]: "startswith(prefix[, start[, end]], /)", "Return whether it starts with prefix, or any in a tuple.";
    bytes_strip: "strip($self, bytes=None, /)", "Return a copy without these bytes, or spaces, at its ends.";
    bytes_swapcase: "swapcase()", "Return a copy with each ASCII letter in the other case.";
    bytes_title: "title()", "Return a copy with only the first letter of each word in upper case.";
    bytes_translate: "translate($self, table, /, delete=b'')", "Return a copy without delete, mapped through table.";
    bytes_upper: "upper()", "Return a copy with ASCII letters in upper case.";
    bytes_zfill [PARSE]: "zfill(width, /)", "Return a copy padded with zeros after any sign.";
];
