//! `ferropy study compile`.

use super::*;
use serde_json::{Value, json};

fn report(sandbox: &Sandbox, subject: &str) -> Value {
    let outcome = sandbox.run(&["study", "compile", "--format", "json", subject]);
    assert_eq!((outcome.status, &*outcome.stderr), (Some(0), ""));
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_final_bytecode_is_what_dis_shows() {
    const LIST: &str = "
import dis, sys
def show(code):
    for each in dis.get_instructions(code):
        line = each.starts_line or line
        target = each.argval if each.opcode in dis.hasjrel + dis.hasjabs else None
        named = each.opcode in dis.hasname + dis.haslocal + dis.hasfree + dis.hascompare
        print(*['null' if part is None else part for part in (each.offset, line, each.opname, each.arg, target)],
              each.argrepr if named else '')
    for each in code.co_consts:
        if type(each) is type(code):
            show(each)
show(compile(open(sys.argv[1], 'rb').read(), '', 'exec'))";
    let sandbox = Sandbox::new();
    let path = project_path("tests/programs/cases/finally_unwinding.py");
    let path = path.to_str().unwrap();
    let mut listing = String::new();
    for code in report(&sandbox, path)["bytecode"].as_array().unwrap() {
        for each in code["instructions"].as_array().unwrap() {
            let opname = each["opname"].as_str().unwrap();
            let name = each["meaning"].as_str().filter(|_| opname != "LOAD_CONST").unwrap_or("");
            listing +=
                &format!("{} {} {opname} {} {} {name}\n", each["offset"], each["line"], each["arg"], each["target"]);
        }
    }
    sandbox.run(&["-c", LIST, path]).prints(&listing);
}

#[test]
fn each_stage_shows_its_work() {
    let report = report(&Sandbox::new(), "if a: a, b = b, 2 * 3");
    assert_eq!(column(&report["tokens"], "type").as_array().unwrap()[..4], ["NAME", "NAME", "OP", "NAME"]);
    let product = "/body/0/body/0/value/elts/1";
    assert_eq!(report["ast"].pointer(product).unwrap()["node"], "BinOp");
    assert_eq!(report["folded"].pointer(product).unwrap()["value"], "6");
    assert_eq!(report["symbols"][0]["symbols"][0], json!({"name": "a", "scope": "Local", "uses": ["local", "use"]}));
    assert_eq!(column(&report["graph"][0]["blocks"], "jump"), json!([2, null, null]));
    assert_eq!(column(&report["graph"][0]["blocks"], "next"), json!([1, 2, null]));
    assert_eq!(report["assembled"][0]["instructions"][4]["opname"], "BUILD_TUPLE");
    assert_eq!(report["bytecode"][0]["instructions"][4]["opname"], "ROT_TWO");
}

#[test]
fn a_pyc_shows_its_header_and_the_same_code() {
    const CACHE: &str = "__pycache__/shapes.cpython-37.pyc";
    let sandbox = Sandbox::new();
    sandbox.write("shapes.py", "def area(side): return side ** 2\n").run(&["-c", "import shapes"]).prints("");
    let (source, cached) = (report(&sandbox, "shapes.py"), report(&sandbox, CACHE));
    assert_eq!((&cached["header"]["magic"], &cached["header"]["source_size"]), (&json!(3394), &json!(33)));
    assert_eq!(column(&cached["bytecode"], "instructions"), column(&source["bytecode"], "instructions"));

    let whole = fs::read(sandbox.0.join(CACHE)).unwrap();
    sandbox.write("cut.pyc", &whole[..40]).run(&["study", "compile", "cut.pyc"]).fails(1, "EOFError");
    sandbox.write("cut.pyc", &whole[..4]).run(&["study", "compile", "cut.pyc"]).fails(2, "header of 16 bytes");
    sandbox
        .write("new.pyc", [0x55; 20])
        .run(&["study", "compile", "new.pyc"])
        .fails(2, "not a .pyc file of Python 3.7");
}

#[test]
fn an_error_follows_the_stages_that_passed() {
    let outcome = Sandbox::new().run(&["study", "compile", "break"]);
    outcome.mentions(1, "Symbol table");
    outcome.fails(1, "SyntaxError: 'break' outside loop");
}

#[test]
fn strings_cannot_reach_the_terminal_and_deep_trees_are_cut() {
    let outcome = Sandbox::new().run(&["study", "compile", &format!("'\x1b[2J'{}", ".a".repeat(500))]);
    outcome.mentions(0, "too deep to show");
    assert!(!outcome.stdout.contains('\x1b'));
}
