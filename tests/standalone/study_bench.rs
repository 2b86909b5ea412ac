//! `study bench`: that it runs and reports. No test depends on how long anything takes.

use serde_json::Value;

use crate::common::*;

fn bench(arguments: &[&str]) -> Outcome {
    Sandbox::new().run(&[&["study", "bench", "--samples", "3", "--milliseconds", "1"], arguments].concat())
}

fn figures(arguments: &[&str]) -> Value {
    let outcome = bench(&[arguments, &["--format", "json"]].concat());
    outcome.mentions(0, "contenders");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn every_low_level_loop_runs_on_both_tiers() {
    let figures = figures(&[]);
    assert_eq!(figures["contenders"], serde_json::json!(["reference", "quick"]));
    let cases = figures["cases"].as_array().unwrap();
    assert!(cases.len() > 40);
    assert!(cases.iter().all(|case| case["results"][1]["ratio"].as_f64().unwrap() > 0.0));
}

#[test]
fn the_three_ways_to_dispatch_agree() {
    assert_eq!(figures(&["--suite", "dispatch"])["cases"][0]["results"].as_array().unwrap().len(), 3);
}

#[test]
fn a_statement_is_timed_beside_another_python() {
    let other = ferropy();
    let figures = figures(&["-s", "x = ['对象']", "print(x)", "--python", other.to_str().unwrap()]);
    assert_eq!(figures["cases"][0]["results"][2]["samples"].as_array().unwrap().len(), 3);
    bench(&["1 < 2", "--format", "svg"]).mentions(0, ">1 &lt; 2</text>");
    bench(&["--suite", "operations", "--only", "bit_length"]).mentions(0, "within the noise");
}

#[test]
fn mistakes_are_explained() {
    bench(&["1 / 0"]).fails(2, "reference failed on '1 / 0': ZeroDivisionError: division by zero");
    bench(&["x ="]).fails(2, "SyntaxError");
    bench(&["pass", "--python", "absent"]).fails(2, "cannot run 'absent'");
    bench(&["--only", "atributes"]).fails(2, "did you mean attributes");
}
