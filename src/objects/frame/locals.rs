//! Copying between a frame's variables and its `f_locals` mapping (Objects/frameobject.c).

use crate::python::*;

/// Each variable's name, and the place that holds its value: a slot of the frame, or the inside of a cell. It
/// is NULL for a cell that `frame.clear()` has dropped.
///
/// As in CPython, each kind comes last to first, which shows in the order of `locals()`.
unsafe fn named_variables(frame: *mut PyFrameObject) -> impl Iterator<Item = (*mut PyObject, *mut *mut PyObject)> {
    let PyCodeObject { co_varnames, co_cellvars, co_freevars, co_nlocals, co_flags, .. } = *(*frame).f_code;
    let slots = frame_fast_locals(frame);
    let locals = tuple_items(co_varnames).iter().take(co_nlocals as usize).enumerate().rev();
    let in_cells = move |names: &'static [*mut PyObject], first: usize| {
        names.iter().enumerate().rev().map(move |(index, &name)| {
            let cell = (*slots.add(first + index)).cast::<PyCellObject>();
            (name, if cell.is_null() { null_mut() } else { &raw mut (*cell).ob_ref })
        })
    };
    // A class body's free variables belong to the function around it, and must not become class attributes.
    let free = if co_flags.contains(CodeFlags::OPTIMIZED) { tuple_items(co_freevars) } else { &[] };
    locals
        .map(move |(index, &name)| (name, slots.add(index)))
        .chain(in_cells(tuple_items(co_cellvars), co_nlocals as usize))
        .chain(in_cells(free, co_nlocals as usize + Py_SIZE(co_cellvars) as usize))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_FastToLocalsWithError(frame: *mut PyFrameObject) -> c_int {
    c_result(|| {
        if frame.is_null() {
            return bad_internal_call();
        }
        if (*frame).f_locals.is_null() {
            (*frame).f_locals = PyDict_New().check()?;
        }
        let locals = (*frame).f_locals;
        named_variables(frame).try_for_each(|(name, place)| {
            let value = place.as_ref().map_or(null_mut(), |&value| value);
            let is_plain = PyDict_CheckExact(locals) && PyUnicode_CheckExact(name);
            if is_plain && DictItem::peek(locals, name).is_some_and(|item| item.value() == value) {
                return Ok(());
            }
            match Owned::new_ref_or_none(value) {
                Some(value) => PyObject_SetItem(locals, name, *value).status()?,
                None if PyDict_CheckExact(locals) && PyDict_GetItem(locals, name).is_null() => {}
                None => PyObject_DelItem(locals, name).status().or_else(|_| swallow(PyExc_KeyError))?,
            }
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_FastToLocals(frame: *mut PyFrameObject) {
    if PyFrame_FastToLocalsWithError(frame) < 0 {
        PyErr_Clear();
    }
}

/// With `clear`, a variable that the mapping lacks becomes unbound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_LocalsToFast(frame: *mut PyFrameObject, clear: c_int) {
    if frame.is_null() || (*frame).f_locals.is_null() {
        return;
    }
    let (pending, locals) = (FetchedError::take(), (*frame).f_locals);
    for (name, place) in named_variables(frame).filter(|(_, place)| !place.is_null()) {
        let value = if PyDict_CheckExact(locals) {
            Py_XNewRef(PyDict_GetItem(locals, name))
        } else {
            PyObject_GetItem(locals, name)
        };
        PyErr_Clear();
        if !value.is_null() || clear != 0 {
            Py_XSETREF(place, value);
        }
    }
    pending.restore();
}
