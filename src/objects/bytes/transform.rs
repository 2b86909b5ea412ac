//! Edited copies of `bytes` and `bytearray` (Objects/stringlib/transmogrify.h, and `translate`).

use super::ctype::byte_table;
use crate::algo::text::{self, Justify};
use crate::python::*;

type Object = *mut PyObject;

const UNCHANGED: [u8; 256] = byte_table!(|byte| byte);

unsafe fn unchanged(string: Object) -> PyResult {
    ByteString::piece(string, 0..Py_SIZE(string) as usize)
}

/// The format unit `c`.
pub struct SingleByte(pub u8);

impl SingleByte {
    pub unsafe fn of(object: Object) -> Option<u8> {
        ((PyBytes_Check(object) || PyByteArray_Check(object)) && Py_SIZE(object) == 1)
            .then(|| ByteString::contents(object)[0])
    }
}

impl FromArg for SingleByte {
    unsafe fn from_arg(argument: Object, site: ArgSite) -> PyResult<Self> {
        Self::of(argument)
            .map_or_else(|| site.mismatch("a byte string of length 1", argument), |byte| Ok(SingleByte(byte)))
    }
}

unsafe fn widened(string: Object, width: Py_ssize_t, fill: impl FnOnce(&mut [u8], &[u8])) -> PyResult {
    if width <= Py_SIZE(string) {
        return unchanged(string);
    }
    ByteString::of(string).filled(width as usize, |out| fill(out, ByteString::contents(string)))
}

macro_rules! justifications {
    ($($method:ident: $justify:ident),*) => {$(
        pub(super) unsafe fn $method(string: Object, width: Py_ssize_t, fill: Option<SingleByte>) -> PyResult {
            widened(string, width, |out, old| text::pad_into(out, old, Justify::$justify, fill.map_or(b' ', |fill| fill.0)))
        }
    )*};
}
justifications!(bytes_ljust: Left, bytes_center: Center, bytes_rjust: Right);

pub(super) unsafe fn bytes_zfill(string: Object, width: Py_ssize_t) -> PyResult {
    widened(string, width, text::zfill_into)
}

pub(super) unsafe fn bytes_expandtabs(string: Object, tab_size: c_int) -> PyResult {
    let old = ByteString::contents(string);
    let Some(length) = text::expanded_len(old, tab_size) else { return raise!(PyExc_OverflowError, "result too long") };
    ByteString::of(string).filled(length, |out| text::expand_tabs_into(out, old, tab_size))
}

pub(super) unsafe fn bytes_replace(string: Object, old: Buffer, new: Buffer, limit: Py_ssize_t) -> PyResult {
    let whole = ByteString::contents(string);
    let count = text::count(whole, &old, limit as usize);
    // In 3.7 an empty string stays empty if there is a limit, even where `old` is empty too.
    if count == 0 || old.is_empty() && new.is_empty() || limit > 0 && whole.is_empty() {
        return unchanged(string);
    }
    let Some(length) = text::replaced_len(whole.len(), old.len(), new.len(), count) else {
        return raise!(PyExc_OverflowError, "replace bytes is too long");
    };
    ByteString::of(string).filled(length, |out| match (&*old, &*new) {
        (&[old], &[new]) => text::replace_unit_into(out, whole, old, new, limit as usize),
        (old, new) => _ = text::replace_into(out, whole, old, new, count),
    })
}

pub(super) unsafe fn bytes_translate(string: Object, table: Object, delete: Option<Object>) -> PyResult {
    let table = if table == Py_None() { None } else { Some(Buffer::get(table)?) };
    let Ok(table) = table.as_deref().map_or(Ok(&UNCHANGED), <&[u8; 256]>::try_from) else {
        return raise!(PyExc_ValueError, "translation table must be 256 characters long");
    };
    let delete = delete.map(|delete| Buffer::get(delete)).transpose()?.filter(|delete| !delete.is_empty());
    let (old, kind) = (ByteString::contents(string), ByteString::of(string));
    let result = if let Some(delete) = delete {
        let mut kept = [1_u8; 256];
        delete.iter().for_each(|&byte| kept[usize::from(byte)] = 0);
        let mut writer = BytesWriter::with_capacity(old.len())?;
        let (out, mut length) = (writer.spare(old.len())?, 0);
        // Writing every byte and advancing past only those that stay avoids a branch.
        let look_up = |byte: u8| (table[usize::from(byte)], usize::from(kept[usize::from(byte)]));
        let mut put = |(byte, width)| {
            *out.get_unchecked_mut(length) = byte;
            length += width;
        };
        // A group is read before any of it is written, since a load may have to wait for the stores before it.
        let (groups, rest) = old.as_chunks::<4>();
        groups.iter().for_each(|group| group.map(look_up).into_iter().for_each(&mut put));
        rest.iter().for_each(|&byte| put(look_up(byte)));
        writer.advance(length);
        kind.converted(writer.finish()?)?
    } else {
        kind.filled(old.len(), |out| {
            out.iter_mut().zip(old).for_each(|(slot, &byte)| *slot = table[usize::from(byte)])
        })?
    };
    Ok(if PyBytes_CheckExact(string) && bytes_slice(*result) == old { Owned::new_ref(string) } else { result })
}

pub(super) unsafe fn bytes_maketrans(_: Object, from: Buffer, to: Buffer) -> PyResult {
    if from.len() != to.len() {
        return raise!(PyExc_ValueError, "maketrans arguments must have same length");
    }
    let mut table = UNCHANGED;
    from.iter().zip(to.iter()).for_each(|(&old, &new)| table[usize::from(old)] = new);
    new_bytes(&table)
}
