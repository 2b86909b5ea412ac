//! `study graph`.

use serde_json::{Value, json};

use crate::*;

const CLASSES: &str = "
class Root: pass
class Elder(Root): pass
class Left(Elder): pass
class Right(Root): pass
class Leaf(Left, Right):
    def fun(self, default=[]): yield
leaf = Leaf()
leaf.me = leaf";

fn graph(setup: &str, arguments: &[&str]) -> Outcome {
    Sandbox::new().run(&[&["study", "graph", "-s", CLASSES, "-s", setup], arguments].concat())
}

/// The graph, and what the setup printed.
fn both_as_json(setup: &str, arguments: &[&str]) -> (Value, Value) {
    let outcome = graph(setup, &[&["--format", "json"], arguments].concat());
    let parse = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| panic!("{outcome:#?}"));
    (parse(&outcome.stdout), parse(&outcome.stderr.replace('\'', "\"")))
}

#[test]
fn traversed_edges_are_those_of_get_referents() {
    let subjects =
        "leaf Leaf leaf.fun Leaf.fun leaf.fun() leaf.fun().gi_frame vars(leaf) {1:2} {1,2} [1,1] zip([]) KeyError(1)";
    for subject in subjects.split(' ') {
        let setup = format!("import gc\nit = {subject}\nprint(sorted(map(id, gc.get_referents(it))))");
        let (graph, expected) = both_as_json(&setup, &["--depth", "1", "--limit", "99", "it"]);
        let traversed = graph["edges"].as_array().unwrap().iter().filter(|edge| edge["traversed"] == true);
        let mut targets: Vec<_> =
            traversed.map(|edge| graph["nodes"][edge["to"].as_u64().unwrap() as usize]["address"].as_u64()).collect();
        targets.sort();
        assert_eq!(json!(targets), expected, "{subject}");
    }
}

#[test]
fn the_merge_gives_the_mro() {
    let (merge, expected) = both_as_json("print([each.__name__ for each in Leaf.__mro__])", &["--mro", "Leaf"]);
    let taken = merge["steps"].as_array().unwrap().iter().map(|step| step["take"].clone());
    assert_eq!(json!([json!("Leaf")].into_iter().chain(taken).collect::<Vec<_>>()), expected);
    assert_eq!((&merge["mro"], &merge["steps"][2]["passed_over"]), (&expected, &json!([["Root", "Right"]])));
    graph("", &["--mro", "Root, Right"]).mentions(0, "No order is consistent");
    graph("", &["--mro", "leaf"]).fails(2, "needs a class");
}

#[test]
fn referrers_include_what_the_collector_does_not_track() {
    let setup = "import gc\nholder = (float('2.5'),)\ngc.collect()";
    graph(setup, &["--to", "holder[0]"]).mentions(0, "ob_item[0] of (2.5,)  #1, refcnt 1, untracked");
}

#[test]
fn cycles_and_huge_objects_are_cut_off() {
    graph("", &["leaf"]).mentions(0, "ma_values[0] ('me') → <Leaf object>  #0 again");
    graph("", &["[None] * 100000"]).mentions(0, "99988 more not shown");
}

#[test]
fn strings_stay_text_in_pictures() {
    let subject = r#"['</text>"&\\']"#;
    graph("", &["--format", "svg", subject]).mentions(0, "&lt;/text&gt;&quot;&amp;");
    graph("", &["--format", "dot", subject]).mentions(0, r#"label="'</text>\"&amp;\\"#);
    graph("", &["--format", "svg", "--mro", "Leaf"]).mentions(0, "__mro__[5]");
}
