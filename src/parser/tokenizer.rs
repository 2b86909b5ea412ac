//! Splits UTF-8 text into tokens (Parser/tokenizer.c).
//!
//! Text is taken in a line at a time and only when a character is needed. The prompt depends on that, and so do the
//! errors: they point at the cursor, and blame the end of input if anything has looked at it.

use super::ast::Location;
use super::error::{Error, ErrorClass, Result, Stage, SyntaxError};
use super::token::{Kind, Token};
use crate::algo::unicode::{is_xid_continue, is_xid_start};
use std::borrow::Cow;

const MAX_INDENT: usize = 100;
const TAB_SIZE: usize = 8;
/// What `peek` gives at the end of input. Source text has no NUL.
const END: u8 = 0;

/// Reads a line at the prompt, given whether it continues a statement. `None` is the end of input.
pub type ReadLine<'a> = &'a mut dyn FnMut(bool) -> Result<Option<Vec<u8>>>;

enum Input<'a> {
    String,
    Script {
        newline_supplied: bool,
    },
    Prompt(ReadLine<'a>),
    /// Reading a line at the prompt has failed.
    Broken,
}

/// The width of an indentation, measured in two ways that agree unless tabs and spaces are mixed ambiguously.
#[derive(Clone, Copy, Default)]
struct Indentation {
    columns: usize,
    characters: usize,
}

pub struct Tokenizer<'a> {
    text: Cow<'a, [u8]>,
    input: Input<'a>,
    cursor: usize,
    line: i32,
    line_start: usize,
    line_end: usize,
    /// Where the text that an error quotes begins: the line on which the current token began.
    quote_start: usize,
    inside_string: bool,
    at_line_start: bool,
    saw_end: bool,
    /// Whether the end of input must first close a logical line.
    owes_newline: bool,
    open_brackets: i32,
    indents: Vec<Indentation>,
    /// Indents (positive) or dedents (negative) that are still to be returned.
    pending: i32,
    /// Whether the end of input closes open blocks. `codeop` turns this off to see if a statement may go on.
    pub imply_dedent: bool,
    /// `from __future__ import barry_as_FLUFL`: inequality is spelled `<>`.
    pub barry_as_flufl: bool,
}

impl<'a> Tokenizer<'a> {
    fn new(text: Cow<'a, [u8]>, input: Input<'a>) -> Self {
        Self {
            text,
            input,
            cursor: 0,
            line: 0,
            line_start: 0,
            line_end: 0,
            quote_start: 0,
            inside_string: false,
            at_line_start: true,
            saw_end: false,
            owes_newline: false,
            open_brackets: 0,
            indents: Vec::new(),
            pending: 0,
            imply_dedent: true,
            barry_as_flufl: false,
        }
    }

    /// Tokenizes text that has been through one of the functions in `source`.
    pub fn from_string(text: Cow<'a, [u8]>) -> Self {
        Self::new(text, Input::String)
    }

    /// As `from_string`, but the end of a script is on a line of its own.
    pub fn from_script(text: Cow<'a, [u8]>) -> Self {
        Self::new(text, Input::Script { newline_supplied: false })
    }

    pub fn from_prompt(read_line: ReadLine<'a>) -> Self {
        Self::new(Cow::Borrowed(b""), Input::Prompt(read_line))
    }

    pub fn text_of(&self, token: Token) -> &[u8] {
        &self.text[token.start..token.end]
    }

    /// Whether anything but blanks and comments follows the last token.
    pub(super) fn has_more_code(&self) -> bool {
        let mut lines = self.text[self.cursor..].split(|&byte| byte == b'\n');
        lines.any(|line| line.iter().find(|byte| !b" \t\x0c".contains(byte)).is_some_and(|&byte| byte != b'#'))
    }

    /// An error at the cursor.
    #[cold]
    fn error_here(&self, class: ErrorClass, message: &str, at_end_of_input: bool) -> Error {
        if matches!(self.input, Input::Broken) {
            return Error::Host;
        }
        let column = String::from_utf8_lossy(&self.text[self.quote_start..self.cursor]).chars().count() as i32;
        let past_script = at_end_of_input && matches!(self.input, Input::Script { .. });
        let text = if past_script { &[] } else { &self.text[self.quote_start..self.line_end] };
        Error::Syntax(Box::new(SyntaxError {
            class,
            message: message.to_owned(),
            location: Location { line: self.line, column },
            stage: Stage::Grammar { text: Some(text.to_vec()), at_end_of_input },
            in_fstring: false,
        }))
    }

