//! Marshal data to objects (the `r_*` half of Python/marshal.c). The data may be damaged in any way.

use super::{HALF_DIGIT_BITS, HALF_DIGIT_MASK, MAX_MARSHAL_STACK_DEPTH, tag};
use crate::python::*;

pub enum MarshalSource<'a> {
    Memory(&'a [u8]),
    File(*mut libc::FILE),
    /// An object with a `readinto` method.
    Stream(*mut PyObject),
}

/// Reads one value, and not a byte more.
pub unsafe fn unmarshal(source: MarshalSource) -> PyResult {
    Reader::new(source).r_required("object")
}

unsafe fn bad_data<T>(reason: &str) -> PyResult<T> {
    raise!(PyExc_ValueError, "bad marshal data ({reason})")
}

unsafe fn no_object<T>() -> PyResult<T> {
    raise!(PyExc_EOFError, "EOF read where object expected")
}

pub(super) struct Reader<'a> {
    source: MarshalSource<'a>,
    /// The `bytearray` that a file or stream last filled.
    chunk: Option<Owned>,
    depth: usize,
    /// The values that a `REF` can name. One that cannot exist before its parts is absent until it does.
    refs: Vec<Option<Owned>>,
    /// The unfinished tuples since the innermost list or dict. One that held itself could not be hashed.
    open_tuples: Vec<*mut PyObject>,
}

impl<'a> Reader<'a> {
    pub fn new(source: MarshalSource<'a>) -> Self {
        Self { source, chunk: None, depth: 0, refs: Vec::new(), open_tuples: Vec::new() }
    }

