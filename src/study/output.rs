//! Where a view goes, and how text is coloured, measured and made safe to show.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;

use clap::ArgMatches;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Outcome, chosen_format};
use crate::algo::unicode::is_printable;

const DEFAULT_COLUMNS: usize = 120;
const BUFFER_SIZE: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Heading,
    /// Functions, fields and other names from C.
    Name,
    Opcode,
    /// Python objects and other values.
    Value,
    /// Plain words.
    Note,
    /// Locations, rules and other things to skim over.
    Faint,
    Error,
}

/// Lines on their way to a file, or collected for the `ferropy` module. No Python object is involved.
#[derive(Default)]
pub struct Output {
    file: Option<File>,
    buffer: Vec<u8>,
    error: Option<io::Error>,
    is_terminal: bool,
    /// The process that opened the file; a child of `fork` must not write its lines again.
    owner: u32,
    pub colour: bool,
    /// The width to fit.
    pub columns: usize,
}

impl Output {
    /// Collects the lines for [`Output::into_text`].
    pub fn in_memory() -> Self {
        Output { columns: DEFAULT_COLUMNS, ..Output::default() }
    }

    pub fn to_file(file: File) -> Self {
        Output { file: Some(file), owner: std::process::id(), ..Output::in_memory() }
    }

    /// Obeys `-o` and `--color`. If a format for machines takes standard output, what Python prints goes to standard error.
    pub(super) fn for_command(matches: &ArgMatches) -> Outcome<Self> {
        // SAFETY: plain system calls. A closed pipe is then an error to report, as it is once Python has started.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        let file = match matches.get_one::<OsString>("output") {
            Some(path) => {
                File::create(path).map_err(|error| format!("can't write to '{}': {error}", path.display()))?
            }
            None => {
                let file = File::from(io::stdout().as_fd().try_clone_to_owned()?);
                if chosen_format(matches) != "text" {
                    unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) };
                }
                file
            }
        };
        let is_terminal = file.is_terminal();
        let colour = match matches.get_one::<String>("color").map(String::as_str) {
            Some("always") => true,
            Some("never") => false,
            _ => is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        let columns = terminal_columns(&file).unwrap_or(DEFAULT_COLUMNS);
        Ok(Output { is_terminal, colour, columns, ..Output::to_file(file) })
    }

    /// Writes a line. A failure is kept for [`Output::finish`]. Lines reach the file whole.
    pub fn line(&mut self, text: impl Display) {
        if self.error.is_none() {
            self.error = writeln!(self.buffer, "{text}").err();
        }
        if self.is_terminal || self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if let (Some(file), None) = (&mut self.file, &self.error) {
            if self.owner == std::process::id() {
                self.error = file.write_all(&self.buffer).err();
            }
            self.buffer.clear();
        }
    }

    /// Whether further lines are lost, as they are when a pipe has closed.
    pub fn is_broken(&self) -> bool {
        self.error.is_some()
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.flush();
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.buffer).into_owned()
    }

    /// The text in a style, if colour is on. Pad or clip it first.
    pub fn paint(&self, style: Style, text: impl Display) -> String {
        let code = match style {
            _ if !self.colour => return text.to_string(),
            Style::Plain => return text.to_string(),
            Style::Heading => "1",
            Style::Name => "36",
            Style::Opcode => "1;35",
            Style::Value => "32",
            Style::Note => "33",
            Style::Faint => "2",
            Style::Error => "1;31",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }

    /// Writes rows whose columns line up, each column in its style.
    pub fn table<const N: usize>(&mut self, indent: usize, styles: [Style; N], rows: &[[String; N]]) {
        let widths: [usize; N] =
            std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
        for row in rows {
            let used = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let cell = |at: usize| self.paint(styles[at], pad(&row[at], if at + 1 < used { widths[at] } else { 0 }));
            let cells: Vec<_> = (0..used).filter(|&at| widths[at] > 0).map(cell).collect();
            self.line(format_args!("{:indent$}{}", "", cells.join("  ")));
        }
    }
}

fn terminal_columns(file: &File) -> Option<usize> {
    use std::os::fd::AsRawFd;
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    unsafe { libc::ioctl(file.as_raw_fd(), libc::TIOCGWINSZ, &mut size) };
    (size.ws_col > 0).then_some(size.ws_col.into())
}

/// The columns that text takes on a terminal.
pub fn width(text: &str) -> usize {
    text.width()
}

/// The text, with spaces after it up to a number of columns.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{:1$}", "", columns.saturating_sub(width(text)))
}

/// The text, cut with an ellipsis if it takes more than a number of columns.
pub fn clip(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    let mut used = 1;
    let fits = |ch: &char| {
        used += ch.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Code points as text, with escapes for those that could move the cursor, reorder a line or not be encoded.
pub fn printable_codes(codes: impl IntoIterator<Item = u32>) -> String {
    let mut text = String::new();
    for code in codes {
        match char::from_u32(code) {
            Some(ch) if is_printable(code) => text.push(ch),
            Some(ch @ ('\n' | '\r' | '\t')) => text.extend(ch.escape_default()),
            _ if code <= 0xff => text += &format!("\\x{code:02x}"),
            _ if code <= 0xffff => text += &format!("\\u{code:04x}"),
            _ => text += &format!("\\U{code:08x}"),
        }
    }
    text
}

/// [`printable_codes`] for Rust text.
pub fn printable(text: &str) -> String {
    printable_codes(text.chars().map(u32::from))
}

/// Text that stays text in HTML and SVG.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
