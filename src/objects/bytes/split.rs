//! Cutting and joining `bytes` and `bytearray` (Objects/stringlib/split.h, partition.h, join.h).
//!
//! Making a list or a tuple can start the collector, so these methods hold a `Buffer`, which pins a `bytearray`.

use super::ctype::is_space;
use crate::algo::text::{self, Side, Spaces};
use crate::python::*;

type Object = *mut PyObject;

#[inline(always)]
unsafe fn nonempty(separator: &Buffer) -> PyResult<&[u8]> {
    if separator.is_empty() { raise!(PyExc_ValueError, "empty separator") } else { Ok(separator) }
}

/// With `BACKWARD`, the list is made from the last piece to the first.
#[inline(always)]
unsafe fn split<const BACKWARD: bool>(string: Object, separator: Option<Object>, maxsplit: Py_ssize_t) -> PyResult {
    let (whole, room, limit) = (Buffer::get(string)?, room_for_pieces(maxsplit), maxsplit as usize);
    let (cut, spaces) = (ByteString::slicer(string), Spaces { one: is_space, in_lanes: is_space });
    let Some(separator) = separator else {
        return list_of_pieces(room, text::split_whitespace::<_, BACKWARD>(&whole, limit, spaces), cut);
    };
    let separator = Buffer::get(separator)?;
    list_of_pieces(room, text::split::<_, BACKWARD>(&whole, nonempty(&separator)?, limit), cut)
}

pub(super) unsafe fn bytes_split(string: Object, separator: Option<Object>, maxsplit: Py_ssize_t) -> PyResult {
    split::<false>(string, separator, maxsplit)
}

pub(super) unsafe fn bytes_rsplit(string: Object, separator: Option<Object>, maxsplit: Py_ssize_t) -> PyResult {
    split::<true>(string, separator, maxsplit).inspect(|list| _ = PyList_Reverse(**list))
}

pub(super) unsafe fn bytes_splitlines(string: Object, keep_ends: IntFlag) -> PyResult {
    let (whole, is_break) = (Buffer::get(string)?, |byte| (byte == b'\n') | (byte == b'\r'));
    list_of_pieces(0, text::split_lines(&whole, keep_ends.0, is_break), ByteString::slicer(string))
}

unsafe fn partition(string: Object, separator: Object, side: Side) -> PyResult {
    // A `bytearray` copies its separator, so that need not be contiguous.
    if ByteString::of(string) == ByteString::Array && PyMemoryView_Check(separator) {
        return partition(string, *PyBytes_FromObject(separator).owned()?, side);
    }
    let (whole, needle, kind) = (Buffer::get(string)?, Buffer::get(separator)?, ByteString::of(string));
    nonempty(&needle)?;
    // An immutable result reuses the operands, whatever their class.
    let reuse =
        |object, contents| if kind == ByteString::Bytes { Ok(Owned::new_ref(object)) } else { kind.copy(contents) };
    let found = if side == Side::Left { text::find(&whole, &needle) } else { text::rfind(&whole, &needle) };
    match found {
        Some(at) => (kind.copy(&whole[..at])?, reuse(separator, &needle)?, kind.copy(&whole[at + needle.len()..])?),
        None if side == Side::Left => (reuse(string, &whole)?, kind.copy(&[])?, kind.copy(&[])?),
        None => (kind.copy(&[])?, kind.copy(&[])?, reuse(string, &whole)?),
    }
    .into_py()
}

pub(super) unsafe fn bytes_partition(string: Object, separator: Object) -> PyResult {
    partition(string, separator, Side::Left)
}

pub(super) unsafe fn bytes_rpartition(string: Object, separator: Object) -> PyResult {
    partition(string, separator, Side::Right)
}

macro_rules! strips {
    ($($method:ident: $side:ident),*) => {$(
        pub(super) unsafe fn $method(string: Object, unwanted: Option<Object>) -> PyResult {
            let kept = match unwanted.map(|unwanted| Buffer::get(unwanted)).transpose()? {
                Some(unwanted) => text::strip(ByteString::contents(string), Side::$side, |byte| unwanted.contains(&byte)),
                None => text::strip(ByteString::contents(string), Side::$side, is_space),
            };
            ByteString::piece(string, kept)
        }
    )*};
}
strips!(bytes_strip: Both, bytes_lstrip: Left, bytes_rstrip: Right);

unsafe fn join_pieces<'a>(separator: Object, pieces: impl ExactSizeIterator<Item = &'a [u8]> + Clone) -> PyResult {
    let between = ByteString::contents(separator);
    let length = pieces.clone().fold(0, |sum: usize, piece| sum.saturating_add(piece.len() + between.len()));
    if length > PY_SSIZE_T_MAX as usize {
        return raise!(PyExc_OverflowError, "join() result is too long");
    }
    ByteString::of(separator).filled(length.saturating_sub(between.len()), |mut out| {
        for (index, piece) in pieces.enumerate() {
            match (index, between) {
                (0, _) | (_, []) => {}
                _ => text::copy_slice(out.split_off_mut(..between.len()).unwrap_unchecked(), between),
            }
            text::copy_slice(out.split_off_mut(..piece.len()).unwrap_unchecked(), piece);
        }
    })
}

pub(super) unsafe fn bytes_join(separator: Object, iterable: Object) -> PyResult {
    let _pinned = Buffer::get(separator)?;
    let sequence = PySequence_Fast(iterable, c"can only join an iterable".as_ptr()).owned()?;
    match *fast_items(*sequence) {
        [only] if PyBytes_CheckExact(only) && PyBytes_Check(separator) => return Ok(Owned::new_ref(only)),
        ref items if items.iter().all(|&item| ByteString::is_one(item)) => {
            return join_pieces(separator, items.iter().map(|&item| ByteString::contents(item)));
        }
        _ => {}
    }
    let count = fast_items(*sequence).len();
    let mut buffers = vec_with_capacity(count)?;
    for index in 0..count {
        let item = Owned::new_ref(fast_items(*sequence)[index]);
        let Ok(buffer) = Buffer::get(*item) else {
            return raise!(
                PyExc_TypeError,
                "sequence item {index}: expected a bytes-like object, {:.80} found",
                type_name(*item)
            );
        };
        buffers.push(buffer);
        if fast_items(*sequence).len() != count {
            return raise!(PyExc_RuntimeError, "sequence changed size during iteration");
        }
    }
    join_pieces(separator, buffers.iter().map(|buffer| &**buffer))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytes_Join(separator: Object, iterable: Object) -> Object {
    bytes_join(separator, iterable).into_c()
}
