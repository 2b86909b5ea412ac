//! The format units: each converts one argument and stores it through C's next pointer (Python/getargs.c).

use super::{Format, LengthType, Object, count_units};
use crate::python::*;

type Converter = unsafe extern "C" fn(Object, *mut c_void) -> c_int;

/// Why an argument was not converted.
pub(super) enum Refusal {
    Raised,
    /// A reason in parentheses blames the C code. `items` is the path into nested sequences, innermost first.
    Because {
        reason: String,
        items: Vec<usize>,
    },
}

impl From<Raised> for Refusal {
    fn from(_: Raised) -> Self {
        Refusal::Raised
    }
}

type Outcome<T = ()> = Result<T, Refusal>;

#[cold]
fn refuse<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Refusal::Because { reason: reason.into(), items: Vec::new() })
}

#[cold]
unsafe fn converterr<T>(expected: impl std::fmt::Display, argument: Object) -> Outcome<T> {
    let actual = if argument == Py_None() { CText(c"None".as_ptr()) } else { type_name(argument) };
    refuse(format!("must be {expected:.50}, not {actual:.50}"))
}

/// Most calls have at most one, which then needs no allocation.
#[derive(Default)]
struct Cleanups {
    first: Option<(Converter, *mut c_void)>,
    later: Vec<(Converter, *mut c_void)>,
}

impl Cleanups {
    fn push(&mut self, cleanup: (Converter, *mut c_void)) {
        if self.first.is_none() { self.first = Some(cleanup) } else { self.later.push(cleanup) }
    }
}

pub(super) struct Parser {
    format: *const u8,
    outputs: VaList,
    lengths: LengthType,
    /// What to call, with NULL and an output, if a later argument is refused.
    cleanups: Cleanups,
}

unsafe extern "C" fn cleanup_buffer(_: Object, view: *mut c_void) -> c_int {
    PyBuffer_Release(view.cast());
    0
}

unsafe extern "C" fn cleanup_ptr(_: Object, place: *mut c_void) -> c_int {
    PyMem_Free(place.cast::<*mut c_void>().replace(null_mut()));
    0
}

unsafe fn narrowed<T: TryFrom<c_long>>(argument: Object, noun: &str) -> PyResult<T> {
    let value = long_argument(argument)?;
    T::try_from(value).or_else(|_| {
        raise!(
            PyExc_OverflowError,
            "{noun} is {}",
            if value < 0 { "less than minimum" } else { "greater than maximum" }
        )
    })
}

/// The low bits of any integer.
unsafe fn masked(argument: Object) -> PyResult<c_ulong> {
    refuse_float(argument)?;
    PyLong_AsUnsignedLongMask(argument).or_raised()
}

impl Parser {
    #[inline(always)]
    pub fn new(format: Format, outputs: VaList, lengths: LengthType) -> Self {
        Parser { format: format.cast(), outputs, lengths, cleanups: Cleanups::default() }
    }

    pub unsafe fn undo(&mut self) {
        self.cleanups
            .first
            .iter()
            .chain(&self.cleanups.later)
            .for_each(|&(cleanup, output)| _ = cleanup(null_mut(), output));
    }

    pub fn rest(&self) -> Format {
        self.format.cast()
    }

    #[inline(always)]
    pub unsafe fn peek(&self) -> u8 {
        *self.format
    }

    #[inline(always)]
    pub unsafe fn at_end(&self) -> bool {
        matches!(self.peek(), 0 | b':' | b';')
    }

    #[inline(always)]
    pub unsafe fn eat(&mut self, symbol: u8) -> bool {
        let found = self.peek() == symbol;
        if found {
            self.format = self.format.add(1);
        }
        found
    }

    #[inline(always)]
    unsafe fn next_unit(&mut self) -> u8 {
        let unit = self.peek();
        if unit != 0 {
            self.format = self.format.add(1);
        }
        unit
    }

    #[inline(always)]
    unsafe fn store<T>(&mut self, value: T) {
        self.outputs.arg::<*mut T>().write(value);
    }

