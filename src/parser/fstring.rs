//! Splits an f-string into text and replacement fields (the `fstring_*` functions of Python/ast.c).

use super::ast::*;
use super::descent::{Parser, within_fstring};
use super::escapes::Literal;
use super::literals::{Malformed, Pieces};
use super::tokenizer::Tokenizer;
use std::mem::take;
use std::ops::Range;

type Result<T> = std::result::Result<T, Malformed>;

const EXPECTING_BRACE: &str = "f-string: expecting '}'";

/// What is left of an f-string's body.
struct Scanner<'a> {
    rest: &'a [u8],
    raw: bool,
    /// The number of format specs that are open.
    depth: usize,
}

impl Scanner<'_> {
    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }
}

impl Parser<'_, '_> {
    /// Adds the parts of one f-string token to `pieces`, or records its fault.
    pub(super) fn fstring(&mut self, body: &[u8], raw: bool, pieces: &mut Pieces) {
        if self.deferred_error.is_none() {
            let _ = self.fstring_parse(&mut Scanner { rest: body, raw, depth: 0 }, pieces);
        }
    }

    /// Reads to the end of the string, or to the brace that ends a format spec.
    fn fstring_parse(&mut self, scanner: &mut Scanner, pieces: &mut Pieces) -> Result<()> {
        loop {
            while self.fstring_find_literal(scanner, pieces)? {}
            if !scanner.eat(b'{') {
                return Ok(());
            }
            let field = self.fstring_find_expr(scanner, pieces)?;
            pieces.add_field(field);
        }
    }

    /// Takes the text before the next brace. Returns true if that brace was doubled, so that more text follows.
    fn fstring_find_literal(&mut self, scanner: &mut Scanner, pieces: &mut Pieces) -> Result<bool> {
        let text = scanner.rest;
        let (mut end, mut doubled) = (0, false);
        while end < text.len() {
            if !scanner.raw && text[end] == b'\\' && end + 1 < text.len() {
                end += 1;
                if text[end..].starts_with(b"N{") {
                    end = memchr::memchr(b'}', &text[end..]).map_or(text.len(), |distance| end + distance + 1);
                    continue;
                }
                if text[end] == b'N' {
                    // The escape is malformed, and that outranks any fault after the next byte.
                    end = text.len().min(end + 2);
                    break;
                }
                if text[end] == b'{' {
                    self.warn_invalid_escape_sequence(b'{', pieces);
                }
            }
            if matches!(text[end], b'{' | b'}') {
                doubled = scanner.depth == 0 && text.get(end + 1) == Some(&text[end]);
                if scanner.depth == 0 && !doubled && text[end] == b'}' {
                    return self.malformed("f-string: single '}' is not allowed", pieces);
                }
                break;
            }
            end += 1;
        }
        scanner.rest = &text[end + 2 * usize::from(doubled)..];
        pieces.has_text |= end > 0;
        self.add_text(&text[..end + usize::from(doubled)], Literal::Str, scanner.raw, pieces)?;
        Ok(doubled)
    }

    /// `expression ['!' conversion] [':' format_spec] '}'`
    fn fstring_find_expr(&mut self, scanner: &mut Scanner, pieces: &Pieces) -> Result<ExprKind> {
        if scanner.depth >= 2 {
            return self.malformed("f-string: expressions nested too deeply", pieces);
        }
        let length = expression_length(scanner.rest).or_else(|message| self.malformed(message, pieces))?;
        let (source, rest) = scanner.rest.split_at(length);
        scanner.rest = rest;
        let value = self.fstring_compile_expr(source, pieces)?.into();
        let mut conversion = -1;
        if scanner.eat(b'!') {
            conversion = match scanner.rest.split_off_first() {
                Some(&letter @ (b's' | b'r' | b'a')) => letter.into(),
                Some(_) => {
                    return self.malformed("f-string: invalid conversion character: expected 's', 'r', or 'a'", pieces);
                }
                None => return self.malformed(EXPECTING_BRACE, pieces),
            };
        }
        let mut format_spec = None;
        if scanner.eat(b':') {
            let mut spec = Pieces::new(pieces.first, pieces.location);
            scanner.depth += 1;
            self.fstring_parse(scanner, &mut spec)?;
            scanner.depth -= 1;
            format_spec = Some(spec.into_joined().into());
        }
        if !scanner.eat(b'}') {
            return self.malformed(EXPECTING_BRACE, pieces);
        }
        Ok(ExprKind::FormattedValue { value, conversion: Some(conversion), format_spec })
    }

