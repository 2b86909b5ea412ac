//! Finding a Python 3.7 standard library, by looking at files and never by running another Python.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{programs_named, split_search_path};
use crate::python::*;

/// The last file that `--install-stdlib` writes; without it the folder is an interrupted installation.
pub const INSTALLED_MARKER: &str = "ferropy-installed";

pub struct StandardLibrary {
    pub prefix: PathBuf,
    pub exec_prefix: PathBuf,
    /// `lib/python3.7` or `lib64/python3.7`.
    layout: &'static Path,
    /// How it was found, for `-VV`.
    pub origin: &'static str,
}

impl StandardLibrary {
    fn at(prefix: &Path, origin: &'static str) -> Option<Self> {
        let layouts = ["lib/python3.7", "lib64/python3.7"].map(Path::new);
        let layout =
            layouts.into_iter().find(|layout| prefix.join(layout).join("importlib/_bootstrap.py").is_file())?;
        Some(StandardLibrary { prefix: prefix.into(), exec_prefix: prefix.into(), layout, origin })
    }

    /// The installation that has its programs in `folder`.
    fn around(folder: &Path, origin: &'static str) -> Option<Self> {
        folder.ancestors().take(2).find_map(|prefix| Self::at(prefix, origin))
    }

    fn around_program(program: &Path, origin: &'static str) -> Option<Self> {
        Self::around(fs::canonicalize(program).ok()?.parent()?, origin)
    }

    pub fn folder(&self) -> PathBuf {
        self.prefix.join(self.layout)
    }

    pub(super) fn search_path(&self) -> [OsString; 3] {
        let extensions = self.exec_prefix.join(self.layout).join("lib-dynload");
        [self.folder().with_file_name("python37.zip"), self.folder(), extensions].map(PathBuf::into_os_string)
    }
}

fn user_folder(variable: &str, under_home: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(std::env::home_dir()?.join(under_home)))
}

/// Where `--install-stdlib` puts the library.
pub fn installed_library_prefix() -> Option<PathBuf> {
    Some(user_data_folder()?.join("python3.7"))
}

pub fn user_data_folder() -> Option<PathBuf> {
    Some(user_folder("XDG_DATA_HOME", ".local/share")?.join("ferropy"))
}

pub fn user_cache_folder() -> Option<PathBuf> {
    Some(user_folder("XDG_CACHE_HOME", ".cache")?.join("ferropy"))
}

fn from_home(home: &OsStr) -> StartupResult<StandardLibrary> {
    let prefixes = split_search_path(home);
    let library = StandardLibrary::at(prefixes[0].as_ref(), "from PYTHONHOME").ok_or_else(|| {
        StartupError(format!("PYTHONHOME is {}, which has no Python 3.7 library in lib/python3.7", home.display()))
    })?;
    Ok(StandardLibrary { exec_prefix: prefixes[prefixes.len() - 1].clone().into(), ..library })
}

fn from_virtual_environment(executable: &Path) -> Option<StandardLibrary> {
    let settings =
        executable.ancestors().skip(1).take(2).find_map(|folder| fs::read(folder.join("pyvenv.cfg")).ok())?;
    let home = settings.split(|&byte| byte == b'\n').find_map(|line| {
        let (key, value) = split_x_option(OsStr::from_bytes(line));
        value.filter(|_| key.as_bytes().trim_ascii() == b"home")
    })?;
    StandardLibrary::around(OsStr::from_bytes(home.as_bytes().trim_ascii()).as_ref(), "from pyvenv.cfg")
}

fn installed() -> Option<StandardLibrary> {
    let prefix = installed_library_prefix().filter(|prefix| prefix.join(INSTALLED_MARKER).exists())?;
    StandardLibrary::at(&prefix, "installed by --install-stdlib")
}

fn from_pyenv() -> Option<StandardLibrary> {
    let versions = fs::read_dir(user_folder("PYENV_ROOT", ".pyenv")?.join("versions")).ok()?;
    let numbered = versions.flatten().filter_map(|version| {
        let micro: u32 = version.file_name().to_str()?.strip_prefix("3.7.")?.parse().ok()?;
        Some((micro, StandardLibrary::at(&version.path(), "from pyenv")?))
    });
    numbered.max_by_key(|(micro, _)| *micro).map(|(_, library)| library)
}

pub fn find_library(home: Option<OsString>, executable: &Path) -> StartupResult<Option<StandardLibrary>> {
    if let Some(home) = home {
        return from_home(&home).map(Some);
    }
    let on_path = |program: PathBuf| StandardLibrary::around_program(&program, "from python3.7 on PATH");
    Ok(from_virtual_environment(executable)
        .or_else(|| StandardLibrary::around_program(executable, "beside the executable"))
        .or_else(installed)
        .or_else(|| programs_named("python3.7".as_ref()).find_map(on_path))
        .or_else(from_pyenv))
}
