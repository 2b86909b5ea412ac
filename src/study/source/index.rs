//! Finds a name in our own source, which is inside the binary, and in the table of CPython's.

use include_dir::{Dir, DirEntry, include_dir};
use memchr::memmem;

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");
/// Name, file and line at tag v3.7.16: from CPython's debug information, and for macros from its headers.
const CPYTHON_LINES: &str = include_str!("cpython-lines.tsv");
const DEFINING_WORDS: [&str; 9] =
    ["fn", "struct", "enum", "trait", "type", "const", "static", "static mut", "macro_rules!"];
/// A longer table of macro rows is shown one row at a time.
const MAX_TABLE_LINES: usize = 24;

/// Some consecutive lines of a source file.
#[derive(Clone)]
pub struct Excerpt {
    pub file: String,
    /// The line that was asked for, or on which the name stands.
    pub line: usize,
    /// The line on which `text` starts.
    pub first_line: usize,
    pub text: String,
}

impl Excerpt {
    /// `span` and `focus` count lines from zero.
    pub(super) fn new(file: String, lines: &[&str], focus: usize, span: std::ops::RangeInclusive<usize>) -> Self {
        Excerpt { file, line: focus + 1, first_line: span.start() + 1, text: lines[span].join("\n") }
    }
}

/// Where CPython 3.7.16 defines something.
#[derive(Clone, Copy)]
pub struct CPlace {
    pub file: &'static str,
    pub line: usize,
}

impl CPlace {
    pub fn url(self) -> String {
        format!("https://github.com/python/cpython/blob/v3.7.16/{}#L{}", self.file, self.line)
    }
}

pub struct Located {
    pub ours: Option<Excerpt>,
    pub cpython: Option<CPlace>,
}

pub fn cpython_entries() -> impl Iterator<Item = (&'static str, CPlace)> {
    CPYTHON_LINES.lines().filter_map(|row| {
        let (name, place) = row.split_once('\t')?;
        let (file, line) = place.split_once('\t')?;
        Some((name, CPlace { file, line: line.parse().ok()? }))
    })
}

#[derive(Clone, Copy)]
struct File {
    /// Below `src/`.
    path: &'static str,
    text: &'static str,
}

fn collect_files(folder: &'static Dir, files: &mut Vec<File>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect_files(inner, files),
            DirEntry::File(file) => {
                let named = file.path().to_str().filter(|path| path.ends_with(".rs") || path.ends_with(".c"));
                files.extend(named.zip(file.contents_utf8()).map(|(path, text)| File { path, text }));
            }
        }
    }
}

fn files() -> &'static [File] {
    static FILES: std::sync::OnceLock<Vec<File>> = std::sync::OnceLock::new();
    FILES.get_or_init(|| {
        let mut files = Vec::new();
        collect_files(&SOURCE, &mut files);
        files.retain(|file| !file.path.starts_with("study/") && file.path != "pending.rs");
        files
    })
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The last line of the item that starts at `start`. The source is formatted, so indentation tells.
fn item_end(lines: &[&str], start: usize) -> usize {
    let depth = indentation(lines[start]);
    let is_last = |&index: &usize| {
        let continues = lines[index + 1..].iter().find(|next| !next.is_empty()).is_some_and(|next| {
            indentation(next) > depth
                || (indentation(next) == depth && next.trim_start().starts_with(['}', ')', ']', '{']))
                || *next == "where"
        });
        !continues
    };
    (start..lines.len()).find(is_last).unwrap_or(start)
}

impl File {
    /// Whether the opening comment names this file of CPython's.
    fn mirrors(self, cpython_file: &str) -> bool {
        let name = cpython_file.rsplit('/').next().unwrap_or(cpython_file).trim_end_matches(".h");
        let heading = self.text.lines().take_while(|line| line.starts_with("//"));
        heading
            .flat_map(|line| line.split(|c: char| !is_word_character(c) && !".-".contains(c)))
            .any(|word| word.contains('.') && word.trim_end_matches('.').trim_end_matches(".h") == name)
    }

    /// The item that starts at line `start`, counted from zero, with its comments and attributes.
    fn item(self, lines: &[&str], start: usize, focus: usize) -> Excerpt {
        let is_preamble = |line: &&&str| ["///", "#["].iter().any(|mark| line.trim_start().starts_with(mark));
        let first = start - lines[..start].iter().rev().take_while(is_preamble).count();
        Excerpt::new(format!("src/{}", self.path), lines, focus, first..=item_end(lines, start).max(focus))
    }

    /// Each mention of `name` as a whole word: its offset, and the text before it on its line.
    fn mentions(self, name: &str) -> impl Iterator<Item = (usize, &'static str)> {
        memmem::find_iter(self.text.as_bytes(), name).filter_map(move |at| {
            let (before, after) = (&self.text[..at], &self.text[at + name.len()..]);
            let lead = &before[before.rfind('\n').map_or(0, |newline| newline + 1)..];
            let whole = !before.ends_with(is_word_character) && !after.starts_with(is_word_character);
            (whole && !lead.contains("//")).then_some((at, lead))
        })
    }

