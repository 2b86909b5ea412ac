//! `re.Pattern` (Modules/_sre.c).

use super::matched::pattern_new_match;
use super::scanner::pattern_scanner;
use super::subject::{Pass, Subject};
use super::substitute::{pattern_sub, pattern_subn};
use super::{Process, copy, deepcopy};
use crate::algo::regex::{Mode, Program};
use crate::python::*;

#[repr(C)]
pub(super) struct PatternObject {
    /// Its size is the number of code words.
    ob_base: PyVarObject,
    pub groups: Py_ssize_t,
    /// A dict from names to group numbers, or NULL if no group has a name.
    pub groupindex: *mut PyObject,
    /// A tuple of the name or `None` of each group, or NULL likewise.
    pub indexgroup: *mut PyObject,
    pattern: *mut PyObject,
    flags: c_int,
    weakreflist: *mut PyObject,
    /// `None` for a pattern without source, which takes either kind of text.
    pub is_bytes: Option<bool>,
    pub program: *mut Program,
    code: [u32; 1],
}

/// The flags in the order of their bits.
const FLAG_NAMES: [&str; 9] =
    ["TEMPLATE", "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"];
const LOCALE: c_int = 1 << 2;
const UNICODE: c_int = 1 << 5;
const ASCII: c_int = 1 << 8;

unsafe fn code_of<'a>(pattern: *mut PatternObject) -> &'a [u32] {
    c_slice((&raw const (*pattern).code).cast(), Py_SIZE(pattern))
}

pub(super) unsafe fn compile(
    _: *mut PyObject,
    source: *mut PyObject,
    flags: c_int,
    code: ListArg,
    groups: Py_ssize_t,
    groupindex: DictArg,
    indexgroup: TupleArg,
) -> PyResult {
    let mut words = vec_with_capacity(Py_SIZE(*code) as usize)?;
    for &word in list_items(*code) {
        let Ok(word) = u32::try_from(PyLong_AsUnsignedLong(word).or_raised()?) else {
            return raise!(PyExc_OverflowError, "regular expression code size limit exceeded");
        };
        words.push(word);
    }
    let is_bytes = (source != Py_None()).then(|| Subject::new(source)).transpose()?.map(|source| source.is_bytes);
    let Ok(program) = Program::new(&words, groups as usize, &Process) else {
        no_error()?;
        return raise!(PyExc_RuntimeError, "invalid SRE code");
    };
    let pattern = _PyObject_NewVar(&raw mut Pattern_Type, words.len() as Py_ssize_t).cast::<PatternObject>().check()?;
    let if_named = |table| if PyDict_GET_SIZE(*groupindex) > 0 { Py_NewRef(table) } else { null_mut() };
    pattern.write(PatternObject {
        ob_base: (*pattern).ob_base,
        groups,
        groupindex: if_named(*groupindex),
        indexgroup: if_named(*indexgroup),
        pattern: Py_NewRef(source),
        flags,
        weakreflist: null_mut(),
        is_bytes,
        program: Box::into_raw(Box::new(program)),
        code: [0],
    });
    (&raw mut (*pattern).code).cast::<u32>().copy_from_nonoverlapping(words.as_ptr(), words.len());
    Ok(Owned::steal(pattern))
}

unsafe fn pattern_dealloc(pattern: *mut PatternObject) {
    if !(*pattern).weakreflist.is_null() {
        PyObject_ClearWeakRefs(pattern.cast());
    }
    drop(Box::from_raw((*pattern).program));
    [(*pattern).pattern, (*pattern).groupindex, (*pattern).indexgroup].into_iter().for_each(|field| Py_XDECREF(field));
    PyObject_Free(pattern.cast());
}

macro_rules! single_matches {
    ($($name:ident: $mode:ident,)*) => {$(
        unsafe fn $name(pattern: *mut PatternObject, string: *mut PyObject, pos: Py_ssize_t, endpos: Py_ssize_t) -> PyResult {
            let mut pass = Pass::new(pattern, string, pos, endpos)?;
            if pass.advance(Mode::$mode)? { pattern_new_match(&pass) } else { Ok(Owned::none()) }
        }
    )*};
}

single_matches! {
    pattern_match: Match,
    pattern_fullmatch: FullMatch,
    pattern_search: Search,
}

unsafe fn pattern_findall(
    pattern: *mut PatternObject,
    string: *mut PyObject,
    pos: Py_ssize_t,
    endpos: Py_ssize_t,
) -> PyResult {
    let (mut pass, list) = (Pass::new(pattern, string, pos, endpos)?, PyList_New(0).owned()?);
    while pass.advance(Mode::Search)? {
        let text_of = |number: Py_ssize_t| pass.subject.slice(pass.group(number as usize).unwrap_or(0..0));
        let item = match (*pattern).groups {
            groups @ (0 | 1) => text_of(groups)?,
            groups => super::matched::try_tuple(groups, |index| text_of(index + 1))?,
        };
        PyList_Append(*list, *item).check()?;
    }
    Ok(list)
}

unsafe fn pattern_finditer(
    pattern: *mut PatternObject,
    string: *mut PyObject,
    pos: Py_ssize_t,
    endpos: Py_ssize_t,
) -> PyResult {
    let search = getattr(*pattern_scanner(pattern, string, pos, endpos)?, id!("search"))?;
    PyCallIter_New(*search, Py_None()).owned()
}

