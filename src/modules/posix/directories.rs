//! Directories: the current one, making and removing them, `listdir` and `scandir` (Modules/posixmodule.c).

use std::rc::Rc;

use super::status::stat_result;
use super::*;

system_calls! { blocking:
    fchdir(fd: FileLike);
}

unsafe fn chdir(_: *mut PyObject, path: PathOrFd) -> PyResult<()> {
    path.run(|| path.fd.map_or_else(|| libc::chdir(path.name), |fd| libc::fchdir(fd))).map(drop)
}

unsafe fn chroot(_: *mut PyObject, path: Path) -> PyResult<()> {
    path.run(|| libc::chroot(path.name)).map(drop)
}

unsafe fn getcwd<const AS_BYTES: bool>(_: *mut PyObject) -> PyResult {
    let name = allow_threads(|| libc::getcwd(null_mut(), 0)).or_errno()?;
    let result = name_object(CStr::from_ptr(name).to_bytes(), AS_BYTES);
    libc::free(name.cast());
    result
}

unsafe fn mkdir(_: *mut PyObject, path: Path, mode: c_int, directory: DirFd) -> PyResult<()> {
    path.run(|| libc::mkdirat(directory.0, path.name, mode as libc::mode_t)).map(drop)
}

unsafe fn rmdir(_: *mut PyObject, path: Path, directory: DirFd) -> PyResult<()> {
    path.run(|| libc::unlinkat(directory.0, path.name, libc::AT_REMOVEDIR)).map(drop)
}

/// An open directory stream, closed on drop.
struct Listing {
    stream: *mut libc::DIR,
    path: PathOrFd,
}

struct Entry {
    name: Vec<u8>,
    d_type: u8,
    inode: libc::ino_t,
}

impl Listing {
    unsafe fn open(path: PathOrFd) -> PyResult<Self> {
        let stream = match path.fd {
            None => path.run(|| libc::opendir(path.name))?,
            Some(fd) => {
                // Closing the stream closes its descriptor.
                let copy = _Py_dup(fd).check()?;
                path.run(|| libc::fdopendir(copy)).inspect_err(|_| _ = libc::close(copy))?
            }
        };
        Ok(Listing { stream, path })
    }

    /// The next entry other than `.` and `..`. It needs no GIL. After `None`, call [`Self::check_end`].
    unsafe fn read(&self) -> Option<Entry> {
        loop {
            set_last_errno(0);
            let entry = std::ptr::NonNull::new(libc::readdir(self.stream))?.as_ptr();
            let name = CStr::from_ptr((&raw const (*entry).d_name).cast()).to_bytes();
            if !matches!(name, b"." | b"..") {
                return Some(Entry { name: name.to_vec(), d_type: (*entry).d_type, inode: (*entry).d_ino });
            }
        }
    }

    unsafe fn check_end(&self) -> PyResult<()> {
        if last_errno() == 0 { Ok(()) } else { (-1).or_errno_for(self.path.object()).map(drop) }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        unsafe {
            allow_threads(|| {
                // The caller's descriptor shares its position with our copy.
                if self.path.fd.is_some() {
                    libc::rewinddir(self.stream);
                }
                libc::closedir(self.stream);
            });
        }
    }
}

unsafe fn listdir(_: *mut PyObject, path: PathOrFd) -> PyResult<Vec<Owned>> {
    let listing = Listing::open(path)?;
    let entries: Vec<_> = allow_threads(|| std::iter::from_fn(|| listing.read()).collect());
    listing.check_end()?;
    entries.iter().map(|entry| name_object(&entry.name, listing.path.wants_bytes())).collect()
}

#[repr(C)]
struct DirEntry {
    ob_base: PyObject,
    name: *mut PyObject,
    path: *mut PyObject,
    /// The results of `lstat` and of `stat`, each NULL until it is needed.
    statuses: [*mut PyObject; 2],
    d_type: u8,
    inode: libc::ino_t,
    directory: DirFd,
}

