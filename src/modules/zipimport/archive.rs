//! Reading a Zip archive's directory and members (Modules/zipimport.c).

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::ZIP_IMPORT_ERROR;
use crate::python::*;

const END_RECORD_SIZE: usize = 22;
const DIRECTORY_ENTRY_SIZE: usize = 46;
const LOCAL_HEADER_SIZE: usize = 30;
const NAME_IS_UTF8: u32 = 0x800;

/// A little-endian field of a record.
fn field(record: &[u8], at: usize, width: usize) -> u32 {
    record[at..at + width].iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// Up to `length` bytes; fewer if the file ends first.
unsafe fn read_at(file: &File, offset: u64, length: usize) -> PyResult<Vec<u8>> {
    let available = file.metadata().map_or(0, |status| status.len().saturating_sub(offset));
    let mut bytes = vec_with_capacity(length.min(available as usize))?;
    bytes.resize(length.min(available as usize), 0);
    file.read_exact_at(&mut bytes, offset).map(|()| bytes).or_else(|error| raise_io_error(&error, null_mut()))
}

unsafe fn ended_early<T>() -> PyResult<T> {
    raise!(PyExc_EOFError, "EOF read where not expected")
}

unsafe fn decode_name(name: &[u8], flags: u32) -> PyResult {
    let encoding = if flags & NAME_IS_UTF8 != 0 || name.is_ascii() { c"utf-8" } else { c"cp437" };
    if encoding == c"cp437" && (*current_interpreter()).codecs_initialized == 0 {
        return raise!(
            PyExc_NotImplementedError,
            "bootstrap issue: python37.zip contains non-ASCII filenames without the unicode flag"
        );
    }
    PyUnicode_Decode(name.as_ptr().cast(), name.len() as Py_ssize_t, encoding.as_ptr(), null()).owned()
}

/// A dict from each member's name to `(path, compression, stored size, size, offset, time, date, crc)`.
pub(super) unsafe fn read_directory(archive: *mut PyObject) -> PyResult {
    let fail = |problem: &str| raise!(ZIP_IMPORT_ERROR, "{problem}: {}", Repr(archive));
    let Ok(file) = File::open(os_from_str(archive)?) else { return fail("can't open Zip file") };
    let end_at = file.metadata().ok().and_then(|status| status.len().checked_sub(END_RECORD_SIZE as u64));
    let Some(end_at) = end_at else { return fail("can't read Zip file") };
    let end = read_at(&file, end_at, END_RECORD_SIZE)?;
    if end.len() < END_RECORD_SIZE || !end.starts_with(b"PK\x05\x06") {
        return fail("not a Zip file");
    }
    let (size, offset) = (u64::from(field(&end, 12, 4)), u64::from(field(&end, 16, 4)));
    // Anything in front of the archive, such as a `#!` line, shifts every offset.
    let shift = match end_at.checked_sub(size + offset) {
        Some(shift) => shift,
        None if end_at < size => return fail("bad central directory size"),
        None if end_at < offset => return fail("bad central directory offset"),
        None => return fail("bad central directory size or offset"),
    };
    let directory = read_at(&file, end_at - size, size as usize + END_RECORD_SIZE)?;
    let files = PyDict_New().owned()?;
    let mut rest = &directory[..];
    while rest.len() < 4 || rest.starts_with(b"PK\x01\x02") {
        let Some((entry, after)) = rest.split_at_checked(DIRECTORY_ENTRY_SIZE) else { return ended_early() };
        let (short, long) = (|at| field(entry, at, 2), |at| field(entry, at, 4));
        if u64::from(long(42)) > offset {
            return fail("bad local header offset");
        }
        let Some(next) = after.get((short(28) + short(30) + short(32)) as usize..) else {
            return fail("can't read Zip file");
        };
        let name = decode_name(&after[..short(28) as usize], short(8))?;
        let path = text!("{}/{}", Chars(archive), Chars(*name));
        let member = (path, short(10), long(20), long(24), u64::from(long(42)) + shift, short(12), short(14), long(16));
        PyDict_SetItem(*files, *name, *member.into_py()?).check()?;
        rest = next;
    }
    trace_import(format_args!("# zipimport: found {} names in {}", PyDict_GET_SIZE(*files), Repr(archive)));
    Ok(files)
}

/// A value of the directory's dict, which Python code can replace.
pub(super) struct Member {
    pub path: Owned,
    compression: c_long,
    stored_size: c_long,
    offset: c_long,
    dos_time: c_long,
    dos_date: c_long,
}

impl Member {
    pub unsafe fn from_entry(entry: Owned) -> PyResult<Self> {
        if !PyTuple_Check(*entry) || Py_SIZE(*entry) != 8 {
            return raise!(PyExc_TypeError, "a Zip directory entry must be a tuple of 8 items");
        }
        let number = |index| long_argument(PyTuple_GET_ITEM(*entry, index));
        Ok(Member {
            path: Owned::new_ref(PyTuple_GET_ITEM(*entry, 0)),
            compression: number(1)?,
            stored_size: number(2)?,
            offset: number(4)?,
            dos_time: number(5)?,
            dos_date: number(6)?,
        })
    }

    pub unsafe fn mtime(&self) -> libc::time_t {
        let bits = |word: c_long, shift: u32, width: u32| (word >> shift & ((1 << width) - 1)) as c_int;
        libc::mktime(&mut libc::tm {
            tm_sec: bits(self.dos_time, 0, 5) * 2,
            tm_min: bits(self.dos_time, 5, 6),
            tm_hour: bits(self.dos_time, 11, 5),
            tm_mday: bits(self.dos_date, 0, 5),
            tm_mon: bits(self.dos_date, 5, 4) - 1,
            tm_year: bits(self.dos_date, 9, 7) + 80,
            tm_isdst: -1,
            ..std::mem::zeroed()
        })
    }

    /// The contents, as `bytes`.
    pub unsafe fn read(&self, archive: *mut PyObject) -> PyResult {
        let Ok(size) = usize::try_from(self.stored_size) else { return raise!(ZIP_IMPORT_ERROR, "negative data size") };
        let file = File::open(os_from_str(archive)?).or_else(|error| raise_io_error::<PyResult<_>>(&error, archive))?;
        let header = read_at(&file, self.offset as u64, LOCAL_HEADER_SIZE)?;
        if header.len() < LOCAL_HEADER_SIZE {
            return ended_early();
        }
        if !header.starts_with(b"PK\x03\x04") {
            return raise!(ZIP_IMPORT_ERROR, "bad local file header: {}", Repr(archive));
        }
        let header_size = LOCAL_HEADER_SIZE as u32 + field(&header, 26, 2) + field(&header, 28, 2);
        let stored = read_at(&file, self.offset as u64 + u64::from(header_size), size)?;
        if stored.len() < size {
            return raise!(PyExc_OSError, "zipimport: can't read data");
        }
        if self.compression == 0 { new_bytes(&stored) } else { inflate(new_bytes(&stored)?) }
    }
}

unsafe fn inflate(stored: Owned) -> PyResult {
    const RAW_DEFLATE: c_int = -15;
    // The archive may hold a compressed `zlib.py`, and importing that would come back here.
    static mut IS_IMPORTING_ZLIB: bool = false;
    let mut decompress = Err(Raised);
    if !std::mem::replace(&mut IS_IMPORTING_ZLIB, true) {
        decompress = import_module(c"zlib").and_then(|zlib| getattr(*zlib, id!("decompress")));
        IS_IMPORTING_ZLIB = false;
    }
    let Ok(decompress) = decompress else {
        return raise!(ZIP_IMPORT_ERROR, "can't decompress data; zlib not available");
    };
    let contents = call(*decompress, &[*stored, *RAW_DEFLATE.into_py()?])?;
    PyBytes_FromObject(*contents).owned()
}
