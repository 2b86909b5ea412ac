//! The figures of `study bench`, as a table and as JSON. Every ratio is against the first contender.

use serde_json::{Value, json};

use crate::study::output::{Output, Style, clip, pad, printable, width};

/// Nanoseconds for one run, from the least to the most.
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn new(mut nanoseconds: Vec<f64>) -> Option<Self> {
        nanoseconds.sort_by(f64::total_cmp);
        (!nanoseconds.is_empty()).then_some(Samples(nanoseconds))
    }

    pub fn median(&self) -> f64 {
        (self.0[self.0.len() / 2] + self.0[(self.0.len() - 1) / 2]) / 2.0
    }

    /// The width of the middle half of the samples, as a share of the median.
    pub fn spread(&self) -> f64 {
        let quarter = self.0.len() / 4;
        (self.0[self.0.len() - 1 - quarter] - self.0[quarter]) / self.median()
    }
}

/// How many times as fast as the first contender another is.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub speed: f64,
    pub within_noise: bool,
}

/// Where code happens to lie in memory moves a figure by this much, however steady its samples are.
const LEAST_NOISE: f64 = 0.02;

pub struct Row {
    pub group: String,
    pub name: String,
    /// One for each contender that could run it.
    pub samples: Vec<Option<Samples>>,
}

impl Row {
    pub fn ratio(&self, who: usize) -> Option<Ratio> {
        let (base, other) = (self.samples[0].as_ref()?, self.samples[who].as_ref().filter(|_| who > 0)?);
        let speed = base.median() / other.median();
        Some(Ratio { speed, within_noise: speed.ln().abs() <= (base.spread() + other.spread()).max(LEAST_NOISE) })
    }
}

pub struct Table {
    pub contenders: Vec<String>,
    pub rows: Vec<Row>,
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "us")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| nanoseconds >= scale).unwrap_or((1.0, "ns"));
    let value = nanoseconds / scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

impl std::fmt::Display for Ratio {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&format!("{}{:.2}x", if self.within_noise { "~" } else { "" }, self.speed))
    }
}

impl Table {
    fn geometric_mean(&self, who: usize) -> Option<f64> {
        let logs: Vec<_> = self.rows.iter().filter_map(|row| Some(row.ratio(who)?.speed.ln())).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    }

    pub fn legend(&self) -> String {
        format!(
            "Ratios are speed against {}; ~ marks a difference that is within the noise.",
            printable(&self.contenders[0])
        )
    }

    pub fn print(&self, output: &mut Output) {
        const CELL: usize = 22;
        let first = self.rows.iter().map(|row| width(&printable(&row.name)) + 2).max().unwrap_or(0).clamp(14, 52);
        let line = |title: &str, cell: &dyn Fn(usize) -> String| {
            let cells: String = (0..self.contenders.len()).map(|who| format!("  {}", pad(&cell(who), CELL))).collect();
            (pad(&clip(&printable(title), first), first) + &cells).trim_end().to_owned()
        };
        // A long path is best known by its end.
        let heading = |who: usize| {
            let name: Vec<_> = printable(&self.contenders[who]).chars().collect();
            name[name.len().saturating_sub(CELL)..].iter().collect()
        };
        output.line(output.paint(Style::Heading, line("", &heading)));
        for rows in self.rows.chunk_by(|one, next| one.group == next.group) {
            if !rows[0].group.is_empty() {
                output.line(output.paint(Style::Heading, &rows[0].group));
            }
            for row in rows {
                output.line(line(&format!("  {}", row.name), &|who| {
                    let Some(samples) = &row.samples[who] else { return format!("{:>8}", "-") };
                    let ratio = row.ratio(who).map_or(String::new(), |ratio| format!("{ratio:>7}"));
                    format!(
                        "{:>8} {:<5}{ratio}",
                        duration(samples.median()),
                        format!("±{:.0}%", samples.spread() * 50.0)
                    )
                }));
            }
        }
        if self.rows.len() > 1 {
            output.line(line("geometric mean", &|who| {
                self.geometric_mean(who).map_or(String::new(), |mean| format!("{mean:>20.2}x"))
            }));
        }
        output.line(format_args!(
            "\nEach time is a median, and ± covers the middle half of its samples.\n{}",
            self.legend()
        ));
    }

    pub fn to_json(&self) -> Value {
        let result = |row: &Row, who: usize| {
            row.samples[who].as_ref().map(|samples| {
                json!({
                    "nanoseconds": samples.median(),
                    "spread": samples.spread(),
                    "ratio": row.ratio(who).map(|ratio| ratio.speed),
                    "within_noise": row.ratio(who).map(|ratio| ratio.within_noise),
                    "samples": samples.0,
                })
            })
        };
        let everyone = || 0..self.contenders.len();
        let case = |row| json!({"results": everyone().map(|who| result(row, who)).collect::<Vec<_>>(), "group": row.group, "name": row.name});
        json!({
            "contenders": self.contenders,
            "geometric_means": everyone().map(|who| self.geometric_mean(who)).collect::<Vec<_>>(),
            "cases": self.rows.iter().map(case).collect::<Vec<_>>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(base: &[f64], other: &[f64]) -> String {
        let samples = [base, other].map(|samples| Samples::new(samples.to_vec())).into();
        Row { group: String::new(), name: String::new(), samples }.ratio(1).unwrap().to_string()
    }

    #[test]
    fn a_difference_counts_only_beyond_the_spread() {
        assert_eq!(ratio(&[20.0, 21.0, 19.0, 20.0, 90.0], &[10.0; 5]), "2.00x");
        assert_eq!(ratio(&[8.0, 12.0, 16.0], &[10.0; 3]), "~1.20x");
        assert_eq!(ratio(&[101.0; 3], &[100.0; 3]), "~1.01x");
    }
}
