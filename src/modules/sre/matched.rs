//! `re.Match` (Modules/_sre.c).

use super::pattern::PatternObject;
use super::subject::{Pass, Subject};
use super::{call_re, copy, deepcopy};
use crate::python::*;

/// The start and end of a group, or twice -1 if it took no part in the match.
type Span = [Py_ssize_t; 2];

#[repr(C)]
struct MatchObject {
    ob_base: PyVarObject,
    string: *mut PyObject,
    /// The tuple of spans, once it has been asked for.
    regs: *mut PyObject,
    pattern: *mut PatternObject,
    pos: Py_ssize_t,
    endpos: Py_ssize_t,
    /// -1 if no group has matched.
    lastindex: Py_ssize_t,
    /// The number of spans, which counts the whole match as group 0.
    groups: Py_ssize_t,
    mark: [Py_ssize_t; 1],
}

#[inline(always)]
unsafe fn span_place(matched: *mut MatchObject, group: Py_ssize_t) -> *mut Span {
    (&raw mut (*matched).mark).cast::<Span>().offset(group)
}

/// The latest match of a pass.
pub(super) unsafe fn pattern_new_match(pass: &Pass) -> PyResult {
    let groups = (*pass.pattern).groups + 1;
    let matched = _PyObject_NewVar(&raw mut Match_Type, 2 * groups).cast::<MatchObject>().check()?;
    matched.write(MatchObject {
        ob_base: (*matched).ob_base,
        string: Py_NewRef(*pass.subject.object),
        regs: null_mut(),
        pattern: Py_NewRef(pass.pattern),
        pos: pass.pos as Py_ssize_t,
        endpos: pass.endpos as Py_ssize_t,
        lastindex: pass.last_group().map_or(-1, |group| group as Py_ssize_t),
        groups,
        mark: [0],
    });
    for group in 0..groups {
        *span_place(matched, group) =
            pass.group(group as usize).map_or([-1; 2], |span| [span.start as Py_ssize_t, span.end as Py_ssize_t]);
    }
    Ok(Owned::steal(matched))
}

unsafe fn match_dealloc(matched: *mut MatchObject) {
    Py_XDECREF((*matched).regs);
    Py_DECREF((*matched).string);
    Py_DECREF((*matched).pattern);
    PyObject_Free(matched.cast());
}

pub(super) unsafe fn try_tuple(size: Py_ssize_t, item: impl Fn(Py_ssize_t) -> PyResult) -> PyResult {
    let tuple = PyTuple_New(size).owned()?;
    for index in 0..size {
        PyTuple_SET_ITEM(*tuple, index, item(index)?.into_raw());
    }
    Ok(tuple)
}

/// The number of the group that a number or name stands for. NULL is the whole match.
#[inline]
unsafe fn match_getindex(matched: *mut MatchObject, key: *mut PyObject) -> PyResult<Py_ssize_t> {
    let names = (*(*matched).pattern).groupindex;
    let index = if key.is_null() {
        Some(0)
    } else if PyLong_Check(key) {
        medium_value(key).map(|index| index as Py_ssize_t)
    } else if PyIndex_Check(key) {
        Some(PyNumber_AsSsize_t(key, null_mut()).or_raised()?)
    } else {
        let number = if names.is_null() { null_mut() } else { PyDict_GetItem(names, key) };
        (!number.is_null() && PyLong_Check(number))
            .then(|| medium_value(number))
            .flatten()
            .map(|index| index as Py_ssize_t)
    };
    index
        .filter(|index| (0..(*matched).groups).contains(index))
        .ok_or_else(|| raise!(PyExc_IndexError, "no such group"))
}

unsafe fn match_getslice_by_index(matched: *mut MatchObject, group: Py_ssize_t, default: *mut PyObject) -> PyResult {
    match *span_place(matched, group) {
        [-1, _] => Ok(Owned::new_ref(default)),
        [start, end] if PyUnicode_Check((*matched).string) => {
            str_slice((*matched).string, start as usize..end as usize)
        }
        [start, end] => Subject::new((*matched).string)?.slice(start as usize..end as usize),
    }
}

unsafe fn match_getitem(matched: *mut MatchObject, key: *mut PyObject) -> PyResult {
    match_getslice_by_index(matched, match_getindex(matched, key)?, Py_None())
}

unsafe fn match_group(matched: *mut MatchObject, keys: &[*mut PyObject]) -> PyResult {
    match *keys {
        [] => match_getitem(matched, null_mut()),
        [key] => match_getitem(matched, key),
        _ => try_tuple(keys.len() as Py_ssize_t, |index| match_getitem(matched, keys[index as usize])),
    }
}

