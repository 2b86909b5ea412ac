//! The compiler's entry points: source or a tree in, a code object out (parts of Python/pythonrun.c and compile.c).

mod host;
mod objects;
mod opcodes;

pub use host::RuntimeHost;
pub use objects::{ObjectMaker, constant_from_object, str_from_any_utf8, with_any_utf8};
pub use opcodes::new_fallback_dis_module;

use crate::compiler::peephole::{ConstantPool, optimize_units};
use crate::compiler::symtable::mangle;
use crate::compiler::{self, Options};
use crate::modules::ast::{PyAST_mod2obj, PyAST_obj2mod};
use crate::parser::error::{Error, Result};
use crate::parser::source::{decode_bytes, decode_script, translate_newlines};
use crate::parser::text::Name;
use crate::parser::tokenizer::Tokenizer;
use crate::parser::{self, Mode, ast::Mod};
use crate::python::*;

pub const PY_INVALID_STACK_EFFECT: c_int = c_int::MAX;

unsafe fn flag_bits(flags: *mut PyCompilerFlags) -> c_int {
    flags.as_ref().map_or(0, |flags| flags.cf_flags)
}

fn mode_of(start: c_int) -> Mode {
    match start {
        Py_single_input => Mode::Single,
        Py_eval_input => Mode::Eval,
        _ => Mode::Exec,
    }
}

/// How deep a tree may be: three nodes for each Python call that the recursion limit still allows.
pub unsafe fn max_tree_depth() -> usize {
    let calls_left = Py_GetRecursionLimit().saturating_sub((*PyThreadState_GET()).recursion_depth);
    3 * calls_left.max(0) as usize
}

fn parse_tokens(mut tokenizer: Tokenizer, mode: Mode, flags: c_int, host: &mut RuntimeHost) -> Result<Mod> {
    tokenizer.imply_dedent = flags & PyCF_DONT_IMPLY_DEDENT == 0;
    tokenizer.barry_as_flufl = flags & CodeFlags::FUTURE_BARRY_AS_BDFL.bits() != 0;
    parser::parse(tokenizer, mode, host)
}

pub unsafe fn refuse_null_bytes(source: &[u8]) -> PyResult<()> {
    memchr::memchr(0, source)
        .map_or(Ok(()), |_| raise!(PyExc_ValueError, "source code string cannot contain null bytes"))
}

/// Parses source that has no NUL.
pub fn parse_source(source: &[u8], mode: Mode, flags: c_int, host: &mut RuntimeHost) -> Result<Mod> {
    let text = if flags & PyCF_IGNORE_COOKIE != 0 {
        translate_newlines(source, mode)
    } else {
        decode_bytes(source, mode, host)?
    };
    parse_tokens(Tokenizer::from_string(text), mode, flags, host)
}

/// Code that is about to run; `*` lends the code object. CPython keeps the tree until the run ends, so that each
/// literal has one more reference meanwhile, which `sys.getrefcount` shows.
pub struct CodeToRun {
    code: Owned,
    _literals: Option<Vec<Owned>>,
}

impl std::ops::Deref for CodeToRun {
    type Target = *mut PyObject;

    fn deref(&self) -> &*mut PyObject {
        &self.code
    }
}

/// Takes a tree the rest of the way. The features that it imports from `__future__` are added to `flags`.
unsafe fn generate(
    tree: Mod,
    mut host: RuntimeHost,
    flags: *mut PyCompilerFlags,
    optimize: c_int,
    maker: &mut ObjectMaker,
) -> PyResult {
    let mut options = Options {
        optimize: if optimize == -1 { Py_OptimizeFlag } else { optimize },
        features: CodeFlags::from_bits_retain(flag_bits(flags)),
        max_depth: max_tree_depth(),
    };
    let code = compiler::compile(tree, &mut options, &mut host);
    if let Some(flags) = flags.as_mut() {
        flags.cf_flags = options.features.bits();
    }
    maker.code(&code.map_err(|error| host.raise(error))?, host.filename)
}

unsafe fn generate_to_run(tree: Result<Mod>, host: RuntimeHost, flags: *mut PyCompilerFlags) -> PyResult<CodeToRun> {
    let mut maker = ObjectMaker::default();
    maker.literals = Some(Vec::new());
    let code = generate(tree.map_err(|error| host.raise(error))?, host, flags, -1, &mut maker)?;
    Ok(CodeToRun { code, _literals: maker.literals })
}

/// Compiles source as `compile()` does. `flags` may be NULL, and `optimize` -1 for the default.
pub unsafe fn compile_source(
    source: &[u8],
    filename: *mut PyObject,
    start: c_int,
    flags: *mut PyCompilerFlags,
    optimize: c_int,
) -> PyResult {
    refuse_null_bytes(source)?;
    let mut host = RuntimeHost::new(filename);
    let tree = parse_source(source, mode_of(start), flag_bits(flags), &mut host).map_err(|error| host.raise(error))?;
    if flag_bits(flags) & PyCF_ONLY_AST != 0 {
        return PyAST_mod2obj(&tree);
    }
    generate(tree, host, flags, optimize, &mut ObjectMaker::default())
}

/// Compiles the source of `-c`, `exec` or `eval`.
pub unsafe fn compile_string(source: &CStr, start: c_int, flags: *mut PyCompilerFlags) -> PyResult<CodeToRun> {
    let mut host = RuntimeHost::new(id!("<string>"));
    generate_to_run(parse_source(source.to_bytes(), mode_of(start), flag_bits(flags), &mut host), host, flags)
}