    /// The error for a last token that the grammar does not allow.
    pub(super) fn rejection(&self, class: ErrorClass, message: &str) -> Error {
        if self.saw_end {
            return self.error_here(ErrorClass::Syntax, "unexpected EOF while parsing", true);
        }
        self.error_here(class, message, false)
    }

    fn bad_token<T>(&self, message: &str) -> Result<T> {
        Err(self.error_here(ErrorClass::Syntax, message, false))
    }

    fn bad_line<T>(&mut self, class: ErrorClass, message: &str) -> Result<T> {
        self.cursor = self.line_end;
        Err(self.error_here(class, message, false))
    }

    #[inline(always)]
    fn peek(&mut self) -> u8 {
        if self.cursor == self.line_end && !self.next_line() {
            return END;
        }
        self.text[self.cursor]
    }

    #[inline]
    fn eat(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let found = wanted(self.peek());
        // rustc 1.95 miscompiles `+= usize::from(found)` here: see tools/find_miscompiled.py.
        if found {
            self.cursor += 1;
        }
        found
    }

    #[inline]
    fn eat_while(&mut self, wanted: impl Fn(u8) -> bool + Copy) {
        while self.eat(wanted) {}
    }

    #[inline(never)]
    fn next_line(&mut self) -> bool {
        if self.saw_end {
            return false;
        }
        if let Input::Prompt(read_line) = &mut self.input {
            match read_line(self.line > 0) {
                Ok(line) => self.text.to_mut().extend(line.iter().flatten().take_while(|&&byte| byte != END)),
                Err(_) => self.input = Input::Broken,
            }
        }
        // The last line of a script gets a newline. To CPython, an open string has one more line, which is empty.
        if let Input::Script { newline_supplied: supplied @ false } = &mut self.input
            && let rest = &self.text[self.cursor..]
            && (self.inside_string || !rest.is_empty())
            && !rest.contains(&b'\n')
        {
            *supplied = true;
            self.text.to_mut().push(b'\n');
        }
        let rest = &self.text[self.cursor..];
        if rest.is_empty() {
            self.saw_end = true;
            self.line += i32::from(!matches!(self.input, Input::String));
            return false;
        }
        self.line += 1;
        self.line_start = self.cursor;
        self.line_end = self.cursor + memchr::memchr(b'\n', rest).map_or(rest.len(), |index| index + 1);
        if !self.inside_string {
            self.quote_start = self.cursor;
        }
        true
    }

    /// The next token. After the last comes `EndMarker`.
    pub fn next_token(&mut self) -> Result<Token> {
        let (mut kind, start) = self.tok_get()?;
        if kind == Kind::EndMarker && matches!(self.input, Input::Broken) {
            return Err(Error::Host);
        }
        let owed_newline = std::mem::replace(&mut self.owes_newline, kind != Kind::EndMarker);
        if kind == Kind::EndMarker && owed_newline {
            kind = Kind::Newline;
            if self.imply_dedent {
                self.pending = -(std::mem::take(&mut self.indents).len() as i32);
            }
        }
        if kind == Kind::NotEqual && (self.text[start] == b'<') != self.barry_as_flufl {
            let barry = "with Barry as BDFL, use '<>' instead of '!='";
            return Err(self.rejection(ErrorClass::Syntax, if self.barry_as_flufl { barry } else { "invalid syntax" }));
        }
        let column = start.checked_sub(self.line_start).map_or(-1, |column| column as i32);
        Ok(Token { kind, start, end: self.cursor, location: Location { line: self.line, column } })
    }