    /// The next `length` bytes, which last until the next read.
    #[inline(always)]
    unsafe fn r_string(&mut self, length: usize) -> PyResult<&'a [u8]> {
        match &mut self.source {
            MarshalSource::Memory(rest) => match rest.split_off(..length) {
                Some(bytes) => Ok(bytes),
                None => raise!(PyExc_EOFError, "marshal data too short"),
            },
            _ => self.read_chunk(length),
        }
    }

    #[inline(never)]
    unsafe fn read_chunk(&mut self, length: usize) -> PyResult<&'a [u8]> {
        let chunk = **self.chunk.insert(PyByteArray_FromStringAndSize(null(), length as Py_ssize_t).owned()?);
        let count = match self.source {
            MarshalSource::File(file) => {
                libc::fread(PyByteArray_AS_STRING(chunk).cast(), 1, length, file) as Py_ssize_t
            }
            MarshalSource::Stream(stream) => {
                let count = call_method(stream, id!("readinto"), &[*PyMemoryView_FromObject(chunk).owned()?])?;
                PyNumber_AsSsize_t(*count, PyExc_ValueError).or_raised()?
            }
            MarshalSource::Memory(_) => 0,
        };
        if count > length as Py_ssize_t {
            return raise!(
                PyExc_ValueError,
                "read() returned too much data: {length} bytes requested, {count} returned"
            );
        }
        if count != length as Py_ssize_t || count != Py_SIZE(chunk) {
            return raise!(PyExc_EOFError, "EOF read where not expected");
        }
        Ok(bytearray_slice(chunk))
    }

    #[inline(always)]
    pub unsafe fn r_array<const N: usize>(&mut self) -> PyResult<[u8; N]> {
        Ok(self.r_string(N)?.as_ptr().cast::<[u8; N]>().read())
    }

    #[inline(always)]
    unsafe fn r_byte(&mut self) -> PyResult<u8> {
        self.r_array().map(|[byte]| byte).or_else(|_| swallow(PyExc_EOFError).and_then(|()| no_object()))
    }

    #[inline(always)]
    pub unsafe fn r_long(&mut self) -> PyResult<i32> {
        self.r_array().map(i32::from_le_bytes)
    }

    #[inline]
    unsafe fn r_size(&mut self, short: bool, what: &str) -> PyResult<usize> {
        if short {
            return self.r_byte().map(usize::from);
        }
        usize::try_from(self.r_long()?).or_else(|_| bad_data(&format!("{what} size out of range")))
    }

    /// A number of items. Each takes at least a byte, so one more than the bytes left is enough to reach the fault.
    unsafe fn r_count(&mut self, short: bool, what: &str) -> PyResult<Py_ssize_t> {
        let count = self.r_size(short, what)?;
        Ok(if let MarshalSource::Memory(rest) = self.source { count.min(rest.len() + 1) } else { count } as Py_ssize_t)
    }

    #[inline(always)]
    unsafe fn r_item(&mut self, container: &str) -> PyResult {
        self.r_object()?.ok_or_else(|| raise!(PyExc_TypeError, "NULL object in marshal data for {container}"))
    }

    #[inline(never)]
    unsafe fn r_required(&mut self, container: &str) -> PyResult {
        self.r_item(container)
    }

    /// `None` is the mark that ends a dict.
    #[inline(always)]
    unsafe fn r_object(&mut self) -> PyResult<Option<Owned>> {
        match self.r_byte()? {
            tag::REF if self.depth < MAX_MARSHAL_STACK_DEPTH => Ok(Some(Owned::new_ref(self.r_ref()?))),
            tag::NULL if self.depth < MAX_MARSHAL_STACK_DEPTH => Ok(None),
            byte => self.r_tagged(byte),
        }
    }

    #[inline(never)]
    unsafe fn r_tagged(&mut self, byte: u8) -> PyResult<Option<Owned>> {
        if self.depth >= MAX_MARSHAL_STACK_DEPTH || native_stack_is_low() {
            return raise!(PyExc_ValueError, "recursion limit exceeded");
        }
        let singleton = match byte & !tag::FLAG_REF {
            tag::NULL => return Ok(None),
            tag::NONE => Py_None(),
            tag::FALSE => Py_False(),
            tag::TRUE => Py_True(),
            tag::ELLIPSIS => Py_Ellipsis(),
            tag::STOP_ITERATION => PyExc_StopIteration,
            tag::REF => self.r_ref()?,
            tag => {
                let number = (byte != tag).then_some(self.refs.len());
                if number.is_some() {
                    self.refs.try_reserve(1)?;
                    self.refs.push(None);
                }
                self.depth += 1;
                let value = self.r_value(tag, number)?;
                self.depth -= 1;
                return Ok(Some(self.r_ref_insert(number, value)));
            }
        };
        Ok(Some(Owned::new_ref(singleton)))
    }

    #[inline(always)]
    unsafe fn r_ref(&mut self) -> PyResult<*mut PyObject> {
        let number = self.r_long()? as usize;
        match self.refs.get(number) {
            Some(Some(value)) if !self.open_tuples.contains(value) => Ok(**value),
            _ => bad_data("invalid reference"),
        }
    }

    #[inline(always)]
    fn r_ref_insert(&mut self, number: Option<usize>, value: Owned) -> Owned {
        if let Some(number) = number {
            self.refs[number].get_or_insert_with(|| value.clone());
        }
        value
    }

    unsafe fn r_value(&mut self, tag: u8, number: Option<usize>) -> PyResult {
        match tag {
            tag::SHORT_ASCII | tag::ASCII | tag::UTF8 => self.r_str(tag),
            tag::SHORT_ASCII_INTERNED | tag::ASCII_INTERNED | tag::UTF8_INTERNED => {
                let mut string = self.r_str(tag)?;
                PyUnicode_InternInPlace((&raw mut string).cast());
                Ok(string)
            }
            tag::BYTES => {
                let length = self.r_size(false, "bytes object")?;
                new_bytes(self.r_string(length)?)
            }
            tag::INT => self.r_long()?.into_py(),
            tag::INT64 => i64::from_le_bytes(self.r_array()?).into_py(),
            tag::LONG => self.r_PyLong(),
            tag::FLOAT | tag::TEXT_FLOAT => self.r_float(tag == tag::TEXT_FLOAT)?.into_py(),
            tag::COMPLEX | tag::TEXT_COMPLEX => {
                let as_text = tag == tag::TEXT_COMPLEX;
                PyComplex_FromDoubles(self.r_float(as_text)?, self.r_float(as_text)?).owned()
            }
            tag::SHORT_TUPLE | tag::TUPLE => self.r_tuple(tag == tag::SHORT_TUPLE, number),
            tag::LIST | tag::DICT => {
                let outer = std::mem::take(&mut self.open_tuples);
                let container = if tag == tag::LIST { self.r_list(number) } else { self.r_dict(number) };
                self.open_tuples = outer;
                container
            }
            tag::SET | tag::FROZENSET => self.r_set(tag == tag::FROZENSET, number),
            tag::CODE => self.r_code(),
            _ => bad_data("unknown type code"),
        }
    }

    unsafe fn r_str(&mut self, tag: u8) -> PyResult {
        let length = self.r_size(matches!(tag, tag::SHORT_ASCII | tag::SHORT_ASCII_INTERNED), "string")?;
        let bytes = self.r_string(length)?;
        if matches!(tag, tag::UTF8 | tag::UTF8_INTERNED) { str_from_any_utf8(bytes) } else { str_from_units(bytes) }
    }

    #[inline(never)]
    unsafe fn r_PyLong(&mut self) -> PyResult {
        let size = self.r_long()?;
        if size == i32::MIN {
            return bad_data("long size out of range");
        }
        let (mut digits, mut half) = (Vec::<digit>::new(), 1);
        for index in 0..size.unsigned_abs() {
            half = u16::from_le_bytes(self.r_array()?).into();
            if half > HALF_DIGIT_MASK {
                return bad_data("digit out of range in long");
            }
            digits.try_reserve(1)?;
            match digits.last_mut() {
                Some(last) if index % 2 == 1 => *last |= half << HALF_DIGIT_BITS,
                _ => digits.push(half),
            }
        }
        if half == 0 {
            return bad_data("unnormalized long data");
        }
        LongView { negative: size < 0, digits: &digits }.to_object()
    }

    unsafe fn r_float(&mut self, as_text: bool) -> PyResult<f64> {
        if !as_text {
            return self.r_array().map(f64::from_le_bytes);
        }
        let length = self.r_size(true, "float")?;
        let text = [self.r_string(length)?, b"\0"].concat();
        PyOS_string_to_double(text.as_ptr().cast(), null_mut(), null_mut()).or_raised()
    }

    #[inline(never)]
    unsafe fn r_tuple(&mut self, short: bool, number: Option<usize>) -> PyResult {
        let size = self.r_count(short, "tuple")?;
        // A tuple that its items can see must be whole at all times.
        let tuple = tuple_from_fn(size, |_| number.map_or(null_mut(), |_| Py_NewRef(Py_None()))).owned()?;
        let tuple = self.r_ref_insert(number, tuple);
        let open_before = self.open_tuples.len();
        if number.is_some() {
            self.open_tuples.push(*tuple);
        }
        for index in 0..size {
            Py_XSETREF(_PyTuple_ITEMS(*tuple).offset(index), self.r_item("tuple")?.into_raw());
        }
        self.open_tuples.truncate(open_before);
        // A collection may have found nothing but `None`s in it.
        if size > 0 && !_PyObject_GC_IS_TRACKED(*tuple) {
            _PyObject_GC_TRACK(*tuple);
        }
        Ok(tuple)
    }

    #[inline(never)]
    unsafe fn r_list(&mut self, number: Option<usize>) -> PyResult {
        let size = self.r_count(false, "list")?;
        let list = self.r_ref_insert(number, PyList_New(size).owned()?);
        for index in 0..size {
            PyList_SetItem(*list, index, self.r_item("list")?.into_raw()).check()?;
        }
        Ok(list)
    }

    #[inline(never)]
    unsafe fn r_dict(&mut self, number: Option<usize>) -> PyResult {
        let dict = self.r_ref_insert(number, PyDict_New().owned()?);
        while let Some(key) = self.r_object()?
            && let Some(value) = self.r_object()?
        {
            PyDict_SetItem(*dict, *key, *value).check()?;
        }
        Ok(dict)
    }

    #[inline(never)]
    unsafe fn r_set(&mut self, frozen: bool, number: Option<usize>) -> PyResult {
        let size = self.r_count(false, "set")?;
        let set = match (frozen, size) {
            (true, 0) => call((&raw mut PyFrozenSet_Type).cast(), &[])?,
            (true, _) => PyFrozenSet_New(null_mut()).owned()?,
            (false, _) => self.r_ref_insert(number, PySet_New(null_mut()).owned()?),
        };
        (0..size).try_for_each(|_| PySet_Add(*set, *self.r_required("set")?).status())?;
        Ok(set)
    }

    #[inline(never)]
    unsafe fn r_code(&mut self) -> PyResult {
        // The arguments are read in order, and live until the call returns.
        PyCode_New(
            self.r_long()?,
            self.r_long()?,
            self.r_long()?,
            self.r_long()?,
            self.r_long()?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            *self.r_required("object")?,
            self.r_long()?,
            *self.r_required("object")?,
        )
        .owned()
    }
}
