//! `.pyc` files, for the importers that run before or without `importlib`.
//!
//! ```text
//! | magic | flags | source mtime | source size | marshalled code ...
//! 0       4       8              12            16      (with flag 1, bytes 8 to 16 are a hash of the source)
//! ```

use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::python::*;

pub const PYC_MAGIC: [u8; 4] = *b"\x42\x0d\r\n";
pub const PYC_HEADER_SIZE: usize = 16;
const PYC_MARSHAL_VERSION: c_int = 4;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_GetMagicNumber() -> c_long {
    u32::from_le_bytes(PYC_MAGIC).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_GetMagicTag() -> *const c_char {
    c"cpython-37".as_ptr()
}

pub(crate) fn pyc_source_hash(key: u64, source: &[u8]) -> [u8; 8] {
    crate::algo::siphash::siphash24(key, 0, source).to_le_bytes()
}

pub(super) fn cache_from_source(source: &Path, optimize: c_int) -> PathBuf {
    let mut name = source.file_stem().unwrap_or_default().to_owned();
    name.push(if optimize == 0 { ".cpython-37.pyc".into() } else { format!(".cpython-37.opt-{optimize}.pyc") });
    source.with_file_name("__pycache__").join(name)
}

/// A source file as it was when we looked, to judge and to write its caches.
pub(super) struct SourceStamp<'a> {
    path: &'a Path,
    header: Vec<u8>,
    mode: u32,
}

impl<'a> SourceStamp<'a> {
    pub unsafe fn of(path: &'a Path) -> PyResult<Self> {
        let status = or_os_error(fs::metadata(path), path)?;
        let words = [PYC_MAGIC, [0; 4], (status.mtime() as u32).to_le_bytes(), (status.size() as u32).to_le_bytes()];
        Ok(SourceStamp { path, header: words.concat(), mode: (status.mode() | 0o200) & 0o666 })
    }

    /// The marshalled code in `cache`, if it was made from this source.
    pub unsafe fn read_cache(&self, cache: &Path) -> Option<Vec<u8>> {
        let mut contents = fs::read(cache).ok()?;
        let header = contents.get(..PYC_HEADER_SIZE)?.strip_prefix(&PYC_MAGIC)?;
        let hash_matches = || {
            let key = PyImport_GetMagicNumber() as u64;
            fs::read(self.path).is_ok_and(|source| pyc_source_hash(key, &source) == header[4..])
        };
        let is_fresh = match (&header[..4], CONFIG.check_hash_based_pycs) {
            ([1 | 3, 0, 0, 0], "never") | ([1, 0, 0, 0], "default") => true,
            ([1 | 3, 0, 0, 0], _) => hash_matches(),
            _ => contents.starts_with(&self.header),
        };
        contents.drain(..PYC_HEADER_SIZE);
        is_fresh.then_some(contents)
    }

    pub unsafe fn compile(&self, filename: *mut PyObject, optimize: c_int) -> PyResult {
        compile_source(&or_os_error(fs::read(self.path), self.path)?, filename, Py_file_input, null_mut(), optimize)
    }

    /// A place that cannot be written to goes without a cache.
    pub fn write_cache(&self, cache: &Path, marshalled: &[u8]) {
        if fs::create_dir_all(cache.parent().unwrap_or(cache)).is_ok() {
            write_whole(cache, &[&self.header, marshalled].concat(), self.mode).ok();
        }
    }
}

/// Writes the file whole or not at all.
fn write_whole(path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
    // Processes in different containers can share both a folder and an id.
    let draft = path.with_added_extension(format!("{:x}", RandomState::new().hash_one(std::process::id())));
    let mut file = fs::OpenOptions::new().write(true).create_new(true).mode(mode).open(&draft)?;
    file.write_all(contents).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The library's `_write_atomic` ignores a short write. On a full disk it leaves half a `.pyc`, which then fails every
/// import of that module.
pub(super) unsafe fn replace_cache_writer() -> PyResult<()> {
    static mut WRITER: PyMethodDef =
        method!(write_atomic: "_write_atomic(path, data, mode=438)", "Write the file whole or not at all.");
    let writer = PyCFunction_NewEx(&raw mut WRITER, null_mut(), null_mut()).owned()?;
    PyObject_SetAttr(*external_importers()?, id!("_write_atomic"), *writer).status()
}

unsafe fn write_atomic(_: *mut PyObject, path: FsBytes, data: Buffer, mode: c_int) -> PyResult<()> {
    let path = Path::new(OsStr::from_bytes(bytes_slice(*path.0)));
    or_os_error(write_whole(path, &data, mode as u32 & 0o666), path)
}

pub(super) unsafe fn or_os_error<T>(result: io::Result<T>, path: &Path) -> PyResult<T> {
    result.or_else(|error| raise_io_error(&error, *str_from_os(path)?))
}

pub(super) unsafe fn marshal_code(code: *mut PyObject) -> PyResult {
    PyMarshal_WriteObjectToString(code, PYC_MARSHAL_VERSION).owned()
}

/// `None` if the bytes hold some other object.
pub(crate) unsafe fn unmarshal_code(marshalled: &[u8]) -> PyResult<Option<Owned>> {
    let object = PyMarshal_ReadObjectFromString(marshalled.as_ptr().cast(), marshalled.len() as Py_ssize_t).owned()?;
    Ok(PyCode_Check(*object).then_some(object))
}

/// Makes code that was compiled elsewhere, and the code nested in it, name the file that it now comes from.
pub(crate) unsafe fn update_code_filenames(code: *mut PyObject, filename: *mut PyObject) {
    let old = Owned::new_ref((*code.cast::<PyCodeObject>()).co_filename);
    let mut pending = if PyUnicode_Compare(*old, filename) == 0 { vec![] } else { vec![code] };
    while let Some(code) = pending.pop().map(<*mut PyObject>::cast::<PyCodeObject>) {
        if PyUnicode_Compare((*code).co_filename, *old) == 0 {
            Py_SETREF(&raw mut (*code).co_filename, Py_NewRef(filename));
            pending.extend(tuple_items((*code).co_consts).iter().filter(|&&constant| PyCode_Check(constant)));
        }
    }
}