    /// Scans one token, and returns its kind and start. It ends at the cursor.
    fn tok_get(&mut self) -> Result<(Kind, usize)> {
        let mut blank_line = false;
        loop {
            if std::mem::take(&mut self.at_line_start) {
                blank_line = self.indentation()?;
            }
            if self.pending != 0 {
                let kind = if self.pending > 0 { Kind::Indent } else { Kind::Dedent };
                self.pending -= self.pending.signum();
                return Ok((kind, self.cursor));
            }
            self.eat_while(|c| matches!(c, b' ' | b'\t' | b'\x0c'));
            if self.peek() == b'#' {
                self.cursor = self.line_end - usize::from(self.text[self.line_end - 1] == b'\n');
            }
            let start = self.cursor;
            let first = self.peek();
            if first == END {
                return Ok((Kind::EndMarker, start));
            }
            self.cursor += 1;
            let kind = match first {
                b'\n' => {
                    self.at_line_start = true;
                    if blank_line || self.open_brackets > 0 {
                        continue;
                    }
                    Kind::Newline
                }
                b'\\' if self.eat(|c| c == b'\n') => continue,
                b'\\' => self.bad_line(ErrorClass::Syntax, "unexpected character after line continuation character")?,
                b'0'..=b'9' => self.number(first)?,
                b'.' => self.period()?,
                b'"' | b'\'' => self.string(first)?,
                _ if is_word_byte(first) => self.word(start)?,
                _ => self.operator(first),
            };
            return Ok((kind, start));
        }
    }

    /// Measures the indentation of a new line and queues indents or dedents. Returns whether the line is blank.
    fn indentation(&mut self) -> Result<bool> {
        let mut width = Indentation::default();
        let next = loop {
            let characters = width.characters + 1;
            width = match self.peek() {
                b' ' => Indentation { columns: width.columns + 1, characters },
                b'\t' => Indentation { columns: (width.columns / TAB_SIZE + 1) * TAB_SIZE, characters },
                b'\x0c' => Indentation::default(),
                next => break next,
            };
            self.cursor += 1;
        };
        if matches!(next, b'#' | b'\n') {
            // At the prompt, an empty line ends a compound statement, and a blank first line is an empty statement.
            let counts =
                matches!(self.input, Input::Prompt(_)) && (self.line == 1 || width.columns == 0 && next == b'\n');
            if !counts {
                return Ok(true);
            }
            width = Indentation::default();
        }
        if self.open_brackets == 0 {
            self.change_indentation(width)?;
        }
        Ok(false)
    }

    fn change_indentation(&mut self, width: Indentation) -> Result<()> {
        let current = |this: &Self| this.indents.last().copied().unwrap_or_default();
        let consistent = if width.columns > current(self).columns {
            if self.indents.len() + 1 >= MAX_INDENT {
                return self.bad_line(ErrorClass::Indentation, "too many levels of indentation");
            }
            let outer = current(self);
            self.indents.push(width);
            self.pending += 1;
            width.characters > outer.characters
        } else {
            while width.columns < current(self).columns {
                self.indents.pop();
                self.pending -= 1;
            }
            if width.columns != current(self).columns {
                return self.bad_line(ErrorClass::Indentation, "unindent does not match any outer indentation level");
            }
            width.characters == current(self).characters
        };
        if !consistent {
            return self.bad_line(ErrorClass::Tab, "inconsistent use of tabs and spaces in indentation");
        }
        Ok(())
    }

    /// A name, a keyword, or a string with a prefix.
    fn word(&mut self, start: usize) -> Result<Kind> {
        self.cursor += self.text[self.cursor..self.line_end].iter().take_while(|&&c| is_word_byte(c)).count();
        let next = self.peek();
        let word = &self.text[start..self.cursor];
        const PREFIXES: [&[u8]; 8] = [b"b", b"r", b"u", b"f", b"br", b"rb", b"fr", b"rf"];
        if matches!(next, b'"' | b'\'') && PREFIXES.iter().any(|prefix| word.eq_ignore_ascii_case(prefix)) {
            self.cursor += 1;
            return self.string(next);
        }
        if !word.is_ascii() && !verify_identifier(word) {
            return self.bad_token("invalid character in identifier");
        }
        Ok(Kind::of_word(word))
    }

    fn period(&mut self) -> Result<Kind> {
        if self.peek().is_ascii_digit() {
            self.digits(10)?;
            return self.exponent();
        }
        if self.eat(|c| c == b'.') {
            if self.eat(|c| c == b'.') {
                return Ok(Kind::Ellipsis);
            }
            self.cursor -= 1;
        }
        Ok(Kind::Dot)
    }

