//! CPython's own source, when the user has it: finding it, fetching it, and cutting a definition out of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{CPlace, Excerpt};
use crate::download::{Outcome, download_verified, remove_folder, run};
use crate::python::user_data_folder;

const VERSION: &str = "3.7.16";
const RELEASE: &str = "Python-3.7.16";
const DEFAULT_MIRROR: &str = "https://www.python.org/ftp/python";
const ARCHIVE_SHA256: &str = "8338f0c2222d847e904c955369155dc1beeeed806e8d5ef04b00ef4787238bfd";

/// A source tree of the right version, or just a folder of its headers.
pub struct Checkout {
    root: PathBuf,
    headers: PathBuf,
}

impl Checkout {
    /// The tree in `folder`, or without one the tree that was fetched, if any. Another version is an error.
    pub fn find(folder: Option<&Path>) -> Result<Option<Self>, String> {
        let fetched = || Some(user_data_folder()?.join(RELEASE)).filter(|tree| tree.exists());
        let Some(root) = folder.map(Path::to_path_buf).or_else(fetched) else { return Ok(None) };
        let version_in = |headers: PathBuf| {
            let text = fs::read_to_string(headers.join("patchlevel.h")).ok()?;
            let line = text.lines().find(|line| line.split_whitespace().nth(1) == Some("PY_VERSION"))?;
            Some((line.split('"').nth(1)?.to_owned(), headers))
        };
        match [root.join("Include"), root.clone()].into_iter().find_map(version_in) {
            Some((version, headers)) if version == VERSION => Ok(Some(Checkout { root, headers })),
            Some((other, _)) => {
                Err(format!("{} holds CPython {other}; the line numbers fit only {VERSION}", root.display()))
            }
            None => Err(format!("{} is not CPython's source: it has no Include/patchlevel.h", root.display())),
        }
    }

    /// The definition at `place`, if this tree has that file.
    pub fn excerpt(&self, place: CPlace) -> Option<Excerpt> {
        let path = place
            .file
            .strip_prefix("Include/")
            .map_or_else(|| self.root.join(place.file), |name| self.headers.join(name));
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.lines().collect();
        let focus = Some(place.line - 1).filter(|&focus| focus < lines.len())?;
        let span = if lines[focus].trim_start().starts_with('#') {
            focus..=(focus..lines.len()).find(|&index| !lines[index].ends_with('\\')).unwrap_or(focus)
        } else {
            // A function's return type stands on the line above its name.
            let has_type_above = focus > 0
                && lines[focus - 1].starts_with(char::is_alphabetic)
                && !lines[focus - 1].ends_with([';', '/']);
            focus - usize::from(has_type_above)..=focus + definition_length(&lines[focus..])
        };
        Some(Excerpt::new(place.file.to_owned(), &lines, focus, span))
    }
}

/// How many lines follow the first before its braces balance, or it ends in a semicolon outside any.
fn definition_length(lines: &[&str]) -> usize {
    let (mut depth, mut closer) = (0, None::<&str>);
    for (index, line) in lines.iter().enumerate() {
        let mut rest = *line;
        while let Some(character) = rest.chars().next() {
            let mut length = character.len_utf8();
            match (closer, character) {
                (Some(end), _) if rest.starts_with(end) => (closer, length) = (None, end.len()),
                (Some("\"" | "'"), '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
                (Some(_), _) => {}
                (None, '/') if rest.starts_with("//") => break,
                (None, '/') if rest.starts_with("/*") => (closer, length) = (Some("*/"), 2),
                (None, '"' | '\'') => closer = Some(&rest[..1]),
                (None, '{') => depth += 1,
                // Branches of an `#if` may each open a brace, so one in the first column always ends a function.
                (None, '}') if depth <= 1 || rest.len() == line.len() => return index,
                (None, '}') => depth -= 1,
                (None, ';') if depth == 0 => return index,
                _ => {}
            }
            rest = &rest[length..];
        }
    }
    0
}

/// Unpacks beside the final place and renames, so that a tree which exists is whole.
fn fetch_into(folder: &Path, url: &str, sha256: &str) -> Outcome<PathBuf> {
    let (tree, scratch) = (folder.join(RELEASE), folder.join("source-download"));
    fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    let lock = fs::File::open(folder)?;
    lock.lock()?;
    if tree.exists() {
        return Ok(tree);
    }
    remove_folder(&scratch)?;
    fs::create_dir(&scratch)?;
    let archive = scratch.join("source.tar.xz");
    let unpacked = download_verified(url, &archive, sha256)
        .and_then(|_| run(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(&scratch)))
        .and_then(|()| Ok(fs::rename(scratch.join(RELEASE), &tree)?));
    remove_folder(&scratch)?;
    unpacked.map(|()| tree)
}

/// Downloads the release's source unless that has been done, and says where it is.
pub(super) fn fetch() -> Outcome<PathBuf> {
    let folder = user_data_folder().ok_or("there is no home folder; set HOME or XDG_DATA_HOME")?;
    let mirror = std::env::var("FERROPY_PYTHON_MIRROR").unwrap_or(DEFAULT_MIRROR.into());
    fetch_into(&folder, &format!("{}/{VERSION}/{RELEASE}.tar.xz", mirror.trim_end_matches('/')), ARCHIVE_SHA256)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use sha2::{Digest, Sha256};

    use super::*;

    /// Answers one request on a local port.
    fn serve_once(body: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/source.tar.xz", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        });
        url
    }

    #[test]
    fn fetches_once_and_only_what_matches_the_digest() {
        let scratch = std::env::temp_dir().join(format!("ferropy-fetch-{}", std::process::id()));
        let (headers, data) = (scratch.join(RELEASE).join("Include"), scratch.join("data"));
        fs::create_dir_all(&headers).unwrap();
        fs::write(headers.join("patchlevel.h"), "#define PY_VERSION \"3.7.16\"\n").unwrap();
        let archive = Command::new("tar").args(["-cJ", RELEASE]).current_dir(&scratch).output().unwrap().stdout;
        let digest = format!("{:x}", Sha256::digest(&archive));

        let refusal = fetch_into(&data, &serve_once(archive.clone()), ARCHIVE_SHA256).unwrap_err();
        assert!(refusal.to_string().contains(&digest));
        assert_eq!(fs::read_dir(&data).unwrap().count(), 0);

        let url = serve_once(archive);
        let tree = fetch_into(&data, &url, &digest).unwrap();
        assert!(Checkout::find(Some(&tree)).unwrap().is_some());
        assert_eq!(fetch_into(&data, &url, &digest).unwrap(), tree);
        fs::remove_dir_all(scratch).unwrap();
    }

    #[test]
    fn braces_in_comments_and_strings_do_not_count() {
        let lines = ["f(void)", "{", "    /* } */ g(\"}\\\"\", '}'); // }", "    if (x) { y; }", "}", "int next;"];
        assert_eq!(definition_length(&lines), 4);
        assert_eq!(definition_length(&["TARGET(NOP)", "    NEXT();", "TARGET(X) {"]), 1);
    }
}
