//! Assigning to `f_lineno`: a debugger's jump, allowed only where the stacks stay consistent (Objects/frameobject.c).

use crate::include::opcode::*;
use crate::python::*;

fn opens_block(opcode: u8) -> bool {
    matches!(opcode, SETUP_LOOP | SETUP_EXCEPT) || opens_finally(opcode)
}

fn opens_finally(opcode: u8) -> bool {
    matches!(opcode, SETUP_FINALLY | SETUP_WITH | SETUP_ASYNC_WITH)
}

fn instructions(code: &[u8], range: std::ops::Range<usize>) -> impl Iterator<Item = (usize, u8)> {
    range.step_by(2).map(|offset| (offset, code[offset]))
}

/// The offset of the setup instruction of the innermost `finally` body around `position`.
fn enclosing_finally_body(code: &[u8], position: usize) -> Option<usize> {
    struct Open {
        setup: usize,
        in_finally_body: bool,
    }
    let mut open: Vec<Open> = Vec::new();
    for (offset, opcode) in instructions(code, 0..position + 1) {
        let innermost = open.last_mut().filter(|block| opens_finally(code[block.setup]));
        match (opcode, innermost) {
            (POP_BLOCK, Some(block)) => block.in_finally_body = true,
            (POP_BLOCK, None) | (END_FINALLY, Some(_)) => drop(open.pop()),
            _ if opens_block(opcode) => open.push(Open { setup: offset, in_finally_body: false }),
            _ => {}
        }
    }
    open.iter().rfind(|block| block.in_finally_body).map(|block| block.setup)
}

/// How many blocks a jump leaves; `None` if it would enter one.
fn blocks_left(code: &[u8], from: usize, to: usize) -> Option<c_int> {
    let (mut depth, mut lowest) = (0, 0);
    for (_, opcode) in instructions(code, from.min(to)..from.max(to)) {
        depth += c_int::from(opens_block(opcode)) - c_int::from(opcode == POP_BLOCK);
        lowest = lowest.min(depth);
    }
    let change = if to > from { depth } else { -depth };
    (change <= lowest).then_some(-change)
}

/// The first instruction on `line` or a later one, and that line.
unsafe fn start_of_line(code: *mut PyCodeObject, line: c_int) -> PyResult<(usize, c_int)> {
    let mut position = (0, (*code).co_firstlineno);
    if line < position.1 {
        return raise!(PyExc_ValueError, "line {line} comes before the current code block");
    }
    let mut steps = bytes_slice((*code).co_lnotab).chunks_exact(2);
    while position.1 < line || position.0 >= Py_SIZE((*code).co_code) as usize {
        let Some(step) = steps.next() else {
            return raise!(PyExc_ValueError, "line {line} comes after the current code block");
        };
        position = (position.0 + usize::from(step[0]), position.1 + c_int::from(step[1] as i8));
    }
    Ok(position)
}

pub(super) unsafe fn frame_setlineno(frame: *mut PyFrameObject, value: *mut PyObject) -> PyResult<()> {
    let refuse_if =
        |condition, reason: &str| if condition { raise!(PyExc_ValueError, "{reason}") } else { PyResult::Ok(()) };
    if value.is_null() {
        return raise!(PyExc_AttributeError, "cannot delete attribute");
    }
    refuse_if(!PyLong_CheckExact(value), "lineno must be an integer")?;
    refuse_if((*frame).f_lasti == -1, "can't jump from the 'call' trace event of a new frame")?;
    refuse_if((*frame).f_trace.is_null(), "f_lineno can only be set by a trace function")?;
    refuse_if((*frame).f_stacktop.is_null(), "can only jump from a 'line' trace event")?;
    let line = _PyLong_AsInt(value).or_raised().or_else(|_| raise!(PyExc_ValueError, "lineno out of range"))?;

    let (code, from) = (bytes_slice((*(*frame).f_code).co_code), (*frame).f_lasti as usize);
    let (to, line) = start_of_line((*frame).f_code, line)?;
    refuse_if(matches!(code[from], YIELD_VALUE | YIELD_FROM), "can't jump from a yield statement")?;
    refuse_if(matches!(code[to], DUP_TOP | POP_TOP), "can't jump to 'except' line as there's no exception")?;
    let crosses_finally = enclosing_finally_body(code, from) != enclosing_finally_body(code, to);
    refuse_if(crosses_finally, "can't jump into or out of a 'finally' block")?;
    let left = blocks_left(code, from, to);
    refuse_if(left.is_none(), "can't jump into the middle of a block")?;

    for _ in 0..left.unwrap_or(0).min((*frame).f_iblock) {
        let block = *PyFrame_BlockPop(frame);
        // A `with` block keeps its `__exit__` just below its level.
        let is_with =
            block.b_type == c_int::from(SETUP_FINALLY) && code[block.b_handler as usize] == WITH_CLEANUP_START;
        while (*frame).f_stacktop > (*frame).f_valuestack.offset(block.b_level as isize - isize::from(is_with)) {
            (*frame).f_stacktop = (*frame).f_stacktop.sub(1);
            Py_XDECREF(*(*frame).f_stacktop);
        }
    }
    (*frame).f_lineno = line;
    (*frame).f_lasti = to as c_int;
    Ok(())
}
