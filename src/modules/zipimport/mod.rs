//! `zipimport`: importing from Zip archives (Modules/zipimport.c).

mod archive;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use archive::{Member, read_directory};

use crate::python::*;

static mut ZIP_IMPORT_ERROR: *mut PyObject = null_mut();
/// Each archive's directory, by the archive's path.
static mut DIRECTORY_CACHE: *mut PyObject = null_mut();

const SEARCH_ORDER: [&str; 4] = ["/__init__.pyc", "/__init__.py", ".pyc", ".py"];

#[repr(C)]
struct ZipImporter {
    ob_base: PyObject,
    archive: *mut PyObject,
    /// The folder within the archive, ending in a slash unless it is empty.
    prefix: *mut PyObject,
    files: *mut PyObject,
}

static mut ZipImporter_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(ZipImporter: archive, prefix, files),
    tp_repr: reprfunc!(zipimporter_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"zipimporter(archivepath, /)\n--\n\nAn importer for a Zip archive, or for a folder in one.".as_ptr(),
    tp_traverse: traverse_fields!(ZipImporter: files),
    tp_methods: methods![
        find_module: "find_module($self, fullname, path=None, /)", "Return self if the archive has the module.";
        find_loader: "find_loader($self, fullname, path=None, /)", "Return the loader, and any namespace portions.";
        load_module: "load_module($self, fullname, /)", "Import the module and return it.";
        get_filename: "get_filename($self, fullname, /)", "Return what the module's __file__ would be.";
        is_package: "is_package($self, fullname, /)", "Return whether the module is a package.";
        get_data: "get_data($self, pathname, /)", "Return the contents of a file in the archive.";
        get_code: "get_code($self, fullname, /)", "Return the module's code.";
        get_source: "get_source($self, fullname, /)", "Return the module's source, or None if it has only bytecode.";
        get_resource_reader: "get_resource_reader($self, fullname, /)", "Return a reader of a package's files.";
    ],
    tp_members: members![ZipImporter:
        "archive" => archive: T_OBJECT | READONLY;
        "prefix" => prefix: T_OBJECT | READONLY;
        "_files" => files: T_OBJECT | READONLY;
    ],
    tp_init: initproc!(zipimporter_init [PARSE]: "zipimporter(archivepath, /)", exact ZipImporter_Type),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<ZipImporter>(c"zipimport.zipimporter")
};

unsafe fn zipimporter_init(importer: *mut ZipImporter, path: *mut PyObject) -> PyResult<()> {
    let mut decoded: *mut PyObject = null_mut();
    if PyUnicode_FSDecoder(path, (&raw mut decoded).cast()) == 0 {
        return Err(Raised);
    }
    let path = os_from_str(*Owned::steal(decoded))?;
    let path = path.as_bytes();
    if path.is_empty() {
        return raise!(ZIP_IMPORT_ERROR, "archive path is empty");
    }
    // The archive is the longest part of the path that exists.
    let mut ends = std::iter::once(path.len()).chain(memchr::memrchr_iter(b'/', path));
    let existing = ends.find_map(|end| Some((end, std::fs::metadata(OsStr::from_bytes(&path[..end])).ok()?)));
    let Some((end, _)) = existing.filter(|(_, status)| status.is_file()) else {
        return raise!(ZIP_IMPORT_ERROR, "not a Zip file");
    };
    let archive = str_from_os(OsStr::from_bytes(&path[..end]))?;
    let files = match PyDict_GetItemWithError(DIRECTORY_CACHE, *archive).found()? {
        Some(files) => Owned::new_ref(files),
        None => read_directory(*archive)?,
    };
    PyDict_SetItem(DIRECTORY_CACHE, *archive, *files).check()?;
    let mut prefix = path.get(end + 1..).unwrap_or_default().to_vec();
    prefix.extend(prefix.last().is_some_and(|&last| last != b'/').then_some(b'/'));
    Py_XSETREF(&raw mut (*importer).prefix, str_from_os(OsStr::from_bytes(&prefix))?.into_raw());
    Py_XSETREF(&raw mut (*importer).archive, archive.into_raw());
    Py_XSETREF(&raw mut (*importer).files, files.into_raw());
    Ok(())
}

