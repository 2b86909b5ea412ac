//! The type `code`: its constructor, comparison and attributes (Objects/codeobject.c).

use super::{code_dealloc, extra_slots};
use crate::python::*;

/// A copy of a tuple of names, in which each is exactly a `str`.
unsafe fn validate_and_copy_tuple(names: Option<TupleArg>) -> PyResult {
    tuple_of_each(names.map_or(&[], |names| tuple_items(*names)), |name| match PyUnicode_Check(name) {
        true => PyUnicode_FromObject(name).owned(),
        false => raise!(PyExc_TypeError, "name tuples must contain only strings, not '{:.500}'", type_name(name)),
    })
}

unsafe fn code_new(
    _: *mut PyTypeObject,
    argcount: c_int,
    kwonlyargcount: c_int,
    nlocals: c_int,
    stacksize: c_int,
    flags: c_int,
    code: BytesArg,
    consts: TupleArg,
    names: TupleArg,
    varnames: TupleArg,
    filename: StrArg,
    name: StrArg,
    firstlineno: c_int,
    lnotab: BytesArg,
    freevars: Option<TupleArg>,
    cellvars: Option<TupleArg>,
) -> PyResult {
    for (count, what) in [(argcount, "argcount"), (kwonlyargcount, "kwonlyargcount"), (nlocals, "nlocals")] {
        if count < 0 {
            return raise!(PyExc_ValueError, "code: {what} must not be negative");
        }
    }
    let (names, varnames) = (validate_and_copy_tuple(Some(names))?, validate_and_copy_tuple(Some(varnames))?);
    let (freevars, cellvars) = (validate_and_copy_tuple(freevars)?, validate_and_copy_tuple(cellvars)?);
    PyCode_New(
        argcount,
        kwonlyargcount,
        nlocals,
        stacksize,
        flags,
        *code,
        *consts,
        *names,
        *varnames,
        *freevars,
        *cellvars,
        *filename,
        *name,
        firstlineno,
        *lnotab,
    )
    .owned()
}

unsafe fn code_sizeof(code: *mut PyObject) -> usize {
    let extra = extra_slots(code).as_ref().map_or(0, |slots| size_of::<Py_ssize_t>() + size_of_val(&slots[..]));
    let PyCodeObject { co_cell2arg, co_cellvars, .. } = *code.cast();
    let mapped_cells = if co_cell2arg.is_null() { 0 } else { Py_SIZE(co_cellvars) as usize };
    size_of::<PyCodeObject>() + mapped_cells * size_of::<Py_ssize_t>() + extra
}

unsafe fn code_repr(code: *mut PyCodeObject) -> PyResult {
    let line = if (*code).co_firstlineno == 0 { -1 } else { (*code).co_firstlineno };
    text!("<code object {} at {code:p}, file \"{}\", line {line}>", Chars((*code).co_name), Chars((*code).co_filename))
}

/// A key that is equal for two constants only if one can stand for the other: not for `1` and `1.0`, or for zeros of
/// different signs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCode_ConstantKey(constant: *mut PyObject) -> *mut PyObject {
    let keys_of = |items| tuple_of_each(items, |item| _PyCode_ConstantKey(item).owned());
    let singleton = constant == Py_None() || constant == Py_Ellipsis();
    c_result(|| {
        let _guard = Recursion::enter(c" in comparison")?;
        if singleton || PyLong_CheckExact(constant) || PyUnicode_CheckExact(constant) || PyCode_Check(constant) {
            Ok(Owned::new_ref(constant))
        } else if PyBool_Check(constant) || PyBytes_CheckExact(constant) {
            (Py_TYPE(constant), constant).into_py()
        } else if PyFloat_CheckExact(constant) || PyComplex_CheckExact(constant) {
            let Py_complex { real, imag } = PyComplex_AsCComplex(constant);
            (Py_TYPE(constant), constant, real.is_sign_negative(), imag.is_sign_negative()).into_py()
        } else if PyTuple_CheckExact(constant) {
            (keys_of(tuple_items(constant))?, constant).into_py()
        } else if PyFrozenSet_CheckExact(constant) {
            let items = PySequence_Tuple(constant).owned()?;
            (PyFrozenSet_New(*keys_of(tuple_items(*items))?).owned()?, constant).into_py()
        } else {
            (constant.addr(), constant).into_py()
        }
    })
}

