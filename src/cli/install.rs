//! `--install-stdlib`: conda-forge's Python 3.7, installed for this user by conda's own small installer.
//!
//! Packages hold paths that the installer rewrites for their final folder, so they are installed in place, and
//! the folder counts as a library only once it has its marker.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::download::{Outcome, download_verified, remove_folder, run};
use crate::python::*;

const DEFAULT_CHANNEL: &str = "https://conda.anaconda.org/conda-forge";
const INSTALLER: &str = "linux-64/micromamba-2.9.0-0.tar.bz2";
const INSTALLER_SHA256: &str = "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd";
/// Each line is a package's path in the channel, `#`, and its SHA-256.
const PACKAGES: &str = include_str!("packages.txt");

fn fetch_installer(channel: &str, scratch: &Path) -> Outcome<Command> {
    let (compressed, archive) = (scratch.join("installer.tar.bz2"), scratch.join("installer.tar"));
    let contents = download_verified(&format!("{channel}/{INSTALLER}"), &compressed, INSTALLER_SHA256)?;
    io::copy(&mut bzip2::read::BzDecoder::new(&contents[..]), &mut File::create(&archive)?)?;
    run(Command::new("tar").arg("-xf").arg(archive).arg("bin/micromamba").current_dir(scratch))?;
    Ok(Command::new(scratch.join("bin/micromamba")))
}

fn install_into(prefix: &Path, scratch: &Path) -> Outcome {
    let channel = std::env::var("FERROPY_CHANNEL").unwrap_or(DEFAULT_CHANNEL.into());
    let channel = channel.trim_end_matches('/');
    fs::create_dir(scratch)?;
    let mut installer = fetch_installer(channel, scratch)?;
    let list = scratch.join("packages.txt");
    fs::write(&list, PACKAGES.lines().fold("@EXPLICIT\n".to_owned(), |all, line| format!("{all}{channel}/{line}\n")))?;
    installer.args(["create", "--yes", "--no-rc", "--no-pyc", "--always-copy", "--file"]).arg(list);
    installer.arg("--prefix").arg(prefix).arg("--root-prefix").arg(scratch.join("root"));
    if let Some(certificates) = ["SSL_CERT_FILE", "CURL_CA_BUNDLE"].into_iter().find_map(std::env::var_os) {
        installer.arg("--ssl-verify").arg(certificates);
    }
    // Left to itself, the installer would keep notes and packages in the home folder.
    run(installer.env("HOME", scratch).env("CONDA_PKGS_DIRS", scratch.join("packages")).stdin(Stdio::null()))?;
    Ok(fs::write(prefix.join(INSTALLED_MARKER), PACKAGES)?)
}

/// Gives the line to print.
pub fn install_library() -> Outcome<String> {
    let prefix = installed_library_prefix().ok_or("there is no home folder; set HOME or XDG_DATA_HOME")?;
    let (scratch, folder) = (prefix.with_file_name("download"), prefix.parent().unwrap_or(&prefix));
    fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    let lock = File::open(folder)?;
    lock.lock()?;
    if prefix.join(INSTALLED_MARKER).exists() {
        return Ok(format!("The standard library is already in {}", prefix.display()));
    }
    // Ctrl-C stops the child process; we stay to clean up. A harder stop is cleaned up by the next attempt.
    extern "C" fn keep_going(_: c_int) {}
    unsafe { libc::signal(libc::SIGINT, keep_going as *const () as libc::sighandler_t) };
    let clear = || remove_folder(&scratch).and_then(|()| remove_folder(&prefix));
    clear()?;
    install_into(&prefix, &scratch).inspect_err(|_| _ = clear())?;
    remove_folder(&scratch)?;
    Ok(format!("The standard library is now in {}, and needs no activating", prefix.display()))
}
