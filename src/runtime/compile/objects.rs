//! Converts between the compiler's plain data and Python objects (`makecode` in Python/compile.c).

use crate::compiler::code::{Bytecode, Code, Const};
use crate::parser::constant::Constant;
use crate::parser::text::{Bytes, Name, QuickMap, Text};
use crate::python::*;
use std::rc::Rc;

/// A `str` from UTF-8 that may encode surrogates.
pub unsafe fn str_from_any_utf8(text: &[u8]) -> PyResult {
    if text.is_ascii() {
        return str_from_ascii(text);
    }
    PyUnicode_DecodeUTF8(text.as_ptr().cast(), text.len() as Py_ssize_t, c"surrogatepass".as_ptr()).owned()
}

/// Lends the UTF-8 of a `str`, surrogates and all.
pub unsafe fn with_any_utf8<T>(string: *mut PyObject, read: impl FnOnce(&[u8]) -> T) -> PyResult<T> {
    Ok(match ascii_str(string) {
        Some(text) => read(text.as_bytes()),
        None => read(bytes_slice(*_PyUnicode_AsUTF8String(string, c"surrogatepass".as_ptr()).owned()?)),
    })
}

/// `None` if the object, or anything in it, is not exactly of a constant's type.
pub unsafe fn constant_from_object(object: *mut PyObject) -> PyResult<Option<Constant>> {
    Ok(Some(match object {
        _ if object == Py_None() => Constant::None,
        _ if object == Py_Ellipsis() => Constant::Ellipsis,
        _ if PyBool_Check(object) => Constant::Bool(object == Py_True()),
        _ if PyLong_CheckExact(object) => match long_value(object) {
            Some(value) => Constant::Int(value),
            None => {
                let mut bytes = vec![0; _PyLong_NumBits(object) / 8 + 1];
                _PyLong_AsByteArray(object.cast(), bytes.as_mut_ptr(), bytes.len(), 1, 1).check()?;
                Constant::LargeInt(Bytes::new(bytes))
            }
        },
        _ if PyFloat_CheckExact(object) => Constant::Float(PyFloat_AS_DOUBLE(object)),
        _ if PyComplex_CheckExact(object) => {
            Constant::Complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object))
        }
        _ if PyUnicode_CheckExact(object) => Constant::Str(with_any_utf8(object, |text| Text::new(text))?),
        _ if PyBytes_CheckExact(object) => Constant::Bytes(Bytes::new(bytes_slice(object))),
        _ if PyTuple_CheckExact(object) || PyFrozenSet_CheckExact(object) => {
            let _guard = Recursion::enter(c" during compilation")?;
            let items: PyResult<Option<Rc<_>>> = iterate(object)?.map(|item| constant_from_object(*item?)).collect();
            return Ok(items?.map(if PyTuple_CheckExact(object) { Constant::Tuple } else { Constant::FrozenSet }));
        }
        _ => return Ok(None),
    }))
}

/// CPython keeps one string for each of these names and interns only the first two, both of which show in a `.pyc`.
unsafe fn anonymous_code_name(name: &Name) -> PyResult<Option<Owned>> {
    const NAMES: [&str; 6] = ["<module>", "<lambda>", "<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"];
    static mut STRINGS: [Option<Owned>; NAMES.len()] = [const { None }; NAMES.len()];
    let Some(index) = NAMES.iter().position(|&known| name == known) else { return Ok(None) };
    if STRINGS[index].is_none() {
        let mut string = str_from_ascii(name)?;
        if index < 2 {
            PyUnicode_InternInPlace((&raw mut string).cast());
        }
        STRINGS[index] = Some(string);
    }
    Ok(STRINGS[index].clone())
}

/// Makes objects, and remembers the interned string of each name.
#[derive(Default)]
pub struct ObjectMaker {
    names: QuickMap<Name, Owned>,
    /// Every constant that has been made, if the caller wants to hold them.
    pub(super) literals: Option<Vec<Owned>>,
}

impl ObjectMaker {
    pub unsafe fn name(&mut self, name: &Name) -> PyResult {
        if let Some(string) = self.names.get(name) {
            return Ok(string.clone());
        }
        if let Some(string) = anonymous_code_name(name)? {
            return Ok(string);
        }
        let mut string = str_from_any_utf8(name)?;
        PyUnicode_InternInPlace((&raw mut string).cast());
        self.names.insert(name.clone(), string.clone());
        Ok(string)
    }

    unsafe fn tuple<T>(&mut self, items: &[T], mut make: impl FnMut(&mut Self, &T) -> PyResult) -> PyResult {
        check_native_stack(c" during compilation")?;
        let tuple = PyTuple_New(items.len() as Py_ssize_t).owned()?;
        for (index, item) in (0..).zip(items) {
            PyTuple_SET_ITEM(*tuple, index, make(self, item)?.into_raw());
        }
        Ok(tuple)
    }

    pub unsafe fn constant(&mut self, value: &Constant) -> PyResult {
        let object = self.new_constant(value)?;
        if let Some(literals) = &mut self.literals {
            literals.push(object.clone());
        }
        Ok(object)
    }

    unsafe fn new_constant(&mut self, value: &Constant) -> PyResult {
        match value {
            Constant::None => Ok(Owned::none()),
            Constant::Ellipsis => Py_Ellipsis().into_py(),
            Constant::Bool(value) => value.into_py(),
            Constant::Int(value) => value.into_py(),
            Constant::LargeInt(bytes) => _PyLong_FromByteArray(bytes.as_ptr(), bytes.len(), 1, 1).owned(),
            Constant::Float(value) => value.into_py(),
            Constant::Complex(real, imag) => PyComplex_FromDoubles(*real, *imag).owned(),
            Constant::Str(text) => str_from_any_utf8(text),
            Constant::Identifier(name) => self.name(name),
            Constant::Bytes(bytes) => new_bytes(bytes),
            Constant::Tuple(items) => self.tuple(items, |this, item| this.constant(item)),
            Constant::FrozenSet(items) if items.is_empty() => call((&raw mut PyFrozenSet_Type).cast(), &[]),
            Constant::FrozenSet(items) => {
                PyFrozenSet_New(*self.tuple(items, |this, item| this.constant(item))?).owned()
            }
        }
    }

    unsafe fn names(&mut self, names: &[Name]) -> PyResult {
        self.tuple(names, |this, name| this.name(name))
    }

    pub unsafe fn code(&mut self, code: &Code<Bytecode>, filename: *mut PyObject) -> PyResult {
        let consts = self.tuple(&code.consts, |this, entry| match entry {
            Const::Value(value) => this.constant(value),
            Const::Code(nested) => this.code(nested, filename),
        })?;
        PyCode_New(
            code.argcount as c_int,
            code.kwonlyargcount as c_int,
            code.varnames.len() as c_int,
            code.body.stacksize,
            code.flags.bits(),
            *new_bytes(code.body.code.as_flattened())?,
            *consts,
            *self.names(&code.names)?,
            *self.names(&code.varnames)?,
            *self.names(&code.freevars)?,
            *self.names(&code.cellvars)?,
            filename,
            *self.name(&code.name)?,
            code.first_line,
            *new_bytes(&code.body.lnotab)?,
        )
        .owned()
    }
}
