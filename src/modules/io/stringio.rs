//! `StringIO`: a text stream in memory (Modules/_io/stringio.c).

use super::common::*;
use super::iobase::PyTextIOBase_Type;
use super::newlines::{Endings, Newline, between, scan_endings};
use crate::python::*;

/// One byte a character for as long as that will do.
enum Contents {
    Narrow(Vec<Py_UCS1>),
    Wide(Vec<Py_UCS4>),
}

/// Overwrites from `position` on, filling any gap before it with NULs.
#[inline]
fn overwrite<T: Copy + Default, U: Copy + Into<T>>(contents: &mut Vec<T>, position: usize, text: &[U]) -> Option<()> {
    contents.try_reserve((position + text.len()).saturating_sub(contents.len())).ok()?;
    if position > contents.len() {
        contents.resize(position, T::default());
    }
    let (replacing, appending) = text.split_at(text.len().min(contents.len() - position));
    for (old, &new) in contents[position..].iter_mut().zip(replacing) {
        *old = new.into();
    }
    contents.extend(appending.iter().map(|&ch| ch.into()));
    Some(())
}

impl Contents {
    const EMPTY: Contents = Contents::Narrow(Vec::new());

    #[inline]
    fn units(&self) -> Units<'_> {
        match self {
            Contents::Narrow(text) => Units::Ucs1(text),
            Contents::Wide(text) => Units::Ucs4(text),
        }
    }

    /// `None` if memory ran out.
    #[inline]
    fn write(&mut self, position: usize, text: Units) -> Option<()> {
        match (&mut *self, text) {
            (Contents::Narrow(narrow), Units::Ucs1(text)) => overwrite(narrow, position, text),
            (Contents::Wide(wide), _) => with_units!(text, |text| overwrite(wide, position, text)),
            (Contents::Narrow(narrow), _) => {
                let mut wide = Vec::new();
                overwrite(&mut wide, 0, narrow)?;
                with_units!(text, |text| overwrite(&mut wide, position, text))?;
                *self = Contents::Wide(wide);
                Some(())
            }
        }
    }

    fn truncate(&mut self, length: usize) {
        fn cut<T>(text: &mut Vec<T>, length: usize) {
            text.truncate(length);
            text.shrink_to(length.saturating_mul(2));
        }
        match self {
            Contents::Narrow(text) => cut(text, length),
            Contents::Wide(text) => cut(text, length),
        }
    }
}

#[repr(C)]
pub struct StringIO {
    ob_base: PyObject,
    contents: Contents,
    /// May lie past the end.
    pos: usize,
    initialized: bool,
    closed: bool,
    newline: Newline,
    seen: Endings,
    /// Keeps `sys.getsizeof` what it is in CPython.
    _padding: [usize; 5],
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
}

#[inline]
unsafe fn stringio_closed(stream: *mut StringIO) -> PyResult<bool> {
    if (*stream).initialized { Ok((*stream).closed) } else { uninitialized_error() }
}

#[inline]
unsafe fn check_open(stream: *mut StringIO) -> PyResult<()> {
    if stringio_closed(stream)? { raise!(PyExc_ValueError, "I/O operation on closed file") } else { Ok(()) }
}

#[inline]
unsafe fn to_str(text: Units) -> PyResult {
    with_units!(text, |text| str_from_units(text))
}

#[inline]
unsafe fn write_untranslated(stream: *mut StringIO, string: *mut PyObject) -> PyResult<()> {
    let (text, position) = (units(string), (*stream).pos);
    if position + text.len() > PY_SSIZE_T_MAX as usize / size_of::<Py_UCS4>() {
        return raise!(PyExc_OverflowError, "new buffer size too large");
    }
    if (*stream).contents.write(position, text).is_none() {
        return no_memory();
    }
    (*stream).pos += text.len();
    Ok(())
}

#[inline]
unsafe fn write_str(stream: *mut StringIO, string: *mut PyObject) -> PyResult<usize> {
    let (length, newline) = (ready_units(string)?.len(), (*stream).newline);
    if length > 0 {
        let translated = if newline.is_universal() {
            Some(scan_endings(Owned::new_ref(string), newline == Newline::Translated, &raw mut (*stream).seen)?)
        } else {
            newline.for_writing(string)?
        };
        write_untranslated(stream, translated.as_deref().copied().unwrap_or(string))?;
    }
    Ok(length)
}

