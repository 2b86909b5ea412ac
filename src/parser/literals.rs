//! The values of number and string tokens (`parsenumber` and `parsestrplus` in Python/ast.c).

use super::ast::*;
use super::constant::Constant;
use super::descent::Parser;
use super::error::Result;
use super::escapes::{Literal, check_utf8, decode_escapes};
use super::text::{Bytes, Text};
use super::token::{Kind, Token};
use super::tokenizer::radix_of_prefix;

/// Adjacent string tokens, as they are joined into one node.
pub(super) struct Pieces {
    /// The first token, at which every part and every fault is placed.
    pub first: Token,
    pub location: Location,
    /// The finished parts of an f-string, and the text since the last of them.
    parts: Vec<Expr>,
    text: Vec<u8>,
    /// Whether that text is a part even if empty, as an escaped newline in an f-string is.
    pub has_text: bool,
}

impl Pieces {
    pub fn new(first: Token, location: Location) -> Self {
        Self { first, location, parts: Vec::new(), text: Vec::new(), has_text: false }
    }

    fn finish_text(&mut self) {
        if std::mem::take(&mut self.has_text) || !self.text.is_empty() {
            self.parts.push(ExprKind::Str { s: Text::new(std::mem::take(&mut self.text)) }.at(self.location));
        }
    }

    pub fn add_field(&mut self, field: ExprKind) {
        self.finish_text();
        self.parts.push(field.at(self.location));
    }

    pub fn into_joined(mut self) -> Expr {
        self.finish_text();
        ExprKind::JoinedStr { values: self.parts }.at(self.location)
    }
}

/// A string has a fault, which has been recorded.
pub(super) struct Malformed;

/// A string token, taken apart.
struct Quoted<'a> {
    body: &'a [u8],
    raw: bool,
    bytes: bool,
    formatted: bool,
}

impl<'a> Quoted<'a> {
    fn new(token: &'a [u8]) -> Self {
        let (prefix, quoted) = token.split_at(token.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let quotes = if quoted.len() >= 6 && quoted[1] == quoted[0] { 3 } else { 1 };
        let has = |letter: u8| prefix.iter().any(|byte| byte.to_ascii_lowercase() == letter);
        Self { body: &quoted[quotes..quoted.len() - quotes], raw: has(b'r'), bytes: has(b'b'), formatted: has(b'f') }
    }
}

impl Parser<'_, '_> {
    pub(super) fn parsenumber(&mut self) -> Result<Constant> {
        let token = self.tokenizer.text_of(self.token);
        if token.len() < 19 && token.iter().all(u8::is_ascii_digit) && (token[0] != b'0' || token.len() == 1) {
            return Ok(Constant::Int(token.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))));
        }
        let text: String = token.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect();
        // The tokenizer has checked the spelling.
        let float = |text: &str| text.parse().unwrap_or(f64::NAN);
        let (digits, radix) = match radix_of_prefix(token[0], token.get(1).copied().unwrap_or_default()) {
            Some(radix) => (&text[2..], radix),
            None if text.ends_with(['j', 'J']) => return Ok(Constant::Complex(0.0, float(&text[..text.len() - 1]))),
            None if text.bytes().all(|byte| byte == b'0') => return Ok(Constant::Int(0)),
            None if text.starts_with('0') || text.contains(['.', 'e', 'E']) => {
                return Ok(Constant::Float(float(&text)));
            }
            None => (text.as_str(), 10),
        };
        if let Ok(value) = i64::from_str_radix(digits, radix) {
            return Ok(Constant::Int(value));
        }
        Ok(self.host.large_integer(digits, radix)?.unwrap_or_else(|refusal| {
            let advice = "Consider hexadecimal for huge integer literals to avoid decimal conversion limits.";
            self.ast_error(format!("{refusal} - {advice}"), self.location());
            Constant::None
        }))
    }

    /// `STRING+`
    pub(super) fn strings(&mut self) -> Result<Expr> {
        let mut pieces = Pieces::new(self.token, self.location());
        let bytes = Quoted::new(self.tokenizer.text_of(self.token)).bytes;
        let mut formatted = false;
        while self.at(Kind::String) {
            let Quoted { body, raw, bytes: these_bytes, formatted: this_formatted } =
                Quoted::new(self.tokenizer.text_of(self.token));
            let mixed = "cannot mix bytes and nonbytes literals";
            if this_formatted {
                formatted = true;
                let body = body.to_vec();
                if bytes {
                    self.ast_error(mixed, pieces.location);
                }
                self.fstring(&body, raw, &mut pieces);
            } else if body.is_ascii() && (raw || memchr::memchr(b'\\', body).is_none()) {
                pieces.text.extend_from_slice(body);
            } else {
                let literal = if these_bytes { Literal::Bytes } else { Literal::Str };
                let body = body.to_vec();
                let raw = raw || !body.contains(&b'\\');
                // Any fault has been recorded, and the grammar goes on.
                let _ = self.add_text(&body, literal, raw, &mut pieces);
            }
            if these_bytes != bytes {
                self.ast_error(mixed, pieces.location);
            }
            self.advance()?;
        }
        Ok(match (bytes, formatted) {
            (true, _) => ExprKind::Bytes { s: Bytes::new(pieces.text) }.at(pieces.location),
            (false, false) => ExprKind::Str { s: Text::new(pieces.text) }.at(pieces.location),
            (false, true) => pieces.into_joined(),
        })
    }

    pub(super) fn malformed<T>(&mut self, message: &str, pieces: &Pieces) -> std::result::Result<T, Malformed> {
        self.ast_error(message, pieces.location);
        Err(Malformed)
    }

    /// Decodes the text between a literal's quotes, or between the fields of an f-string.
    pub(super) fn add_text(
        &mut self,
        body: &[u8],
        literal: Literal,
        raw: bool,
        pieces: &mut Pieces,
    ) -> std::result::Result<(), Malformed> {
        if literal == Literal::Bytes && !body.is_ascii() {
            return self.malformed("bytes can only contain ASCII literal characters.", pieces);
        }
        let decoded = if raw {
            pieces.text.extend_from_slice(body);
            check_utf8(body).map(|()| None)
        } else {
            // With escapes about, CPython decodes each run of bytes outside ASCII on its own.
            let runs = check_utf8(body).or_else(|_| body.split(u8::is_ascii).try_for_each(check_utf8));
            runs.and_then(|()| decode_escapes(body, literal, self.host, &mut pieces.text))
        };
        match decoded {
            Ok(Some(unknown)) => self.warn_invalid_escape_sequence(unknown, pieces),
            Ok(None) => {}
            Err(reason) => {
                let class = if literal == Literal::Bytes { "value error" } else { "unicode error" };
                return self.malformed(&format!("({class}) {reason}"), pieces);
            }
        }
        Ok(())
    }

    pub(super) fn warn_invalid_escape_sequence(&mut self, character: u8, pieces: &Pieces) {
        self.warn(format!("invalid escape sequence \\{}", char::from(character)), pieces.location);
    }
}