    unsafe fn write_length(&self, place: *mut c_void, length: usize) -> PyResult<()> {
        match (self.lengths, c_int::try_from(length)) {
            (LengthType::Size, _) => *place.cast() = length,
            (LengthType::Int, Ok(length)) => *place.cast() = length,
            (LengthType::Int, Err(_)) => return raise!(PyExc_OverflowError, "size does not fit in an int"),
        }
        Ok(())
    }

    /// The commonest units are converted in line.
    #[inline(always)]
    pub unsafe fn convertitem(&mut self, argument: Object) -> Outcome {
        let unit = self.next_unit();
        if unit == b'O' {
            self.convert_object(argument)?;
        } else if unit == b'i' {
            self.store(int_argument(argument)?);
        } else if unit == b's'
            && !matches!(self.peek(), b'*' | b'#')
            && PyUnicode_CheckExact(argument)
            && let Some(text) = ascii_str(argument)
            && libc::strlen(text.as_ptr().cast()) == text.len()
        {
            self.store(text.as_ptr());
        } else {
            self.convertsimple(unit, argument)?;
        }
        Ok(())
    }

    #[inline(never)]
    unsafe fn convertsimple(&mut self, unit: u8, argument: Object) -> Outcome {
        match unit {
            b'(' => self.converttuple(argument)?,
            b'b' => self.store(narrowed::<u8>(argument, "unsigned byte integer")?),
            b'h' => self.store(narrowed::<i16>(argument, "signed short integer")?),
            b'l' => self.store(long_argument(argument)?),
            b'L' => self.store(refuse_float(argument).and_then(|()| PyLong_AsLongLong(argument).or_raised())?),
            b'n' => self.store(size_argument(argument)?),
            b'B' => self.store(masked(argument)? as u8),
            b'H' => self.store(masked(argument)? as u16),
            b'I' => self.store(masked(argument)? as c_uint),
            b'k' | b'K' if PyLong_Check(argument) => self.store(masked(argument)?),
            b'k' | b'K' => converterr("int", argument)?,
            b'f' => self.store(PyFloat_AsDouble(argument).or_raised()? as f32),
            b'd' => self.store(PyFloat_AsDouble(argument).or_raised()?),
            b'D' => self.store(Ok(PyComplex_AsCComplex(argument)).and_then(|number| no_error().map(|()| number))?),
            b'p' => self.store(c_int::from(is_true(argument)?)),
            b'c' => self
                .store(SingleByte::of(argument).map_or_else(|| converterr("a byte string of length 1", argument), Ok)?),
            b'C' if PyUnicode_Check(argument) && ready_units(argument)?.len() == 1 => self.store(units(argument).at(0)),
            b'C' => converterr("a unicode character", argument)?,
            b'S' => self.store_instance(argument, &raw mut PyBytes_Type)?,
            b'Y' => self.store_instance(argument, &raw mut PyByteArray_Type)?,
            b'U' => self
                .store_instance(argument, &raw mut PyUnicode_Type)
                .and_then(|()| Ok(PyUnicode_READY(argument).status()?))?,
            unit @ (b's' | b'z' | b'y' | b'w') if self.peek() == b'*' => self.convert_to_buffer(unit, argument)?,
            unit @ (b's' | b'z' | b'y') => self.convert_to_chars(unit, argument)?,
            unit @ (b'u' | b'Z') => self.convert_to_wide_chars(unit == b'Z', argument)?,
            b'e' => self.convert_to_encoded(argument)?,
            b'w' => refuse("(invalid use of 'w' format character)")?,
            _ => refuse("(impossible<bad format char>)")?,
        }
        Ok(())
    }

    unsafe fn converttuple(&mut self, sequence: Object) -> Outcome {
        let (_, wanted) = count_units(self.format);
        if PySequence_Check(sequence) == 0 || PyBytes_Check(sequence) {
            return converterr(format!("{wanted}-item sequence"), sequence);
        }
        let length = PySequence_Size(sequence).check()?;
        if length as usize != wanted {
            return refuse(format!("must be sequence of length {wanted}, not {length}"));
        }
        for index in 0..wanted {
            let item = PySequence_GetItem(sequence, index as Py_ssize_t).owned().inspect_err(|_| PyErr_Clear());
            let mut outcome = item.map_or_else(|_| refuse("is not retrievable"), |item| self.convertitem(*item));
            if let Err(Refusal::Because { items, .. }) = &mut outcome {
                items.push(index);
            }
            outcome?;
        }
        self.eat(b')');
        Ok(())
    }

