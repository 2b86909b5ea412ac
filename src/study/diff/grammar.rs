//! Random Python programs, grown from the rules in `programs.grammar`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// A rule that is this many times inside itself always takes its first choice.
const MAX_NESTING: usize = 3;

static RULES: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| parse(include_str!("programs.grammar")));

fn parse(grammar: &str) -> HashMap<&str, Vec<String>> {
    let paragraphs = grammar.split("\n\n").filter(|paragraph| !paragraph.starts_with('#'));
    let rules = paragraphs.filter_map(|paragraph| paragraph.split_once('\n')).map(|(name, body)| {
        let choices: Vec<_> = match body.strip_prefix("| ") {
            Some(body) => body.split("\n| ").map(|choice| choice.trim_end().replace("\n  ", "\n")).collect(),
            None => body.split('~').skip(1).map(|choice| choice.trim().into()).collect(),
        };
        (name, choices)
    });
    rules.collect()
}

struct Generator {
    state: u64,
    open_rules: Vec<&'static str>,
    text: String,
}

impl Generator {
    /// SplitMix64, so that a seed means the same program everywhere.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % bound
    }

    /// Lines after the first are indented like the line that the rule stands on.
    fn expand(&mut self, rule: &'static str, repeats: usize) {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        let line_break = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        let nesting = self.open_rules.iter().filter(|&&open| open == rule).count();
        self.open_rules.push(rule);
        for round in 0..repeats {
            if round > 0 {
                self.text += &line_break;
            }
            let choices = &RULES[rule];
            let choice = if self.below(MAX_NESTING) < nesting { 0 } else { self.below(choices.len()) };
            self.fill_in(&choices[choice], &line_break);
        }
        self.open_rules.pop();
    }

    fn fill_in(&mut self, mut template: &'static str, line_break: &str) {
        while let Some((before, rest)) = template.split_once('$') {
            self.text += &before.replace('\n', line_break);
            let (rule, after) = rest.split_at(rest.find(|ch| !matches!(ch, 'a'..='z' | '_')).unwrap_or(rest.len()));
            let most = after.strip_prefix('*').and_then(|digits| digits.get(..1)?.parse().ok());
            let repeats = most.map_or(1, |most| 1 + self.below(most));
            self.expand(rule, repeats);
            template = if most.is_some() { &after[2..] } else { after };
        }
        self.text += &template.replace('\n', line_break);
    }
}

pub fn random_program(seed: u64) -> String {
    let mut generator = Generator { state: seed, open_rules: Vec::new(), text: String::new() };
    generator.expand("program", 1);
    generator.text + "\n"
}