/// The fields that both equality and the hash look at, but for the constants.
unsafe fn identifying_fields(code: *mut PyCodeObject) -> ([c_int; 4], [*mut PyObject; 6]) {
    let PyCodeObject { co_name, co_code, co_names, co_varnames, co_freevars, co_cellvars, .. } = *code;
    let PyCodeObject { co_argcount, co_kwonlyargcount, co_nlocals, co_flags, .. } = *code;
    (
        [co_argcount, co_kwonlyargcount, co_nlocals, co_flags.bits()],
        [co_name, co_code, co_names, co_varnames, co_freevars, co_cellvars],
    )
}

unsafe fn codes_equal(left: *mut PyCodeObject, right: *mut PyCodeObject) -> PyResult<bool> {
    let ((left_numbers, left_objects), (right_numbers, right_objects)) =
        (identifying_fields(left), identifying_fields(right));
    if left_numbers != right_numbers || (*left).co_firstlineno != (*right).co_firstlineno {
        return Ok(false);
    }
    for (left, right) in left_objects.into_iter().zip(right_objects) {
        if !same_or_equal(left, right)? {
            return Ok(false);
        }
    }
    same_or_equal(*_PyCode_ConstantKey((*left).co_consts).owned()?, *_PyCode_ConstantKey((*right).co_consts).owned()?)
}

unsafe fn code_richcompare(code: *mut PyCodeObject, other: *mut PyObject, op: c_int) -> PyResult {
    if !matches!(op, Py_EQ | Py_NE) || !PyCode_Check(other) {
        return Ok(Owned::not_implemented());
    }
    (codes_equal(code, other.cast())? == (op == Py_EQ)).into_py()
}

unsafe fn code_hash(code: *mut PyCodeObject) -> PyResult<Py_hash_t> {
    let (numbers, objects) = identifying_fields(code);
    let mut hash = numbers.into_iter().fold(0, |hash, number| hash ^ number as Py_hash_t);
    for object in objects.into_iter().chain([(*code).co_consts]) {
        hash ^= PyObject_Hash(object).or_raised()?;
    }
    Ok(valid_hash(hash))
}

#[unsafe(no_mangle)]
pub static mut PyCode_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(code_dealloc),
    tp_repr: reprfunc!(code_repr),
    tp_hash: hashfunc!(code_hash),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_doc: c"Compiled bytecode, with its constants and names.".as_ptr(),
    tp_richcompare: richcmpfunc!(code_richcompare),
    tp_weaklistoffset: field_offset!(PyCodeObject, co_weakreflist),
    tp_methods: methods![code_sizeof: "__sizeof__()", "The size of the object in bytes.";],
    tp_members: members![PyCodeObject:
        "co_argcount" => co_argcount: T_INT | READONLY;
        "co_kwonlyargcount" => co_kwonlyargcount: T_INT | READONLY;
        "co_nlocals" => co_nlocals: T_INT | READONLY;
        "co_stacksize" => co_stacksize: T_INT | READONLY;
        "co_flags" => co_flags: T_INT | READONLY;
        "co_code" => co_code: T_OBJECT | READONLY;
        "co_consts" => co_consts: T_OBJECT | READONLY;
        "co_names" => co_names: T_OBJECT | READONLY;
        "co_varnames" => co_varnames: T_OBJECT | READONLY;
        "co_freevars" => co_freevars: T_OBJECT | READONLY;
        "co_cellvars" => co_cellvars: T_OBJECT | READONLY;
        "co_filename" => co_filename: T_OBJECT | READONLY;
        "co_name" => co_name: T_OBJECT | READONLY;
        "co_firstlineno" => co_firstlineno: T_INT | READONLY;
        "co_lnotab" => co_lnotab: T_OBJECT | READONLY;
    ],
    tp_new: newfunc!(code_new [PARSE]: "code(argcount, kwonlyargcount, nlocals, stacksize, flags, codestring, constants, \
        names, varnames, filename, name, firstlineno, lnotab[, freevars[, cellvars]], /)"),
    ..PyTypeObject::new::<PyCodeObject>(c"code")
};
