//! Backslash escapes in string literals (`decode_unicode_with_escapes` and its bytes twin in Python/ast.c).

use super::Host;
use super::text::count_characters;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Literal {
    Str,
    Bytes,
}

/// Describes invalid UTF-8 as the codec would.
pub(super) fn check_utf8(body: &[u8]) -> Result<(), String> {
    let Err(error) = std::str::from_utf8(body) else { return Ok(()) };
    let start = error.valid_up_to();
    let reason = match error.error_len() {
        None => "unexpected end of data",
        Some(_) if (0xc2..=0xf4).contains(&body[start]) => "invalid continuation byte",
        Some(_) => "invalid start byte",
    };
    Err(match error.error_len().unwrap_or(body.len() - start) {
        1 => format!("'utf-8' codec can't decode byte 0x{:02x} in position {start}: {reason}", body[start]),
        length => format!("'utf-8' codec can't decode bytes in position {start}-{}: {reason}", start + length - 1),
    })
}

/// Appends the value of `body` to `value`. Returns the first character that followed a backslash to no effect.
pub(super) fn decode_escapes(
    body: &[u8],
    literal: Literal,
    host: &mut dyn Host,
    value: &mut Vec<u8>,
) -> Result<Option<u8>, String> {
    let (mut cursor, mut unknown) = (0, None);
    while let Some(distance) = memchr::memchr(b'\\', &body[cursor..]) {
        let start = cursor + distance;
        value.extend_from_slice(&body[cursor..start]);
        cursor = start + 2;
        let letter = body.get(start + 1).copied().filter(u8::is_ascii);
        let code = match (letter, literal) {
            (Some(b'\n'), _) => continue,
            (Some(same @ (b'\\' | b'\'' | b'"')), _) => same.into(),
            (Some(b'a'), _) => 7,
            (Some(b'b'), _) => 8,
            (Some(b't'), _) => 9,
            (Some(b'n'), _) => 10,
            (Some(b'v'), _) => 11,
            (Some(b'f'), _) => 12,
            (Some(b'r'), _) => 13,
            (Some(b'0'..=b'7'), _) => {
                let (code, digits) = leading_digits(&body[start + 1..], 8, 3);
                cursor = start + 1 + digits;
                code
            }
            (Some(b'x'), Literal::Bytes) => {
                hexadecimal(body, &mut cursor, 2, "").map_err(|_| format!("invalid \\x escape at position {start}"))?
            }
            (Some(letter @ (b'x' | b'u' | b'U' | b'N')), Literal::Str) => match letter {
                b'x' => hexadecimal(body, &mut cursor, 2, "truncated \\xXX escape"),
                b'u' => hexadecimal(body, &mut cursor, 4, "truncated \\uXXXX escape"),
                b'U' => hexadecimal(body, &mut cursor, 8, "truncated \\UXXXXXXXX escape"),
                _ => named(body, &mut cursor, host)?,
            }
            .map_err(|reason| describe_fault(body, start..cursor, reason))?,
            _ => {
                unknown = unknown.or(letter);
                cursor = start + 1;
                b'\\'.into()
            }
        };
        match literal {
            Literal::Bytes => value.push(code as u8),
            Literal::Str => push_code_point(value, code),
        }
    }
    value.extend_from_slice(&body[cursor..]);
    Ok(unknown)
}

/// The value of at most `limit` digits, and their number.
fn leading_digits(text: &[u8], radix: u32, limit: usize) -> (u32, usize) {
    let digits = text.iter().take(limit).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1))
}

fn hexadecimal(body: &[u8], cursor: &mut usize, width: usize, truncated: &'static str) -> Result<u32, &'static str> {
    let (code, digits) = leading_digits(&body[*cursor..], 16, width);
    *cursor += digits;
    match code {
        _ if digits < width => Err(truncated),
        0x11_0000.. => Err("illegal Unicode character"),
        _ => Ok(code),
    }
}

/// `{name}`. The outer error is a lack of the table of names.
fn named(body: &[u8], cursor: &mut usize, host: &mut dyn Host) -> Result<Result<u32, &'static str>, String> {
    let malformed = Ok(Err("malformed \\N character escape"));
    let Some(rest) = body[*cursor..].strip_prefix(b"{") else { return malformed };
    let length = memchr::memchr(b'}', rest).unwrap_or(rest.len());
    *cursor += 1 + length;
    if length == 0 || length == rest.len() {
        return malformed;
    }
    *cursor += 1;
    Ok(host.character_named(&rest[..length])?.ok_or("unknown Unicode character name"))
}

/// Before it decodes, CPython spells each character outside ASCII as `\UXXXXXXXX`, and a backslash before one as
/// `\u005c`. Its positions count those bytes.
fn describe_fault(body: &[u8], escape: Range<usize>, reason: &str) -> String {
    let position = |end: usize| {
        let ascii = body[..end].iter().filter(|byte| byte.is_ascii()).count();
        let escapes = |at: usize| body[..=at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        let is_spelled = |&at: &usize| body.get(at + 1).is_none_or(|next| !next.is_ascii()) && escapes(at);
        let spelled = (0..end).filter(is_spelled).count();
        ascii + (count_characters(&body[..end]) - ascii) * "\\UXXXXXXXX".len() + spelled * "u005c".len()
    };
    let (first, last) = (position(escape.start), position(escape.end) - 1);
    format!("'unicodeescape' codec can't decode bytes in position {first}-{last}: {reason}")
}

fn push_code_point(text: &mut Vec<u8>, code: u32) {
    match char::from_u32(code) {
        Some(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => text.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]),
    }
}
