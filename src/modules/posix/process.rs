//! Starting, signalling, waiting for and ending processes (Modules/posixmodule.c).

use super::*;

static mut WAITID_RESULT: PyTypeObject = PyTypeObject::ZEROED;

/// Calls the functions that `register_at_fork` put in a list, which may be NULL.
unsafe fn run_at_forkers(list: *mut PyObject, reverse: bool) {
    if list.is_null() {
        return;
    }
    let mut functions: Vec<_> = list_items(list).iter().map(|&function| Owned::new_ref(function)).collect();
    if reverse {
        functions.reverse();
    }
    for function in functions {
        if call(*function, &[]).is_err() {
            PyErr_WriteUnraisable(*function);
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_BeforeFork() {
    run_at_forkers((*current_interpreter()).before_forkers, true);
    _PyImport_AcquireLock();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_AfterFork_Parent() {
    if _PyImport_ReleaseLock() <= 0 {
        Py_FatalError(c"failed releasing import lock after fork".as_ptr());
    }
    run_at_forkers((*current_interpreter()).after_forkers_parent, false);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_AfterFork_Child() {
    _PyGILState_Reinit();
    PyEval_ReInitThreads();
    _PyImport_ReInitLock();
    _PySignal_AfterFork();
    run_at_forkers((*current_interpreter()).after_forkers_child, false);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_AfterFork() {
    PyOS_AfterFork_Child();
}

unsafe fn register_at_fork(
    _: *mut PyObject,
    Given(before): Given<*mut PyObject>,
    Given(in_child): Given<*mut PyObject>,
    Given(in_parent): Given<*mut PyObject>,
) -> PyResult<()> {
    let interpreter = current_interpreter();
    let hooks = [
        ("before", before, &raw mut (*interpreter).before_forkers),
        ("after_in_child", in_child, &raw mut (*interpreter).after_forkers_child),
        ("after_in_parent", in_parent, &raw mut (*interpreter).after_forkers_parent),
    ];
    let given = || hooks.into_iter().filter_map(|(name, function, list)| Some((name, function?, list)));
    if given().next().is_none() {
        return raise!(PyExc_TypeError, "At least one argument is required.");
    }
    if let Some((name, function, _)) = given().find(|&(_, function, _)| PyCallable_Check(function) == 0) {
        return raise!(PyExc_TypeError, "'{name}' must be callable, not {}", type_name(function));
    }
    given().try_for_each(|(_, function, list)| {
        if (*list).is_null() {
            *list = PyList_New(0).check()?;
        }
        PyList_Append(*list, function).status()
    })
}

unsafe fn fork_with(call: impl FnOnce() -> libc::pid_t) -> PyResult<libc::pid_t> {
    PyOS_BeforeFork();
    let (pid, code) = (call(), last_errno());
    if pid == 0 {
        PyOS_AfterFork_Child()
    } else {
        PyOS_AfterFork_Parent()
    }
    if pid < 0 { raise_errno(code) } else { Ok(pid) }
}

unsafe fn fork(_: *mut PyObject) -> PyResult<libc::pid_t> {
    fork_with(|| libc::fork())
}

unsafe fn forkpty(_: *mut PyObject) -> PyResult<(libc::pid_t, c_int)> {
    let mut master = -1;
    Ok((fork_with(|| libc::forkpty(&mut master, null_mut(), null(), null()))?, master))
}

/// The NULL-terminated array that `exec` takes.
unsafe fn c_array(strings: &[FsBytes]) -> PyResult<Vec<*const c_char>> {
    let mut array = vec_with_capacity(strings.len() + 1)?;
    array.extend(strings.iter().map(|string| string.as_ptr()).chain([null()]));
    Ok(array)
}

/// `subject` names the arguments in errors.
unsafe fn parse_arglist(arguments: *mut PyObject, subject: &str) -> PyResult<Vec<FsBytes>> {
    if !PyList_Check(arguments) && !PyTuple_Check(arguments) {
        return raise!(PyExc_TypeError, "{subject} must be a tuple or list");
    }
    let arguments = convert_items(arguments, |argument| FsBytes::new(argument))?;
    match arguments.first() {
        None => raise!(PyExc_ValueError, "{subject} must not be empty"),
        Some(first) if *first.as_ptr() == 0 => raise!(PyExc_ValueError, "{subject} first element cannot be empty"),
        Some(_) => Ok(arguments),
    }
}

unsafe fn parse_envlist(environment: *mut PyObject) -> PyResult<Vec<FsBytes>> {
    if PyMapping_Check(environment) == 0 {
        return raise!(PyExc_TypeError, "execve: environment must be a mapping object");
    }
    let (names, values) = (PyMapping_Keys(environment).owned()?, PyMapping_Values(environment).owned()?);
    let mut index = -1;
    convert_items(*names, |name| {
        index += 1;
        let (name, value) = (FsBytes::new(name)?, FsBytes::new(*PySequence_GetItem(*values, index).owned()?)?);
        match bytes_slice(*name.0) {
            [_, rest @ ..] if !rest.contains(&b'=') => system::assignment(&name, &value),
            _ => raise!(PyExc_ValueError, "illegal environment variable name"),
        }
    })
}

unsafe fn execv(_: *mut PyObject, path: Path, arguments: *mut PyObject) -> PyResult<c_int> {
    let arguments = parse_arglist(arguments, "execv() arg 2")?;
    libc::execv(path.name, c_array(&arguments)?.as_ptr()).or_errno()
}

unsafe fn execve(_: *mut PyObject, path: PathOrFd, argv: *mut PyObject, env: *mut PyObject) -> PyResult<c_int> {
    let (arguments, environment) = (parse_arglist(argv, "execve: argv")?, parse_envlist(env)?);
    let (argv, env) = (c_array(&arguments)?, c_array(&environment)?);
    match path.fd {
        Some(fd) => libc::fexecve(fd, argv.as_ptr(), env.as_ptr()),
        None => libc::execve(path.name, argv.as_ptr(), env.as_ptr()),
    }
    .or_errno_for(path.object())
}

unsafe fn run_command(_: *mut PyObject, command: FsBytes) -> c_int {
    allow_threads(|| libc::system(command.as_ptr()))
}

unsafe fn exit(_: *mut PyObject, status: c_int) {
    libc::_exit(status)
}

unsafe fn abort(_: *mut PyObject) {
    libc::abort()
}

system_calls! { immediate:
    killpg(group: c_int, signal: c_int);
}

unsafe fn kill(_: *mut PyObject, pid: c_int, signal: Py_ssize_t) -> PyResult<()> {
    libc::kill(pid, signal as c_int).or_errno().map(drop)
}

unsafe fn waitpid(_: *mut PyObject, pid: c_int, options: c_int) -> PyResult<(c_int, c_int)> {
    let mut status = 0;
    Ok((blocking_syscall(|| libc::waitpid(pid, &mut status, options))?, status))
}

unsafe fn wait(module: *mut PyObject) -> PyResult<(c_int, c_int)> {
    waitpid(module, -1, 0)
}

unsafe fn wait4(_: *mut PyObject, pid: c_int, options: c_int) -> PyResult<(c_int, c_int, Owned)> {
    let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
    let pid = blocking_syscall(|| libc::wait4(pid, &mut status, options, &mut usage))?;
    let times =
        [usage.ru_utime, usage.ru_stime].map(|time| (time.tv_sec as f64 + time.tv_usec as f64 * 1e-6).into_py());
    // After the two times the struct is all counters.
    let counters = (&raw const usage).byte_add(2 * size_of::<libc::timeval>()).cast::<[c_long; 14]>().read();
    let fields: Vec<_> = times.into_iter().chain(counters.map(|count| count.into_py())).collect::<PyResult<_>>()?;
    Ok((pid, status, call_method(*import_module(c"resource")?, id!("struct_rusage"), &[*fields.into_py()?])?))
}

unsafe fn wait3(module: *mut PyObject, options: c_int) -> PyResult<(c_int, c_int, Owned)> {
    wait4(module, -1, options)
}

unsafe fn waitid(_: *mut PyObject, kind: c_uint, id: c_int, options: c_int) -> PyResult<Option<Owned>> {
    let info: libc::siginfo_t = filled_by(|info| blocking_syscall(|| libc::waitid(kind, id as c_uint, info, options)))?;
    let fields = [
        info.si_pid().into(),
        info.si_uid().into(),
        info.si_signo.into(),
        info.si_status().into(),
        info.si_code.into(),
    ];
    (info.si_pid() != 0)
        .then(|| record_from(&raw mut WAITID_RESULT, fields.map(|field: i64| field.into_py())))
        .transpose()
}

macro_rules! status_readers {
    ($($name:ident -> $result:ty),+) => {$(
        fn $name(_: *mut PyObject, status: c_int) -> $result {
            libc::$name(status)
        }
    )+};
}
status_readers!(WCOREDUMP -> bool, WIFCONTINUED -> bool, WIFSTOPPED -> bool, WIFSIGNALED -> bool, WIFEXITED -> bool);
status_readers!(WEXITSTATUS -> c_int, WTERMSIG -> c_int, WSTOPSIG -> c_int);

pub const FUNCTIONS: *mut PyMethodDef = methods![
    fork: "fork($module, /)", "Copy this process; return 0 in the child and the child's id in the parent.";
    forkpty: "forkpty($module, /)", "Fork a child on a new pseudo-terminal; return the id and the master.";
    register_at_fork: "register_at_fork($module, /, *, before=None, after_in_child=None,\n                 after_in_parent=None)",
        "Register functions to call around each fork.";
    execv: "execv($module, path, argv, /)", "Replace this process with a program.";
    execve: "execve($module, /, path, argv, env)", "Replace this process with a program in a new environment.";
    run_command: "system($module, /, command)", "Run a shell command and return its wait status.";
    exit: "_exit($module, /, status)", "End the process at once, with no clean-up.";
    abort: "abort($module, /)", "End the process with SIGABRT.";
    kill: "kill($module, pid, signal, /)", "Send a signal to a process.";
    killpg: "killpg($module, pgid, signal, /)", "Send a signal to a process group.";
    wait: "wait($module, /)", "Wait for any child; return its id and status.";
    waitpid: "waitpid($module, pid, options, /)", "Wait for a child; return its id and status.";
    wait3: "wait3($module, /, options)", "Wait for any child; return its id, status and resource usage.";
    wait4: "wait4($module, /, pid, options)", "Wait for a child; return its id, status and resource usage.";
    waitid: "waitid($module, idtype, id, options, /)", "Wait for a child to change state.";
    WCOREDUMP: "WCOREDUMP($module, status, /)", "Return whether the process dumped core.";
    WIFCONTINUED: "WIFCONTINUED($module, /, status)", "Return whether the process was continued.";
    WIFSTOPPED: "WIFSTOPPED($module, /, status)", "Return whether the process was stopped.";
    WIFSIGNALED: "WIFSIGNALED($module, /, status)", "Return whether a signal ended the process.";
    WIFEXITED: "WIFEXITED($module, /, status)", "Return whether the process exited.";
    WEXITSTATUS: "WEXITSTATUS($module, /, status)", "Return the process's exit code.";
    WTERMSIG: "WTERMSIG($module, /, status)", "Return the signal that ended the process.";
    WSTOPSIG: "WSTOPSIG($module, /, status)", "Return the signal that stopped the process.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    ready_record_type!(WAITID_RESULT, "posix.waitid_result", "What happened to a child.", 5;
        "si_pid" "its process id",
        "si_uid" "its real user id",
        "si_signo" "always SIGCHLD",
        "si_status" "its exit code or signal",
        "si_code" "one of the CLD_* constants",
    )?;
    module_add_type(module, &raw mut WAITID_RESULT)
}
