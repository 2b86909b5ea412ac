//! `SyntaxError`, and its advice for Python 2's `print` and `exec` statements (Objects/exceptions.c).

use super::*;

unsafe fn SyntaxError_init(error: *mut PySyntaxErrorObject, args: &[*mut PyObject]) -> PyResult<()> {
    if let Some(&message) = args.first() {
        set_field(&raw mut (*error).msg, message);
    }
    let &[_, details] = args else { return Ok(()) };
    let details = PySequence_Tuple(details).owned()?;
    let &[filename, line, offset, text] = tuple_items(*details) else {
        return raise!(PyExc_IndexError, "tuple index out of range");
    };
    set_field(&raw mut (*error).filename, filename);
    set_field(&raw mut (*error).lineno, line);
    set_field(&raw mut (*error).offset, offset);
    set_field(&raw mut (*error).text, text);
    if Py_TYPE(error) == PyExc_SyntaxError.cast()
        && PyUnicode_Check(text)
        && let Some(advice) = missing_parentheses_advice(text)?
    {
        set_field(&raw mut (*error).msg, *advice);
    }
    Ok(())
}

/// The statement may begin the line, or follow its first colon. A line with a parenthesis gets no advice.
unsafe fn missing_parentheses_advice(text: *mut PyObject) -> PyResult<Option<Owned>> {
    // One character stands for each code point, so that positions carry over.
    let line: Vec<char> = ready_units(text)?.chars().map(|code| char::from_u32(code).unwrap_or('?')).collect();
    if line.contains(&'(') {
        return Ok(None);
    }
    let after_colon = line.iter().position(|&ch| ch == ':').map(|colon| colon + 1);
    for start in std::iter::once(0).chain(after_colon) {
        let start = start + line[start..].iter().take_while(|&&ch| crate::algo::unicode::is_space(ch.into())).count();
        let begins_with = |word: &str| line[start..].iter().copied().take(word.len()).eq(word.chars());
        if begins_with("exec ") {
            return new_str("Missing parentheses in call to 'exec'").map(Some);
        }
        if begins_with("print ") {
            return print_advice(text, &line, start + "print ".len()).map(Some);
        }
    }
    Ok(None)
}

unsafe fn print_advice(text: *mut PyObject, line: &[char], start: usize) -> PyResult {
    let is_content = |&index: &usize| !" \t\r\n".contains(line[index]);
    let statement = start..(start..line.len()).find(|&index| line[index] == ';').unwrap_or(line.len());
    let first = statement.clone().find(is_content).unwrap_or(start);
    let end = statement.rev().find(is_content).map_or(start, |last| last + 1);
    let operands = PyUnicode_Substring(text, first as Py_ssize_t, end as Py_ssize_t).owned()?;
    let ending = if line[first..end].last() == Some(&',') { " end=\" \"" } else { "" };
    text!("Missing parentheses in call to 'print'. Did you mean print({}{ending})?", Chars(*operands))
}

unsafe fn my_basename(path: *mut PyObject) -> PyResult {
    let start = ready_units(path)?.chars().rposition(|code| code == u32::from('/')).map_or(0, |slash| slash + 1);
    PyUnicode_Substring(path, start as Py_ssize_t, PyUnicode_GET_LENGTH(path)).owned()
}

unsafe fn SyntaxError_str(error: *mut PySyntaxErrorObject) -> PyResult {
    let [held, path, line] = [(*error).msg, (*error).filename, (*error).lineno].map(|it| Owned::new_ref(or_none(it)));
    let file = PyUnicode_Check(*path).then(|| my_basename(*path)).transpose()?;
    let line = PyLong_CheckExact(*line).then(|| PyLong_AsLongAndOverflow(*line, &mut 0));
    let message = Str(*held);
    match (file, line) {
        (Some(file), Some(line)) => text!("{message} ({}, line {line})", Chars(*file)),
        (Some(file), None) => text!("{message} ({})", Chars(*file)),
        (None, Some(line)) => text!("{message} (line {line})"),
        (None, None) => PyObject_Str(*held).owned(),
    }
}

pub(super) const SYNTAX_ERROR: PyTypeObject = PyTypeObject {
    tp_str: reprfunc!(SyntaxError_str),
    tp_members: members![PySyntaxErrorObject:
        "msg" => msg: T_OBJECT, "The message.";
        "filename" => filename: T_OBJECT, "The file that has the error.";
        "lineno" => lineno: T_OBJECT, "The line, counted from 1.";
        "offset" => offset: T_OBJECT, "The column, counted from 1.";
        "text" => text: T_OBJECT, "The source text of the line.";
        "print_file_and_line" => print_file_and_line: T_OBJECT, "Its presence makes a traceback show the line.";
    ],
    tp_init: exception_init!(|error: PySyntaxErrorObject, args| SyntaxError_init(error, tuple_items(args))),
    ..exception_kind!(PySyntaxErrorObject: msg, filename, lineno, offset, text, print_file_and_line)
};
