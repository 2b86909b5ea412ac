//! Objects to marshal data (the `w_*` half of Python/marshal.c).

use super::{HALF_DIGIT_BITS, HALF_DIGIT_MASK, MAX_MARSHAL_STACK_DEPTH, tag};
use crate::parser::text::QuickMap;
use crate::python::*;

pub(super) unsafe fn marshal(value: *mut PyObject, version: c_int) -> PyResult<Vec<u8>> {
    let mut writer = Writer { data: Vec::with_capacity(64), version, depth: 0, flag: 0, shared: QuickMap::default() };
    writer.w_object(value)?;
    Ok(writer.data)
}

unsafe fn unmarshallable<T>() -> PyResult<T> {
    raise!(PyExc_ValueError, "unmarshallable object")
}

struct Writer {
    data: Vec<u8>,
    version: c_int,
    depth: usize,
    /// What to add to the next tag.
    flag: u8,
    /// The number of each value that may occur again, by its address.
    shared: QuickMap<usize, (usize, Owned)>,
}

impl Writer {
    #[inline(always)]
    unsafe fn w_string(&mut self, bytes: &[u8]) -> PyResult<()> {
        self.data.try_reserve(bytes.len())?;
        self.data.extend_from_slice(bytes);
        Ok(())
    }

    #[inline(always)]
    unsafe fn w_tag(&mut self, tag: u8) -> PyResult<()> {
        let flag = std::mem::take(&mut self.flag);
        self.w_string(&[tag | flag])
    }

    #[inline(always)]
    unsafe fn w_long(&mut self, value: i32) -> PyResult<()> {
        self.w_string(&value.to_le_bytes())
    }

    #[inline(always)]
    unsafe fn w_header(&mut self, tag: u8, size: impl TryInto<i32>) -> PyResult<()> {
        let size = size.try_into().or_else(|_| unmarshallable())?;
        self.w_tag(tag)?;
        self.w_long(size)
    }

    /// From version 4, a small size takes one byte.
    #[inline(always)]
    unsafe fn w_short_header(&mut self, short_tag: u8, tag: u8, size: usize) -> PyResult<()> {
        match u8::try_from(size) {
            Ok(size) if self.version >= 4 => self.w_tag(short_tag).and_then(|()| self.w_string(&[size])),
            _ => self.w_header(tag, size),
        }
    }

    unsafe fn w_pstring(&mut self, tag: u8, bytes: &[u8]) -> PyResult<()> {
        self.w_header(tag, bytes.len())?;
        self.w_string(bytes)
    }

    unsafe fn w_object(&mut self, value: *mut PyObject) -> PyResult<()> {
        if self.depth >= MAX_MARSHAL_STACK_DEPTH || native_stack_is_low() {
            return raise!(PyExc_ValueError, "object too deeply nested to marshal");
        }
        match value {
            _ if value.is_null() => return self.w_tag(tag::NULL),
            _ if value == Py_None() => return self.w_tag(tag::NONE),
            _ if value == Py_False() => return self.w_tag(tag::FALSE),
            _ if value == Py_True() => return self.w_tag(tag::TRUE),
            _ if value == Py_Ellipsis() => return self.w_tag(tag::ELLIPSIS),
            _ if value == PyExc_StopIteration => return self.w_tag(tag::STOP_ITERATION),
            _ => {}
        }
        // A value with one reference cannot occur twice.
        if self.version >= 3 && Py_REFCNT(value) > 1 {
            if let Some(&(number, _)) = self.shared.get(&value.addr()) {
                return self.w_header(tag::REF, number);
            }
            // Growing rehashes every entry, so it takes long steps.
            if self.shared.len() == self.shared.capacity() {
                self.shared.try_reserve(self.shared.len().clamp(8, 1 << 12) * 3)?;
            }
            self.shared.insert(value.addr(), (self.shared.len(), Owned::new_ref(value)));
            self.flag = tag::FLAG_REF;
        }
        let held = Owned::new_ref(value);
        self.depth += 1;
        self.w_complex_object(*held)?;
        self.depth -= 1;
        Ok(())
    }

