//! Code objects: their creation, line tables and extra slots (Objects/codeobject.c).

mod protocols;

pub use protocols::*;

use crate::python::*;

/// What `co_extra` points to: one slot for each tool that has asked for an index.
type ExtraSlots = Vec<*mut c_void>;

unsafe fn all_name_chars(string: *mut PyObject) -> bool {
    ascii_str(string).is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'))
}

unsafe fn intern_strings(names: *mut PyObject) -> PyResult<()> {
    for index in 0..Py_SIZE(names) {
        let name = _PyTuple_ITEMS(names).offset(index);
        if (*name).is_null() || !PyUnicode_CheckExact(*name) {
            return raise!(PyExc_SystemError, "non-string found in code slot");
        }
        if PyUnicode_CHECK_INTERNED(*name) == 0 {
            PyUnicode_InternInPlace(name);
        }
    }
    Ok(())
}

/// Interns the strings in a tuple that look like names. Returns whether any of its items was replaced.
unsafe fn intern_string_constants(tuple: *mut PyObject) -> PyResult<bool> {
    check_native_stack(c" while interning constants")?;
    let mut modified = false;
    for index in (0..Py_SIZE(tuple)).rev() {
        let place = _PyTuple_ITEMS(tuple).offset(index);
        let item = *place;
        if PyUnicode_CheckExact(item) {
            PyUnicode_READY(item).check()?;
            if PyUnicode_CHECK_INTERNED(item) == 0 && all_name_chars(item) {
                PyUnicode_InternInPlace(place);
            }
        } else if PyTuple_CheckExact(item) {
            intern_string_constants(item)?;
        } else if PyFrozenSet_CheckExact(item) {
            let items = PySequence_Tuple(item).owned()?;
            if intern_string_constants(*items)? {
                Py_SETREF(place, PyFrozenSet_New(*items).check()?);
            }
        }
        modified |= *place != item;
    }
    Ok(modified)
}

