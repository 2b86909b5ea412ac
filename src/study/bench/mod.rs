//! `study bench`: times the same work on each tier and on other Pythons, by turns.

mod chart;
#[path = "../../../benches/dispatch.rs"]
mod dispatch;
mod report;
mod suites;
mod worker;

use std::ffi::{OsStr, OsString};
use std::hint::black_box;
use std::time::Instant;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::output::Output;
use super::subject::{Subject, subject_arguments};
use super::{Outcome, Verb, chosen_format, format_argument};
use report::{Row, Samples, Table};
use suites::Case;
use worker::{Loops, Worker};

pub const VERB: Verb = Verb { command, run };

fn command() -> Command {
    let [setup, code] = subject_arguments("STATEMENT", "A statement or a file to time, in place of a suite");
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    Command::new("bench")
        .about("Time low-level operations, or your own statement, on both tiers and on CPython")
        .args([
            setup.requires("code"),
            code.required(false),
            option("python", "PATH", "Another Python to time, and to compare with; may be repeated")
                .action(ArgAction::Append)
                .value_parser(value_parser!(OsString)),
            option("suite", "SUITE", "The C API, the built-in operations, or three ways to dispatch bytecode")
                .value_parser(["api", "operations", "dispatch"])
                .default_value("api")
                .conflicts_with("code"),
            option("only", "TEXT", "Time only the cases whose group or name contains TEXT").conflicts_with("code"),
            option("samples", "N", "Samples of each case")
                .value_parser(value_parser!(u16).range(3..))
                .default_value("9"),
            option("milliseconds", "N", "The length of a sample")
                .value_parser(value_parser!(u16).range(1..))
                .default_value("10"),
            Arg::new("cpu-time")
                .long("cpu-time")
                .action(ArgAction::SetTrue)
                .help("Count CPU time, which a busy machine disturbs less"),
            format_argument(&["text", "json", "svg"]),
        ])
        .after_help(
            "Examples:\n  ferropy study bench --python python3.7\n  \
             ferropy study bench -s 'x = list(range(100))' 'sum(x)' --format svg -o sum.svg",
        )
}

/// Where a process's memory happens to lie can move one case by a quarter, so the samples are spread over several.
const PROCESSES: u16 = 5;

/// The seconds that some rounds took, and how many runs of the work they were.
type Timing = (f64, u64);

struct Plan {
    samples: u16,
    seconds: f64,
}

impl Plan {
    /// Times `contenders` by turns, so that a slow spell of the machine falls on all alike. `time` takes a contender's
    /// number, the turn and a count of rounds, and gives `None` if that contender cannot do the work.
    fn measure(
        &self,
        contenders: usize,
        mut time: impl FnMut(usize, usize, u64) -> Outcome<Option<Timing>>,
    ) -> Outcome<Vec<Option<Samples>>> {
        let rounds: Vec<_> =
            (0..contenders).map(|who| self.calibrate(|rounds| time(who, 0, rounds))).collect::<Outcome<_>>()?;
        let mut nanoseconds = vec![Vec::new(); contenders];
        for turn in 0..usize::from(self.samples) {
            for who in (0..contenders).map(|place| (place + turn) % contenders) {
                if let Some(rounds) = rounds[who] {
                    nanoseconds[who]
                        .extend(time(who, turn, rounds)?.map(|(seconds, runs)| seconds * 1e9 / runs as f64));
                }
            }
        }
        Ok(nanoseconds.into_iter().map(Samples::new).collect())
    }

    /// How many rounds fill a sample. Finding out also warms the code up.
    fn calibrate(&self, mut time: impl FnMut(u64) -> Outcome<Option<Timing>>) -> Outcome<Option<u64>> {
        let mut rounds = 1;
        while let Some((seconds, _)) = time(rounds)? {
            if seconds >= self.seconds / 4.0 || rounds > 1 << 32 {
                return Ok(Some((rounds as f64 * (self.seconds / seconds).min(4.0)).ceil() as u64));
            }
            rounds *= 4;
        }
        Ok(None)
    }
}

fn compare_interpreters(cases: Vec<Case>, matches: &ArgMatches, plan: &Plan, loops: &Loops) -> Outcome<Table> {
    let clock = if matches.get_flag("cpu-time") { "process_time" } else { "perf_counter" };
    let start = |name: String, python: &OsStr, tier| {
        (0..PROCESSES.min(plan.samples)).map(|_| Worker::start(name.clone(), python, tier, loops, clock)).collect()
    };
    let others = matches.get_many::<OsString>("python").into_iter().flatten();
    let mut teams: Vec<Vec<Worker>> =
        others.map(|python| start(python.display().to_string(), python, None)).collect::<Outcome<_>>()?;
    for tier in ["reference", "quick"] {
        teams.push(start(tier.into(), std::env::current_exe()?.as_os_str(), Some(tier))?);
    }
    let mut rows = Vec::new();
    for case in cases {
        let samples = plan.measure(teams.len(), |who, turn, rounds| {
            let member = turn % teams[who].len();
            // The first has been warmed up by the calibration.
            if member > 0 && member == turn {
                teams[who][member].time(&case, rounds.div_ceil(4))?;
            }
            teams[who][member].time(&case, rounds)
        })?;
        rows.push(Row { group: case.group, name: case.name, samples });
    }
    Ok(Table { contenders: teams.iter().map(|team| team[0].name.clone()).collect(), rows })
}

unsafe fn compare_dispatch(plan: &Plan, loops: &Loops) -> Outcome<Table> {
    let machines: [(_, dispatch::Machine); 3] = [
        ("Rust match", dispatch::run_with_match),
        ("Rust table", dispatch::run_with_table),
        ("C goto", loops.computed_goto()?),
    ];
    let run = |who: usize, rounds| black_box(machines[who].1)(dispatch::PROGRAM.as_ptr(), rounds);
    if (1..machines.len()).any(|who| run(who, 100) != run(0, 100)) {
        return Err(String::from("the three machines disagree about the program's result").into());
    }
    let samples = plan.measure(machines.len(), |who, _, rounds| {
        let start = Instant::now();
        black_box(run(who, rounds));
        Ok(Some((start.elapsed().as_secs_f64(), rounds * dispatch::INSTRUCTIONS_PER_ROUND as u64)))
    })?;
    let rows = vec![Row { group: "dispatch".into(), name: "one instruction".into(), samples }];
    Ok(Table { contenders: machines.map(|(name, _)| name.into()).into(), rows })
}

unsafe fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let number = |name| matches.get_one::<u16>(name).copied().unwrap_or_default();
    let text = |name| matches.get_one::<String>(name).map_or("", String::as_str);
    let plan = Plan { samples: number("samples"), seconds: f64::from(number("milliseconds")) / 1000.0 };
    let loops = Loops::unpack()?;
    let table = match text("suite") {
        _ if matches.contains_id("code") => {
            compare_interpreters(vec![Case::of(Subject::new(matches))?], matches, &plan, &loops)
        }
        "dispatch" => compare_dispatch(&plan, &loops),
        suite => compare_interpreters(suites::select(suite, text("only"))?, matches, &plan, &loops),
    }?;
    match chosen_format(matches) {
        "json" => output.line(format_args!("{:#}", table.to_json())),
        "svg" => chart::draw(&table, output),
        _ => table.print(output),
    }
    Ok(())
}
