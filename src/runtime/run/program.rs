//! Running what a command line names: a command, a module, a script or the prompt (Modules/main.c).

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::python::*;

pub(crate) const USAGE_STATUS: c_int = 2;

pub(crate) enum Program {
    Command(OsString),
    Module(OsString),
    Script { path: OsString, skip_first_line: bool },
    StandardInput,
}

pub(crate) unsafe fn describe_library() -> String {
    match &runtime_paths().library {
        Some(library) => format!("Standard library: {} ({})", library.folder().display(), library.origin),
        None => "No standard library is in use; 'ferropy --install-stdlib' downloads one.".into(),
    }
}

pub(crate) unsafe fn stdin_is_interactive() -> bool {
    Py_FdIsInteractive(C_STDIN, null()) != 0
}

pub(crate) unsafe fn run_program(program: &Program, flags: &mut PyCompilerFlags) -> PyResult<c_int> {
    let is_session = matches!(program, Program::StandardInput) && stdin_is_interactive();
    if Py_QuietFlag == 0 && (is_session || Py_VerboseFlag != 0) {
        print_banner();
    }
    if let Program::Script { path, .. } = program
        && holds_modules(path)?
    {
        prepend_to_sys_path(path)?;
        return run_module(id!("__main__"), true);
    }
    if let Some(folder) = script_folder(&CONFIG.argv[0]).filter(|_| Py_IsolatedFlag == 0) {
        prepend_to_sys_path(folder)?;
    }
    Ok(match program {
        Program::Command(command) => run_command(command, flags)?,
        Program::Module(name) => run_module(*str_from_os(name)?, false)?,
        Program::Script { path, skip_first_line } => run_script(path, *skip_first_line, flags)?,
        Program::StandardInput if is_session => interact(flags, true),
        Program::StandardInput => -PyRun_SimpleFileExFlags(C_STDIN, c"<stdin>".as_ptr(), 0, flags),
    })
}

/// Runs a script in the started runtime exactly as `ferropy FILE` does.
pub(crate) unsafe fn run_file(path: OsString) -> PyResult<c_int> {
    run_program(&Program::Script { path, skip_first_line: false }, &mut { PyCompilerFlags::ZEROED })
}

unsafe fn print_banner() {
    write_c_stderr(format_args!("Python {} on {}\n", CText(Py_GetVersion()), CText(Py_GetPlatform())));
    if !has_standard_library() {
        write_c_stderr(format_args!("{}\n", describe_library()));
    } else if Py_NoSiteFlag == 0 {
        write_c_stderr(format_args!(
            "Type \"help\", \"copyright\", \"credits\" or \"license\" for more information.\n"
        ));
    }
}

/// Whether the script is a folder or an archive, to be run through its `__main__`.
unsafe fn holds_modules(path: &OsStr) -> PyResult<bool> {
    if !has_standard_library() {
        return Ok(Path::new(path).is_dir());
    }
    Ok(*PyImport_GetImporter(*str_from_os(path)?).owned()? != Py_None())
}

unsafe fn run_command(command: &OsStr, flags: &mut PyCompilerFlags) -> PyResult<c_int> {
    let command = str_from_os([command, "\n".as_ref()].join(OsStr::new("")))?;
    let source = utf8_str(*command)
        .inspect_err(|_| write_sys_stderr(format_args!("Unable to decode the command from the command line:\n")))?;
    Ok(-PyRun_SimpleStringFlags(source.as_ptr().cast(), flags))
}

unsafe fn run_module(name: *mut PyObject, is_folder: bool) -> PyResult<c_int> {
    if has_standard_library() {
        call_method(*import_module(c"runpy")?, id!("_run_module_as_main"), &[name, *(!is_folder).into_py()?])?;
    } else {
        native::run_module_as_main(name, is_folder)?;
    }
    Ok(0)
}

unsafe fn open_for_reading(path: &OsStr) -> std::io::Result<*mut libc::FILE> {
    libc::fopen(c_string_of(path).as_ptr(), c"re".as_ptr()).check().map_err(|_| std::io::Error::last_os_error())
}

unsafe fn run_script(path: &OsStr, skip_first_line: bool, flags: &mut PyCompilerFlags) -> PyResult<c_int> {
    let (program, shown) = (CONFIG.program_name.display(), path.display());
    let file = match open_for_reading(path) {
        Ok(file) => file,
        Err(error) => {
            let number = error.raw_os_error().unwrap_or_default();
            let reason = CText(libc::strerror(number));
            write_c_stderr(format_args!("{program}: can't open file '{shown}': [Errno {number}] {reason}\n"));
            return Ok(USAGE_STATUS);
        }
    };
    if Path::new(path).is_dir() {
        write_c_stderr(format_args!("{program}: '{shown}' is a directory, cannot continue\n"));
        libc::fclose(file);
        return Ok(1);
    }
    if skip_first_line {
        // The newline stays, so that line numbers are right.
        while ![libc::EOF, b'\n'.into()].contains(&libc::fgetc(file)) {}
        libc::ungetc(b'\n'.into(), file);
    }
    Py_MakePendingCalls().check()?;
    Ok((PyRun_AnyFileExFlags(file, c_string_of(path).as_ptr(), 1, flags) != 0).into())
}

unsafe fn run_startup_file(flags: &mut PyCompilerFlags) {
    let Some(path) = python_env("PYTHONSTARTUP") else { return };
    match open_for_reading(&path) {
        Ok(file) => _ = PyRun_SimpleFileExFlags(file, c_string_of(&path).as_ptr(), 1, flags),
        Err(error) => {
            write_sys_stderr(format_args!("Could not open PYTHONSTARTUP\n"));
            print_failure(str_from_os(&path).and_then(|path| raise_io_error::<PyResult>(&error, *path)));
        }
    }
}

pub(crate) unsafe fn interact(flags: &mut PyCompilerFlags, is_whole_session: bool) -> c_int {
    // While the flag is set, `SystemExit` does not exit.
    Py_InspectFlag = 0;
    if is_whole_session {
        run_startup_file(flags);
    }
    if sys_attr(id!("__interactivehook__")).is_some_and(|hook| call(*hook, &[]).is_err()) {
        write_sys_stderr(format_args!("Failed calling sys.__interactivehook__\n"));
        PyErr_Print();
    }
    install_line_editor();
    -PyRun_InteractiveLoopFlags(C_STDIN, c"<stdin>".as_ptr(), flags)
}