/// For each cell, the parameter that it starts out with. NULL if no parameter is a cell.
unsafe fn map_cells_to_arguments(cellvars: *mut PyObject, parameters: &[*mut PyObject]) -> PyResult<*mut Py_ssize_t> {
    // Both are interned, so equal names are identical.
    let cells = tuple_items(cellvars);
    if !cells.iter().any(|cell| parameters.contains(cell)) {
        return Ok(null_mut());
    }
    let map = PyMem_Malloc(size_of_val(cells)).cast::<Py_ssize_t>();
    if map.is_null() {
        return no_memory();
    }
    for (index, cell) in cells.iter().enumerate() {
        let position = parameters.iter().position(|parameter| parameter == cell);
        *map.add(index) = position.map_or(CO_CELL_NOT_AN_ARG, |position| position as Py_ssize_t);
    }
    Ok(map)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCode_New(
    argcount: c_int,
    kwonlyargcount: c_int,
    nlocals: c_int,
    stacksize: c_int,
    flags: c_int,
    code: *mut PyObject,
    consts: *mut PyObject,
    names: *mut PyObject,
    varnames: *mut PyObject,
    freevars: *mut PyObject,
    cellvars: *mut PyObject,
    filename: *mut PyObject,
    name: *mut PyObject,
    firstlineno: c_int,
    lnotab: *mut PyObject,
) -> *mut PyCodeObject {
    let sound = [argcount, kwonlyargcount, nlocals].iter().all(|&count| count >= 0)
        && [code, lnotab].iter().all(|&bytes| !bytes.is_null() && PyBytes_Check(bytes))
        && [consts, names, varnames, freevars, cellvars].iter().all(|&tuple| !tuple.is_null() && PyTuple_Check(tuple))
        && [filename, name].iter().all(|&string| !string.is_null() && PyUnicode_Check(string));
    if !sound {
        return bad_internal_call();
    }
    c_result(|| {
        PyUnicode_READY(filename).check()?;
        PyUnicode_READY(name).check()?;
        [names, varnames, freevars, cellvars].into_iter().try_for_each(|names| intern_strings(names))?;
        intern_string_constants(consts)?;
        let mut flags = CodeFlags::from_bits_retain(flags);
        flags.set(CodeFlags::NOFREE, Py_SIZE(freevars) == 0 && Py_SIZE(cellvars) == 0);
        let starred = (flags & (CodeFlags::VARARGS | CodeFlags::VARKEYWORDS)).bits().count_ones();
        let Some(parameters) =
            tuple_items(varnames).get(..argcount as usize + kwonlyargcount as usize + starred as usize)
        else {
            return raise!(PyExc_ValueError, "code: varnames is too small");
        };
        let cell2arg = map_cells_to_arguments(cellvars, parameters)?;
        let object = PyObject_Calloc(1, size_of::<CodeWithPrivate>()).cast::<PyCodeObject>();
        if object.is_null() {
            PyMem_Free(cell2arg.cast());
            return no_memory();
        }
        object.write(PyCodeObject {
            co_argcount: argcount,
            co_kwonlyargcount: kwonlyargcount,
            co_nlocals: nlocals,
            co_stacksize: stacksize,
            co_flags: flags,
            co_firstlineno: firstlineno,
            co_code: Py_NewRef(code),
            co_consts: Py_NewRef(consts),
            co_names: Py_NewRef(names),
            co_varnames: Py_NewRef(varnames),
            co_freevars: Py_NewRef(freevars),
            co_cellvars: Py_NewRef(cellvars),
            co_cell2arg: cell2arg,
            co_filename: Py_NewRef(filename),
            co_name: Py_NewRef(name),
            co_lnotab: Py_NewRef(lnotab),
            ..PyCodeObject::ZEROED
        });
        PyObject_INIT(object, &raw mut PyCode_Type);
        Ok(object)
    })
}

/// A code object that only names a place, for the tracebacks of C code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCode_NewEmpty(
    filename: *const c_char,
    name: *const c_char,
    line: c_int,
) -> *mut PyCodeObject {
    c_result(|| {
        let (name, filename) = (PyUnicode_FromString(name).owned()?, PyUnicode_DecodeFSDefault(filename).owned()?);
        let (bytes, none) = (new_bytes(b"")?, empty_tuple());
        Ok(PyCode_New(0, 0, 0, 0, 0, *bytes, none, none, none, none, none, *filename, *name, line, *bytes))
    })
}

unsafe extern "C" fn code_dealloc(object: *mut PyObject) {
    let code = object.cast::<PyCodeObject>();
    release_quick_code(code);
    if !(*code).co_extra.is_null() {
        let slots = Box::from_raw((*code).co_extra.cast::<ExtraSlots>());
        slots.iter().enumerate().for_each(|(index, &extra)| free_extra(index, extra));
    }
    let PyCodeObject { co_code, co_consts, co_names, co_varnames, co_freevars, co_cellvars, .. } = *code;
    let PyCodeObject { co_filename, co_name, co_lnotab, .. } = *code;
    for field in [co_code, co_consts, co_names, co_varnames, co_freevars, co_cellvars, co_filename, co_name, co_lnotab]
    {
        Py_XDECREF(field);
    }
    PyMem_Free((*code).co_cell2arg.cast());
    if !(*code).co_weakreflist.is_null() {
        PyObject_ClearWeakRefs(object);
    }
    PyObject_Free(code.cast());
}

