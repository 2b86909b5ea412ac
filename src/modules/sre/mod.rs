//! The `_sre` module: the objects of `re`, around the engine in [`crate::algo::regex`] (Modules/_sre.c).

mod matched;
mod pattern;
mod scanner;
mod subject;
mod substitute;

use crate::algo::regex::{Fold, Host, MAGIC, MAXGROUPS, MAXREPEAT};
use crate::algo::unicode::{Case, simple_case};
use crate::python::*;

/// The C locale and the signal handlers of this process.
struct Process;

impl Host for Process {
    fn may_nest(&self) -> bool {
        unsafe { check_native_stack(c" while compiling a pattern") }.is_ok()
    }

    fn locale_lower(&self, byte: u8) -> u8 {
        unsafe { libc::tolower(byte.into()) as u8 }
    }

    fn locale_upper(&self, byte: u8) -> u8 {
        unsafe { libc::toupper(byte.into()) as u8 }
    }

    fn locale_is_alnum(&self, byte: u8) -> bool {
        unsafe { libc::isalnum(byte.into()) != 0 }
    }

    fn interrupted(&self) -> bool {
        unsafe { PyErr_CheckSignals() < 0 }
    }
}

/// Calls a helper of the library's `re` module, which parses replacement templates.
unsafe fn call_re(function: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    let module = PyImport_GetModule(id!("re")).found()?.unwrap_or_else(|| PyImport_Import(id!("re"))).owned()?;
    call_method(*module, function, args)
}

/// Patterns and matches never change, so each is its own copy.
unsafe fn copy(object: *mut PyObject) -> Owned {
    Owned::new_ref(object)
}

unsafe fn deepcopy(object: *mut PyObject, _memo: *mut PyObject) -> Owned {
    copy(object)
}

fn getcodesize(_: *mut PyObject) -> usize {
    size_of::<u32>()
}

fn ascii_iscased(_: *mut PyObject, ch: c_int) -> bool {
    u8::try_from(ch).is_ok_and(|byte| byte.is_ascii_alphabetic())
}

fn unicode_iscased(_: *mut PyObject, ch: c_int) -> bool {
    [Case::Lower, Case::Upper].into_iter().any(|case| simple_case(ch as u32, case) != ch as u32)
}

fn ascii_tolower(_: *mut PyObject, ch: c_int) -> c_int {
    Fold::Ascii.lower(ch as u32, &Process) as c_int
}

fn unicode_tolower(_: *mut PyObject, ch: c_int) -> c_int {
    Fold::Unicode.lower(ch as u32, &Process) as c_int
}

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"_sre",
    c"The regular expression engine.",
    methods![
        pattern::compile: "compile($module, /, pattern, flags, code, groups, groupindex,\n        indexgroup)",
            "Make a pattern from the output of sre_compile.";
        getcodesize: "getcodesize($module, /)", "Return the size of a code word, in bytes.";
        ascii_iscased: "ascii_iscased($module, character, /)", "Test for an ASCII letter.";
        unicode_iscased: "unicode_iscased($module, character, /)", "Test whether a code point has another case.";
        ascii_tolower: "ascii_tolower($module, character, /)", "Return the lower case of an ASCII letter.";
        unicode_tolower: "unicode_tolower($module, character, /)", "Return the lower case of a code point.";
    ],
);

pub unsafe extern "C" fn PyInit__sre() -> *mut PyObject {
    c_result(|| {
        for ty in [&raw mut pattern::Pattern_Type, &raw mut matched::Match_Type, &raw mut scanner::Scanner_Type] {
            PyType_Ready(ty).check()?;
        }
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        let code_size = size_of::<u32>() as u32;
        for (name, value) in
            [("MAGIC", MAGIC), ("CODESIZE", code_size), ("MAXREPEAT", MAXREPEAT), ("MAXGROUPS", MAXGROUPS)]
        {
            module_add(*module, name, value)?;
        }
        module_add(*module, "copyright", "ferropy's engine for SRE code, under the MIT licence")?;
        Ok(module)
    })
}
