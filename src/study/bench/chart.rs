//! The figures of `study bench` as an SVG bar chart. Each case is scaled to its slowest contender.

use super::report::{Table, duration};
use crate::study::output::{Output, clip, escape_markup, printable};

/// Distinct with any of the common kinds of colour blindness.
const COLOURS: [&str; 6] = ["#999999", "#56b4e9", "#0072b2", "#e69f00", "#009e73", "#cc79a7"];
const WIDTH: usize = 900;
const BARS_START: usize = 380;
const LONGEST_BAR: f64 = 380.0;
const LINE: usize = 15;

pub fn draw(table: &Table, output: &mut Output) {
    let text = |x: usize, y: usize, attributes: &str, words: &str| {
        format!("<text x='{x}' y='{}' {attributes}>{}</text>", y + LINE - 4, escape_markup(&printable(words)))
    };
    let bar = |x: usize, y: usize, length: f64, who: usize| {
        format!(
            "<rect x='{x}' y='{y}' width='{length:.1}' height='{}' fill='{}'/>",
            LINE - 2,
            COLOURS[who % COLOURS.len()]
        )
    };
    let mut shapes = vec![text(10, 8, "", &format!("Time for one run: shorter is faster. {}", table.legend()))];
    let mut y = 2 * LINE;
    for (who, name) in table.contenders.iter().enumerate() {
        shapes.extend([bar(10, y, 13.0, who), text(30, y, "", name)]);
        y += LINE;
    }
    for rows in table.rows.chunk_by(|one, next| one.group == next.group) {
        shapes.push(text(10, y + LINE, "font-weight='bold'", &rows[0].group));
        y += 2 * LINE;
        for row in rows {
            let slowest =
                row.samples.iter().flatten().map(|samples| samples.median()).fold(f64::MIN_POSITIVE, f64::max);
            shapes.push(text(BARS_START - 8, y, "text-anchor='end'", &clip(&row.name, 56)));
            for (who, samples) in row.samples.iter().enumerate() {
                let Some(samples) = samples else { continue };
                let length = LONGEST_BAR * samples.median() / slowest;
                let ratio = row.ratio(who).map_or(String::new(), |ratio| format!(", {ratio}"));
                shapes.push(bar(BARS_START, y, length, who));
                shapes.push(text(BARS_START + length as usize + 6, y, "", &(duration(samples.median()) + &ratio)));
                y += LINE;
            }
            y += LINE / 2;
        }
    }
    output.line(format_args!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{y}' viewBox='0 0 {WIDTH} {y}' \
         font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n{}\n</svg>",
        shapes.join("\n")
    ));
}