/// Each entry of the line table, as the offset at which it takes effect and its step in lines.
unsafe fn line_steps(code: *mut PyCodeObject) -> impl Iterator<Item = (c_int, c_int)> {
    bytes_slice((*code).co_lnotab).as_chunks().0.iter().scan(0, |offset: &mut c_int, &[bytes, lines]| {
        *offset = offset.wrapping_add(bytes.into());
        Some((*offset, (lines as i8).into()))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCode_Addr2Line(code: *mut PyCodeObject, offset: c_int) -> c_int {
    let steps = line_steps(code).take_while(|&(start, _)| start <= offset);
    steps.fold((*code).co_firstlineno, |line, (_, step)| line.wrapping_add(step))
}

/// `PyCode_Addr2Line`, but going on from the latest answer, so that long code is not read from its start each time.
/// The exported function changes nothing, since profilers call it from signal handlers.
pub unsafe fn line_at_offset(code: *mut PyCodeObject, offset: c_int) -> c_int {
    let table: &[[u8; 2]] = bytes_slice((*code).co_lnotab).as_chunks().0;
    let cursor = &mut (*code.cast::<CodeWithPrivate>()).line_cursor;
    let moved = |from: LineCursor, [bytes, lines]: [u8; 2], way: c_int| LineCursor {
        entries: from.entries.wrapping_add_signed(way),
        offset: from.offset.wrapping_add(way * c_int::from(bytes)),
        lines: from.lines.wrapping_add(way * c_int::from(lines as i8)),
    };
    while cursor.offset > offset
        && let Some(&entry) = table.get((cursor.entries as usize).wrapping_sub(1))
    {
        *cursor = moved(*cursor, entry, -1);
    }
    while let Some(&entry) = table.get(cursor.entries as usize)
        && cursor.offset.wrapping_add(entry[0].into()) <= offset
    {
        *cursor = moved(*cursor, entry, 1);
    }
    (*code).co_firstlineno.wrapping_add(cursor.lines)
}

/// The line of the instruction at `offset`, and the offsets that the line covers.
pub unsafe fn line_around(code: *mut PyCodeObject, offset: c_int) -> (c_int, PyAddrPair) {
    let (line, cursor) = (line_at_offset(code, offset), (*code.cast::<CodeWithPrivate>()).line_cursor);
    let (before, after) = bytes_slice((*code).co_lnotab).as_chunks::<2>().0.split_at(cursor.entries as usize);
    let span = |entries: &[[u8; 2]]| entries.iter().fold(0, |sum: c_int, entry| sum.wrapping_add(entry[0].into()));
    let changes_line = |entry: &[u8; 2]| entry[1] != 0;
    let ap_lower = before.iter().rposition(changes_line).map_or(0, |at| cursor.offset - span(&before[at + 1..]));
    let reach = after.iter().position(changes_line).map_or(after.len(), |at| at + 1);
    let ap_upper = if after.is_empty() { c_int::MAX } else { cursor.offset.wrapping_add(span(&after[..reach])) };
    (line, PyAddrPair { ap_lower, ap_upper })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCode_CheckLineNumber(
    code: *mut PyCodeObject,
    offset: c_int,
    bounds: *mut PyAddrPair,
) -> c_int {
    let line;
    (line, *bounds) = line_around(code, offset);
    line
}

unsafe fn extra_slots(code: *mut PyObject) -> *mut ExtraSlots {
    (*code.cast::<PyCodeObject>()).co_extra.cast()
}

unsafe fn free_extra(index: usize, extra: *mut c_void) {
    if let Some(free) = (*current_interpreter()).co_extra_freefuncs[index] {
        free(extra);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCode_GetExtra(code: *mut PyObject, index: Py_ssize_t, extra: *mut *mut c_void) -> c_int {
    if !PyCode_Check(code) {
        return bad_internal_call();
    }
    *extra = extra_slots(code).as_ref().and_then(|slots| slots.get(index as usize)).map_or(null_mut(), |&slot| slot);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCode_SetExtra(code: *mut PyObject, index: Py_ssize_t, extra: *mut c_void) -> c_int {
    let users = (*current_interpreter()).co_extra_user_count;
    if !PyCode_Check(code) || !(0..users).contains(&index) {
        return bad_internal_call();
    }
    if extra_slots(code).is_null() {
        (*code.cast::<PyCodeObject>()).co_extra = Box::into_raw(Box::<ExtraSlots>::default()).cast();
    }
    let slots = &mut *extra_slots(code);
    if slots.len() <= index as usize {
        slots.resize(users as usize, null_mut());
    }
    let old = std::mem::replace(&mut slots[index as usize], extra);
    if !old.is_null() {
        free_extra(index as usize, old);
    }
    0
}