unsafe fn new_dir_entry(listed: &PathOrFd, Entry { name, d_type, inode }: Entry) -> PyResult {
    let instance = new_instance(&raw mut DIR_ENTRY_TYPE)?;
    let entry = instance.cast::<DirEntry>();
    let parent = CStr::from_ptr(listed.name).to_bytes();
    let separator: &[u8] = if parent.is_empty() || parent.ends_with(b"/") { b"" } else { b"/" };
    (*entry).name = name_object(&name, listed.wants_bytes())?.into_raw();
    (*entry).path = name_object(&[parent, separator, &name].concat(), listed.wants_bytes())?.into_raw();
    ((*entry).d_type, (*entry).inode, (*entry).directory) = (d_type, inode, listed.fd.map_or(DirFd::CURRENT, DirFd));
    Ok(instance)
}

unsafe fn entry_stat(entry: *mut DirEntry, follow: bool) -> PyResult {
    let follow = follow && entry_is_symlink(entry)?;
    let cached = &raw mut (*entry).statuses[usize::from(follow)];
    if (*cached).is_null() {
        let (path, DirFd(directory)) = (FsBytes::new((*entry).path)?, (*entry).directory);
        let status = filled_by(|status| {
            allow_threads(|| libc::fstatat(directory, path.as_ptr(), status, symlink_flag(follow)))
                .or_errno_for((*entry).path)
        })?;
        Py_XSETREF(cached, stat_result(&status)?.into_raw());
    }
    Ok(Owned::new_ref(*cached))
}

/// Whether the entry is of the `DT_*` type `KIND`. The directory itself usually says so.
unsafe fn entry_is<const KIND: u8>(entry: *mut DirEntry, follow: bool) -> PyResult<bool> {
    const MODE_TO_KIND: u32 = 12;
    let d_type = (*entry).d_type;
    if d_type != libc::DT_UNKNOWN && !(follow && d_type == libc::DT_LNK) {
        return Ok(d_type == KIND);
    }
    match entry_stat(entry, follow) {
        Ok(status) => Ok(PyLong_AsLong(PyTuple_GET_ITEM(*status, 0)) >> MODE_TO_KIND == c_long::from(KIND)),
        Err(Raised) => swallow(PyExc_FileNotFoundError).map(|()| false),
    }
}

unsafe fn entry_is_symlink(entry: *mut DirEntry) -> PyResult<bool> {
    entry_is::<{ libc::DT_LNK }>(entry, false)
}

unsafe fn entry_inode(entry: *mut DirEntry) -> libc::ino_t {
    (*entry).inode
}

unsafe fn entry_fspath(entry: *mut DirEntry) -> Owned {
    Owned::new_ref((*entry).path)
}

unsafe fn entry_repr(entry: *mut DirEntry) -> PyResult {
    text!("<DirEntry {}>", Repr((*entry).name))
}

unsafe fn entry_dealloc(entry: *mut DirEntry) {
    for field in [(*entry).name, (*entry).path].into_iter().chain((*entry).statuses) {
        Py_XDECREF(field);
    }
    free_instance(entry);
}

static mut DIR_ENTRY_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(entry_dealloc),
    tp_repr: reprfunc!(entry_repr),
    tp_methods: methods![
        entry_is::<{ libc::DT_DIR }>: "is_dir($self, /, *, follow_symlinks=True)", "Return whether it is a directory.";
        entry_is::<{ libc::DT_REG }>: "is_file($self, /, *, follow_symlinks=True)", "Return whether it is a plain file.";
        entry_is_symlink: "is_symlink($self, /)", "Return whether it is a symbolic link.";
        entry_stat: "stat($self, /, *, follow_symlinks=True)", "Return its status, which is cached.";
        entry_inode: "inode($self, /)", "Return its inode number.";
        entry_fspath: "__fspath__($self, /)", "Return its path.";
    ],
    tp_members: members![DirEntry:
        "name" => name: T_OBJECT_EX | READONLY, "The name within the directory.";
        "path" => path: T_OBJECT_EX | READONLY, "The name, joined to the argument of scandir().";
    ],
    ..PyTypeObject::new::<DirEntry>(c"posix.DirEntry")
};

