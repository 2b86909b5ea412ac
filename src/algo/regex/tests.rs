//! Seeded property tests of the engine, against a recursive matcher that takes no shortcuts.

use super::decode::op;
use super::*;
use crate::algo::digits::tests::Random;
use crate::algo::text::Unit;

const LETTERS: [u32; 5] = [b'a' as u32, b'b' as u32, b'\n' as u32, 0x161, 0x162];
const GROUPS: usize = 2;
const UNSET: usize = usize::MAX;

type Marks = [usize; 2 * GROUPS];

struct NoLocale;

impl Host for NoLocale {
    fn may_nest(&self) -> bool {
        true
    }
    fn locale_lower(&self, byte: u8) -> u8 {
        byte
    }
    fn locale_upper(&self, byte: u8) -> u8 {
        byte
    }
    fn locale_is_alnum(&self, _: u8) -> bool {
        false
    }
    fn interrupted(&self) -> bool {
        false
    }
}

#[derive(Debug)]
enum Node {
    /// This character (`true`), or any other.
    Char(u32, bool),
    LineStart,
    LineEnd,
    Mark(usize),
    GroupRef(usize),
    Either(Vec<Node>, Vec<Node>),
    Repeat {
        body: Vec<Node>,
        min: u32,
        max: u32,
        greedy: bool,
    },
    Ahead(Vec<Node>, bool),
}

fn sequence(random: &mut Random, depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    for _ in 0..=random.below(3) {
        let kinds = 2 + random.below(4);
        let char = Node::Char(LETTERS[random.below(kinds)], random.below(4) > 0);
        let (min, max) = [(0, MAXREPEAT), (1, MAXREPEAT), (0, 1), (2, 3)][random.below(4)];
        let (group, usual) = (random.below(GROUPS), random.below(3) > 0);
        let kind = random.below(if depth > 0 { 12 } else { 7 });
        let mut inner = || sequence(random, depth - 1);
        match kind {
            0..3 => nodes.push(char),
            3..6 => nodes.push(Node::Repeat { body: vec![char], min, max, greedy: usual }),
            6 if usual => nodes.push(if group == 0 { Node::LineStart } else { Node::LineEnd }),
            6 => nodes.push(Node::GroupRef(group)),
            7 => nodes.push(Node::Either(inner(), inner())),
            8 => nodes.push(Node::Repeat { body: inner(), min, max, greedy: usual }),
            9 => nodes.push(Node::Ahead(inner(), usual)),
            _ => nodes
                .extend([vec![Node::Mark(2 * group)], inner(), vec![Node::Mark(2 * group + 1)]].into_iter().flatten()),
        }
    }
    nodes
}

/// The words that `sre_compile` would give.
fn encode(nodes: &[Node]) -> Vec<u32> {
    let block = |head: &[u32], body: &[Node], tail: &[u32]| {
        let words = [head, &encode(body), tail].concat();
        [vec![words.len() as u32 + 1], words].concat()
    };
    let words_of = |node: &Node| match *node {
        Node::Char(ch, wanted) => vec![if wanted { op::LITERAL } else { op::NOT_LITERAL }, ch],
        Node::LineStart => vec![op::AT, 1],
        Node::LineEnd => vec![op::AT, 6],
        Node::Mark(mark) => vec![op::MARK, mark as u32],
        Node::GroupRef(group) => vec![op::GROUPREF, group as u32],
        Node::Either(ref first, ref second) => {
            [vec![op::BRANCH], block(&[], first, &[op::JUMP, 0]), block(&[], second, &[op::JUMP, 0]), vec![0]].concat()
        }
        Node::Repeat { ref body, min, max, greedy } if matches!(body[..], [Node::Char(..)]) => {
            [vec![if greedy { op::REPEAT_ONE } else { op::MIN_REPEAT_ONE }], block(&[min, max], body, &[op::SUCCESS])]
                .concat()
        }
        Node::Repeat { ref body, min, max, greedy } => {
            [vec![op::REPEAT], block(&[min, max], body, &[]), vec![if greedy { op::MAX_UNTIL } else { op::MIN_UNTIL }]]
                .concat()
        }
        Node::Ahead(ref body, wanted) => {
            [vec![if wanted { op::ASSERT } else { op::ASSERT_NOT }], block(&[0], body, &[op::SUCCESS])].concat()
        }
    };
    nodes.iter().flat_map(words_of).collect()
}

