//! Leaving blocks and frames: `return`, `break`, `continue`, `yield` and exceptions (`fast_block_end` in ceval.c).

use super::opcodes::Machine;
use super::quick::{self, Step};
use super::tracing::{call_exc_trace, trace_frame_exit};
use crate::include::opcode::{EXCEPT_HANDLER, SETUP_EXCEPT, SETUP_FINALLY, SETUP_LOOP};
use crate::python::*;

/// Where control goes after an instruction.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, u32)]
pub enum Flow {
    Next,
    Jump(u32),
    /// An exception has just been raised, and this frame is not in its traceback yet.
    Error,
    Reraise,
    /// The value is on top of the stack.
    Return,
    /// The value is on top of the stack.
    Yield,
    Break,
    Continue(u32),
}

// What a `finally` body finds on the stack, so that END_FINALLY can take up what the body interrupted.
pub(super) const WHY_RETURN: i64 = 0x08;
pub(super) const WHY_BREAK: i64 = 0x10;
pub(super) const WHY_CONTINUE: i64 = 0x20;
pub(super) const WHY_SILENCED: i64 = 0x80;

impl Machine {
    #[inline(always)]
    pub(super) unsafe fn pop_to_level(&mut self, level: c_int) {
        while self.sp > (*self.frame).f_valuestack.offset(level as isize) {
            Py_XDECREF(self.pop_raw());
        }
    }

    /// Ends an `except` clause: the exception that was being handled before it is so again.
    pub(super) unsafe fn leave_except_handler(&mut self, block: PyTryBlock) {
        self.pop_to_level(block.b_level + 3);
        let handled = (*PyThreadState_GET()).exc_info;
        let fields = [&raw mut (*handled).exc_type, &raw mut (*handled).exc_value, &raw mut (*handled).exc_traceback];
        for finished in fields.map(|field| field.replace(self.pop_raw())) {
            Py_XDECREF(finished);
        }
    }

    /// Pushes the exception handled so far and then the current one, which becomes the handled one.
    unsafe fn enter_except_handler(&mut self) {
        self.push_block(EXCEPT_HANDLER, -1);
        let FetchedError { class, value, traceback } = FetchedError::take().normalized();
        let handled = (*PyThreadState_GET()).exc_info;
        self.push_raw((*handled).exc_traceback);
        self.push_raw((*handled).exc_value);
        self.push_raw((*handled).exc_type.check().unwrap_or_else(|_| Py_NewRef(Py_None())));

        let shown = traceback.clone().unwrap_or_else(|| Owned::none());
        (*handled).exc_traceback = traceback.into_raw();
        (*handled).exc_value = value.clone().into_raw();
        (*handled).exc_type = class.clone().into_raw();
        if value.as_ref().is_some_and(|value| PyExceptionInstance_Check(**value)) {
            PyException_SetTraceback(value.as_raw(), *shown);
        }
        self.push(shown);
        self.push_raw(value.into_raw());
        self.push_raw(class.into_raw());
    }

    /// Pops blocks until one takes over, and says where it goes on. `result` is what is being returned.
    unsafe fn find_handler(&mut self, flow: Flow, result: &mut Option<Owned>) -> Option<u32> {
        while (*self.frame).f_iblock > 0 {
            let block = *PyFrame_BlockPop(self.frame);
            if block.b_type == EXCEPT_HANDLER {
                self.leave_except_handler(block);
                continue;
            }
            if let (SETUP_LOOP, Flow::Continue(target)) = (block.b_type as u8, flow) {
                (*self.frame).f_iblock += 1;
                return Some(target);
            }
            self.pop_to_level(block.b_level);
            match (block.b_type as u8, flow) {
                (SETUP_LOOP, Flow::Break) => {}
                (SETUP_EXCEPT | SETUP_FINALLY, Flow::Error | Flow::Reraise) => self.enter_except_handler(),
                (SETUP_FINALLY, Flow::Return) => self.push_reason(WHY_RETURN, result.take()),
                (SETUP_FINALLY, Flow::Continue(target)) => self.push_reason(WHY_CONTINUE, target.into_py().ok()),
                (SETUP_FINALLY, _) => self.push_reason(WHY_BREAK, None),
                _ => continue,
            }
            return Some(block.b_handler as u32);
        }
        None
    }

    pub(super) unsafe fn push_reason(&mut self, why: i64, detail: Option<Owned>) {
        if let Some(detail) = detail {
            self.push(detail);
        }
        self.push_raw(PyLong_FromLong(why));
    }
}

/// Carries out any flow but `Next` and `Jump`.
#[inline(never)]
pub(super) unsafe extern "C" fn unwind(frame: *mut PyFrameObject, sp: *mut *mut PyObject, flow: Flow) -> Step {
    let mut machine = Machine { frame, sp };
    let mut result = matches!(flow, Flow::Return | Flow::Yield).then(|| machine.pop());
    if flow == Flow::Error {
        quick::discard_temporaries(frame, sp);
        if !error_occurred() {
            set_error(PyExc_SystemError, format_args!("error return without exception set"));
        }
        note!(
            "{} is raised here, so unwind the block stack",
            CText((*(*PyThreadState_GET()).curexc_type.cast::<PyTypeObject>()).tp_name)
        );
        PyTraceBack_Here(frame);
        call_exc_trace(frame);
    }
    if flow == Flow::Yield {
        (*frame).f_stacktop = machine.sp;
    } else if let Some(handler) = machine.find_handler(flow, &mut result) {
        return quick::resume(frame, machine.sp, handler as usize);
    } else {
        machine.pop_to_level(0);
    }
    let result = result.into_raw();
    leave_frame(frame, if (*PyThreadState_GET()).use_tracing != 0 { trace_frame_exit(frame, result) } else { result })
}

/// Hands `result`, or the current exception if it is NULL, to whoever ran the frame.
#[inline(always)]
pub(super) unsafe fn leave_frame(frame: *mut PyFrameObject, result: *mut PyObject) -> Step {
    Py_LeaveRecursiveCall();
    (*frame).f_executing = 0;
    (*PyThreadState_GET()).frame = (*frame).f_back;
    (*frame_private(frame)).link.deliver(frame, result)
}
