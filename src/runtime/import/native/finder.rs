//! Where the native importer finds a module, and how it gets the module's code.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::super::bytecode::{SourceStamp, cache_from_source, marshal_code, or_os_error};
use super::folder_of;
use crate::python::*;

/// Our own small versions of library modules.
const FALLBACKS: [(&str, &str); 3] = [
    ("__future__", include_str!("../../fallback/__future__.py")),
    ("dis", include_str!("../../fallback/dis.py")),
    ("types", include_str!("../../fallback/types.py")),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Extension,
    Source,
    Bytecode,
}

pub(super) enum Found {
    BuiltIn,
    Fallback(&'static str),
    File {
        path: PathBuf,
        kind: FileKind,
        is_package: bool,
    },
    /// A package with no `__init__`, made of these folders.
    Namespace(Vec<PathBuf>),
    /// From a finder that the program put in `sys.meta_path`.
    Custom {
        spec: Owned,
        loader: Owned,
    },
}

fn find_file(folder: &Path, stem: &OsStr, is_package: bool) -> Option<Found> {
    let extensions = EXTENSION_SUFFIXES.map(|suffix| (suffix, FileKind::Extension));
    extensions.into_iter().chain([(".py", FileKind::Source), (".pyc", FileKind::Bytecode)]).find_map(
        |(suffix, kind)| {
            let path = folder.join([stem, suffix.as_ref()].join(OsStr::new("")));
            path.is_file().then_some(Found::File { path, kind, is_package })
        },
    )
}

unsafe fn search(entries: *mut PyObject, last_name: *mut PyObject) -> PyResult<Option<Found>> {
    let stem = os_from_str(last_name)?;
    if stem.is_empty() || stem.as_bytes().contains(&b'/') {
        return Ok(None);
    }
    let mut portions = Vec::new();
    for entry in iterate(entries)? {
        let Some(entry) = Some(entry?).filter(|entry| PyUnicode_Check(**entry)) else { continue };
        let folder = folder_of(&os_from_str(*entry)?);
        let package = Some(folder.join(&stem)).filter(|package| package.is_dir());
        let as_package = package.as_ref().and_then(|package| find_file(package, "__init__".as_ref(), true));
        if let Some(found) = as_package.or_else(|| find_file(&folder, &stem, false)) {
            return Ok(Some(found));
        }
        portions.extend(package);
    }
    Ok((!portions.is_empty()).then_some(Found::Namespace(portions)))
}

pub(super) unsafe fn find_module(
    name: *mut PyObject,
    last_name: *mut PyObject,
    package_path: Option<*mut PyObject>,
) -> PyResult<Option<Found>> {
    let Some(finders) = sys_attr(id!("meta_path")).filter(|finders| **finders != Py_None()) else {
        return raise!(PyExc_ImportError, "sys.meta_path is None, Python is likely shutting down");
    };
    for finder in iterate(*finders)? {
        let spec = call_method(*finder?, id!("find_spec"), &[name, package_path.unwrap_or(Py_None()), Py_None()])?;
        if *spec != Py_None() {
            return Ok(Some(Found::Custom { loader: getattr(*spec, id!("loader"))?, spec }));
        }
    }
    if let Some(entries) = package_path {
        return search(entries, last_name);
    }
    if find_built_in(name).is_some() {
        return Ok(Some(Found::BuiltIn));
    }
    let fallback = FALLBACKS.into_iter().find(|&(known, _)| ascii_str(name) == Some(known));
    Ok(match (search(*required_sys_attr(id!("path"))?, last_name)?, fallback) {
        (None | Some(Found::Namespace(_)), Some((_, source))) => Some(Found::Fallback(source)),
        (found, _) => found,
    })
}

unsafe fn code_from_source(path: &Path) -> PyResult {
    let (stamp, cache, filename) =
        (SourceStamp::of(path)?, cache_from_source(path, Py_OptimizeFlag), str_from_os(path)?);
    // A damaged cache is replaced like a stale one.
    let cached = stamp.read_cache(&cache).and_then(|body| unmarshal_code(&body).inspect_err(|_| PyErr_Clear()).ok()?);
    if let Some(code) = cached {
        update_code_filenames(*code, *filename);
        return Ok(code);
    }
    let code = stamp.compile(*filename, -1)?;
    if !sys_attr(id!("dont_write_bytecode")).map_or(Ok(true), |flag| is_true(*flag))? {
        stamp.write_cache(&cache, bytes_slice(*marshal_code(*code)?));
    }
    Ok(code)
}

unsafe fn code_from_bytecode(name: *mut PyObject, path: &Path) -> PyResult {
    let (contents, filename) = (or_os_error(std::fs::read(path), path)?, str_from_os(path)?);
    let fail = |message: PyResult| PyErr_SetImportError(*message?, name, *filename).owned();
    if !contents.starts_with(&PYC_MAGIC) {
        let magic = new_bytes(&contents[..contents.len().min(PYC_MAGIC.len())])?;
        return fail(text!("bad magic number in {}: {}", Repr(name), Repr(*magic)));
    }
    let Some(body) = contents.get(PYC_HEADER_SIZE..) else {
        return raise!(PyExc_EOFError, "reached EOF while reading pyc header of {}", Repr(name));
    };
    unmarshal_code(body)?.map_or_else(|| fail(text!("Non-code object in {}", Repr(*filename))), Ok)
}

impl Found {
    fn search_locations(&self) -> Option<Vec<&Path>> {
        match self {
            Found::File { path, is_package: true, .. } => Some(path.parent().into_iter().collect()),
            Found::Namespace(portions) => Some(portions.iter().map(PathBuf::as_path).collect()),
            _ => None,
        }
    }