    #[inline]
    unsafe fn store_instance(&mut self, argument: Object, class: *mut PyTypeObject) -> Outcome {
        if !PyObject_TypeCheck(argument, class) {
            return converterr(CText((*class).tp_name), argument);
        }
        self.store(argument);
        Ok(())
    }

    /// `O`, `O!` and `O&`.
    #[inline(always)]
    unsafe fn convert_object(&mut self, argument: Object) -> Outcome {
        if self.eat(b'!') {
            let class = self.outputs.arg();
            return self.store_instance(argument, class);
        }
        if !self.eat(b'&') {
            self.store(argument);
            return Ok(());
        }
        let (convert, output) = (self.outputs.arg::<Converter>(), self.outputs.arg());
        match convert(argument, output) {
            0 => return no_error().map_err(Refusal::from).and_then(|()| refuse("(unspecified)")),
            Py_CLEANUP_SUPPORTED => self.cleanups.push((convert, output)),
            _ => {}
        }
        Ok(())
    }

    /// `s*`, `z*`, `y*` and `w*`.
    unsafe fn convert_to_buffer(&mut self, unit: u8, argument: Object) -> Outcome {
        self.eat(b'*');
        let view = self.outputs.arg::<*mut Py_buffer>();
        match unit {
            b'z' if argument == Py_None() => {
                PyBuffer_FillInfo(view, null_mut(), null_mut(), 0, 1, PyBUF_SIMPLE).status()?
            }
            b's' | b'z' if PyUnicode_Check(argument) => {
                let text = utf8_str(argument)?;
                PyBuffer_FillInfo(
                    view,
                    argument,
                    text.as_ptr().cast_mut().cast(),
                    text.len() as Py_ssize_t,
                    1,
                    PyBUF_SIMPLE,
                )
                .status()?;
            }
            b'w' => PyObject_GetBuffer(argument, view, PyBUF_WRITABLE).status().or_else(|_| {
                PyErr_Clear();
                converterr("read-write bytes-like object", argument)
            })?,
            _ => PyObject_GetBuffer(argument, view, PyBUF_SIMPLE).status()?,
        }
        self.cleanups.push((cleanup_buffer, view.cast()));
        if PyBuffer_IsContiguous(view, C_ORDER) != 0 { Ok(()) } else { converterr("contiguous buffer", argument) }
    }

    /// Stores a pointer, and a length if a `#` follows. Without one, C will look for the NUL.
    unsafe fn store_string<T: Default + PartialEq>(&mut self, string: Option<&[T]>, noun: &str) -> Outcome {
        self.store(string.map_or(null(), <[T]>::as_ptr));
        let string = string.unwrap_or_default();
        if self.eat(b'#') {
            let place = self.outputs.arg();
            self.write_length(place, string.len())?;
        } else if string.contains(&T::default()) {
            set_error(PyExc_ValueError, format_args!("embedded null {noun}"));
            return Err(Refusal::Raised);
        }
        Ok(())
    }

    /// `s`, `z` and `y`, with or without `#`.
    unsafe fn convert_to_chars(&mut self, unit: u8, argument: Object) -> Outcome {
        match unit {
            b'z' if argument == Py_None() => self.store_string::<u8>(None, ""),
            b's' | b'z' if PyUnicode_Check(argument) => {
                self.store_string(Some(utf8_str(argument)?.as_bytes()), "character")
            }
            b's' | b'z' if self.peek() != b'#' => {
                converterr(if unit == b'z' { "str or None" } else { "str" }, argument)
            }
            // The pointer outlives the export, so the memory must be of a kind that needs no release.
            _ if type_slot!(Py_TYPE(argument), tp_as_buffer.bf_releasebuffer).is_some() => {
                converterr("read-only bytes-like object", argument)
            }
            _ => self.store_string(Some(&*Buffer::get(argument)?), "byte"),
        }
    }

