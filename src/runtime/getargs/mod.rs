//! `PyArg_ParseTuple` and its kin, for C extensions (Python/getargs.c). Our own functions use `methods!`.

mod keywords;
mod units;

use self::keywords::{Keywords, vgetargskeywords};
use self::units::{Parser, Refusal};
use super::build_value::LengthType;
use crate::python::*;

type Object = *mut PyObject;
type Format = *const c_char;

/// What follows the units of a format, after a `:` or a `;`.
#[derive(Clone, Copy)]
enum Trailer {
    Absent,
    Name(CText),
    Message(CText),
}

impl Trailer {
    #[cold]
    unsafe fn of(format: Format) -> Self {
        let end = format.add(libc::strcspn(format, c":;".as_ptr()));
        match *end as u8 {
            b':' => Trailer::Name(CText(end.add(1))),
            b';' => Trailer::Message(CText(end.add(1))),
            _ => Trailer::Absent,
        }
    }

    /// `name()`, or `anonymous`.
    fn called(self, anonymous: &str) -> String {
        if let Trailer::Name(name) = self { format!("{name:.200}()") } else { anonymous.into() }
    }
}

/// Raises a `TypeError` about a call as a whole.
#[cold]
unsafe fn bad_call(format: Format, complaint: std::fmt::Arguments) -> PyResult<()> {
    raise!(PyExc_TypeError, "{} {complaint}", Trailer::of(format).called("function"))
}

/// Raises for an argument that a unit refused. Arguments count from 1, and the items nested in them from 0.
#[cold]
unsafe fn seterror(format: Format, number: Option<usize>, refusal: Refusal) -> Raised {
    let Refusal::Because { reason, items } = refusal else { return Raised };
    let class = if reason.starts_with('(') { PyExc_SystemError } else { PyExc_TypeError };
    let trailer = Trailer::of(format);
    if let Trailer::Message(message) = trailer {
        return raise!(class, "{message}");
    }
    let mut items = items.iter().rev();
    // `PyArg_Parse` has one argument, whose items count as the arguments.
    let number =
        number.or_else(|| items.next().map(|index| index + 1)).map_or(String::new(), |number| format!(" {number}"));
    let items: String = items.map(|index| format!(", item {index}")).collect();
    raise!(class, "{}", format!("{} argument{number}{items} {reason}", trailer.called("")).trim_start())
}

/// How many arguments the units up to a `)` or the end of a format take: at least, and at most.
#[inline]
unsafe fn count_units(mut format: *const u8) -> (usize, usize) {
    let (mut least, mut most, mut depth) = (None, 0, 0_usize);
    loop {
        match *format {
            unit if likely(unit.is_ascii_alphabetic()) => most += usize::from(depth == 0 && unit != b'e'),
            0 | b':' | b';' => break,
            b')' if depth == 0 => break,
            b')' => depth -= 1,
            b'|' if depth == 0 => least = Some(most),
            b'(' => (most, depth) = (most + usize::from(depth == 0), depth + 1),
            _ => {}
        }
        format = format.add(1);
    }
    (least.unwrap_or(most), most)
}

#[inline(always)]
unsafe fn vgetargs1_impl(args: &[Object], format: Format, parser: &mut Parser) -> PyResult<()> {
    let ((least, most), given) = (count_units(format.cast()), args.len());
    if !(least..=most).contains(&given) {
        if let Trailer::Message(message) = Trailer::of(format) {
            return raise!(PyExc_TypeError, "{message}");
        }
        let (bound, limit) = if given < least { ("at least", least) } else { ("at most", most) };
        let bound = if least == most { "exactly" } else { bound };
        return bad_call(format, format_args!("takes {bound} {limit} argument{} ({given} given)", plural(limit)));
    }
    for (number, &argument) in (1..).zip(args) {
        parser.eat(b'|');
        parser.convertitem(argument).map_err(|refusal| seterror(format, Some(number), refusal))?;
    }
    if !parser.at_end() && !parser.peek().is_ascii_alphabetic() && !matches!(parser.peek(), b'(' | b'|') {
        return raise!(PyExc_SystemError, "bad format string: {:.200}", CText(format));
    }
    Ok(())
}

#[inline(always)]
unsafe fn parse_tuple(args: Object, format: Format, parser: &mut Parser) -> PyResult<()> {
    if args.is_null() || !PyTuple_Check(args) {
        return raise!(PyExc_SystemError, "new style getargs format but argument is not a tuple");
    }
    vgetargs1_impl(tuple_items(args), format, parser)
}

/// `PyArg_Parse`: the argument itself, or NULL for none.
unsafe fn parse_single(argument: Object, format: Format, parser: &mut Parser) -> PyResult<()> {
    match (count_units(format.cast()), argument.is_null()) {
        ((_, 0), true) => Ok(()),
        ((_, 0), false) => bad_call(format, format_args!("takes no arguments")),
        ((1, 1), true) => bad_call(format, format_args!("takes at least one argument")),
        ((1, 1), false) => parser.convertitem(argument).map_err(|refusal| seterror(format, None, refusal)),
        _ => raise!(PyExc_SystemError, "old style getargs format uses new features"),
    }
}

unsafe fn parse_with_dict(args: Object, kwargs: Object, names: *const Format, parser: &mut Parser) -> PyResult<()> {
    if args.is_null() || !PyTuple_Check(args) || !kwargs.is_null() && !PyDict_Check(kwargs) {
        return bad_internal_call();
    }
    vgetargskeywords(
        tuple_items(args),
        if kwargs.is_null() { Keywords::Stack(&[], &[]) } else { Keywords::Dict(kwargs) },
        names,
        parser,
    )
}

