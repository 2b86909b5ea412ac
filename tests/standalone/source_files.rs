//! Source files as editors save them, and as scripts, modules and the subject of `study compile`.

use super::*;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

const PROGRAM: &str = "def text():\n    if 1:\n        return '''é\nx'''\nprint(ascii(text()))\n";
const PRINTED: &str = "'\\xe9\\nx'\n";

fn variants() -> Vec<Vec<u8>> {
    let latin1 = |text: String| text.chars().map(|character| character as u8).collect();
    vec![
        PROGRAM.into(),
        format!("\u{feff}{PROGRAM}").into(),
        format!("\u{feff}# coding: UTF_8-unix\r\n{}", PROGRAM.replace('\n', "\r\n")).into(),
        PROGRAM.replace('\n', "\r").into(),
        PROGRAM.replace("    ", "\t").into(),
        PROGRAM.replace("print", "\x0c\n\x0cprint").into(),
        PROGRAM.trim_end().into(),
        format!("{PROGRAM}  # the end").into(),
        latin1(format!("# -*- coding: latin-1 -*-\n{PROGRAM}")),
        latin1(format!("#!/usr/bin/env python\n# vim: fileencoding=iso-8859-1\n{PROGRAM}")),
    ]
}

#[test]
fn every_way_of_saving_a_program_means_the_same() {
    for source in variants() {
        let sandbox = Sandbox::new();
        sandbox.write("saved.py", source);
        sandbox.run(&["saved.py"]).prints(PRINTED);
        sandbox.run(&["-c", "import saved"]).prints(PRINTED);
        sandbox.run(&["study", "compile", "--stage", "bytecode", "saved.py"]).mentions(0, "'é\\nx'");
    }
}

#[test]
fn a_null_byte_does_not_end_a_program() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.py", "print(1)\n\0 lost\nprint(2)\n").run(&["odd.py"]).prints("1\n2\n");
    sandbox.run(&["-c", "import odd"]).fails(1, "ValueError: source code string cannot contain null bytes");
}

#[test]
fn a_path_may_hold_any_bytes() {
    let sandbox = Sandbox::new();
    for folder in [&b"two words"[..], "对象".as_bytes(), b"\xff\xfe"].map(OsStr::from_bytes) {
        let path = sandbox.0.join(folder).join("saved.py");
        fs::create_dir(sandbox.0.join(folder)).unwrap();
        fs::write(&path, PROGRAM).unwrap();
        sandbox.ferropy(&[]).arg(&path).outcome().prints(PRINTED);
        sandbox.ferropy(&["-c", "import saved"]).env("PYTHONPATH", folder).outcome().prints(PRINTED);
        sandbox.ferropy(&["study", "compile"]).arg(&path).outcome().mentions(0, "RETURN_VALUE");
    }
}

#[test]
fn a_script_that_cannot_be_read_says_why() {
    let sandbox = Sandbox::new();
    for (source, complaint) in [
        (&b"\n'\xe9'\n"[..], "SyntaxError: Non-UTF-8 code starting with '\\xe9' in file bad.py on line 2"),
        (b"\xff\xfea\0\n\0", "SyntaxError: Non-UTF-8 code starting with '\\xff' in file bad.py on line 1"),
        (b"# coding: nonesuch\n", "SyntaxError: encoding problem: nonesuch"),
        (b"\xef\xbb\xbf# coding: latin-1\n", "SyntaxError: encoding problem: iso-8859-1 with BOM"),
        (b"if 1:\n\ta\n        b\n", "TabError: inconsistent use of tabs and spaces in indentation"),
        (b"'''a\nb\n", "File \"bad.py\", line 4\n"),
        (b"a = (1,\n", "File \"bad.py\", line 2\n"),
    ] {
        sandbox.write("bad.py", source).run(&["bad.py"]).fails(1, complaint);
    }
}

/// CPython overflows its stack on these.
#[test]
fn source_too_deep_for_the_stack_raises() {
    const PROGRAM: &str = r"
import _thread, sys
sys.setrecursionlimit(10 ** 7)
def refusals():
    refused = set()
    for head, link in ('a', '.b()'), ('1', '+1'), ('if a: 0\n', 'elif a: 0\n'), ('from __future__ import annotations\nb: a', '+a'):
        for length in 10, 300, 3000, 15000, 100000:
            for flags in 0, 0x400:
                try:
                    result = compile(head + link * length, '', 'exec', flags)
                    flags and compile(result, '', 'exec')
                except RecursionError:
                    refused.add(length)
    print(10 in refused, 100000 in refused)
refusals()
done = _thread.allocate_lock()
done.acquire()
_thread.stack_size(256 * 1024)
_thread.start_new_thread(lambda: (refusals(), done.release()), ())
done.acquire(timeout=60)";
    Sandbox::new().run(&["-c", PROGRAM]).prints("False True\nFalse True\n");
}

#[test]
fn marshal_refuses_a_tuple_that_could_not_be_hashed() {
    let program = r"import marshal; marshal.loads(b'<\1\0\0\0\xa9\1r\0\0\0\0')";
    Sandbox::new().run(&["-c", program]).fails(1, "ValueError: bad marshal data (invalid reference)");
}

#[test]
fn marshal_refuses_a_code_object_that_lacks_a_field() {
    let program = "import marshal; marshal.loads(b'{c' + bytes(20) + b'0')";
    Sandbox::new().run(&["-c", program]).fails(1, "TypeError: NULL object in marshal data for object");
}

/// CPython 3.7 prints `1.0e+02 5e-324`, and gives no message.
#[test]
fn faults_of_cpython_that_the_fuzzer_met_are_not_copied() {
    let sandbox = Sandbox::new();
    sandbox.run(&["-c", "print(format(105.0, '.2g'), float.fromhex('0x8p-1078'))"]).prints("1e+02 0.0\n");
    sandbox.run(&["-c", r"b'%\xe9' % 1"]).fails(1, "(0xe9) at index 1");
}
