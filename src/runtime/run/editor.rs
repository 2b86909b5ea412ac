//! Line editing, history and completion at the prompt, for when the library's `readline` has not taken over.

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::readline::reader_result;
use crate::python::*;

const HISTORY_LENGTH: usize = 1000;
const INDENT: &str = "    ";
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

struct NameCompleter;

impl rustyline::Helper for NameCompleter {}
impl rustyline::highlight::Highlighter for NameCompleter {}
impl rustyline::validate::Validator for NameCompleter {}
impl rustyline::hint::Hinter for NameCompleter {
    type Hint = String;
}

impl Completer for NameCompleter {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..cursor];
        if before.trim().is_empty() {
            return Ok((cursor, vec![INDENT.into()]));
        }
        let dotted = &before[before.trim_end_matches(|ch: char| ch.is_alphanumeric() || "._".contains(ch)).len()..];
        let (owner, typed) = dotted.rsplit_once('.').map_or((None, dotted), |(owner, typed)| (Some(owner), typed));
        let mut names =
            unsafe { with_reader_gil(|| visible_names(owner).inspect_err(|_| PyErr_Clear()).unwrap_or_default()) };
        names.retain(|name| name.starts_with(typed) && (!typed.is_empty() || !name.starts_with('_')));
        names.sort();
        names.dedup();
        Ok((cursor - typed.len(), names))
    }
}

/// The attributes of a dotted name, or the names in scope at the prompt.
unsafe fn visible_names(owner: Option<&str>) -> PyResult<Vec<String>> {
    let scopes = [main_globals()?, Owned::new_ref(PyEval_GetBuiltins())];
    let strings = |names: &Owned| -> PyResult<Vec<String>> {
        iterate(**names)?.map(|name| Ok(utf8_str(*name?)?.into())).collect()
    };
    let Some(owner) = owner else {
        return Ok(
            [strings(&scopes[0])?, strings(&scopes[1])?, KEYWORDS.split(' ').map(String::from).collect()].concat()
        );
    };
    let (first, attributes) = owner.split_once('.').unwrap_or((owner, ""));
    let first = new_str(first)?;
    let Some(root) = scopes.iter().find_map(|scope| Owned::new_ref_or_none(PyDict_GetItem(**scope, *first))) else {
        return Ok(Vec::new());
    };
    let object = attributes.split_terminator('.').try_fold(root, |object, name| getattr(*object, *new_str(name)?))?;
    strings(&PyObject_Dir(*object).owned()?)
}

type LineEditor = Editor<NameCompleter, FileHistory>;

fn history_file() -> Option<std::path::PathBuf> {
    let folder = user_data_folder()?;
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

fn new_editor() -> rustyline::Result<LineEditor> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH)?;
    // A pasted block must reach the parser line by line.
    let mut editor = Editor::with_config(config.bracketed_paste(false).build())?;
    editor.set_helper(Some(NameCompleter));
    history_file().map(|file| editor.load_history(&file));
    Ok(editor)
}

static mut EDITOR: Option<LineEditor> = None;

unsafe extern "C" fn edit_line(input: *mut libc::FILE, output: *mut libc::FILE, prompt: *const c_char) -> *mut c_char {
    let Some(editor) = EDITOR.as_mut() else { return PyOS_StdioReadline(input, output, prompt) };
    libc::fflush(output);
    PyOS_InputHook.map(|hook| hook());
    match editor.readline(&*CStr::from_ptr(prompt).to_string_lossy()) {
        Ok(line) => {
            if editor.add_history_entry(&line).unwrap_or(false) {
                history_file().map(|file| editor.append_history(&file));
            }
            reader_result((line + "\n").as_bytes())
        }
        Err(ReadlineError::Interrupted) => null_mut(),
        Err(ReadlineError::Eof) => reader_result(b""),
        Err(_) => PyOS_StdioReadline(input, output, prompt),
    }
}

pub(crate) unsafe fn install_line_editor() {
    if PyOS_ReadlineFunctionPointer.is_none() && libc::isatty(libc::STDIN_FILENO) != 0 {
        EDITOR = new_editor().ok();
        PyOS_ReadlineFunctionPointer = Some(edit_line);
    }
}