unsafe fn parse_with_stack(
    args: *const Object,
    count: Py_ssize_t,
    given: Object,
    names: *const Format,
    parser: &mut Parser,
) -> PyResult<()> {
    let given = if given.is_null() { &[] } else { tuple_items(given) };
    let (positional, values) = c_slice(args, count + given.len() as Py_ssize_t).split_at(count as usize);
    vgetargskeywords(positional, Keywords::Stack(given, values), names, parser)
}

/// Each parser comes in two, by the type of the length that `#` stores. They return 1, or 0 for an error.
macro_rules! parsers {
    ($($name:ident, $size_name:ident $parameters:tt: $format:expr, |$parser:ident| $body:expr;)*) => {$(
        parsers!(@one $name Int $parameters $format, $parser $body);
        parsers!(@one $size_name Size $parameters $format, $parser $body);
    )*};
    (@one $name:ident $lengths:ident ($($parameter:ident: $ty:ty),*) $format:expr, $parser:ident $body:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $ty,)* outputs: *mut VaList) -> c_int {
            let $parser = &mut Parser::new($format, VaList::copy_of(outputs), LengthType::$lengths);
            $body.inspect_err(|_| $parser.undo()).is_ok().into()
        }
    };
}

parsers! {
    _PyArg_VaParseSingle, _PyArg_VaParseSingle_SizeT(argument: Object, format: Format):
        format, |parser| parse_single(argument, format, parser);
    PyArg_VaParse, _PyArg_VaParse_SizeT(args: Object, format: Format):
        format, |parser| parse_tuple(args, format, parser);
    _PyArg_VaParseStack, _PyArg_VaParseStack_SizeT(args: *const Object, count: Py_ssize_t, format: Format):
        format, |parser| vgetargs1_impl(c_slice(args, count), format, parser);
    PyArg_VaParseTupleAndKeywords, _PyArg_VaParseTupleAndKeywords_SizeT(args: Object, kwargs: Object, format: Format, names: *mut *mut c_char):
        format, |parser| parse_with_dict(args, kwargs, names.cast(), parser);
    _PyArg_VaParseTupleAndKeywordsFast, _PyArg_VaParseTupleAndKeywordsFast_SizeT(args: Object, kwargs: Object, table: *mut _PyArg_Parser):
        (*table).format, |parser| parse_with_dict(args, kwargs, (*table).keywords, parser);
    _PyArg_VaParseStackAndKeywords,
    _PyArg_VaParseStackAndKeywords_SizeT(args: *const Object, count: Py_ssize_t, given: Object, table: *mut _PyArg_Parser):
        (*table).format, |parser| parse_with_stack(args, count, given, (*table).keywords, parser);
}

/// The result of a function that returns 1, or 0 for an error.
fn succeeded(outcome: impl FnOnce() -> PyResult<()>) -> c_int {
    outcome().is_ok().into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyArg_VaUnpackStack(
    args: *const Object,
    count: Py_ssize_t,
    name: *const c_char,
    least: Py_ssize_t,
    most: Py_ssize_t,
    outputs: &mut VaList,
) -> c_int {
    succeeded(|| {
        if (least..=most).contains(&count) {
            c_slice(args, count).iter().for_each(|&argument| *outputs.arg::<*mut Object>() = argument);
            return Ok(());
        }
        let (bound, limit) = if count < least { ("at least ", least) } else { ("at most ", most) };
        let bound = if least == most { "" } else { bound };
        if name.is_null() {
            return raise!(PyExc_TypeError, "unpacked tuple should have {bound}{limit} elements, but has {count}");
        }
        raise!(PyExc_TypeError, "{:.200} expected {bound}{limit} arguments, got {count}", CText(name))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyArg_VaUnpackTuple(
    args: Object,
    name: *const c_char,
    least: Py_ssize_t,
    most: Py_ssize_t,
    outputs: &mut VaList,
) -> c_int {
    if !PyTuple_Check(args) {
        return succeeded(|| raise!(PyExc_SystemError, "PyArg_UnpackTuple() argument list is not a tuple"));
    }
    _PyArg_VaUnpackStack(_PyTuple_ITEMS(args), Py_SIZE(args), name, least, most, outputs)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyArg_ValidateKeywordArguments(kwargs: Object) -> c_int {
    succeeded(|| match PyDict_Check(kwargs) {
        true if dict_pairs(kwargs).all(|(key, _)| PyUnicode_Check(key)) => Ok(()),
        true => raise!(PyExc_TypeError, "keywords must be strings"),
        false => bad_internal_call(),
    })
}

/// `arguments` is NULL, or must be an empty `container`. A dict keeps its size where a tuple does.
unsafe fn refuse_any(function: *const c_char, arguments: Object, container: *mut PyTypeObject, kind: &str) -> c_int {
    succeeded(|| match arguments.is_null() {
        false if Py_TYPE(arguments) != container => bad_internal_call(),
        false if Py_SIZE(arguments) != 0 => {
            raise!(PyExc_TypeError, "{:.200}() takes no {kind} arguments", CText(function))
        }
        _ => Ok(()),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyArg_NoKeywords(function: *const c_char, kwargs: Object) -> c_int {
    refuse_any(function, kwargs, &raw mut PyDict_Type, "keyword")
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyArg_NoPositional(function: *const c_char, args: Object) -> c_int {
    refuse_any(function, args, &raw mut PyTuple_Type, "positional")
}
