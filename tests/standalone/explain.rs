//! `study explain` and the `ferropy` module.

use serde_json::Value;

use crate::*;

const CLASS_A: &str = "class A:\n    def fun(*args, **kwargs):\n        pass\na = A()";

fn explain(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    sandbox.run(&[&["study", "explain"], arguments].concat())
}

fn parse_events(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let outcome = explain(sandbox, &[&["--format", "json"], arguments].concat());
    assert_eq!(outcome.status, Some(0), "{outcome:#?}");
    parse_events(&outcome.stdout)
}

/// One member of each event of a kind.
fn members<'a>(events: &'a [Value], kind: &str, member: &str) -> Vec<&'a str> {
    events.iter().filter(|event| event["event"] == kind).map(|event| event[member].as_str().unwrap()).collect()
}

#[test]
fn enters_the_functions_that_cpython_enters() {
    let sandbox = Sandbox::new();
    let traced: Vec<_> = include_str!("../data/call-path-functions.txt").split_whitespace().collect();
    for row in include_str!("../data/call-paths.tsv").lines().skip(1) {
        let [name, setup, statement, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let events = events(&sandbox, &["-s", &setup.replace("\\n", "\n"), statement]);
        let mut entered = members(&events, "enter", "function");
        entered.retain(|function| traced.contains(function));
        assert_eq!(entered.join(" "), expected, "{name}");
    }
}

#[test]
fn a_method_call_fits_one_screen() {
    let outcome = explain(&Sandbox::new(), &["-s", CLASS_A, "a.fun()"]);
    for part in
        ["LOAD_METHOD", "_PyObject_GetMethod(<A object>, 'fun')", "object.c:", "function found on A", "ob_refcnt"]
    {
        outcome.mentions(0, part);
    }
    assert!(outcome.stdout.lines().count() <= 40 && !outcome.stdout.contains('\x1b'), "{}", outcome.stdout);
}

#[test]
fn reports_counts_free_lists_and_the_type_cache() {
    let events = events(&Sandbox::new(), &["-s", CLASS_A, "a.fun; a.fun"]);
    let of_kind = |kind: &'static str| events.iter().filter(move |event| event["event"] == kind);
    assert_eq!(of_kind("type_cache").map(|event| &event["hit"]).collect::<Vec<_>>(), [false, true]);
    assert!(members(&events, "free_list", "action").ends_with(&["give", "take", "give"]));
    let counts = of_kind("refcount").filter(|event| event["repr"] == "<A object>").map(|event| &event["to"]);
    assert_eq!(counts.take(4).collect::<Vec<_>>(), [2, 3, 2, 1]);
}

#[test]
fn reports_collections_and_gil_hand_overs() {
    let sandbox = Sandbox::new();
    let cycle = "x = []; x.append(x); del x; gc.collect(1)";
    explain(&sandbox, &["--show", "gc", "-s", "import gc; gc.collect()", cycle])
        .prints("collection of generation 1: 1 collected, 0 uncollectable\n");
    let setup = "import _thread; lock = _thread.allocate_lock(); lock.acquire()";
    let hand_over = "_thread.start_new_thread(lock.release, ()); lock.acquire()";
    explain(&sandbox, &["--show", "gil", "-s", setup, hand_over]).mentions(0, "from thread 2 to thread 1");
}

#[test]
fn filters_choose_a_part() {
    let sandbox = Sandbox::new();
    sandbox.write("program.py", "def size(x):\n    return len(x)\nsize('a')\nint('1')\nprint('done')\n");
    let entered = |options: &[&str]| {
        members(&events(&sandbox, &[options, &["program.py"]].concat()), "enter", "function").join(" ")
    };
    assert_eq!(entered(&["--lines", "3-4", "--depth", "1"]), "call_function call_function");
    assert_eq!(entered(&["--function", "builtin_len"]), "builtin_len PyObject_Size");
    assert_eq!(entered(&["--function", "size"]), entered(&["--lines", "2"]));
    assert_eq!(entered(&["--hide", "calls"]), "");
    explain(&sandbox, &["--function", "builtin_lem", "program.py"]).fails(2, "did you mean builtin_len");
}

#[test]
fn looking_changes_no_count() {
    let sandbox = Sandbox::new();
    let program = "import gc, sys, ferropy\nfor i in range(900):\n    x = [a.fun, {i: a}, (i, 0.5)]\n    x.append(x)\n\
        print(sys.getrefcount(a), sys.getrefcount(A.fun), gc.get_count(), ferropy.free_lists(), ferropy.generations())";
    sandbox.write("counts.py", format!("{CLASS_A}\n{program}"));
    let plain = sandbox.ferropy(&["-X", "reference", "counts.py"]).env("PYTHONHASHSEED", "1").outcome();
    plain.mentions(0, "'threshold': 700");
    for format in ["text", "html"] {
        let arguments = ["study", "explain", "--format", format, "-o", "report", "counts.py"];
        sandbox.ferropy(&arguments).env("PYTHONHASHSEED", "1").outcome().prints(&plain.stdout);
    }
}

#[test]
fn errors_are_pythons_own() {
    let sandbox = Sandbox::new();
    explain(&sandbox, &["-s", "1 / 0", "pass"]).fails(1, "ZeroDivisionError: division by zero");
    explain(&sandbox, &["1 +"]).fails(1, "SyntaxError: invalid syntax");
    explain(&sandbox, &["absent.py"]).fails(2, "can't open file 'absent.py'");
    let raising = explain(&sandbox, &["(1).missing"]);
    raising.mentions(1, "raises AttributeError");
    raising.fails(1, "'int' object has no attribute 'missing'");
    sandbox.write("exit.py", "import sys\nsys.exit(int(sys.argv[1]))");
    explain(&sandbox, &["exit.py", "7"]).mentions(7, "raises SystemExit");
}

#[test]
fn users_strings_stay_text_and_columns_line_up() {
    let sandbox = Sandbox::new();
    let hostile = "x = '\\x1b[2J</script><b>'";
    assert!(!explain(&sandbox, &[hostile]).stdout.contains('\x1b'));
    assert_eq!(explain(&sandbox, &["--format", "html", hostile]).stdout.matches("</script>").count(), 2);
    let wide = explain(&sandbox, &["对象 = '日本語'"]).stdout;
    let widths: Vec<_> =
        wide.lines().filter(|line| line.contains("ceval.c")).map(unicode_width::UnicodeWidthStr::width).collect();
    assert_eq!(widths, [120; 4]);
}

#[test]
fn a_closed_pipe_ends_an_endless_program() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.ferropy(&["study", "explain", "while True: len('a')"]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn quick_names_the_guards() {
    let events = events(&Sandbox::new(), &["--quick", "-s", "def double(x): return x + x", "double(2)"]);
    let addition = events.iter().find(|event| event["opcode"] == "BINARY_ADD").unwrap();
    assert!(addition["code"] == "double" && addition["guard"].as_str().unwrap().contains("int"), "{addition}");
}

#[test]
fn a_script_named_study_runs_by_its_path() {
    Sandbox::new().write("study", "print('a script')").run(&["./study"]).prints("a script\n");
}

#[test]
fn the_module_gives_every_view() {
    let sandbox = Sandbox::new();
    let run = |code: &str| sandbox.run(&["-c", &format!("import ferropy\n{CLASS_A}\n{code}")]);
    let block = parse_events(&run("with ferropy.explain('json', show='calls', depth=1):\n    a.fun").stdout);
    assert_eq!(members(&block, "enter", "function"), ["PyObject_GetAttr", "method_dealloc"]);
    run("with ferropy.explain('html', output='page.html'): a.fun").prints("");
    assert!(fs::read_to_string(sandbox.0.join("page.html")).unwrap().contains("func_descr_get"));
    run("with ferropy.explain(), ferropy.explain(): pass").fails(1, "already being explained");
    run("ferropy.explain(show='call')").fails(1, "did you mean calls?");
    run("ferropy.layout(a.fun)").mentions(0, "im_func");
    run("ferropy.graph(a.fun, format='dot')").mentions(0, "digraph");
    run("ferropy.compile('a.fun()')").mentions(0, "CALL_METHOD");
    run("ferropy.source('PyMethod_New')").mentions(0, "classobject.c");
    run("m = a.fun; n = ferropy.free_lists()['method']; del m; print(ferropy.free_lists()['method'] - n)")
        .prints("1\n");
}
