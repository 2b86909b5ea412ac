//! Finding and showing the first place where two runs part.

use super::side::{Side, Transcript};
use crate::study::output::{Output, Style, clip, pad, printable};

/// How many lines that both sides printed are shown before the first that differs.
const CONTEXT_LINES: usize = 3;
/// How many characters of a long line are shown before the first that differs.
const CONTEXT_CHARACTERS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Bytecode,
    Ending,
    Output,
    Errors,
}

pub struct Difference<'a> {
    pub sides: [&'a Side; 2],
    pub aspect: Aspect,
    runs: [Transcript; 2],
}

/// `None` if the runs agree. What two runs printed before both were stopped is a matter of speed, and is ignored.
pub fn differing_aspect(left: &Transcript, right: &Transcript) -> Option<Aspect> {
    match () {
        () if left.status != right.status => Some(Aspect::Ending),
        () if left.status.is_none() => None,
        () if left.stdout != right.stdout => Some(Aspect::Output),
        () => (left.stderr != right.stderr).then_some(Aspect::Errors),
    }
}

impl<'a> Difference<'a> {
    pub fn new(sides: [&'a Side; 2], aspect: Aspect, runs: [Transcript; 2]) -> Self {
        Difference { sides, aspect, runs }
    }

    /// Whether the two could be the same fault.
    pub fn is_like(&self, other: &Self) -> bool {
        self.aspect == other.aspect && self.runs.iter().zip(&other.runs).all(|(one, other)| one.status == other.status)
    }

    pub fn show(&self, output: &mut Output) {
        let [left, right] = &self.runs;
        if left.status != right.status {
            output.line("  They end differently:");
            self.show_sides(output, [left.ending(), right.ending()]);
        }
        let printed = if self.aspect == Aspect::Bytecode { "The bytecode" } else { "Standard output" };
        self.show_stream(output, printed, [&left.stdout, &right.stdout]);
        self.show_stream(output, "Standard error", [&left.stderr, &right.stderr]);
    }

    fn show_sides(&self, output: &mut Output, texts: [String; 2]) {
        for (side, text) in self.sides.iter().zip(texts) {
            show_row(output, side.name(), Style::Error, &text);
        }
    }

    fn show_stream(&self, output: &mut Output, title: &str, texts: [&String; 2]) {
        if texts[0] == texts[1] {
            return;
        }
        let lines = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let shared = lines[0].iter().zip(&lines[1]).take_while(|(left, right)| left == right).count();
        output.line(format_args!("  {title} differs at line {}:", shared + 1));
        for line in &lines[0][shared.saturating_sub(CONTEXT_LINES)..shared] {
            show_row(output, "both", Style::Faint, line.trim_end_matches('\n'));
        }
        let parting = lines.each_ref().map(|lines| lines.get(shared).copied());
        let [left, right] = parting.map(|line| line.unwrap_or_default().chars());
        let skipped =
            left.zip(right).take_while(|(left, right)| left == right).count().saturating_sub(CONTEXT_CHARACTERS);
        let describe = |line: &str| {
            let line = line.strip_suffix('\n').map_or_else(|| format!("{line} (no line end)"), String::from);
            format!("{}{}", if skipped > 0 { "..." } else { "" }, line.chars().skip(skipped).collect::<String>())
        };
        self.show_sides(output, parting.map(|line| line.map_or("(nothing more)".into(), describe)));
    }
}

fn show_row(output: &mut Output, label: &str, style: Style, text: &str) {
    const LABEL_COLUMNS: usize = 18;
    let text = clip(&printable(text), output.columns.saturating_sub(LABEL_COLUMNS + 4).max(2 * CONTEXT_CHARACTERS));
    output.line(format_args!("    {}{}", pad(label, LABEL_COLUMNS), output.paint(style, text)));
}
