//! Verified downloads, for `--install-stdlib` and `study source --fetch`.

use std::error::Error;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};

use crate::python::programs_named;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub(crate) fn run(command: &mut Command) -> Outcome {
    let name = command.get_program().display().to_string();
    let status = command.status().map_err(|error| format!("cannot run {name}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{name} failed ({status})").into()) }
}

/// The system's own downloader already knows the user's proxies and certificates.
fn download(url: &str, file: &Path) -> Outcome {
    let downloaders = [("curl", &["--fail", "--location", "--progress-bar", "--output"][..]), ("wget", &["-O"])];
    let present = downloaders.into_iter().find(|(name, _)| programs_named(name.as_ref()).next().is_some());
    let (name, options) = present.ok_or("downloading needs curl or wget")?;
    run(Command::new(name).args(options).arg(file).arg(url))
}

/// Gives the contents, if they have this SHA-256.
pub(crate) fn download_verified(url: &str, file: &Path, sha256: &str) -> Outcome<Vec<u8>> {
    download(url, file)?;
    let contents = fs::read(file)?;
    let digest = format!("{:x}", Sha256::digest(&contents));
    if digest == sha256 {
        Ok(contents)
    } else {
        Err(format!("{url} has SHA-256 {digest}, not the expected {sha256}").into())
    }
}

pub(crate) fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