pub unsafe fn stringio_write(stream: *mut StringIO, string: *mut PyObject) -> PyResult<usize> {
    if !PyUnicode_Check(string) {
        stringio_closed(stream)?;
        return raise!(PyExc_TypeError, "string argument expected, got '{}'", type_name(string));
    }
    check_open(stream)?;
    write_str(stream, string)
}

/// Consumes as many of the next `limit` characters as `choose` says.
#[inline(always)]
unsafe fn consume(stream: *mut StringIO, limit: Limit, choose: impl FnOnce(Units) -> Option<usize>) -> PyResult {
    check_open(stream)?;
    let all = (*stream).contents.units();
    let start = (*stream).pos.min(all.len());
    let allowed = between(all, start, start + limit.cap(all.len() - start));
    let length = choose(allowed).unwrap_or(allowed.len());
    (*stream).pos += length;
    to_str(between(allowed, 0, length))
}

unsafe fn stringio_read(stream: *mut StringIO, limit: Limit) -> PyResult {
    consume(stream, limit, |_| None)
}

unsafe fn stringio_readline(stream: *mut StringIO, limit: Limit) -> PyResult {
    consume(stream, limit, |text| (*stream).newline.line_length(text))
}

unsafe fn stringio_iternext(stream: *mut StringIO) -> PyResult<Option<Owned>> {
    let line = if Py_TYPE(stream) == &raw mut PyStringIO_Type {
        stringio_readline(stream, Limit::NONE)?
    } else {
        check_open(stream)?;
        super::text::overridden_readline(stream.cast())?
    };
    Ok((PyUnicode_GET_LENGTH(*line) > 0).then_some(line))
}

unsafe fn stringio_getvalue(stream: *mut StringIO) -> PyResult {
    check_open(stream)?;
    to_str((*stream).contents.units())
}

unsafe fn stringio_tell(stream: *mut StringIO) -> PyResult<usize> {
    check_open(stream).map(|()| (*stream).pos)
}

unsafe fn stringio_truncate(stream: *mut StringIO, size: Option<Limit>) -> PyResult<usize> {
    check_open(stream)?;
    let size = match size {
        None => (*stream).pos,
        Some(Limit(size @ ..0)) => return raise!(PyExc_ValueError, "Negative size value {size}"),
        Some(Limit(size)) => size as usize,
    };
    (*stream).contents.truncate(size);
    Ok(size)
}

unsafe fn stringio_seek(stream: *mut StringIO, position: Py_ssize_t, whence: c_int) -> PyResult<usize> {
    check_open(stream)?;
    (*stream).pos = match (whence, position) {
        (libc::SEEK_SET, ..0) => return raise!(PyExc_ValueError, "Negative seek position {position}"),
        (libc::SEEK_SET, _) => position as usize,
        (libc::SEEK_CUR, 0) => (*stream).pos,
        (libc::SEEK_END, 0) => (*stream).contents.units().len(),
        (libc::SEEK_CUR | libc::SEEK_END, _) => return raise!(PyExc_OSError, "Can't do nonzero cur-relative seeks"),
        _ => return raise!(PyExc_ValueError, "Invalid whence ({whence}, should be 0, 1 or 2)"),
    };
    Ok((*stream).pos)
}

unsafe fn stringio_close(stream: *mut StringIO) {
    ((*stream).closed, (*stream).contents) = (true, Contents::EMPTY);
}

unsafe fn true_if_open(stream: *mut StringIO) -> PyResult<bool> {
    check_open(stream).map(|()| true)
}

unsafe fn stringio_line_buffering(stream: *mut StringIO) -> PyResult<bool> {
    check_open(stream).map(|()| false)
}

unsafe fn stringio_newlines(stream: *mut StringIO) -> PyResult {
    check_open(stream)?;
    (*stream).seen.describe()
}

unsafe extern "C" fn stringio_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        new_instance(ty).inspect(|stream| (&raw mut (*stream.cast::<StringIO>()).contents).write(Contents::EMPTY))
    })
}