unsafe fn zipimporter_repr(importer: *mut ZipImporter) -> PyResult {
    let &ZipImporter { archive, prefix, .. } = &*importer;
    if archive.is_null() {
        return text!("<zipimporter object \"???\">");
    }
    let slash = if PyUnicode_GET_LENGTH(prefix) > 0 { "/" } else { "" };
    text!("<zipimporter object \"{}{slash}{}\">", Chars(archive), Chars(prefix))
}

/// An importer's fields, held while Python code may run.
struct Folder {
    archive: Owned,
    prefix: Owned,
    files: Owned,
}

impl Folder {
    unsafe fn of(importer: *mut ZipImporter) -> PyResult<Self> {
        if (*importer).files.is_null() {
            return raise!(PyExc_ValueError, "zipimporter.__init__() wasn't called");
        }
        let [archive, prefix, files] =
            [(*importer).archive, (*importer).prefix, (*importer).files].map(|field| Owned::new_ref(field));
        Ok(Folder { archive, prefix, files })
    }

    /// A module's place in the archive, followed by `suffix`.
    unsafe fn key(&self, name: StrArg, suffix: &str) -> PyResult {
        let dot = PyUnicode_FindChar(*name, '.'.into(), 0, PY_SSIZE_T_MAX, -1);
        text!("{}{}{suffix}", Chars(*self.prefix), Chars(*PyUnicode_Substring(*name, dot + 1, PY_SSIZE_T_MAX).owned()?))
    }

    unsafe fn full_path(&self, name: StrArg) -> PyResult {
        text!("{}/{}", Chars(*self.archive), Chars(*self.key(name, "")?))
    }

    unsafe fn entry(&self, key: *mut PyObject) -> Option<Owned> {
        Owned::new_ref_or_none(PyDict_GetItem(*self.files, key))
    }

    unsafe fn member(&self, name: StrArg, suffix: &str) -> PyResult<Option<Member>> {
        self.entry(*self.key(name, suffix)?).map(|entry| Member::from_entry(entry)).transpose()
    }

    /// Whether the module is a package, if it is here at all.
    unsafe fn get_module_info(&self, name: StrArg) -> PyResult<Option<bool>> {
        for suffix in SEARCH_ORDER {
            if self.entry(*self.key(name, suffix)?).is_some() {
                return Ok(Some(suffix.starts_with('/')));
            }
        }
        Ok(None)
    }

    /// `None` if the file is stale, or from another version of Python.
    unsafe fn bytecode(&self, member: &Member, source: Option<Member>) -> PyResult<Option<Owned>> {
        let contents = member.read(*self.archive)?;
        let Some((header, body)) = bytes_slice(*contents).split_at_checked(PYC_HEADER_SIZE) else {
            return raise!(ZIP_IMPORT_ERROR, "bad pyc data");
        };
        let is_fresh = match header[4..] {
            // Zip times are even seconds.
            [0, 0, 0, 0, a, b, c, d, ..] => {
                source.is_none_or(|source| source.mtime().abs_diff(u32::from_le_bytes([a, b, c, d]).into()) <= 1)
            }
            [1, 0, 0, 0, ..] => CONFIG.check_hash_based_pycs != "always",
            _ => CONFIG.check_hash_based_pycs == "never",
        };
        if !header.starts_with(&PYC_MAGIC) || !is_fresh {
            trace_import(format_args!("# {} has bad {}", Repr(*member.path), if is_fresh { "magic" } else { "mtime" }));
            return Ok(None);
        }
        match unmarshal_code(body)? {
            None => raise!(PyExc_TypeError, "compiled module {} is not a code object", Repr(*member.path)),
            code => Ok(code),
        }
    }

    /// The code, its file's path, and whether it is a package's.
    unsafe fn get_module_code(&self, name: StrArg) -> PyResult<(Owned, Owned, bool)> {
        for suffix in SEARCH_ORDER {
            let Some(member) = self.member(name, suffix)? else { continue };
            let code = match suffix.strip_suffix('c') {
                Some(source_suffix) => self.bytecode(&member, self.member(name, source_suffix)?)?,
                None => {
                    let (source, path) = (member.read(*self.archive)?, PyUnicode_FromObject(*member.path).owned()?);
                    Some(compile_source(bytes_slice(*source), *path, Py_file_input, null_mut(), -1)?)
                }
            };
            if let Some(code) = code {
                return Ok((code, member.path, suffix.starts_with('/')));
            }
        }
        not_found(name)
    }
}