    /// `u` and `Z`, with or without `#`.
    unsafe fn convert_to_wide_chars(&mut self, allows_none: bool, argument: Object) -> Outcome {
        if allows_none && argument == Py_None() {
            return self.store_string::<Py_UNICODE>(None, "");
        }
        if !PyUnicode_Check(argument) {
            return converterr(if allows_none { "str or None" } else { "str" }, argument);
        }
        let mut length = 0;
        let start = PyUnicode_AsUnicodeAndSize(argument, &mut length).check()?;
        self.store_string(Some(c_slice(start, length)), "character")
    }

    /// `es` and `et`. With `#`, C may supply the buffer; any other is allocated for it.
    unsafe fn convert_to_encoded(&mut self, argument: Object) -> Outcome {
        let (encoding, unit) = (self.outputs.arg::<*const c_char>(), self.next_unit());
        if !matches!(unit, b's' | b't') {
            return refuse("(unknown parser marker combination)");
        }
        let buffer = self.outputs.arg::<*mut *mut u8>();
        let encoded = match unit {
            _ if buffer.is_null() => return refuse("(buffer is NULL)"),
            _ if PyUnicode_Check(argument) => PyUnicode_AsEncodedString(argument, encoding, null()).owned()?,
            b't' if PyBytes_Check(argument) || PyByteArray_Check(argument) => Owned::new_ref(argument),
            _ => return converterr(if unit == b't' { "str, bytes or bytearray" } else { "str" }, argument),
        };
        let bytes = ByteString::contents(*encoded);
        let length_place = self.eat(b'#').then(|| self.outputs.arg::<*mut c_void>());
        match length_place {
            Some(place) if place.is_null() => return refuse("(buffer_len is NULL)"),
            Some(place) if !(*buffer).is_null() => {
                let room =
                    if self.lengths == LengthType::Size { *place.cast() } else { *place.cast::<c_int>() as Py_ssize_t };
                if bytes.len() as Py_ssize_t >= room {
                    set_error(
                        PyExc_ValueError,
                        format_args!("encoded string too long ({}, maximum length {})", bytes.len(), room - 1),
                    );
                    return Err(Refusal::Raised);
                }
            }
            None if bytes.contains(&0) => return converterr("encoded string without null bytes", argument),
            _ => {
                *buffer = PyMem_Malloc(bytes.len() + 1).check().map_err(|_| no_memory::<Raised>())?.cast();
                self.cleanups.push((cleanup_ptr, buffer.cast()));
            }
        }
        (*buffer).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        *(*buffer).add(bytes.len()) = 0;
        Ok(length_place.map_or(Ok(()), |place| self.write_length(place, bytes.len()))?)
    }

    /// Passes over the unit and the outputs of an argument that was left out.
    pub unsafe fn skipitem(&mut self) -> Result<(), &'static str> {
        let unit = self.next_unit();
        let outputs = match unit {
            b'(' => {
                while !self.eat(b')') {
                    if self.at_end() {
                        return Err("Unmatched left paren in format string");
                    }
                    self.skipitem()?;
                }
                0
            }
            b')' => return Err("Unmatched right paren in format string"),
            b'O' => 1 + usize::from(self.eat(b'!') || self.eat(b'&')),
            b'e' if self.eat(b's') || self.eat(b't') => 2 + usize::from(self.eat(b'#')),
            b's' | b'z' | b'y' | b'w' if self.eat(b'*') => 1,
            b's' | b'z' | b'y' | b'w' | b'u' | b'Z' => 1 + usize::from(self.eat(b'#')),
            _ if b"bBhHiIlkLKnfdDcCpSYU".contains(&unit) => 1,
            _ => return Err("impossible<bad format char>"),
        };
        (0..outputs).for_each(|_| _ = self.outputs.arg::<*mut c_void>());
        Ok(())
    }
}
