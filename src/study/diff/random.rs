//! `--random`: comparing generated programs on every core, and shrinking the first that differs.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Instant, SystemTime};

use super::grammar::random_program;
use super::shrink::shrink;
use super::*;

/// Shrinking stops here, however far it has come.
const SHRINKING_TIME: Duration = Duration::from_secs(90);

pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |now| now.subsec_nanos().into())
}

/// The lowest seed whose program differs or cannot be compared.
fn first_failure(panel: &Panel, seeds: Range<u64>) -> Option<(u64, io::Result<Difference<'_>>)> {
    let waiting = Mutex::new(seeds.clone());
    let work = |worker: usize| {
        let file = panel.scratch.0.join(format!("random_{worker}.py"));
        loop {
            let seed = waiting.lock().ok()?.next()?;
            show_progress(format_args!("program {} of {}", seed - seeds.start + 1, seeds.end - seeds.start));
            if let Some(failure) =
                fs::write(&file, random_program(seed)).and_then(|()| panel.compare_program(&file, true)).transpose()
            {
                *waiting.lock().ok()? = 0..0;
                return Some((seed, failure));
            }
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|worker| scope.spawn(move || work(worker))).collect();
        workers.into_iter().filter_map(|worker| worker.join().ok()?).min_by_key(|&(seed, _)| seed)
    })
}

/// A small program that differs in the same way between the same two sides, and its difference.
fn smallest_case<'a>(panel: &'a Panel, seed: u64, mut difference: Difference<'a>) -> (String, Difference<'a>) {
    let (file, start) = (panel.scratch.0.join("small.py"), Instant::now());
    let first = panel.sides.iter().position(|side| side.kind == difference.sides[0].kind).unwrap_or(0);
    let program = shrink(&random_program(seed), |candidate| {
        if start.elapsed() > SHRINKING_TIME || fs::write(&file, candidate).is_err() {
            return false;
        }
        show_progress(format_args!("seed {seed} differs; shrinking it, now at {} lines", candidate.lines().count()));
        let outcome = match difference.aspect {
            Aspect::Bytecode => panel.compare_bytecode(&file, true),
            _ => panel.compare(&panel.sides[first..first + 2], &[file.as_os_str()], true),
        };
        let same_fault = outcome.ok().flatten().filter(|found| found.is_like(&difference));
        same_fault.map(|found| difference = found).is_some()
    });
    (program, difference)
}

/// Says whether all sides agree.
pub fn compare_random(panel: &Panel, seeds: Range<u64>, output: &mut Output) -> Outcome<bool> {
    let (first, count) = (seeds.start, seeds.end - seeds.start);
    let Some((seed, failure)) = first_failure(panel, seeds) else {
        show_progress(format_args!(""));
        output.line(format_args!("{count} random programs, from seed {first}, are the same on {}.", panel.names()));
        return Ok(true);
    };
    let (program, difference) = smallest_case(panel, seed, failure.map_err(|error| format!("seed {seed}: {error}"))?);
    show_difference(output, &format!("Seed {seed}"), &difference);
    output.line("  The program, shrunk:");
    program.lines().for_each(|line| output.line(format_args!("    {line}")));
    output.line(format_args!("  To repeat: ferropy study diff --random 1 --seed {seed}"));
    Ok(false)
}
