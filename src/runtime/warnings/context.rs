//! Finds the line that a warning is blamed on (Python/_warnings.c).

use crate::python::*;

pub(super) struct Caller {
    pub filename: Owned,
    pub lineno: c_int,
    pub module: Owned,
    pub registry: Owned,
}

/// Whether the frame belongs to the import machinery, which a stack level does not count.
unsafe fn is_internal_frame(frame: *mut PyFrameObject) -> bool {
    !frame.is_null()
        && [id!("importlib"), id!("_bootstrap")]
            .into_iter()
            .all(|part| PyUnicode_Contains((*(*frame).f_code).co_filename, part) > 0)
}

/// NULL if the stack is not that deep.
unsafe fn frame_at(stack_level: Py_ssize_t) -> *mut PyFrameObject {
    let top = (*PyThreadState_GET()).frame;
    if stack_level <= 1 {
        return top;
    }
    let counts_all = is_internal_frame(top);
    std::iter::successors(Some(top), |&frame| (!frame.is_null()).then(|| (*frame).f_back))
        .filter(|&frame| counts_all || !is_internal_frame(frame))
        .nth(stack_level as usize - 1)
        .unwrap_or(null_mut())
}

pub(super) unsafe fn setup_context(stack_level: Py_ssize_t) -> PyResult<Caller> {
    let (globals, lineno) = match frame_at(stack_level) {
        frame if frame.is_null() => ((*current_interpreter()).sysdict, 1),
        frame => ((*frame).f_globals, frame_line(frame)),
    };
    let global = |name| Owned::new_ref_or_none(PyDict_GetItem(globals, name));
    let registry = match global(id!("__warningregistry__")) {
        Some(registry) => registry,
        None => {
            let registry = PyDict_New().owned()?;
            PyDict_SetItem(globals, id!("__warningregistry__"), *registry).check()?;
            registry
        }
    };
    let module = global(id!("__name__")).filter(|name| **name == Py_None() || PyUnicode_Check(**name));
    let module = module.unwrap_or_else(|| Owned::new_ref(id!("<string>")));
    let filename = match global(id!("__file__")).filter(|file| PyUnicode_Check(**file)) {
        Some(file) => source_file_of(file)?,
        None if *module != Py_None() && _PyUnicode_EQ(*module, id!("__main__")) != 0 => script_name()?,
        None => module.clone(),
    };
    Ok(Caller { filename, lineno, module, registry })
}

/// Turns `.pyc` into `.py`.
unsafe fn source_file_of(file: Owned) -> PyResult {
    let name = ready_units(*file)?;
    let ending = name.chars().rev().take(4).map(|ch| u8::try_from(ch).unwrap_or(0).to_ascii_lowercase());
    if ending.eq(b".pyc".iter().rev().copied()) { str_slice(*file, 0..name.len() - 1) } else { Ok(file) }
}

unsafe fn script_name() -> PyResult {
    let argv = PySys_GetObject(c"argv".as_ptr());
    if !argv.is_null() && PyList_Check(argv) && Py_SIZE(argv) > 0 {
        let script = Owned::new_ref(PyList_GET_ITEM(argv, 0));
        if is_true(*script)? {
            return Ok(script);
        }
    }
    Ok(Owned::new_ref(id!("__main__")))
}
