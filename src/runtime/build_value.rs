//! `Py_BuildValue`, and adding values to a module from C (Python/modsupport.c).

use crate::python::*;

/// The C type of the length that a `#` in a format stands for: `Size` under `PY_SSIZE_T_CLEAN`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LengthType {
    Int,
    Size,
}

struct Builder<'a> {
    format: *const u8,
    args: &'a mut VaList,
    lengths: LengthType,
}

impl Builder<'_> {
    unsafe fn eat(&mut self, symbol: u8) -> bool {
        let found = *self.format == symbol;
        if found {
            self.format = self.format.add(1);
        }
        found
    }

    /// How many values come before `end`, a nested one counting once; and where that is.
    #[inline(always)]
    unsafe fn count_until(&self, end: u8) -> PyResult<(Py_ssize_t, *const u8)> {
        let (mut at, mut count, mut depth) = (self.format, 0, 0);
        while *at != end || depth > 0 {
            match *at {
                unit if unit.is_ascii_alphabetic() => count += Py_ssize_t::from(depth == 0),
                0 => return raise!(PyExc_SystemError, "unmatched paren in format"),
                b')' | b']' | b'}' => depth -= 1,
                b'#' | b'&' | b',' | b':' | b' ' | b'\t' => {}
                unit => {
                    count += Py_ssize_t::from(depth == 0);
                    depth += i32::from(matches!(unit, b'(' | b'[' | b'{'));
                }
            }
            at = at.add(1);
        }
        Ok((count, at))
    }

    unsafe fn tuple_until(&mut self, end: u8) -> PyResult {
        let (count, _) = self.count_until(end)?;
        self.tuple_of(count, end)
    }

    unsafe fn tuple_of(&mut self, count: Py_ssize_t, end: u8) -> PyResult {
        let mut tuple = PyTuple_New(count).owned();
        for index in 0..count {
            match &tuple {
                Ok(items) => match self.value() {
                    Ok(item) => PyTuple_SET_ITEM(**items, index, item.into_raw()),
                    Err(raised) => tuple = Err(raised),
                },
                // The later values are built all the same, as an `N` among them has handed over its reference.
                Err(_) => {
                    let error = FetchedError::take();
                    drop(self.any_value());
                    error.restore();
                }
            }
        }
        if end != 0 && !self.eat(end) {
            return raise!(PyExc_SystemError, "Unmatched paren in format");
        }
        tuple
    }

    unsafe fn dict(&mut self) -> PyResult {
        let items = self.tuple_until(b'}')?;
        let (pairs, []) = tuple_items(*items).as_chunks() else { return raise!(PyExc_SystemError, "Bad dict format") };
        let dict = PyDict_New().owned()?;
        pairs.iter().try_for_each(|&[key, value]| PyDict_SetItem(*dict, key, value).status())?;
        Ok(dict)
    }

    /// A pointer and perhaps a length. NULL gives `None`.
    unsafe fn string<T>(
        &mut self,
        measure: unsafe extern "C" fn(*const T) -> usize,
        create: unsafe extern "C" fn(*const T, Py_ssize_t) -> *mut PyObject,
    ) -> PyResult {
        let start = self.args.arg::<*const T>();
        let has_length = self.eat(b'#');
        let length = match self.lengths {
            _ if !has_length => -1,
            LengthType::Int => self.args.arg::<c_int>() as Py_ssize_t,
            LengthType::Size => self.args.arg(),
        };
        if start.is_null() {
            return Ok(Owned::none());
        }
        create(start, if length < 0 { measure(start) as Py_ssize_t } else { length }).owned()
    }

    #[inline(always)]
    unsafe fn object(&mut self, steal: bool) -> PyResult {
        if self.eat(b'&') {
            let convert = self.args.arg::<unsafe extern "C" fn(*mut c_void) -> *mut PyObject>();
            return convert(self.args.arg()).owned();
        }
        match self.args.arg::<*mut PyObject>().found()? {
            Some(object) => Ok(if steal { Owned::steal(object) } else { Owned::new_ref(object) }),
            None => raise!(PyExc_SystemError, "NULL object passed to Py_BuildValue"),
        }
    }

    /// The commonest units are built in line.
    #[inline(always)]
    unsafe fn value(&mut self) -> PyResult {
        if self.eat(b'O') {
            self.object(false)
        } else if self.eat(b'i') {
            long_from_i64(self.args.arg::<c_int>().into()).owned()
        } else if self.eat(b'(') {
            self.tuple_until(b')')
        } else {
            self.any_value()
        }
    }

    #[inline(never)]
    unsafe fn any_value(&mut self) -> PyResult {
        while matches!(*self.format, b',' | b':' | b' ' | b'\t') {
            self.format = self.format.add(1);
        }
        let unit = *self.format;
        if unit != 0 {
            self.format = self.format.add(1);
        }
        match unit {
            b'(' => self.tuple_until(b')'),
            b'[' => PySequence_List(*self.tuple_until(b']')?).owned(),
            b'{' => self.dict(),
            b'b' | b'B' | b'h' | b'i' => self.args.arg::<c_int>().into_py(),
            b'H' | b'I' => self.args.arg::<c_uint>().into_py(),
            b'n' | b'l' | b'L' => self.args.arg::<c_long>().into_py(),
            b'k' | b'K' => self.args.arg::<c_ulong>().into_py(),
            b'f' | b'd' => self.args.double().into_py(),
            b'D' => PyComplex_FromCComplex(self.args.arg::<*const Py_complex>().read()).owned(),
            b'c' => new_bytes(&[self.args.arg::<c_int>() as u8]),
            b'C' => PyUnicode_FromOrdinal(self.args.arg()).owned(),
            b's' | b'z' | b'U' => self.string(libc::strlen, PyUnicode_FromStringAndSize),
            b'y' => self.string(libc::strlen, PyBytes_FromStringAndSize),
            b'u' => self.string(libc::wcslen, PyUnicode_FromWideChar),
            b'O' | b'S' | b'N' => self.object(unit == b'N'),
            _ => raise!(PyExc_SystemError, "bad format char passed to Py_BuildValue"),
        }
    }
}

