//! A decoding table turned round, as a trie of three levels (Objects/unicodeobject.c).
//!
//! ```text
//! character:  | 5 bits | 4 bits | 7 bits |
//!               level1   a block of 16 in level23   a block of 128 after those, which holds the byte
//! ```

use super::charmap::UNMAPPED;
use super::text_argument;
use crate::python::*;

const ABSENT: u8 = 0xff;

#[repr(C)]
pub(super) struct EncodingMap {
    ob_base: PyObject,
    level1: [u8; 32],
    count2: c_int,
    count3: c_int,
    level23: [u8; 1],
}

/// The levels of an `EncodingMap`.
#[derive(Clone, Copy)]
pub(super) struct Trie<'a>([&'a [u8]; 3]);

impl Trie<'_> {
    #[inline]
    pub fn byte_for(self, ch: u32) -> Option<u8> {
        let (Trie([first, second, third]), ch) = (self, ch as usize);
        // ABSENT is past the end of the next level.
        let block = *second.get(16 * usize::from(*first.get(ch >> 11)?) + (ch >> 7 & 0xf))?;
        third.get(128 * usize::from(block) + (ch & 0x7f)).copied().filter(|&byte| byte != 0 || ch == 0)
    }
}

impl EncodingMap {
    pub unsafe fn of<'a>(mapping: *mut PyObject) -> Option<Trie<'a>> {
        let map = (Py_TYPE(mapping) == &raw mut EncodingMapType).then_some(mapping.cast::<EncodingMap>())?;
        let rest = c_slice((&raw const (*map).level23).cast(), levels_size(map) as Py_ssize_t);
        let (second, third) = rest.split_at(16 * (*map).count2 as usize);
        Some(Trie([&(*map).level1, second, third]))
    }
}

unsafe fn levels_size(map: *mut EncodingMap) -> usize {
    16 * (*map).count2 as usize + 128 * (*map).count3 as usize
}

unsafe fn encoding_map_size(map: *mut EncodingMap) -> usize {
    size_of::<EncodingMap>() - 1 + levels_size(map)
}

/// Where the block that `level[at]` names starts in `next`, which gets one if there is none.
fn block_in(level: &mut [u8], at: usize, next: &mut Vec<u8>, size: usize, empty: u8) -> Option<usize> {
    if level[at] == ABSENT {
        level[at] = u8::try_from(next.len() / size).ok().filter(|&block| block < ABSENT - 1)?;
        next.resize(next.len() + size, empty);
    }
    Some(usize::from(level[at]) * size)
}

/// `None` for a table that a trie cannot hold.
fn build_levels(table: Units) -> Option<([u8; 32], Vec<u8>, Vec<u8>)> {
    let (mut first, mut second, mut third) = ([ABSENT; 32], Vec::new(), Vec::new());
    for (byte, ch) in (0..=u8::MAX).zip(table.chars()) {
        if (ch == 0) != (byte == 0) || ch > 0xffff {
            return None;
        }
        if ch != UNMAPPED {
            let ch = ch as usize;
            let at = block_in(&mut first, ch >> 11, &mut second, 16, ABSENT)? + (ch >> 7 & 0xf);
            let at = block_in(&mut second, at, &mut third, 128, 0)? + (ch & 0x7f);
            third[at] = byte;
        }
    }
    Some((first, second, third))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_BuildEncodingMap(string: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let table = text_argument(string)?;
        if table.is_empty() {
            PyErr_BadArgument();
            return Err(Raised);
        }
        let Some((level1, second, third)) = build_levels(table) else {
            let dict = PyDict_New().owned()?;
            for (byte, ch) in (0..=u8::MAX).zip(table.chars()) {
                PyDict_SetItem(*dict, *ch.into_py()?, *byte.into_py()?).check()?;
            }
            return Ok(dict);
        };
        PyType_Ready(&raw mut EncodingMapType).check()?;
        let levels = [&*second, &third].concat();
        let map = PyObject_Malloc(size_of::<EncodingMap>() + levels.len()).cast::<EncodingMap>();
        if map.is_null() {
            return no_memory();
        }
        let (count2, count3) = (second.len() as c_int / 16, third.len() as c_int / 128);
        map.write(EncodingMap {
            ob_base: PyObject_HEAD_INIT(&raw mut EncodingMapType),
            level1,
            count2,
            count3,
            level23: [0],
        });
        levels.as_ptr().copy_to((&raw mut (*map).level23).cast(), levels.len());
        Ok(Owned::steal(map))
    })
}

static mut EncodingMapType: PyTypeObject = PyTypeObject {
    tp_methods: methods![encoding_map_size: "size()", "Return the size in memory, in bytes.";],
    ..PyTypeObject::new::<EncodingMap>(c"EncodingMap")
};
