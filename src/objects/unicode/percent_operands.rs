//! The right operand of `%` and its numbers, as `str` and `bytes` both read them (Objects/unicodeobject.c).

use std::ops::Range;

use crate::algo::float_text::{self, Style};
use crate::algo::text::Unit;
use crate::algo::text::percent::{Directive, Malformed, Operands};
use crate::python::*;

/// Hands out the items of a tuple, a lone value, or the values of a mapping.
pub struct PercentOperands<MakeKey> {
    items: &'static [*mut PyObject],
    /// The lone value, or the one that a key selected, until it is taken.
    single: Option<*mut PyObject>,
    mapping: Option<*mut PyObject>,
    /// Keeps the selected value alive.
    selected: Option<Owned>,
    make_key: MakeKey,
    /// "string" or "bytes".
    family: &'static str,
}

impl<MakeKey: FnMut(Range<usize>) -> PyResult> PercentOperands<MakeKey> {
    /// `make_key` turns a range of the format into a key.
    #[inline]
    pub unsafe fn new(operand: *mut PyObject, family: &'static str, make_key: MakeKey) -> Self {
        let mut operands = Self { items: &[], single: None, mapping: None, selected: None, make_key, family };
        if PyTuple_Check(operand) {
            operands.items = tuple_items(operand);
            return operands;
        }
        operands.single = Some(operand);
        let has_subscript = type_slot!(Py_TYPE(operand), tp_as_mapping.mp_subscript).is_some();
        let is_bytes = || family == "bytes" && (PyBytes_Check(operand) || PyByteArray_Check(operand));
        operands.mapping = (has_subscript && !PyUnicode_Check(operand) && !is_bytes()).then_some(operand);
        operands
    }

    /// The next value, borrowed.
    #[inline]
    #[allow(clippy::should_implement_trait)]
    pub unsafe fn next(&mut self) -> PyResult<*mut PyObject> {
        let value = self.single.take().or_else(|| self.items.split_off_first().copied());
        value.ok_or_else(|| raise!(PyExc_TypeError, "not enough arguments for format string"))
    }

    /// Fails if values are left over.
    #[inline]
    pub unsafe fn finish(&self) -> PyResult<()> {
        if self.mapping.is_none() && (self.single.is_some() || !self.items.is_empty()) {
            return raise!(PyExc_TypeError, "not all arguments converted during {} formatting", self.family);
        }
        Ok(())
    }

    unsafe fn star(&mut self) -> PyResult<*mut PyObject> {
        Some(self.next()?).filter(|&value| PyLong_Check(value)).ok_or_else(|| raise!(PyExc_TypeError, "* wants int"))
    }
}

impl<MakeKey: FnMut(Range<usize>) -> PyResult> Operands for PercentOperands<MakeKey> {
    type Error = Raised;

    fn require_mapping(&mut self) -> PyResult<()> {
        self.mapping.map(drop).ok_or_else(|| unsafe { raise!(PyExc_TypeError, "format requires a mapping") })
    }

    fn select(&mut self, key: Range<usize>) -> PyResult<()> {
        let key = (self.make_key)(key)?;
        let value = unsafe { PyObject_GetItem(self.mapping.unwrap_or(null_mut()), *key).owned()? };
        (self.single, self.selected) = (Some(*value), Some(value));
        Ok(())
    }

    fn star_width(&mut self) -> PyResult<isize> {
        unsafe { PyLong_AsSsize_t(self.star()?).or_raised() }
    }

    fn star_precision(&mut self) -> PyResult<i32> {
        unsafe { _PyLong_AsInt(self.star()?).or_raised() }
    }

    fn malformed(&mut self, fault: Malformed) -> Raised {
        let message = match fault {
            Malformed::Incomplete => "incomplete format",
            Malformed::IncompleteKey => "incomplete format key",
            Malformed::WidthTooBig => "width too big",
            Malformed::PrecisionTooBig if self.family == "bytes" => "prec too big",
            Malformed::PrecisionTooBig => "precision too big",
        };
        unsafe { raise!(PyExc_ValueError, "{message}") }
    }
}

/// The ASCII `str` for `%d`, `%i`, `%u`, `%o`, `%x` or `%X`, before padding.
pub unsafe fn percent_integer(value: *mut PyObject, directive: &Directive) -> PyResult {
    let conversion = directive.conversion.saturate();
    let needs_index = matches!(conversion, b'o' | b'x' | b'X');
    let integer = match value {
        _ if PyLong_Check(value) => Some(Owned::new_ref(value)),
        _ if PyNumber_Check(value) == 0 => None,
        _ => (if needs_index { PyNumber_Index(value) } else { PyNumber_Long(value) })
            .owned()
            .map(Some)
            .or_else(|_| swallow(PyExc_TypeError).map(|()| None))?,
    };
    let Some(integer) = integer else {
        let (letter, wanted) = (char::from(conversion), if needs_index { "an integer" } else { "a number" });
        return raise!(PyExc_TypeError, "%{letter} format: {wanted} is required, not {:.200}", type_name(value));
    };
    let precision = directive.precision.map_or(-1, |precision| precision as c_int);
    _PyUnicode_FormatLong(*integer, directive.alternate.into(), precision, conversion.into()).owned()
}

/// `[-][0x]digits`, with at least `precision` digits, and the prefix only if `alternate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FormatLong(
    integer: *mut PyObject,
    alternate: c_int,
    precision: c_int,
    conversion: c_int,
) -> *mut PyObject {
    if precision > c_int::MAX - 3 {
        return raise!(PyExc_OverflowError, "precision too large");
    }
    let (base, prefix) = match conversion as u8 {
        b'o' => (8, "0o"),
        b'x' | b'X' => (16, "0x"),
        _ => (10, ""),
    };
    if base == 10 && precision <= 1 {
        return _PyLong_Format(integer, base);
    }
    with_long_text(integer, base, true, |plain| {
        let (sign, rest) = plain.split_at(usize::from(Py_SIZE(integer) < 0));
        let digits = &rest[prefix.len()..];
        let zeros = (precision.max(0) as usize).saturating_sub(digits.len());
        if sign.is_empty() && zeros == 0 && alternate == 0 && conversion as u8 != b'X' {
            return str_from_ascii(digits.as_bytes());
        }
        let mut text = vec_with_capacity(sign.len() + rest.len() + zeros)?;
        text.extend(sign.bytes().chain(prefix.bytes().filter(|_| alternate != 0)));
        text.resize(text.len() + zeros, b'0');
        text.extend_from_slice(digits.as_bytes());
        if conversion as u8 == b'X' {
            text.make_ascii_uppercase();
        }
        str_from_ascii(&text)
    })
    .into_c()
}

/// The ASCII `str` for `%e`, `%f`, `%g` or their capitals, before padding.
pub unsafe fn percent_float(value: *mut PyObject, directive: &Directive) -> PyResult {
    let number = PyFloat_AsDouble(value).or_raised()?;
    let style = Style { alternate: directive.alternate, ..Style::default() };
    let text = float_text::format(number, directive.conversion as u8, directive.precision.unwrap_or(6), style)?;
    str_from_ascii(text.as_bytes())
}
