//! The built-ins that compile, run and import code, or look at the caller's scope (Python/bltinmodule.c).

use crate::python::*;

pub(super) unsafe fn builtin___import__(
    _: *mut PyObject,
    name: StrArg,
    globals: Given<*mut PyObject>,
    locals: *mut PyObject,
    fromlist: *mut PyObject,
    level: c_int,
) -> *mut PyObject {
    PyImport_ImportModuleLevelObject(*name, globals.0.unwrap_or_default(), locals, fromlist, level)
}

pub(super) unsafe fn builtin_breakpoint(_: *mut PyObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let hook = required_sys_attr(id!("breakpointhook"))?;
    _PyObject_FastCallDict(*hook, args.as_ptr(), args.len() as Py_ssize_t, keywords).owned()
}

/// Source text as a C string, which lives as long as the object returned with it.
unsafe fn source_as_string(
    source: *mut PyObject,
    caller: &str,
    alternative: &str,
    flags: &mut PyCompilerFlags,
) -> PyResult<(*const c_char, Owned)> {
    let (text, owner) = if PyUnicode_Check(source) {
        flags.cf_flags |= PyCF_IGNORE_COOKIE;
        (utf8_str(source)?.as_bytes(), Owned::new_ref(source))
    } else if let Ok(buffer) = Buffer::get(source) {
        let bytes = if PyBytes_Check(source) { Owned::new_ref(source) } else { new_bytes(&buffer)? };
        (bytes_slice(*bytes), bytes)
    } else {
        return raise!(PyExc_TypeError, "{caller}() arg 1 must be a string, bytes or {alternative} object");
    };
    if text.contains(&0) {
        return raise!(PyExc_ValueError, "source code string cannot contain null bytes");
    }
    Ok((text.as_ptr().cast(), owner))
}

pub(super) unsafe fn builtin_compile(
    _: *mut PyObject,
    source: *mut PyObject,
    path: *mut PyObject,
    mode: &CStr,
    requested: c_int,
    IntFlag(dont_inherit): IntFlag,
    optimize: c_int,
) -> PyResult {
    let mut filename = null_mut::<PyObject>();
    PyUnicode_FSDecoder(path, (&raw mut filename).cast());
    let filename = filename.owned()?;
    if requested & !(PyCF_MASK | PyCF_MASK_OBSOLETE | PyCF_DONT_IMPLY_DEDENT | PyCF_ONLY_AST) != 0 {
        return raise!(PyExc_ValueError, "compile(): unrecognised flags");
    } else if !(-1..=2).contains(&optimize) {
        return raise!(PyExc_ValueError, "compile(): invalid optimize value");
    }
    let mut flags = PyCompilerFlags { cf_flags: requested | PyCF_SOURCE_IS_UTF8 };
    if !dont_inherit {
        PyEval_MergeCompilerFlags(&mut flags);
    }
    let start = match mode.to_bytes() {
        b"exec" => Py_file_input,
        b"eval" => Py_eval_input,
        b"single" => Py_single_input,
        _ => return raise!(PyExc_ValueError, "compile() mode must be 'exec', 'eval' or 'single'"),
    };
    if crate::modules::ast::PyAST_Check(source).truth()? {
        return compile_ast_object(source, *filename, start, &mut flags, optimize);
    }
    let (text, _owner) = source_as_string(source, "compile", "AST", &mut flags)?;
    Py_CompileStringObject(text, *filename, start, &mut flags, optimize).owned()
}

/// The globals and locals to run in, where `None` stands for the caller's.
unsafe fn scopes(globals: *mut PyObject, locals: *mut PyObject) -> PyResult<(*mut PyObject, *mut PyObject)> {
    let locals = match locals == Py_None() {
        false => locals,
        true if globals == Py_None() => PyEval_GetLocals().check()?,
        true => globals,
    };
    match if globals == Py_None() { PyEval_GetGlobals() } else { globals } {
        globals if globals.is_null() => raise!(PyExc_SystemError, "globals and locals cannot be NULL"),
        globals => Ok((globals, locals)),
    }
}

/// What `eval` and `exec` share, once the scopes are checked.
unsafe fn run(source: *mut PyObject, start: c_int, globals: *mut PyObject, locals: *mut PyObject) -> PyResult {
    let caller = if start == Py_eval_input { "eval" } else { "exec" };
    PyDict_SetDefault(globals, id!("__builtins__"), PyEval_GetBuiltins()).check()?;
    if PyCode_Check(source) {
        if Py_SIZE((*source.cast::<PyCodeObject>()).co_freevars) > 0 {
            return raise!(PyExc_TypeError, "code object passed to {caller}() may not contain free variables");
        }
        return PyEval_EvalCode(source, globals, locals).owned();
    }
    let mut flags = PyCompilerFlags { cf_flags: PyCF_SOURCE_IS_UTF8 };
    let (text, _owner) = source_as_string(source, caller, "code", &mut flags)?;
    let indent = if start == Py_eval_input { libc::strspn(text, c" \t".as_ptr()) } else { 0 };
    PyEval_MergeCompilerFlags(&mut flags);
    PyRun_StringFlags(text.add(indent), start, globals, locals, &mut flags).owned()
}

pub(super) unsafe fn builtin_eval(
    _: *mut PyObject,
    source: *mut PyObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> PyResult {
    if locals != Py_None() && PyMapping_Check(locals) == 0 {
        return raise!(PyExc_TypeError, "locals must be a mapping");
    } else if globals != Py_None() && !PyDict_Check(globals) {
        return match PyMapping_Check(globals) {
            0 => raise!(PyExc_TypeError, "globals must be a dict"),
            _ => raise!(PyExc_TypeError, "globals must be a real dict; try eval(expr, {{}}, mapping)"),
        };
    }
    let (globals, locals) = scopes(globals, locals)?;
    run(source, Py_eval_input, globals, locals)
}

pub(super) unsafe fn builtin_exec(
    _: *mut PyObject,
    source: *mut PyObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> PyResult<()> {
    let (globals, locals) = scopes(globals, locals)?;
    if !PyDict_Check(globals) {
        return raise!(PyExc_TypeError, "exec() globals must be a dict, not {:.100}", type_name(globals));
    } else if PyMapping_Check(locals) == 0 {
        return raise!(PyExc_TypeError, "locals must be a mapping or None, not {:.100}", type_name(locals));
    }
    run(source, Py_file_input, globals, locals).map(drop)
}

pub(super) unsafe fn builtin_globals(_: *mut PyObject) -> *mut PyObject {
    Py_XNewRef(PyEval_GetGlobals())
}

pub(super) unsafe fn builtin_locals(_: *mut PyObject) -> *mut PyObject {
    Py_XNewRef(PyEval_GetLocals())
}

pub(super) unsafe fn builtin_vars(module: *mut PyObject, object: Option<*mut PyObject>) -> PyResult {
    let Some(object) = object else { return builtin_locals(module).owned() };
    lookup_attr(object, id!("__dict__"))?
        .ok_or_else(|| raise!(PyExc_TypeError, "vars() argument must have __dict__ attribute"))
}
