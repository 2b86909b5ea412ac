//! `study layout`.

use serde_json::Value;

use crate::*;

fn view(setup: &str, subject: &str) -> Value {
    let outcome = Sandbox::new().run(&["study", "layout", "--format", "json", "-s", setup, subject]);
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:#?}"))
}

fn fields(view: &Value) -> impl Iterator<Item = &Value> {
    view["blocks"].as_array().unwrap().iter().flat_map(|block| block["fields"].as_array().unwrap())
}

#[track_caller]
fn shows(view: &Value, expected: &[(&str, &str)]) {
    for &(name, value) in expected {
        let field = fields(view).find(|field| field["name"] == name).unwrap_or_else(|| panic!("no {name} in {view:#}"));
        assert_eq!(field["value"], value, "{name}");
    }
}

#[test]
fn structs_have_the_c_compilers_offsets() {
    let measured = common::layout::measured_by_c(Path::new(concat!(env!("OUT_DIR"), "/layout.so")));
    for layout in ferropy::include::layout::all() {
        let view = view("", layout.name);
        assert_eq!(view["blocks"][0]["size"], measured[layout.name].0);
        let mut reached = 0;
        for field in fields(&view) {
            let (offset, size) = (field["offset"].as_i64().unwrap(), field["size"].as_i64().unwrap());
            let name = format!("{}.{}", layout.name, field["name"].as_str().unwrap().split('[').next().unwrap());
            assert_eq!((reached, size), measured.get(&name).copied().unwrap_or((offset, size)), "{name}");
            reached += size;
        }
        assert_eq!(reached, measured[layout.name].0, "{}", layout.name);
    }
}

#[test]
fn live_objects_show_their_contents() {
    let class = "class A:\n    def fun(self): pass\na = A()";
    shows(&view(class, "a.fun"), &[("gc_refs", "generation 0"), ("ob_refcnt", "1"), ("im_self", "<A object>")]);
    shows(&view("", "~(3 << 30) - 6"), &[("ob_size", "-2"), ("ob_digit[0]", "7"), ("ob_digit[1]", "3 * 2**30")]);
    shows(
        &view("", "'a' + chr(0x4e2d)"),
        &[("data[1]", "'中'"), ("state", "kind 2 (bytes a character), not interned, compact, ready")],
    );
    let with_a_hole = view("d = {1: 'a', 2: 'b'}; del d[1]", "d");
    shows(
        &with_a_hole,
        &[("dk_indices[1]", "deleted"), ("dk_indices[2]", "entry 1"), ("dk_entries[1].me_value", "'b'")],
    );
    shows(&view(&format!("{class}\na.x = 5"), "a.__dict__"), &[("dk_lookup", "lookdict_split"), ("ma_values[0]", "5")]);
    shows(&view("class S: __slots__ = 'x',\ns = S(); s.x = 1.5", "s"), &[("x", "1.5")]);
    shows(&view("", "[0] * 1000000"), &[("ob_item[15]", "0"), ("ob_item[16:1000000]", "999984 not shown")]);
}

#[test]
fn a_negative_dictoffset_counts_from_the_end() {
    let view = view("class T(tuple): pass\nt = T('ab'); t.x = 1", "t");
    let dict = fields(&view).find(|field| field["name"] == "__dict__").unwrap();
    assert_eq!((dict["offset"].as_i64(), dict["value"].as_str()), (Some(40), Some("{'x': 1}")));
}

#[test]
fn slots_say_where_they_came_from() {
    let classes = "class A(int):\n    def __repr__(self): pass\nclass B(A):\n    def __len__(self): pass";
    let expected = [
        ("tp_repr", "calls __repr__, inherited from A"),
        ("as_sequence.sq_length", "calls __len__, its own"),
        ("tp_new", "long_new, inherited from int"),
        ("tp_setattro", "PyObject_GenericSetAttr, inherited from object"),
    ];
    shows(&view(classes, "B"), &expected);
}

#[test]
fn blocks_have_no_gaps_or_overlaps() {
    let setup = "import sys, time\ndef g():\n    for _ in 'a': yield\nrunning = g(); next(running)";
    let subjects = "0 True '' b'ab' () {1} set(range(99)) {} g g.__code__ running running.gi_frame sys._getframe() int type \
                    OSError() range(3) memoryview(b'a') bytearray(3) zip() time.gmtime(0) len sys sys.stdout type('S',(str,),{})('é')";
    for subject in subjects.split_whitespace() {
        for block in view(setup, subject)["blocks"].as_array().unwrap() {
            let rows = block["fields"].as_array().unwrap();
            let ends = rows.iter().map(|row| row["offset"].as_i64().unwrap() + row["size"].as_i64().unwrap());
            let starts = rows[1..].iter().map(|row| &row["offset"]).chain([&block["size"]]);
            assert!(ends.zip(starts).all(|(end, start)| *start == end), "{subject}: {block:#}");
        }
    }
}

#[test]
fn bad_input_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.run(&["study", "layout", "PyFrameObjct"]).fails(2, "did you mean PyFrameObject");
    sandbox.run(&["study", "layout", "1 / 0"]).fails(1, "ZeroDivisionError");
    sandbox.run(&["study", "layout", "'\\x1b[2J'"]).mentions(0, "'\\x1b[2J'");
}