    /// The unindented line that opens the item around `offset`.
    fn opening_line(self, offset: usize) -> &'static str {
        let line_end = self.text[offset..].find('\n').map_or(self.text.len(), |length| offset + length);
        self.text[..line_end].lines().rfind(|line| line.starts_with(is_word_character)).unwrap_or("")
    }
}

/// How a mention defines a name, from the least to the most convincing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    InMacroCall,
    LeadsMacroRow,
    NestedItem,
    Item,
}

fn evidence(file: File, offset: usize, lead: &str) -> Option<Evidence> {
    let declared =
        |word: &&str| lead.trim_end().strip_suffix(word).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '));
    let opening = file.opening_line(offset);
    let in_macro_call =
        opening.trim_start_matches(is_word_character).starts_with('!') && !opening.starts_with("macro_rules");
    if file.path.ends_with(".c") {
        (!lead.starts_with([' ', '#'])).then_some(Evidence::InMacroCall)
    } else if DEFINING_WORDS.iter().any(declared) || (lead.contains("use ") && lead.ends_with(" as ")) {
        Some(if lead.starts_with(' ') && !in_macro_call { Evidence::NestedItem } else { Evidence::Item })
    } else {
        in_macro_call.then_some(if lead.trim().is_empty() { Evidence::LeadsMacroRow } else { Evidence::InMacroCall })
    }
}

/// Our definition of `name`. Among several, that in a file which mirrors one of `places` wins.
fn definition(name: &str, places: &[CPlace]) -> Option<(File, Excerpt)> {
    let candidates = files().iter().flat_map(|&file| {
        file.mentions(name).filter_map(move |(offset, lead)| Some((file, offset, evidence(file, offset, lead)?)))
    });
    // The quick tier has handlers named after opcodes, but an opcode's meaning is not there.
    let (file, offset, evidence) = candidates.min_by_key(|&(file, _, evidence)| {
        let mirrors = places.iter().any(|place| file.mirrors(place.file));
        let is_item = evidence >= Evidence::NestedItem;
        std::cmp::Reverse((!file.path.starts_with("eval/quick/"), is_item, mirrors, evidence))
    })?;
    let lines: Vec<_> = file.text.lines().collect();
    let focus = file.text[..offset].matches('\n').count();
    let table = (0..=focus).rfind(|&index| lines[index].starts_with(is_word_character));
    let short_table =
        table.filter(|&start| evidence < Evidence::NestedItem && item_end(&lines, start) - start < MAX_TABLE_LINES);
    Some((file, file.item(&lines, short_table.unwrap_or(focus), focus)))
}

/// A function, opcode, struct, macro or type object on both sides.
pub fn locate(name: &str) -> Located {
    let places: Vec<_> = cpython_entries().filter(|entry| entry.0 == name).map(|entry| entry.1).collect();
    let found = if name.is_empty() || !name.chars().all(is_word_character) { None } else { definition(name, &places) };
    let mirrored = places.iter().find(|place| found.as_ref().is_some_and(|(file, _)| file.mirrors(place.file)));
    Located { cpython: mirrored.or(places.first()).copied(), ours: found.map(|(_, excerpt)| excerpt) }
}

/// The function around a line of ours, such as a probe's.
pub fn ours_at(path: &str, line: usize) -> Option<Excerpt> {
    let file = files().iter().find(|file| path.strip_prefix("src/") == Some(file.path))?;
    let lines: Vec<_> = file.text.lines().collect();
    let focus = line.checked_sub(1).filter(|&focus| focus < lines.len())?;
    let opens =
        |&index: &usize| lines[index].split_whitespace().any(|word| word == "fn") && item_end(&lines, index) >= focus;
    Some(file.item(&lines, (0..=focus).rfind(opens).unwrap_or(focus), focus))
}

/// Our files that say they mirror one of CPython's.
pub(super) fn files_mirroring(cpython_file: &str) -> Vec<String> {
    files().iter().filter(|file| file.mirrors(cpython_file)).map(|file| format!("src/{}", file.path)).collect()
}

/// The function that the static type `type_object` names for one of its slots.
pub fn slot_function(type_object: &str, slot: &str) -> Option<String> {
    let (_, definition) = definition(type_object, &[])?;
    let mut rows = definition.text.lines();
    let value = rows.find_map(|row| row.trim_start().strip_prefix(slot)?.strip_prefix(": "))?;
    let (wrapper, inner) = value.split_once('(')?;
    let name = &inner[..inner.find(|c| !is_word_character(c))?];
    (!wrapper.contains("_fields") && name.contains(char::is_alphabetic) && !name.starts_with("nb_"))
        .then(|| name.to_owned())
}