unsafe fn not_found<T>(name: StrArg) -> PyResult<T> {
    raise!(ZIP_IMPORT_ERROR, "can't find module {}", Repr(*name))
}

unsafe fn find_module(importer: *mut ZipImporter, name: StrArg, _path: *mut PyObject) -> PyResult {
    Folder::of(importer)?.get_module_info(name)?.map(|_| importer).into_py()
}

unsafe fn find_loader(importer: *mut ZipImporter, name: StrArg, path: *mut PyObject) -> PyResult {
    let (loader, folder) = (find_module(importer, name, path)?, Folder::of(importer)?);
    let is_portion = *loader == Py_None() && folder.entry(*folder.key(name, "/")?).is_some();
    (loader, Vec::from_iter(is_portion.then(|| folder.full_path(name)))).into_py()
}

unsafe fn load_module(importer: *mut ZipImporter, name: StrArg) -> PyResult {
    let folder = Folder::of(importer)?;
    let (code, path, is_package) = folder.get_module_code(name)?;
    let module = Owned::new_ref(PyImport_AddModuleObject(*name).check()?);
    module_add(*module, "__loader__", importer)?;
    if is_package {
        module_add(*module, "__path__", vec![folder.full_path(name)?])?;
    }
    let module = PyImport_ExecCodeModuleObject(*name, *code, *path, null_mut()).owned()?;
    trace_import(format_args!("import {} # loaded from Zip {}", Chars(*name), Str(*path)));
    Ok(module)
}

unsafe fn get_filename(importer: *mut ZipImporter, name: StrArg) -> PyResult {
    Ok(Folder::of(importer)?.get_module_code(name)?.1)
}

unsafe fn get_code(importer: *mut ZipImporter, name: StrArg) -> PyResult {
    Ok(Folder::of(importer)?.get_module_code(name)?.0)
}

unsafe fn is_package(importer: *mut ZipImporter, name: StrArg) -> PyResult<bool> {
    Folder::of(importer)?.get_module_info(name)?.map_or_else(|| not_found(name), Ok)
}

unsafe fn get_data(importer: *mut ZipImporter, path: StrArg) -> PyResult {
    let folder = Folder::of(importer)?;
    let root = text!("{}/", Chars(*folder.archive))?;
    let is_full = PyUnicode_Tailmatch(*path, *root, 0, PY_SSIZE_T_MAX, -1).truth()?;
    let key =
        PyUnicode_Substring(*path, if is_full { PyUnicode_GET_LENGTH(*root) } else { 0 }, PY_SSIZE_T_MAX).owned()?;
    match folder.entry(*key) {
        Some(entry) => Member::from_entry(entry)?.read(*folder.archive),
        None => raise_io_error(&std::io::Error::from_raw_os_error(0), *key),
    }
}

unsafe fn get_source(importer: *mut ZipImporter, name: StrArg) -> PyResult {
    let folder = Folder::of(importer)?;
    let suffix = if is_package(importer, name)? { "/__init__.py" } else { ".py" };
    let Some(member) = folder.member(name, suffix)? else { return Ok(Owned::none()) };
    PyUnicode_FromEncodedObject(*member.read(*folder.archive)?, null(), null()).owned()
}

unsafe fn get_resource_reader(importer: *mut ZipImporter, name: StrArg) -> PyResult {
    call_method(
        *import_module(c"importlib.resources")?,
        id!("_zipimport_get_resource_reader"),
        &[importer.cast(), *name],
    )
}

static mut ZIPIMPORT_MODULE: PyModuleDef =
    PyModuleDef::new(c"zipimport", c"Import modules from Zip archives.", null_mut());

pub unsafe extern "C" fn PyInit_zipimport() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut ZIPIMPORT_MODULE).owned()?;
        ZIP_IMPORT_ERROR =
            PyErr_NewException(c"zipimport.ZipImportError".as_ptr(), PyExc_ImportError, null_mut()).check()?;
        DIRECTORY_CACHE = PyDict_New().check()?;
        module_add(*module, "ZipImportError", ZIP_IMPORT_ERROR)?;
        module_add_type(*module, &raw mut ZipImporter_Type)?;
        module_add(*module, "_zip_directory_cache", DIRECTORY_CACHE)?;
        Ok(module)
    })
}