unsafe fn stringio_init(stream: *mut StringIO, value: *mut PyObject, newline: *mut PyObject) -> PyResult<()> {
    let name = match newline {
        _ if newline.is_null() => Some("\n"),
        _ if newline == Py_None() => None,
        _ if PyUnicode_Check(newline) => Some(utf8_str(newline)?),
        _ => return raise!(PyExc_TypeError, "newline must be str or None, not {:.200}", type_name(newline)),
    };
    let Some(newline) = Newline::named(name.map(str::as_bytes)) else {
        return raise!(PyExc_ValueError, "illegal newline value: {}", Repr(newline));
    };
    let has_value = !value.is_null() && value != Py_None();
    if has_value && !PyUnicode_Check(value) {
        return raise!(PyExc_TypeError, "initial_value must be str or None, not {:.200}", type_name(value));
    }
    ((*stream).contents, (*stream).pos) = (Contents::EMPTY, 0);
    ((*stream).newline, (*stream).seen) = (newline, Endings::empty());
    if has_value {
        write_str(stream, value)?;
    }
    ((*stream).pos, (*stream).closed, (*stream).initialized) = (0, false, true);
    Ok(())
}

unsafe fn stringio_getstate(stream: *mut StringIO) -> PyResult {
    (stringio_getvalue(stream)?, (*stream).newline.name(), (*stream).pos, saved_dict((*stream).dict)?).into_py()
}

unsafe fn stringio_setstate(stream: *mut StringIO, state: *mut PyObject) -> PyResult<()> {
    if (*stream).closed {
        return raise!(PyExc_ValueError, "I/O operation on closed file");
    }
    let [value, newline, position, dict] = saved_state(stream.cast(), state)?;
    stringio_init(stream, value, newline)?;
    // The saved value was translated when it was first written.
    (*stream).contents = Contents::EMPTY;
    if value != Py_None() {
        write_untranslated(stream, value)?;
    }
    if !PyLong_Check(position) {
        return raise!(PyExc_TypeError, "third item of state must be an integer, got {:.200}", type_name(position));
    }
    (*stream).pos = saved_position(position)?;
    restore_dict(&raw mut (*stream).dict, dict, "fourth")
}

unsafe fn stringio_dealloc(stream: *mut StringIO) {
    free_stream(stream, || {
        stringio_close(stream);
        Py_XDECREF((*stream).dict);
    });
}

pub static mut PyStringIO_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(stringio_dealloc),
    tp_doc: c"StringIO(initial_value='', newline='\\n')\n--\n\nA text stream in memory.".as_ptr(),
    tp_traverse: traverse_fields!(StringIO: dict),
    tp_clear: clear_fields!(StringIO: dict),
    tp_iternext: iternextfunc!(stringio_iternext),
    tp_methods: methods![
        stringio_close: "close($self, /)", "Free the contents.";
        stringio_getvalue: "getvalue($self, /)", "Return all the contents.";
        stringio_read: "read($self, size=-1, /)", "Read at most size characters.";
        stringio_readline: "readline($self, size=-1, /)", "Read one line, of at most size characters.";
        stringio_tell: "tell($self, /)", "Return the current position.";
        stringio_truncate: "truncate($self, pos=None, /)", "Cut the contents at pos, or at the current position.";
        stringio_seek: "seek($self, pos, whence=0, /)", "Move to a position and return it.";
        stringio_write: "write($self, s, /)", "Write a string and return its length.";
        true_if_open: "seekable($self, /)", "Return True.";
        true_if_open: "readable($self, /)", "Return True.";
        true_if_open: "writable($self, /)", "Return True.";
        stringio_getstate: "__getstate__()", "Return the contents, newline mode, position and attributes.";
        stringio_setstate: "__setstate__(state, /)", "Restore what __getstate__ returned.";
    ],
    tp_getset: getsets![
        "closed" => stringio_closed;
        "newlines" => stringio_newlines;
        "line_buffering" => stringio_line_buffering;
    ],
    tp_init: initproc!(stringio_init: "StringIO(initial_value='', newline='\\n')"),
    tp_new: Some(stringio_new),
    ..stream_type!(StringIO, c"_io.StringIO", &raw mut PyTextIOBase_Type)
};