unsafe fn pattern_split(pattern: *mut PatternObject, string: *mut PyObject, maxsplit: Py_ssize_t) -> PyResult {
    let (mut pass, list) = (Pass::new(pattern, string, 0, PY_SSIZE_T_MAX)?, PyList_New(0).owned()?);
    let append = |item: PyResult| PyList_Append(*list, *item?).status();
    let (mut count, mut last) = (0, 0);
    while (maxsplit == 0 || count < maxsplit) && pass.advance(Mode::Search)? {
        append(pass.subject.slice(last..pass.span.start))?;
        for number in 1..=(*pattern).groups as usize {
            append(pass.group(number).map(|span| pass.subject.slice(span)).into_py())?;
        }
        (count, last) = (count + 1, pass.span.end);
    }
    append(pass.subject.slice(last..pass.endpos))?;
    Ok(list)
}

unsafe fn pattern_repr(pattern: *mut PatternObject) -> PyResult {
    let mut flags = (*pattern).flags;
    if (*pattern).is_bytes == Some(false) && flags & (LOCALE | UNICODE | ASCII) == UNICODE {
        flags &= !UNICODE;
    }
    let named =
        FLAG_NAMES.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0).map(|(_, name)| format!("re.{name}"));
    let unnamed = Some(flags & (-1 << FLAG_NAMES.len())).filter(|&bits| bits != 0).map(|bits| format!("{bits:#x}"));
    let names = named.chain(unnamed).collect::<Vec<_>>().join("|");
    text!("re.compile({:.200}{}{names})", Repr((*pattern).pattern), if flags == 0 { "" } else { ", " })
}

unsafe fn pattern_hash(pattern: *mut PatternObject) -> PyResult<Py_hash_t> {
    let code = code_of(pattern);
    let hash = PyObject_Hash((*pattern).pattern).or_raised()?
        ^ _Py_HashBytes(code.as_ptr().cast(), size_of_val(code) as Py_ssize_t)
        ^ (*pattern).flags as Py_hash_t
        ^ (*pattern).is_bytes.map_or(-1, Py_hash_t::from)
        ^ Py_SIZE(pattern);
    Ok(if hash == -1 { -2 } else { hash })
}

unsafe fn pattern_richcompare(left: *mut PatternObject, right: *mut PyObject, op: c_int) -> PyResult {
    if Py_TYPE(right) != Py_TYPE(left) || !matches!(op, Py_EQ | Py_NE) {
        return Ok(Owned::not_implemented());
    }
    // The same source gives different code in another locale.
    let essence = |pattern: *mut PatternObject| ((*pattern).flags, (*pattern).is_bytes, code_of(pattern));
    let right = right.cast::<PatternObject>();
    let equal = essence(left) == essence(right) && same_or_equal((*left).pattern, (*right).pattern)?;
    (equal == (op == Py_EQ)).into_py()
}

unsafe fn pattern_groupindex(pattern: *mut PatternObject) -> *mut PyObject {
    if (*pattern).groupindex.is_null() { PyDict_New() } else { PyDictProxy_New((*pattern).groupindex) }
}

pub(super) static mut Pattern_Type: PyTypeObject = PyTypeObject {
    tp_itemsize: size_of::<u32>() as Py_ssize_t,
    tp_dealloc: destructor!(pattern_dealloc),
    tp_repr: reprfunc!(pattern_repr),
    tp_hash: hashfunc!(pattern_hash),
    tp_doc: c"A compiled regular expression.".as_ptr(),
    tp_richcompare: richcmpfunc!(pattern_richcompare),
    tp_weaklistoffset: field_offset!(PatternObject, weakreflist),
    tp_methods: methods![
        pattern_match: "match($self, /, string, pos=0, endpos=sys.maxsize)", "Match at the start of the string.";
        pattern_fullmatch: "fullmatch($self, /, string, pos=0, endpos=sys.maxsize)", "Match the whole string.";
        pattern_search: "search($self, /, string, pos=0, endpos=sys.maxsize)", "Return the first match, or None.";
        pattern_sub: "sub($self, /, repl, string, count=0)", "Return the string with its matches replaced.";
        pattern_subn: "subn($self, /, repl, string, count=0)", "Like sub, and also return how many were replaced.";
        pattern_findall: "findall($self, /, string, pos=0, endpos=sys.maxsize)", "Return the groups of every match.";
        pattern_split: "split($self, /, string, maxsplit=0)", "Return the pieces between matches, and their groups.";
        pattern_finditer: "finditer($self, /, string, pos=0, endpos=sys.maxsize)", "Iterate over the matches.";
        pattern_scanner: "scanner($self, /, string, pos=0, endpos=sys.maxsize)", "Return a source of successive matches.";
        copy: "__copy__($self, /)", "Return the pattern itself.";
        deepcopy: "__deepcopy__($self, memo, /)", "Return the pattern itself.";
    ],
    tp_members: members![PatternObject:
        "pattern" => pattern: T_OBJECT | READONLY, "The source of the pattern.";
        "flags" => flags: T_INT | READONLY, "The flags that it was compiled with.";
        "groups" => groups: T_PYSSIZET | READONLY, "The number of capturing groups.";
    ],
    tp_getset: getsets!["groupindex" => pattern_groupindex, "The number of each named group.";],
    ..PyTypeObject::new::<PatternObject>(c"re.Pattern")
};