unsafe fn match_groups(matched: *mut MatchObject, default: *mut PyObject) -> PyResult {
    try_tuple((*matched).groups - 1, |index| match_getslice_by_index(matched, index + 1, default))
}

unsafe fn match_groupdict(matched: *mut MatchObject, default: *mut PyObject) -> PyResult {
    let (names, dict) = ((*(*matched).pattern).groupindex, PyDict_New().owned()?);
    for (name, _) in (!names.is_null()).then(|| dict_pairs(names)).into_iter().flatten() {
        let name = Owned::new_ref(name);
        let text = match_getslice_by_index(matched, match_getindex(matched, *name)?, default)?;
        PyDict_SetItem(*dict, *name, *text).check()?;
    }
    Ok(dict)
}

unsafe fn match_span(matched: *mut MatchObject, key: *mut PyObject) -> PyResult<(Py_ssize_t, Py_ssize_t)> {
    Ok((*span_place(matched, match_getindex(matched, key)?)).into())
}

unsafe fn match_start(matched: *mut MatchObject, key: *mut PyObject) -> PyResult<Py_ssize_t> {
    Ok(match_span(matched, key)?.0)
}

unsafe fn match_end(matched: *mut MatchObject, key: *mut PyObject) -> PyResult<Py_ssize_t> {
    Ok(match_span(matched, key)?.1)
}

unsafe fn match_expand(matched: *mut MatchObject, template: *mut PyObject) -> PyResult {
    call_re(id!("_expand"), &[(*matched).pattern.cast(), matched.cast(), template])
}

unsafe fn match_lastindex_get(matched: *mut MatchObject) -> Option<Py_ssize_t> {
    Some((*matched).lastindex).filter(|&group| group >= 0)
}

unsafe fn match_lastgroup_get(matched: *mut MatchObject) -> Option<Owned> {
    let names = Some((*(*matched).pattern).indexgroup).filter(|names| !names.is_null())?;
    tuple_items(names).get((*matched).lastindex as usize).map(|&name| Owned::new_ref(name))
}

unsafe fn match_regs_get(matched: *mut MatchObject) -> PyResult {
    if (*matched).regs.is_null() {
        let regs = try_tuple((*matched).groups, |group| <(_, _)>::from(*span_place(matched, group)).into_py())?;
        Py_XSETREF(&raw mut (*matched).regs, regs.into_raw());
    }
    Ok(Owned::new_ref((*matched).regs))
}

unsafe fn match_repr(matched: *mut MatchObject) -> PyResult {
    let (span, text) = (match_span(matched, null_mut())?, match_getitem(matched, null_mut())?);
    text!("<{} object; span={span:?}, match={:.50}>", type_name(matched), Repr(*text))
}

pub(super) static mut Match_Type: PyTypeObject = PyTypeObject {
    tp_itemsize: size_of::<Py_ssize_t>() as Py_ssize_t,
    tp_dealloc: destructor!(match_dealloc),
    tp_repr: reprfunc!(match_repr),
    tp_as_mapping: static_table!(PyMappingMethods { mp_subscript: binaryfunc!(match_getitem) }),
    tp_doc: c"Where a regular expression and its groups matched. It is always true.".as_ptr(),
    tp_methods: methods![
        match_group: "group(*groups)", "Return the text of the match, of one group, or a tuple for several.";
        match_start: "start($self, group=0, /)", "Return where a group starts.";
        match_end: "end($self, group=0, /)", "Return where a group ends.";
        match_span: "span($self, group=0, /)", "Return where a group starts and ends.";
        match_groups: "groups($self, /, default=None)", "Return the text of every group.";
        match_groupdict: "groupdict($self, /, default=None)", "Return the text of every named group, by name.";
        match_expand: "expand($self, /, template)", "Fill in a template as sub does.";
        copy: "__copy__($self, /)", "Return the match itself.";
        deepcopy: "__deepcopy__($self, memo, /)", "Return the match itself.";
    ],
    tp_members: members![MatchObject:
        "string" => string: T_OBJECT | READONLY, "The text that was searched.";
        "re" => pattern: T_OBJECT | READONLY, "The pattern that matched.";
        "pos" => pos: T_PYSSIZET | READONLY, "Where the search started.";
        "endpos" => endpos: T_PYSSIZET | READONLY, "Where the search had to end.";
    ],
    tp_getset: getsets![
        "lastindex" => match_lastindex_get, "The number of the group that closed last.";
        "lastgroup" => match_lastgroup_get, "The name of the group that closed last.";
        "regs" => match_regs_get, "The span of the match and of every group.";
    ],
    ..PyTypeObject::new::<MatchObject>(c"re.Match")
};
