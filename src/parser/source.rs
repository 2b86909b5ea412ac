//! Turns source bytes into the UTF-8 text that the tokenizer reads (the decoding half of Parser/tokenizer.c).

use super::ast::Location;
use super::error::{Error, Result, Stage};
use super::{Host, Mode};
use std::borrow::Cow;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Makes every line end in `\n`. Only a module's last line gets one that was not there.
pub fn translate_newlines(source: &[u8], mode: Mode) -> Cow<'_, [u8]> {
    let mut text = Cow::Borrowed(source);
    if memchr::memchr(b'\r', source).is_some() {
        let after_return = |index: usize| index > 0 && source[index - 1] == b'\r';
        let kept = source.iter().enumerate().filter(|&(index, &byte)| !(byte == b'\n' && after_return(index)));
        text = kept.map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    // CPython loses sight of a final CRLF, and adds a line after it.
    if mode == Mode::Exec && (!text.ends_with(b"\n") || source.ends_with(b"\r\n")) {
        text.to_mut().push(b'\n');
    }
    text
}

/// Applies the byte order mark or the coding cookie of source that `compile()` was given as bytes.
pub fn decode_bytes<'a>(source: &'a [u8], mode: Mode, host: &mut dyn Host) -> Result<Cow<'a, [u8]>> {
    let unmarked = source.strip_prefix(BYTE_ORDER_MARK);
    let text = translate_newlines(unmarked.unwrap_or(source), mode);
    let recoded = match find_cookie(&text) {
        None | Some(("utf-8", _)) => return Ok(text),
        Some((encoding, _)) if unmarked.is_some() => Err(format!("encoding problem: {encoding} with BOM")),
        Some((encoding, _)) => host.recode(&text, encoding),
    };
    let stage = Stage::Grammar { text: None, at_end_of_input: false };
    recoded.map(Cow::Owned).map_err(|message| Error::syntax(stage, message, Location::default()))
}

/// The same for a script, which must also be valid UTF-8 if it declares nothing.
pub fn decode_script<'a>(source: &'a [u8], filename: &str, host: &mut dyn Host) -> Result<Cow<'a, [u8]>> {
    let unmarked = source.strip_prefix(BYTE_ORDER_MARK);
    let content = unmarked.unwrap_or(source);
    let mut text = translate_newlines(content, Mode::Single);
    if memchr::memchr(0, &text).is_some() {
        // CPython reads each line as a C string, so a NUL hides the rest of it, and its newline too.
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        text = lines.flat_map(|line| line.iter().copied().take_while(|&byte| byte != 0)).collect();
    }
    let (message, line) = match find_cookie(&text) {
        Some(("utf-8", _)) => return Ok(text),
        Some((encoding, line)) if unmarked.is_some() => (format!("encoding problem: {encoding} with BOM"), line),
        Some((encoding, line)) => match host.recode(&text, encoding) {
            Ok(recoded) => return Ok(Cow::Owned(recoded)),
            Err(_) => (format!("encoding problem: {encoding}"), line),
        },
        None => match std::str::from_utf8(&text) {
            Err(error) if unmarked.is_none() => {
                let (valid, rest) = text.split_at(error.valid_up_to());
                let line = memchr::memchr_iter(b'\n', valid).count() as i32 + 1;
                let message = format!(
                    "Non-UTF-8 code starting with '\\x{:02x}' in file {filename} on line {line}, but no encoding \
                     declared; see http://python.org/dev/peps/pep-0263/ for details",
                    rest[0]
                );
                (message, line)
            }
            _ => return Ok(text),
        },
    };
    let stage = Stage::Grammar { text: None, at_end_of_input: false };
    Err(Error::syntax(stage, message, Location { line, column: 0 }))
}

/// The encoding that a comment on one of the first two lines declares, and that line's number.
pub fn find_cookie(text: &[u8]) -> Option<(&str, i32)> {
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..=2) {
        match line.strip_suffix(b"\n")?.iter().find(|byte| !b" \t\x0c".contains(byte)) {
            Some(b'#') => {
                if let Some(encoding) = get_coding_spec(line) {
                    return Some((get_normal_name(encoding), number));
                }
            }
            Some(_) => break,
            None => {}
        }
    }
    None
}

fn get_coding_spec(comment: &[u8]) -> Option<&str> {
    memchr::memmem::find_iter(comment, b"coding").find_map(|index| {
        let [b':' | b'=', rest @ ..] = &comment[index + "coding".len()..] else { return None };
        let rest = &rest[rest.iter().take_while(|byte| b" \t".contains(byte)).count()..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
        std::str::from_utf8(&rest[..length]).ok().filter(|name| !name.is_empty())
    })
}

/// Recognizes the spellings of UTF-8 and Latin-1, to which editors add suffixes such as `-unix`.
fn get_normal_name(encoding: &str) -> &str {
    let lowered = encoding.to_ascii_lowercase().replace('_', "-") + "-";
    if lowered.starts_with("utf-8-") {
        "utf-8"
    } else if ["latin-1-", "iso-8859-1-", "iso-latin-1-"].iter().any(|prefix| lowered.starts_with(prefix)) {
        "iso-8859-1"
    } else {
        encoding
    }
}
