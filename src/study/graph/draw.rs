//! A graph as DOT, or as SVG: a column for each depth, a box for each object, and an arrow from each field.

use super::{Edge, Graph};
use crate::study::output::{Output, escape_markup, width};

const CHARACTER_WIDTH: usize = 8;
const ROW_HEIGHT: usize = 20;
const HEADER_HEIGHT: usize = 2 * ROW_HEIGHT + 6;
const INSET: usize = 10;
const COLUMN_GAP: usize = 90;
const BOX_GAP: usize = 18;
const MARGIN: usize = 16;

const STYLE: &str = "\
    svg{--page:#fff;--box:#f4f6f9;--ink:#1c2430;--faint:#5b6675;--line:#2f6fb3;background:var(--page)}\
    @media(prefers-color-scheme:dark){svg{--page:#14181e;--box:#1f2630;--ink:#e3e8ef;--faint:#9aa6b5;--line:#74aeea}}\
    text{font:13px ui-monospace,'DejaVu Sans Mono',monospace;fill:var(--ink,#000);white-space:pre}\
    .title{font-weight:bold}.faint{fill:var(--faint,#555)}.field,marker path{fill:var(--line,#26b)}\
    rect{fill:var(--box,#eee);stroke:var(--faint,#555)}.first{stroke:var(--line,#26b);stroke-width:2}\
    .edge{fill:none;stroke:var(--line,#26b);stroke-width:1.4;marker-end:url(#arrow)}.unseen{stroke-dasharray:5 4}";

pub(super) fn write(graph: &Graph, format: &str, output: &mut Output) {
    if format == "dot" { write_dot(graph, output) } else { write_svg(graph, output) }
}

fn omitted_note(count: usize) -> Option<String> {
    (count > 0).then(|| format!("{count} more not shown"))
}

fn write_dot(graph: &Graph, output: &mut Output) {
    let escape = |text: &String| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    output.line("digraph {\n  rankdir=LR\n  node [shape=box, fontname=monospace]\n  edge [fontname=monospace]");
    for (index, node) in graph.nodes.iter().enumerate() {
        let note = omitted_note(node.omitted);
        let lines: Vec<_> = [&node.label, &node.detail].into_iter().chain(&note).map(escape).collect();
        output.line(format_args!("  n{index} [label=\"{}\"]", lines.join("\\n")));
    }
    for edge in &graph.edges {
        let style = if edge.traversed { "" } else { ", style=dashed" };
        output.line(format_args!("  n{} -> n{} [label=\"{}\"{style}]", edge.from, edge.to, escape(&edge.label())));
    }
    output.line("}");
}

/// A node's box.
#[derive(Clone, Default)]
struct Frame {
    left: usize,
    top: usize,
    width: usize,
    /// The text under the header, and its class: a row for each edge that leaves, then any note.
    rows: Vec<(String, &'static str)>,
}

impl Frame {
    fn right(&self) -> usize {
        self.left + self.width
    }

    fn height(&self) -> usize {
        HEADER_HEIGHT + self.rows.len() * ROW_HEIGHT
    }

    fn middle_of_row(&self, row: usize) -> usize {
        self.top + HEADER_HEIGHT + row * ROW_HEIGHT + ROW_HEIGHT / 2 - 4
    }
}

/// Each box stands level with the one that the search reached it from, or as little below as there is room.
fn arrange(graph: &Graph) -> Vec<Frame> {
    let mut frames = vec![Frame::default(); graph.nodes.len()];
    graph.edges.iter().for_each(|edge| frames[edge.from].rows.push((edge.label(), "field")));
    let deepest = graph.nodes.iter().map(|node| node.depth).max().unwrap_or(0);
    let (mut widths, mut bottoms) = (vec![0; deepest + 1], vec![MARGIN; deepest + 1]);
    for (index, node) in graph.nodes.iter().enumerate() {
        let parent = node.reached_by.map(|edge| &graph.edges[edge]).map(|edge| edge.from + edge.to - index);
        let top = parent.map_or(0, |parent| frames[parent].top).max(bottoms[node.depth]);
        let frame = &mut frames[index];
        frame.rows.extend(omitted_note(node.omitted).map(|note| (note, "faint")));
        let texts = frame.rows.iter().map(|(text, _)| text).chain([&node.label, &node.detail]);
        widths[node.depth] =
            texts.map(|text| width(text) * CHARACTER_WIDTH + 2 * INSET).fold(widths[node.depth], usize::max);
        frame.top = top;
        bottoms[node.depth] = top + frame.height() + BOX_GAP;
    }
    for (frame, node) in frames.iter_mut().zip(&graph.nodes) {
        // Arrows run left to right even when the search went against them.
        let before = if graph.backwards { &widths[node.depth + 1..] } else { &widths[..node.depth] };
        frame.left = MARGIN + before.iter().map(|width| width + COLUMN_GAP).sum::<usize>();
        frame.width = widths[node.depth];
    }
    frames
}

/// An arrow that cannot run rightwards enters its target's right side, leaving from whichever side is nearer.
fn arrow(source: &Frame, row: usize, target: &Frame) -> String {
    let (start_y, end_y, bend) = (source.middle_of_row(row), target.top + ROW_HEIGHT, COLUMN_GAP / 2);
    let (start, first_pull, second_pull, end) = if target.left > source.left {
        (source.right(), source.right() + bend, target.left - bend, target.left)
    } else if target.left == source.left {
        (source.right(), source.right() + bend, target.right() + bend, target.right())
    } else {
        (source.left, source.left - bend, target.right() + bend, target.right())
    };
    format!("M{start} {start_y}C{first_pull} {start_y} {second_pull} {end_y} {end} {end_y}")
}

fn write_svg(graph: &Graph, output: &mut Output) {
    let frames = arrange(graph);
    let width = frames.iter().map(Frame::right).max().unwrap_or(0) + COLUMN_GAP / 2;
    let height = frames.iter().map(|frame| frame.top + frame.height()).max().unwrap_or(0) + MARGIN;
    output.line(format_args!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<style>{STYLE}</style>
<marker id="arrow" markerWidth="7" markerHeight="6" refX="7" refY="3" orient="auto"><path d="M0 0L7 3L0 6z"/></marker>"#
    ));
    for (index, (frame, node)) in frames.iter().zip(&graph.nodes).enumerate() {
        let Frame { left, top, width, .. } = *frame;
        let class = if index == 0 { "first" } else { "other" };
        output.line(format_args!(
            r#"<rect class="{class}" x="{left}" y="{top}" width="{width}" height="{}" rx="6"/>"#,
            frame.height()
        ));
        let header = [(&node.label, "title", top + ROW_HEIGHT - 2), (&node.detail, "faint", top + 2 * ROW_HEIGHT - 3)];
        let rows =
            frame.rows.iter().enumerate().map(|(row, (text, class))| (text, *class, frame.middle_of_row(row) + 4));
        for (text, class, baseline) in header.into_iter().chain(rows) {
            output.line(format_args!(
                r#"<text class="{class}" x="{}" y="{baseline}">{}</text>"#,
                left + INSET,
                escape_markup(text)
            ));
        }
    }
    let mut rows_used = vec![0; frames.len()];
    for &Edge { from, to, traversed, .. } in &graph.edges {
        let class = if traversed { "edge" } else { "edge unseen" };
        output.line(format_args!(
            r#"<path class="{class}" d="{}"/>"#,
            arrow(&frames[from], rows_used[from], &frames[to])
        ));
        rows_used[from] += 1;
    }
    output.line("</svg>");
}