fn span(marks: Marks, group: usize) -> Option<std::ops::Range<usize>> {
    let (start, end) = (marks[2 * group], marks[2 * group + 1]);
    (start <= end && end != UNSET).then_some(start..end)
}

/// A position, and the marks set on the way there.
type State = (usize, Marks);
type Then<'a> = &'a dyn Fn(State) -> Option<State>;

fn model(nodes: &[Node], text: &[u32], state: State, then: Then) -> Option<State> {
    let Some((node, rest)) = nodes.split_first() else { return then(state) };
    let (pos, mut marks) = state;
    let next = &|state| model(rest, text, state, then);
    let advance = |fits: bool, len: usize| if fits { next((pos + len, state.1)) } else { None };
    match *node {
        Node::Char(ch, wanted) => advance((*text.get(pos)? == ch) == wanted, 1),
        Node::LineStart => advance(pos == 0 || text[pos - 1] == LETTERS[2], 0),
        Node::LineEnd => advance(pos == text.len() || text[pos] == LETTERS[2], 0),
        Node::Mark(mark) => {
            marks[mark] = pos;
            next((pos, marks))
        }
        Node::GroupRef(group) => {
            span(marks, group).and_then(|it| advance(text[pos..].starts_with(&text[it.clone()]), it.len()))
        }
        Node::Either(ref first, ref second) => {
            model(first, text, state, next).or_else(|| model(second, text, state, next))
        }
        Node::Repeat { .. } => rounds(node, 0, UNSET, text, state, next),
        Node::Ahead(ref body, true) => next((pos, model(body, text, state, &Some)?.1)),
        Node::Ahead(ref body, false) => advance(model(body, text, state, &Some).is_none(), 0),
    }
}

/// A loop after `done` rounds. An optional round that matched nothing is the last.
fn rounds(node: &Node, done: u32, round_start: usize, text: &[u32], state: State, then: Then) -> Option<State> {
    let Node::Repeat { ref body, min, max, greedy } = *node else { unreachable!() };
    let again = |start| model(body, text, state, &|state| rounds(node, done + 1, start, text, state, then));
    match greedy {
        _ if done < min => again(UNSET),
        _ if done == max || state.0 == round_start => then(state),
        true => again(state.0).or_else(|| then(state)),
        false => then(state).or_else(|| again(state.0)),
    }
}

fn agrees_with_the_model<T: Unit>(seed: u64) {
    let (mut random, mut matcher, mut matches) = (Random(seed), Matcher::default(), 0);
    let letters: Vec<u32> = LETTERS.into_iter().filter(|&letter| letter <= T::MAX).collect();
    for _ in 0..3000 {
        let nodes = sequence(&mut random, 2);
        let program = Program::new(&[encode(&nodes), vec![op::SUCCESS]].concat(), GROUPS, &NoLocale).unwrap();
        for mode in [Mode::Match, Mode::FullMatch, Mode::Search, Mode::Search, Mode::Search] {
            let (len, kinds) = (random.below(9), 2 + random.below(letters.len() - 1));
            let whole: Vec<u32> = (0..len + 2).map(|_| letters[random.below(kinds)]).collect();
            let start = random.below(3).min(len);
            let request = Request { mode, start, end: len, must_advance: mode == Mode::Search && random.below(4) == 0 };
            let min_end = if mode == Mode::FullMatch { len } else { start + usize::from(request.must_advance) };
            let expected = (start..=if mode == Mode::Search { len } else { start }).find_map(|at| {
                let accept = |state: State| (state.0 >= min_end).then_some(state);
                let (end, marks) = model(&nodes, &whole[..len], (at, [UNSET; 2 * GROUPS]), &accept)?;
                Some((at..end, span(marks, 0), span(marks, 1)))
            });
            let units: Vec<T> = whole.iter().map(|&letter| T::narrow(letter)).collect();
            let found = matcher.find(&program, &units, request, &NoLocale).unwrap();
            let found = found.map(|span| (span, matcher.group(1), matcher.group(2)));
            assert_eq!(found, expected, "{nodes:?} on {whole:?}[{start}..{len}]");
            matches += usize::from(found.is_some());
        }
    }
    assert!(matches > 3000, "too few of the texts match: {matches}");
}

#[test]
fn matches_agree_with_a_plain_matcher() {
    agrees_with_the_model::<u8>(1);
    agrees_with_the_model::<u16>(2);
}
