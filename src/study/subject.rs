//! The Python that a verb looks at: an expression, statements or a file, after any `-s SETUP`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches};

use super::Outcome;
use crate::python::*;

pub const SETUP_NAME: &str = "<setup>";
pub const STATEMENT_NAME: &str = "<statement>";

/// `-s SETUP` and the code or file, which has the id "code".
pub fn subject_arguments(value_name: &'static str, help: &'static str) -> [Arg; 2] {
    [
        Arg::new("setup")
            .short('s')
            .long("setup")
            .value_name("SETUP")
            .action(ArgAction::Append)
            .help("Python to run first; several are joined as lines"),
        Arg::new("code")
            .value_name(value_name)
            .required(true)
            .allow_negative_numbers(true)
            .value_parser(clap::value_parser!(OsString))
            .help(help),
    ]
}

pub struct Subject {
    pub setup: String,
    /// The argument as it was given.
    pub code: OsString,
    pub is_file: bool,
}

impl Subject {
    /// The argument names a file if there is one, or if it looks like a script and there is no setup.
    pub fn new(matches: &ArgMatches) -> Subject {
        let lines: Vec<_> = matches.get_many::<String>("setup").into_iter().flatten().map(String::as_str).collect();
        let code = matches.get_one::<OsString>("code").cloned().unwrap_or_default();
        let path = Path::new(&code);
        let is_script = lines.is_empty() && path.extension().is_some_and(|ending| ending == "py" || ending == "pyc");
        Subject { setup: lines.join("\n"), is_file: is_script || path.is_file(), code }
    }

    /// The `co_filename` of its code.
    pub fn name(&self) -> OsString {
        if self.is_file { self.code.clone() } else { STATEMENT_NAME.into() }
    }

    /// Its `sys.argv[0]`.
    pub fn program(&self) -> OsString {
        if self.is_file { self.code.clone() } else { "-c".into() }
    }

    /// The code itself, or the contents of the file.
    pub fn source(&self) -> Outcome<Vec<u8>> {
        if !self.is_file {
            return Ok(self.code.as_bytes().to_vec());
        }
        Ok(std::fs::read(&self.code).map_err(|error| format!("can't open file '{}': {error}", self.code.display()))?)
    }

    /// Starts the runtime as `ferropy FILE` or `ferropy -c` would, and runs the setup in `__main__`.
    pub unsafe fn start(&self) -> Outcome {
        start_runtime(self.program());
        if !self.is_file {
            prepend_to_sys_path("")?;
        }
        self.run_setup().map(drop)
    }

    /// Gives the setup's code object.
    pub unsafe fn run_setup(&self) -> Outcome<Option<Owned>> {
        if self.setup.is_empty() {
            return Ok(None);
        }
        let code = compile_as(new_str(&self.setup)?, SETUP_NAME, "exec", 0)?;
        run_in_main(*code)?;
        Ok(Some(code))
    }

    /// Its code object, as statements. The runtime has been started.
    pub unsafe fn compile(&self) -> Outcome<Owned> {
        Ok(compile_as(new_bytes(&self.source()?)?, self.name(), "exec", 0)?)
    }

    /// Starts the runtime, runs everything, and gives the value of the expression that the code ends with.
    pub unsafe fn evaluate(&self) -> Outcome<Owned> {
        const ONLY_AST: c_int = 0x400;
        let source = self.source()?;
        start_runtime(self.program());
        let nodes = import_module(c"_ast")?;
        // Otherwise what start-up left in the youngest generation would decide the generations that are shown.
        crate::memory::gc::collect_with_callback(0);
        self.start()?;
        if let Some(folder) = script_folder(&self.code).filter(|_| self.is_file) {
            prepend_to_sys_path(folder)?;
        }
        let tree = compile_as(new_bytes(&source)?, self.name(), "exec", ONLY_AST)?;
        let body = getattr(*tree, id!("body"))?;
        let last = (Py_SIZE(*body) > 0).then(|| call_method(*body, id!("pop"), &[])).transpose()?;
        let expression_statement = getattr(*nodes, id!("Expr"))?;
        let Some(last) = last.filter(|last| Py_TYPE(**last).cast() == *expression_statement) else {
            return Err("the code has to end with an expression, whose value is what to look at".to_owned().into());
        };
        let expression = call_method(*nodes, id!("Expression"), &[*getattr(*last, id!("value"))?])?;
        drop(last);
        run_in_main(*compile_as(tree, self.name(), "exec", 0)?)?;
        Ok(run_in_main(*compile_as(expression, self.name(), "eval", 0)?)?)
    }
}

/// Starts the runtime with this as `sys.argv[0]`, unless it is running.
pub unsafe fn start_runtime(program: OsString) {
    start_runtime_with(vec![program]);
}

pub unsafe fn start_runtime_with(argv: Vec<OsString>) {
    if Py_IsInitialized() == 0 {
        CONFIG.argv = argv;
        initialize_runtime(LocalePolicy::PreferUtf8).unwrap_or_else(|error| error.exit());
    }
}

/// The built-in `compile`, even if the setup has replaced it.
unsafe fn compile_as(source: Owned, name: impl Into<OsString>, mode: &str, flags: c_int) -> PyResult {
    let compile = PyObject_GetItem((*current_interpreter()).builtins_copy, id!("compile")).owned()?;
    call(*compile, tuple_items(*(source, str_from_os(name.into())?, mode, flags).into_py()?))
}

pub unsafe fn run_in_main(code: *mut PyObject) -> PyResult {
    let globals = main_globals()?;
    PyEval_EvalCode(code, *globals, *globals).owned()
}
