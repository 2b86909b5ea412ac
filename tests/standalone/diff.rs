//! `ferropy study diff`, where there is no CPython.

use super::*;

/// Stands in for an interpreter with a fault, since the tiers have none to show.
const TELLS_TIERS_APART: &str = "import posix\neager = posix.environ.get(b'FERROPY_TIER') == b'eager'\n";

#[test]
fn says_that_cpython_is_missing_and_masks_addresses() {
    let outcome = Sandbox::new().write("same.py", "print(object())\n1 / 0\n").run(&["study", "diff", "same.py"]);
    outcome.mentions(0, "No CPython 3.7 was found");
    outcome.mentions(0, "same.py: the same on both tiers.");
}

#[test]
fn shows_the_first_line_that_differs_in_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("all/a.py", "").write("all/deep/b.py", format!("{TELLS_TIERS_APART}print('first')\nprint(eager)\n"));
    let outcome = sandbox.run(&["study", "diff", "all"]);
    outcome.mentions(1, "all/deep/b.py: the eager quick tier differs from the quick tier");
    outcome
        .mentions(1, "line 2:\n    both              first\n    quick tier        False\n    eager quick tier  True\n");
    outcome.mentions(1, "Programs that differ: 1 of 2.");
}

#[test]
fn a_crash_or_a_hang_on_one_side_is_a_difference() {
    for (fault, ending) in [("if eager: posix.abort()", "killed by signal 6"), ("while eager: pass", "still running")] {
        let sandbox = Sandbox::new();
        sandbox.write("faulty.py", format!("{TELLS_TIERS_APART}{fault}\n"));
        sandbox.run(&["study", "diff", "faulty.py", "--timeout", "2"]).mentions(1, ending);
    }
}

#[test]
fn trouble_has_status_two() {
    let sandbox = Sandbox::new();
    sandbox.write("module.c", "").write("empty/notes.txt", "").write("a.py", "");
    sandbox.run(&["study", "diff", "absent.py"]).fails(2, "cannot read absent.py");
    sandbox.run(&["study", "diff", "empty"]).fails(2, "holds no Python files");
    sandbox.run(&["study", "diff", "module.c"]).fails(2, "headers of CPython 3.7");
    sandbox.run(&["study", "diff", "a.py", "--python", "/bin/true"]).fails(2, "is not CPython 3.7");
    sandbox.run(&["study", "diff"]).fails(2, "required");
}

#[test]
fn random_programs_reach_every_plan_of_the_quick_tier() {
    let files = fs::read_dir(project_path("src/eval/quick")).unwrap();
    let source: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap_or_default()).collect();
    let is_plan = |code: &str| {
        code.trim_end().ends_with("plan(") || code.ends_with("=> ") && code.lines().last().unwrap().contains("Way::")
    };
    let pieces: Vec<_> = source.split('"').collect();
    let mut unreached: Vec<_> = pieces.windows(2).filter(|pair| is_plan(pair[0])).map(|pair| pair[1]).collect();
    // This one describes the lack of a plan.
    unreached.retain(|&action| action != "look the attribute up");
    assert!(unreached.len() > 30, "{unreached:?}");

    let sandbox = Sandbox::new();
    for seed in (0..300).map(|seed| seed.to_string()) {
        sandbox.write("random.py", sandbox.run(&["study", "diff", "--random", "1", "--seed", &seed, "--print"]).stdout);
        let plans = sandbox.run(&["study", "explain", "--quick", "--format", "json", "random.py"]).stdout;
        unreached.retain(|action| !plans.contains(&format!("\"{action}\"")));
        if unreached.is_empty() {
            return;
        }
    }
    panic!("no random program reaches {unreached:?}");
}

#[test]
fn random_programs_agree_and_run_to_their_end() {
    let sandbox = Sandbox::new();
    sandbox.run(&["study", "diff", "--random", "100", "--seed", "0"]).mentions(0, "100 random programs, from seed 0");
    for seed in ["1", "2", "3"] {
        sandbox.write("random.py", sandbox.run(&["study", "diff", "--random", "1", "--seed", seed, "--print"]).stdout);
        let outcome = sandbox.run(&["random.py"]);
        assert!(outcome.status == Some(0) && outcome.stdout.lines().count() > 48, "{outcome:#?}");
    }
}