/// Compiles the contents of a file that is run directly, whose errors of encoding and at its end read differently.
pub unsafe fn compile_script(
    source: &[u8],
    filename: *mut PyObject,
    start: c_int,
    flags: *mut PyCompilerFlags,
) -> PyResult<CodeToRun> {
    let mut host = RuntimeHost::new(filename);
    let name = with_any_utf8(filename, |name| String::from_utf8_lossy(name).into_owned())?;
    let tree = decode_script(source, &name, &mut host)
        .and_then(|text| parse_tokens(Tokenizer::from_script(text), mode_of(start), flag_bits(flags), &mut host));
    generate_to_run(tree, host, flags)
}

/// Reads and compiles one statement at the prompt. `next_line` is told whether the statement has begun, and gives a
/// line of UTF-8. `None`, from either, is the end of input.
pub unsafe fn compile_interactive(
    next_line: &mut dyn FnMut(bool) -> PyResult<Option<Vec<u8>>>,
    filename: *mut PyObject,
    flags: *mut PyCompilerFlags,
) -> PyResult<Option<CodeToRun>> {
    let mut host = RuntimeHost::new(filename);
    let mut read_line = |continuation| {
        let line = next_line(continuation).map_err(|_| Error::Host)?;
        Ok(line.map(|line| translate_newlines(&line, Mode::Single).into_owned()))
    };
    match parse_tokens(Tokenizer::from_prompt(&mut read_line), Mode::Single, flag_bits(flags), &mut host) {
        Err(error) if error.is_end_of_input() => Ok(None),
        tree => generate_to_run(tree, host, flags).map(Some),
    }
}

/// `compile()` of an `_ast` node.
pub unsafe fn compile_ast_object(
    node: *mut PyObject,
    filename: *mut PyObject,
    start: c_int,
    flags: *mut PyCompilerFlags,
    optimize: c_int,
) -> PyResult {
    if flag_bits(flags) & PyCF_ONLY_AST != 0 {
        return Ok(Owned::new_ref(node));
    }
    generate(
        PyAST_obj2mod(node, mode_of(start))?,
        RuntimeHost::new(filename),
        flags,
        optimize,
        &mut ObjectMaker::default(),
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_CompileStringObject(
    source: *const c_char,
    filename: *mut PyObject,
    start: c_int,
    flags: *mut PyCompilerFlags,
    optimize: c_int,
) -> *mut PyObject {
    compile_source(CStr::from_ptr(source).to_bytes(), filename, start, flags, optimize).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_CompileStringExFlags(
    source: *const c_char,
    filename: *const c_char,
    start: c_int,
    flags: *mut PyCompilerFlags,
    optimize: c_int,
) -> *mut PyObject {
    c_result(|| {
        Ok(Py_CompileStringObject(source, *PyUnicode_DecodeFSDefault(filename).owned()?, start, flags, optimize))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_CompileStringFlags(
    source: *const c_char,
    filename: *const c_char,
    start: c_int,
    flags: *mut PyCompilerFlags,
) -> *mut PyObject {
    Py_CompileStringExFlags(source, filename, start, flags, -1)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_CompileString(
    source: *const c_char,
    filename: *const c_char,
    start: c_int,
) -> *mut PyObject {
    Py_CompileStringFlags(source, filename, start, null_mut())
}

/// The name that `name` stands for within the class `class`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_Mangle(class: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if class.is_null() || !PyUnicode_Check(class) {
            return Ok(Owned::new_ref(name));
        }
        let to_name = |string| with_any_utf8(string, |text| Name::new(text));
        match mangle(Some(&to_name(class)?), &to_name(name)?) {
            std::borrow::Cow::Borrowed(_) => Ok(Owned::new_ref(name)),
            std::borrow::Cow::Owned(mangled) => str_from_any_utf8(&mangled),
        }
    })
}

/// For a jump, the effect of whichever way leaves more on the stack.
#[unsafe(no_mangle)]
pub extern "C" fn PyCompile_OpcodeStackEffect(opcode: c_int, argument: c_int) -> c_int {
    // The compiler adds and removes these two after it has measured the stack.
    let opcode = u8::try_from(opcode).ok().filter(|&opcode| opcode != opcode::NOP && opcode != opcode::EXTENDED_ARG);
    opcode.and_then(|opcode| opcode::stack_effect(opcode, argument, None)).unwrap_or(PY_INVALID_STACK_EFFECT)
}

/// A Python list of constants.
struct ListPool(*mut PyObject);

impl ConstantPool for ListPool {
    fn is_true(&mut self, index: usize) -> bool {
        unsafe { PyList_GetItem(self.0, index as Py_ssize_t).check().and_then(|item| is_true(item)).unwrap_or(false) }
    }

    fn add_tuple(&mut self, indices: &[usize]) -> Option<usize> {
        unsafe {
            let items: Option<Vec<_>> = indices.iter().map(|&index| list_items(self.0).get(index).copied()).collect();
            PyList_Append(self.0, *new_tuple(&items?).ok()?).check().ok()?;
            Some(Py_SIZE(self.0) as usize - 1)
        }
    }
}

/// The peephole pass. It appends to the list `consts`, and changes the bytes `lnotab` in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCode_Optimize(
    code: *mut PyObject,
    consts: *mut PyObject,
    _names: *mut PyObject,
    lnotab: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        no_error()?;
        let lnotab = std::slice::from_raw_parts_mut(PyBytes_AS_STRING(lnotab).cast(), Py_SIZE(lnotab) as usize);
        let optimized = optimize_units(bytes_slice(code).as_chunks().0, lnotab, &mut ListPool(consts));
        no_error()?;
        optimized.map_or_else(|| Ok(Owned::new_ref(code)), |units| new_bytes(units.as_flattened()))
    })
}
