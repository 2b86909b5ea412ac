//! Gives the fallback `dis` module the runtime's one list of opcodes (Modules/_opcode.c).

use crate::python::*;

unsafe fn name_of(_: *mut PyObject, opcode: c_int) -> Option<&'static str> {
    opcode::opcode_name(opcode.try_into().ok()?)
}

unsafe fn stack_effect(_: *mut PyObject, opcode: c_int, argument: Option<c_int>) -> PyResult<c_int> {
    match (opcode >= opcode::HAVE_ARGUMENT.into(), argument) {
        (true, None) => raise!(PyExc_ValueError, "stack_effect: opcode requires oparg but oparg was not specified"),
        (false, Some(_)) => {
            raise!(PyExc_ValueError, "stack_effect: opcode does not permit oparg but oparg was specified")
        }
        _ => match PyCompile_OpcodeStackEffect(opcode, argument.unwrap_or(0)) {
            PY_INVALID_STACK_EFFECT => raise!(PyExc_ValueError, "invalid opcode or oparg"),
            effect => Ok(effect),
        },
    }
}

const FUNCTIONS: *mut PyMethodDef = methods![
    name_of: "_name_of($module, opcode, /)", "Return the name of an opcode, or None.";
    stack_effect: "stack_effect($module, opcode, oparg=None, /)", "Return an instruction's effect on the stack depth.";
];

/// The module in which `fallback/dis.py` runs.
pub unsafe fn new_fallback_dis_module() -> PyResult {
    let module = PyModule_NewObject(id!("dis")).owned()?;
    PyModule_AddFunctions(*module, FUNCTIONS).check()?;
    Ok(module)
}