    pub fn is_package(&self) -> bool {
        self.search_locations().is_some()
    }

    /// A namespace with the attributes of a `ModuleSpec`.
    pub unsafe fn spec(&self, name: *mut PyObject, parent_name: *mut PyObject) -> PyResult {
        let (origin, cached) = match self {
            Found::Custom { spec, .. } => return Ok(spec.clone()),
            Found::BuiltIn | Found::Fallback(_) => (Some(Path::new("built-in")), None),
            Found::File { path, kind: FileKind::Source, .. } => {
                (Some(&**path), Some(cache_from_source(path, Py_OptimizeFlag)))
            }
            Found::File { path, kind, .. } => (Some(&**path), (*kind == FileKind::Bytecode).then(|| path.clone())),
            Found::Namespace(_) => (None, None),
        };
        let text = |path: &Path| str_from_os(path);
        let locations = self.search_locations().map(|folders| folders.into_iter().map(text).collect::<Vec<_>>());
        let fields = PyDict_New().owned()?;
        dict_put(*fields, "name", name)?;
        dict_put(*fields, "loader", ())?;
        dict_put(*fields, "origin", origin.map(text))?;
        dict_put(*fields, "cached", cached.as_deref().map(text))?;
        dict_put(*fields, "has_location", matches!(self, Found::File { .. }))?;
        dict_put(*fields, "parent", if locations.is_some() { name } else { parent_name })?;
        dict_put(*fields, "submodule_search_locations", locations)?;
        _PyNamespace_New(*fields).owned()
    }

    /// `None` for a module that has no Python code.
    pub unsafe fn code(&self, name: *mut PyObject) -> PyResult<Option<Owned>> {
        match self {
            Found::File { path, kind: FileKind::Source, .. } => code_from_source(path),
            Found::File { path, kind: FileKind::Bytecode, .. } => code_from_bytecode(name, path),
            Found::Fallback(source) => {
                compile_source(source.as_bytes(), *text!("<built-in {}>", Chars(name))?, Py_file_input, null_mut(), -1)
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    pub unsafe fn create(&self, name: *mut PyObject, spec: *mut PyObject) -> PyResult {
        let special = match self {
            Found::BuiltIn => create_builtin(spec)?,
            Found::Fallback(_) if ascii_str(name) == Some("dis") => new_fallback_dis_module()?,
            Found::File { kind: FileKind::Extension, .. } => _PyImport_LoadDynamicModuleWithSpec(spec)?,
            Found::Custom { loader, .. } => call_method(**loader, id!("create_module"), &[spec])?,
            _ => Owned::none(),
        };
        if *special == Py_None() { PyModule_NewObject(name).owned() } else { Ok(special) }
    }
}