    /// One or more digits, with single underscores between them.
    fn digits(&mut self, radix: u32) -> Result<()> {
        let is_digit = |c: u8| char::from(c).is_digit(radix);
        loop {
            if !self.eat(is_digit) {
                return self.bad_token("invalid token");
            }
            self.eat_while(is_digit);
            if !self.eat(|c| c == b'_') {
                return Ok(());
            }
        }
    }

    fn number(&mut self, first: u8) -> Result<Kind> {
        if let Some(radix) = radix_of_prefix(first, self.peek()) {
            self.cursor += 1;
            self.eat(|c| c == b'_');
            self.digits(radix)?;
            return Ok(Kind::Number);
        }
        self.cursor -= 1;
        let start = self.cursor;
        self.digits(10)?;
        let old_octal = first == b'0' && self.text[start..self.cursor].iter().any(|c| !b"0_".contains(c));
        if old_octal && !b".eEjJ".contains(&self.peek()) {
            return self.bad_token("invalid token");
        }
        if self.eat(|c| c == b'.') && self.peek().is_ascii_digit() {
            self.digits(10)?;
        }
        self.exponent()
    }

    /// The optional exponent and `j` that end a number.
    fn exponent(&mut self) -> Result<Kind> {
        if self.eat(|c| matches!(c, b'e' | b'E')) {
            if !self.eat(|c| matches!(c, b'+' | b'-')) && !self.peek().is_ascii_digit() {
                // The letter starts a word, as in `1else`.
                self.cursor -= 1;
                return Ok(Kind::Number);
            }
            self.digits(10)?;
        }
        if self.eat(|c| matches!(c, b'j' | b'J')) {
            // Every number looks one character past itself, and so may see the end of input.
            self.peek();
        }
        Ok(Kind::Number)
    }

    /// The rest of a string whose first quote has been read.
    fn string(&mut self, quote: u8) -> Result<Kind> {
        let triple = self.eat(|c| c == quote);
        if triple && !self.eat(|c| c == quote) {
            return Ok(Kind::String);
        }
        self.inside_string = true;
        while self.peek() != END {
            let rest = &self.text[self.cursor..self.line_end];
            let Some(index) = memchr::memchr2(quote, b'\\', rest) else {
                if !triple {
                    break;
                }
                self.cursor = self.line_end;
                continue;
            };
            let escape = rest[index] == b'\\';
            self.cursor += index + 1;
            if escape {
                self.eat(|c| c != END);
            } else if !triple || self.eat(|c| c == quote) && self.eat(|c| c == quote) {
                self.inside_string = false;
                return Ok(Kind::String);
            }
        }
        let message = if triple {
            "EOF while scanning triple-quoted string literal"
        } else {
            "EOL while scanning string literal"
        };
        self.bad_line(ErrorClass::Syntax, message)
    }

    fn operator(&mut self, first: u8) -> Kind {
        let mut kind = Kind::of_character(first);
        if first == b'!' && self.eat(|c| c == b'=') {
            kind = Kind::NotEqual;
        }
        for _ in 0..2 {
            let Some(longer) = kind.followed_by(self.peek()) else { break };
            self.cursor += 1;
            kind = longer;
        }
        match kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => self.open_brackets += 1,
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => self.open_brackets -= 1,
            _ => {}
        }
        kind
    }
}

/// The radix of an integer literal that starts with these two characters, unless it is decimal.
pub(super) fn radix_of_prefix(first: u8, second: u8) -> Option<u32> {
    match (first, second.to_ascii_lowercase()) {
        (b'0', b'x') => Some(16),
        (b'0', b'o') => Some(8),
        (b'0', b'b') => Some(2),
        _ => None,
    }
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn verify_identifier(word: &[u8]) -> bool {
    let Ok(word) = std::str::from_utf8(word) else { return false };
    let mut characters = word.chars();
    characters.next().is_some_and(|first| first == '_' || is_xid_start(first.into()))
        && characters.all(|character| is_xid_continue(character.into()))
}
