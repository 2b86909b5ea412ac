//! The command: start the runtime, run what was asked for, and give an exit status (Modules/main.c).

mod install;
mod options;

use std::ffi::OsString;

use options::{HELP, Request};

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_Main(count: c_int, arguments: *mut *mut Py_UNICODE) -> c_int {
    main(c_slice(arguments, count as Py_ssize_t).iter().map(|&argument| os_from_wide(argument)).collect())
}

static mut ORIGINAL_ARGUMENTS: Vec<OsString> = Vec::new();

/// The command line with the interpreter's own options, which process-title and debugger extensions read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_GetArgcArgv(count: *mut c_int, arguments: *mut *mut *mut Py_UNICODE) {
    static mut WIDE: Vec<*mut Py_UNICODE> = Vec::new();
    if WIDE.is_empty() {
        WIDE = ORIGINAL_ARGUMENTS.iter().map(|argument| wide_for_good(argument)).chain([null_mut()]).collect();
    }
    (*count, *arguments) = (WIDE.len() as c_int - 1, WIDE.as_mut_ptr());
}

/// `arguments` begins with the program's name.
pub unsafe fn main(arguments: Vec<OsString>) -> c_int {
    ORIGINAL_ARGUMENTS.clone_from(&arguments);
    let mut arguments = arguments.into_iter();
    CONFIG.program_name = arguments.next().unwrap_or_default();
    let usage =
        || format!("usage: {} [option] ... [-c cmd | -m mod | file | -] [arg] ...", CONFIG.program_name.display());
    match options::parse(arguments) {
        Ok(Request::Run(Program::Script { path, .. })) if path == "study" => {
            return crate::study::main(CONFIG.argv.clone());
        }
        Ok(Request::Run(program)) => return run_to_the_end(&program),
        Ok(Request::InstallLibrary) => match install::install_library() {
            Ok(outcome) => write_c_stream(C_STDOUT, format_args!("{outcome}\n")),
            Err(error) => {
                write_c_stderr(format_args!("ferropy: the standard library was not installed: {error}\n"));
                return 1;
            }
        },
        Ok(Request::Help) => write_c_stream(C_STDOUT, format_args!("{}\n{HELP}", usage())),
        Ok(Request::Version { in_detail: false }) => write_c_stream(C_STDOUT, format_args!("{VERSION_LINE}\n")),
        Ok(Request::Version { in_detail: true }) => {
            write_c_stream(C_STDOUT, format_args!("Python {}\n{}\n", CText(Py_GetVersion()), describe_library()));
        }
        Err(complaint) => {
            write_c_stderr(format_args!("{complaint}\n{}\nTry `ferropy -h' for more information.\n", usage()));
            return USAGE_STATUS;
        }
    }
    0
}

unsafe fn run_to_the_end(program: &Program) -> c_int {
    initialize_runtime(LocalePolicy::PreferUtf8).unwrap_or_else(|error| error.exit());
    if Py_UnbufferedStdioFlag != 0 {
        for stream in [C_STDIN, C_STDOUT] {
            libc::setvbuf(stream, null_mut(), libc::_IONBF, 0);
        }
    }
    let mut flags = PyCompilerFlags::ZEROED;
    let mut status = run_program(program, &mut flags).unwrap_or_else(|error| failure_status(Err(error)));

    // The program itself may have set the variable.
    let wants_prompt = Py_InspectFlag != 0 || python_env("PYTHONINSPECT").is_some();
    if wants_prompt && stdin_is_interactive() && !matches!(program, Program::StandardInput) {
        status = interact(&mut flags, false);
    }
    if Py_FinalizeEx() < 0 { LOST_OUTPUT_STATUS } else { status }
}

unsafe fn failure_status(result: PyResult<()>) -> c_int {
    -print_failure(result)
}
