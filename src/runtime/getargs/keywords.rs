//! Matching keyword arguments to the units of a format (Python/getargs.c).

use super::units::Parser;
use super::{Format, Object, Trailer, bad_call, seterror};
use crate::python::*;

#[derive(Clone, Copy)]
pub(super) enum Keywords<'a> {
    Dict(Object),
    /// Names and values.
    Stack(&'a [Object], &'a [Object]),
}

unsafe fn is_spelled(keyword: Object, name: *const c_char) -> bool {
    PyUnicode_Check(keyword) && _PyUnicode_EqualToASCIIString(keyword, name) != 0
}

impl Keywords<'_> {
    unsafe fn len(self) -> usize {
        match self {
            Keywords::Dict(dict) => PyDict_GET_SIZE(dict) as usize,
            Keywords::Stack(names, _) => names.len(),
        }
    }

    /// The first name that passes the test, and its value.
    unsafe fn find(self, test: impl Fn(Object) -> bool) -> Option<(Object, Object)> {
        match self {
            Keywords::Dict(dict) => dict_pairs(dict).find(|pair| test(pair.0)),
            Keywords::Stack(names, values) => {
                names.iter().copied().zip(values.iter().copied()).find(|pair| test(pair.0))
            }
        }
    }

    unsafe fn get(self, name: *const c_char) -> Option<Object> {
        self.find(|keyword| is_spelled(keyword, name)).map(|pair| pair.1)
    }
}

/// Where the format's `|` and `$` have been seen.
#[derive(Default)]
struct Markers {
    optional_from: Option<usize>,
    keyword_only_from: Option<usize>,
}

impl Markers {
    #[inline]
    unsafe fn read(&mut self, parser: &mut Parser, index: usize) -> PyResult<()> {
        let invalid = |why: &str| raise!(PyExc_SystemError, "Invalid format string ({why})");
        if parser.eat(b'|') {
            if self.optional_from.replace(index).is_some() {
                return invalid("| specified twice");
            }
            if self.keyword_only_from.is_some() {
                return invalid("$ before |");
            }
        }
        if parser.eat(b'$') && self.keyword_only_from.replace(index).is_some() {
            return invalid("$ specified twice");
        }
        Ok(())
    }
}

/// `names` ends in NULL; those of positional-only parameters come first and are empty.
pub(super) unsafe fn vgetargskeywords(
    args: &[Object],
    keywords: Keywords,
    names: *const Format,
    parser: &mut Parser,
) -> PyResult<()> {
    let (format, given) = (parser.rest(), args.len());
    let names = c_slice(names, (0..).take_while(|&index| !(*names.add(index)).is_null()).count() as Py_ssize_t);
    let (total, unnamed) = (names.len(), names.iter().take_while(|&&name| *name == 0).count());
    if names[unnamed..].iter().any(|&name| *name == 0) {
        return raise!(PyExc_SystemError, "Empty keyword parameter name");
    }
    let mut unmatched = keywords.len();
    if given + unmatched > total {
        let (kind, all) = (if given == 0 { "keyword " } else { "" }, given + unmatched);
        return bad_call(format, format_args!("takes at most {total} {kind}argument{} ({all} given)", plural(total)));
    }
    let wrong_count = |bound: &str, limit: usize| {
        bad_call(format, format_args!("takes {bound} {limit} positional arguments ({given} given)"))
    };

    // With too few positional arguments the format is still read on, to learn how many it wants.
    let (mut markers, mut too_few) = (Markers::default(), false);
    for (index, &name) in names.iter().enumerate() {
        markers.read(parser, index)?;
        if markers.keyword_only_from == Some(index) {
            match index {
                _ if index < unnamed => return raise!(PyExc_SystemError, "Empty parameter name after $"),
                _ if too_few => break,
                _ if index >= given => {}
                0 => return bad_call(format, format_args!("takes no positional arguments")),
                _ => return wrong_count(if markers.optional_from.is_some() { "at most" } else { "exactly" }, index),
            }
        }
        if parser.at_end() {
            return raise!(PyExc_SystemError, "More keyword list entries ({total}) than format specifiers ({index})");
        }
        let is_looked_up = unmatched > 0 && index >= unnamed && !too_few;
        let by_name = || is_looked_up.then(|| keywords.get(name))?.inspect(|_| unmatched -= 1);
        if let Some(argument) = args.get(index).copied().or_else(by_name) {
            parser.convertitem(argument).map_err(|refusal| seterror(format, Some(index + 1), refusal))?;
            continue;
        }
        if markers.optional_from.is_none() && !too_few {
            if index >= unnamed {
                return bad_call(
                    format,
                    format_args!("missing required argument '{}' (pos {})", CText(name), index + 1),
                );
            }
            too_few = true;
        }
        if unmatched == 0 && !too_few {
            return Ok(());
        }
        let unit = CText(parser.rest());
        parser.skipitem().or_else(|fault| raise!(PyExc_SystemError, "{fault}: '{unit}'"))?;
    }
    if too_few {
        let least = unnamed.min(markers.optional_from.unwrap_or(total));
        return wrong_count(
            if least < markers.keyword_only_from.unwrap_or(total) { "at least" } else { "exactly" },
            least,
        );
    }
    if !parser.at_end() && !matches!(parser.peek(), b'|' | b'$') {
        let rest = CText(parser.rest());
        return raise!(
            PyExc_SystemError,
            "more argument specifiers than keyword list entries (remaining format:'{rest}')"
        );
    }
    if unmatched == 0 { Ok(()) } else { explain_unmatched(keywords, names, unnamed..given, Trailer::of(format)) }
}

/// `by_position` is the parameters that have names but were given by position.
#[cold]
unsafe fn explain_unmatched(
    keywords: Keywords,
    names: &[Format],
    by_position: std::ops::Range<usize>,
    trailer: Trailer,
) -> PyResult<()> {
    if let Some(index) = by_position.clone().find(|&index| keywords.get(names[index]).is_some()) {
        let (function, name) = (trailer.called("function"), CText(names[index]));
        return raise!(
            PyExc_TypeError,
            "argument for {function} given by name ('{name}') and position ({})",
            index + 1
        );
    }
    match keywords.find(|keyword| !names[by_position.start..].iter().any(|&name| is_spelled(keyword, name))) {
        Some((keyword, _)) if !PyUnicode_Check(keyword) => raise!(PyExc_TypeError, "keywords must be strings"),
        Some((keyword, _)) => {
            raise!(
                PyExc_TypeError,
                "'{}' is an invalid keyword argument for {}",
                Chars(keyword),
                trailer.called("this function")
            )
        }
        None => Ok(()),
    }
}