    /// Parses a field's expression with a parser of its own, in parentheses so that it may span lines.
    fn fstring_compile_expr(&mut self, source: &[u8], pieces: &Pieces) -> Result<Expr> {
        if source.iter().all(|byte| b" \t\n\x0c".contains(byte)) {
            return self.malformed("f-string: empty expression not allowed", pieces);
        }
        let shift = self.braces.fstring_fix_node_location(self.tokenizer.text_of(pieces.first), source, pieces);
        let mut inner = Parser::new(Tokenizer::from_string([b"(", source, b")"].concat().into()), self.host);
        inner.fstring_shift = Some(shift);
        (inner.names, inner.warnings) = (take(&mut self.names), take(&mut self.warnings));
        let result = inner.eval_input().and_then(|value| inner.deferred_error.take().map_or(Ok(value), Err));
        (self.names, self.warnings) = (inner.names, inner.warnings);
        self.height = self.height.max(inner.height);
        result.map_err(|error| {
            self.deferred_error.get_or_insert(within_fstring(error));
            Malformed
        })
    }
}

/// How far the expression of a field reaches: to a `!`, `:` or `}` outside any bracket or string.
fn expression_length(field: &[u8]) -> std::result::Result<usize, &'static str> {
    let (mut index, mut brackets) = (0, 0);
    let mut open_quote: &[u8] = b"";
    while let Some(&byte) = field.get(index) {
        let rest = &field[index..];
        match byte {
            b'\\' => return Err("f-string expression part cannot include a backslash"),
            _ if !open_quote.is_empty() && rest.starts_with(open_quote) => index += take(&mut open_quote).len() - 1,
            // As in CPython, a lone quote within a triple-quoted string opens a string anew.
            b'\'' | b'"' if open_quote.first().is_none_or(|&quote| quote == byte) => {
                open_quote = &rest[..if rest.starts_with(&[byte; 3]) { 3 } else { 1 }];
                index += open_quote.len() - 1;
            }
            _ if !open_quote.is_empty() => {}
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' if brackets > 0 => brackets -= 1,
            b'#' => return Err("f-string expression part cannot include '#'"),
            b'!' | b':' | b'}' if brackets == 0 && !rest.starts_with(b"!=") => return Ok(index),
            _ => {}
        }
        index += 1;
    }
    Err(match (open_quote, brackets) {
        ([], 0) => EXPECTING_BRACE,
        ([], _) => "f-string: mismatched '(', '{', or '['",
        _ => "f-string: unterminated string",
    })
}

/// The opening braces of a token, sorted by the text up to the next brace, so that finding a field takes no scan.
#[derive(Default)]
pub(super) struct Braces {
    token: Range<usize>,
    /// That text, and how far to move a field that starts there.
    openings: Vec<(Range<usize>, Location)>,
}

fn up_to_brace(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'{', b'}', text).unwrap_or(text.len())]
}

impl Braces {
    fn list(&mut self, token: &[u8]) {
        let (mut last_newline, mut later_lines) = (0, memchr::memchr_iter(b'\n', token).count() as i32);
        self.openings.clear();
        for index in memchr::memchr2_iter(b'{', b'\n', token) {
            if token[index] == b'\n' {
                (last_newline, later_lines) = (index, later_lines - 1);
            } else {
                let text = index + 1..index + 1 + up_to_brace(&token[index + 1..]).len();
                self.openings.push((text, Location { line: -later_lines, column: (index - last_newline) as i32 }));
            }
        }
        self.openings.sort_by_key(|(text, _)| &token[text.clone()]);
    }

    /// How far to move a field's nodes. CPython searches the first token for `{source}`, and so places a field that
    /// repeats another, or has a format spec, only roughly.
    fn fstring_fix_node_location(&mut self, token: &[u8], source: &[u8], pieces: &Pieces) -> Location {
        let span = pieces.first.start..pieces.first.end;
        if std::mem::replace(&mut self.token, span.clone()) != span {
            self.list(token);
        }
        let key = up_to_brace(source);
        let first = self.openings.partition_point(|(text, _)| &token[text.clone()] < key);
        let mut alike = self.openings[first..].iter().take_while(|(text, _)| &token[text.clone()] == key);
        let found = alike.find(|(text, _)| matches!(token[text.start..].strip_prefix(source), Some([b'}', ..])));
        let shift = found.map_or(Location { line: 0, column: 0 }, |&(_, shift)| shift);
        Location { line: pieces.location.line - 1 + shift.line, column: pieces.location.column + shift.column }
    }
}