    unsafe fn w_complex_object(&mut self, value: *mut PyObject) -> PyResult<()> {
        if PyUnicode_CheckExact(value) {
            self.w_str(value)
        } else if PyLong_CheckExact(value) {
            match long_value::<i32>(value) {
                Some(small) => self.w_header(tag::INT, small),
                None => self.w_PyLong(LongView::of(value)),
            }
        } else if PyTuple_CheckExact(value) {
            self.w_short_header(tag::SHORT_TUPLE, tag::TUPLE, Py_SIZE(value) as usize)?;
            tuple_items(value).iter().try_for_each(|&item| self.w_object(item))
        } else if PyFloat_CheckExact(value) {
            self.w_floats(tag::FLOAT, tag::TEXT_FLOAT, &[PyFloat_AS_DOUBLE(value)])
        } else if PyComplex_CheckExact(value) {
            let Py_complex { real, imag } = PyComplex_AsCComplex(value);
            self.w_floats(tag::COMPLEX, tag::TEXT_COMPLEX, &[real, imag])
        } else if PyList_CheckExact(value) {
            self.w_header(tag::LIST, Py_SIZE(value))?;
            (0..Py_SIZE(value) as usize).try_for_each(|index| match list_items(value).get(index) {
                Some(&item) => self.w_object(item),
                None => raise!(PyExc_RuntimeError, "list changed size during iteration"),
            })
        } else if PyDict_CheckExact(value) {
            self.w_tag(tag::DICT)?;
            dict_pairs(value).try_for_each(|(key, item)| self.w_object(key).and_then(|()| self.w_object(item)))?;
            self.w_tag(tag::NULL)
        } else if PyAnySet_CheckExact(value) {
            self.w_header(
                if PyFrozenSet_CheckExact(value) { tag::FROZENSET } else { tag::SET },
                PySet_GET_SIZE(value),
            )?;
            iterate(value)?.try_for_each(|item| self.w_object(*item?))
        } else if PyCode_Check(value) {
            self.w_code(value.cast())
        } else {
            self.w_buffer(value)
        }
    }

    #[inline(never)]
    unsafe fn w_buffer(&mut self, value: *mut PyObject) -> PyResult<()> {
        self.w_pstring(tag::BYTES, &Buffer::get(value).or_else(|_| unmarshallable())?)
    }

    unsafe fn w_str(&mut self, string: *mut PyObject) -> PyResult<()> {
        let interned = self.version >= 3 && PyUnicode_CHECK_INTERNED(string) != 0;
        match ascii_str(string) {
            Some(text) if self.version >= 4 => {
                match interned {
                    true => self.w_short_header(tag::SHORT_ASCII_INTERNED, tag::ASCII_INTERNED, text.len())?,
                    false => self.w_short_header(tag::SHORT_ASCII, tag::ASCII, text.len())?,
                }
                self.w_string(text.as_bytes())
            }
            _ => {
                let utf8 = _PyUnicode_AsUTF8String(string, c"surrogatepass".as_ptr()).owned()?;
                self.w_pstring(if interned { tag::UTF8_INTERNED } else { tag::UTF8 }, bytes_slice(*utf8))
            }
        }
    }

    unsafe fn w_PyLong(&mut self, LongView { negative, digits }: LongView) -> PyResult<()> {
        let count = 2 * digits.len() - usize::from(digits.last().is_some_and(|&top| top <= HALF_DIGIT_MASK));
        self.w_header(tag::LONG, if negative { -(count as isize) } else { count as isize })?;
        let halves = digits.iter().flat_map(|digit| [digit & HALF_DIGIT_MASK, digit >> HALF_DIGIT_BITS]);
        halves.take(count).try_for_each(|half| self.w_string(&(half as u16).to_le_bytes()))
    }

    /// Before version 2, floats were written as text.
    unsafe fn w_floats(&mut self, tag: u8, text_tag: u8, parts: &[f64]) -> PyResult<()> {
        self.w_tag(if self.version > 1 { tag } else { text_tag })?;
        for &part in parts {
            if self.version > 1 {
                self.w_string(&part.to_le_bytes())?;
                continue;
            }
            let text = PyOS_double_to_string(part, b'g' as c_char, 17, 0, null_mut()).check()?;
            let digits = CStr::from_ptr(text).to_bytes();
            let written = self.w_string(&[digits.len() as u8]).and_then(|()| self.w_string(digits));
            PyMem_Free(text.cast());
            written?;
        }
        Ok(())
    }

    #[inline(never)]
    unsafe fn w_code(&mut self, code: *mut PyCodeObject) -> PyResult<()> {
        let PyCodeObject { co_argcount, co_kwonlyargcount, co_nlocals, co_stacksize, co_flags, .. } = *code;
        let PyCodeObject { co_code, co_consts, co_names, co_varnames, co_freevars, co_cellvars, .. } = *code;
        self.w_tag(tag::CODE)?;
        for number in [co_argcount, co_kwonlyargcount, co_nlocals, co_stacksize, co_flags.bits()] {
            self.w_long(number)?;
        }
        for field in
            [co_code, co_consts, co_names, co_varnames, co_freevars, co_cellvars, (*code).co_filename, (*code).co_name]
        {
            self.w_object(field)?;
        }
        self.w_long((*code).co_firstlineno)?;
        self.w_object((*code).co_lnotab)
    }
}