/// A tuple of all the values of a format.
pub(super) unsafe fn build_arguments(format: *const c_char, args: &mut VaList, lengths: LengthType) -> PyResult {
    Builder { format: format.cast(), args, lengths }.tuple_until(0)
}

#[inline(always)]
unsafe fn va_build_value(format: *const c_char, mut args: VaList, lengths: LengthType) -> PyResult {
    let mut builder = Builder { format: format.cast(), args: &mut args, lengths };
    // Most formats are one tuple, which need not be read through twice.
    if builder.eat(b'(') {
        match builder.count_until(b')')? {
            (count, end) if *end.add(1) == 0 => return builder.tuple_of(count, b')'),
            _ => builder.format = format.cast(),
        }
    }
    match builder.count_until(0)?.0 {
        0 => Ok(Owned::none()),
        1 => builder.value(),
        count => builder.tuple_of(count, 0),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_VaBuildValue(format: *const c_char, args: *mut VaList) -> *mut PyObject {
    va_build_value(format, VaList::copy_of(args), LengthType::Int).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_VaBuildValue_SizeT(format: *const c_char, args: *mut VaList) -> *mut PyObject {
    va_build_value(format, VaList::copy_of(args), LengthType::Size).into_c()
}

/// An `O&` converter that leaves `*result` alone for `None`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_convert_optional_to_ssize_t(argument: *mut PyObject, result: *mut c_void) -> c_int {
    if PyIndex_Check(argument) {
        let size = PyNumber_AsSsize_t(argument, PyExc_OverflowError).or_raised();
        return size.map(|size| *result.cast() = size).is_ok().into();
    }
    if argument != Py_None() {
        set_error(
            PyExc_TypeError,
            format_args!("argument should be integer or None, not '{:.200}'", type_name(argument)),
        );
    }
    (argument == Py_None()).into()
}

/// Steals `value`, but only on success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_AddObject(module: *mut PyObject, name: *const c_char, value: *mut PyObject) -> c_int {
    c_result(|| {
        if !PyModule_Check(module) {
            return raise!(PyExc_TypeError, "PyModule_AddObject() needs module as first arg");
        }
        if value.found()?.is_none() {
            return raise!(PyExc_TypeError, "PyModule_AddObject() needs non-NULL value");
        }
        PyDict_SetItemString(PyModule_GetDict(module), name, value).check()?;
        Py_DECREF(value);
        Ok(())
    })
}

unsafe fn add_new_object(module: *mut PyObject, name: *const c_char, value: *mut PyObject) -> c_int {
    let status = PyModule_AddObject(module, name, value);
    if status < 0 {
        Py_XDECREF(value);
    }
    status
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_AddIntConstant(module: *mut PyObject, name: *const c_char, value: c_long) -> c_int {
    add_new_object(module, name, PyLong_FromLong(value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_AddStringConstant(
    module: *mut PyObject,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    add_new_object(module, name, PyUnicode_FromString(value))
}