#[repr(C)]
struct ScandirIterator {
    ob_base: PyObject,
    /// `None` once closed. It is shared with a read in progress, which another thread's `close` must not disturb.
    listing: Option<Rc<Listing>>,
    /// Keeps `sys.getsizeof` what it is in CPython.
    _padding: [usize; 10],
}

unsafe fn scandir(_: *mut PyObject, path: PathOrFd) -> PyResult {
    let iterator = new_instance(&raw mut SCANDIR_ITERATOR_TYPE)?;
    (&raw mut (*iterator.cast::<ScandirIterator>()).listing).write(Some(Rc::new(Listing::open(path)?)));
    Ok(iterator)
}

unsafe fn scandir_next(iterator: *mut ScandirIterator) -> PyResult<Option<Owned>> {
    let Some(listing) = (*iterator).listing.clone() else { return Ok(None) };
    let entry = match allow_threads(|| listing.read()) {
        Some(entry) => new_dir_entry(&listing.path, entry).map(Some),
        None => listing.check_end().map(|()| None),
    };
    if !matches!(entry, Ok(Some(_))) {
        scandir_close(iterator);
    }
    entry
}

unsafe fn scandir_close(iterator: *mut ScandirIterator) {
    drop((&raw mut (*iterator).listing).replace(None));
}

unsafe fn scandir_enter(iterator: *mut PyObject) -> Owned {
    Owned::new_ref(iterator)
}

unsafe fn scandir_exit(iterator: *mut ScandirIterator, _args: &[*mut PyObject]) {
    scandir_close(iterator);
}

unsafe fn scandir_finalize(iterator: *mut ScandirIterator) {
    if (*iterator).listing.is_some() {
        scandir_close(iterator);
        warn_never_closed(iterator.cast(), "scandir iterator", iterator.cast());
    }
}

unsafe fn scandir_dealloc(iterator: *mut PyObject) {
    if PyObject_CallFinalizerFromDealloc(iterator) == 0 {
        free_instance(iterator);
    }
}

static mut SCANDIR_ITERATOR_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(scandir_dealloc),
    tp_flags: type_flags!(HAVE_FINALIZE),
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: iternextfunc!(scandir_next),
    tp_methods: methods![
        scandir_enter: "__enter__()", "Return the iterator.";
        scandir_exit: "__exit__(*args)", "Close the directory.";
        scandir_close: "close()", "Close the directory.";
    ],
    tp_finalize: destructor!(scandir_finalize),
    ..PyTypeObject::new::<ScandirIterator>(c"posix.ScandirIterator")
};

pub const FUNCTIONS: *mut PyMethodDef = methods![
    chdir: "chdir($module, /, path)", "Change the current directory.";
    fchdir: "fchdir($module, /, fd)", "Change the current directory to an open one.";
    chroot: "chroot($module, /, path)", "Change the root directory.";
    getcwd::<false>: "getcwd($module, /)", "Return the current directory.";
    getcwd::<true>: "getcwdb($module, /)", "Return the current directory as bytes.";
    mkdir: "mkdir($module, /, path, mode=511, *, dir_fd=None)", "Create a directory.";
    rmdir: "rmdir($module, /, path, *, dir_fd=None)", "Remove an empty directory.";
    listdir: "listdir($module, /, path=None)", "Return the names in a directory.";
    scandir: "scandir($module, /, path=None)", "Return an iterator of the entries in a directory.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    PyType_Ready(&raw mut SCANDIR_ITERATOR_TYPE).check()?;
    module_add_type(module, &raw mut DIR_ENTRY_TYPE)
}
