//! Binding a call's arguments to a Python function's parameters (`_PyEval_EvalCodeWithName` in Python/ceval.c).

use crate::python::*;

/// Keyword arguments, wherever the caller has them: the `index`th is at `index * step` in each array.
#[derive(Clone, Copy)]
pub struct Keywords {
    pub names: *const *mut PyObject,
    pub values: *const *mut PyObject,
    pub count: Py_ssize_t,
    pub step: Py_ssize_t,
}

impl Keywords {
    pub const NONE: Keywords = Keywords { names: null(), values: null(), count: 0, step: 1 };

    /// `kwnames` is a tuple or NULL.
    #[inline(always)]
    pub unsafe fn named_by(kwnames: *mut PyObject, values: *const *mut PyObject) -> Self {
        if kwnames.is_null() {
            Self::NONE
        } else {
            Keywords { names: _PyTuple_ITEMS(kwnames), values, count: Py_SIZE(kwnames), step: 1 }
        }
    }

    #[inline(always)]
    pub unsafe fn interleaved(pairs: *const *mut PyObject, count: Py_ssize_t) -> Self {
        Keywords { names: pairs, values: pairs.wrapping_add(1), count, step: 2 }
    }

    #[inline(always)]
    unsafe fn iter(self) -> impl Iterator<Item = (*mut PyObject, *mut PyObject)> {
        (0..self.count)
            .map(move |index| (*self.names.offset(index * self.step), *self.values.offset(index * self.step)))
    }
}

/// What a function adds to its code. All are borrowed, and the pointers may be NULL.
#[derive(Clone, Copy)]
pub(super) struct FunctionParts<'a> {
    pub defaults: &'a [*mut PyObject],
    pub keyword_defaults: *mut PyObject,
    pub closure: *mut PyObject,
}

/// Fills a new frame's parameters, cells and free variables.
#[inline(always)]
pub(super) unsafe fn bind_arguments(
    frame: *mut PyFrameObject,
    args: &[*mut PyObject],
    keywords: Keywords,
    parts: FunctionParts,
) -> PyResult<()> {
    let (code, slots) = ((*frame).f_code, frame_fast_locals(frame));
    let positional = (*code).co_argcount as usize;
    let named = positional + (*code).co_kwonlyargcount as usize;
    let has_rest = (*code).co_flags.contains(CodeFlags::VARARGS);

    let mut extra_keywords = null_mut();
    if (*code).co_flags.contains(CodeFlags::VARKEYWORDS) {
        extra_keywords = PyDict_New().check()?;
        *slots.add(named + usize::from(has_rest)) = extra_keywords;
    }
    let (fitting, rest) = args.split_at(args.len().min(positional));
    copy_references(fitting.as_ptr(), slots, fitting.len());
    if has_rest {
        *slots.add(named) = new_tuple(rest)?.into_raw();
    }
    for (keyword, value) in keywords.iter() {
        match parameter_index(code, named, keyword)? {
            Some(index) if (*slots.add(index)).is_null() => *slots.add(index) = Py_NewRef(value),
            Some(_) => return Err(bad_keyword(code, "multiple values for", keyword)),
            None if extra_keywords.is_null() => return Err(bad_keyword(code, "an unexpected keyword", keyword)),
            None => PyDict_SetItem(extra_keywords, keyword, value).status()?,
        }
    }
    if !rest.is_empty() && !has_rest {
        return Err(too_many_positional(frame, args.len(), parts.defaults.len()));
    }

    for index in fitting.len()..positional {
        if (*slots.add(index)).is_null() {
            let Some(default) = (index + parts.defaults.len()).checked_sub(positional) else {
                return Err(missing_arguments(frame, "positional", 0..positional - parts.defaults.len()));
            };
            *slots.add(index) = Py_NewRef(parts.defaults[default]);
        }
    }
    if named > positional {
        bind_keyword_defaults(frame, positional..named, parts.keyword_defaults)?;
    }
    if !(*code).co_flags.contains(CodeFlags::NOFREE) {
        bind_cells(frame, parts.closure)?;
    }
    Ok(())
}

#[inline(always)]
unsafe fn parameter_index(code: *mut PyCodeObject, named: usize, keyword: *mut PyObject) -> PyResult<Option<usize>> {
    let names = c_slice(_PyTuple_ITEMS((*code).co_varnames), named as Py_ssize_t);
    // Both are nearly always interned.
    if let Some(index) = names.iter().position(|&name| name == keyword) {
        return Ok(Some(index));
    }
    if keyword.is_null() || !PyUnicode_Check(keyword) {
        return raise!(PyExc_TypeError, "{}() keywords must be strings", Chars((*code).co_name));
    }
    if PyUnicode_CHECK_INTERNED(keyword) != 0 {
        return Ok(None);
    }
    (0..named)
        .find_map(|index| same_or_equal(keyword, names[index]).map(|equal| equal.then_some(index)).transpose())
        .transpose()
}

unsafe fn bind_keyword_defaults(
    frame: *mut PyFrameObject,
    parameters: std::ops::Range<usize>,
    defaults: *mut PyObject,
) -> PyResult<()> {
    let (slots, mut complete) = (frame_fast_locals(frame), true);
    for index in parameters.clone().filter(|&index| (*slots.add(index)).is_null()) {
        let name = PyTuple_GET_ITEM((*(*frame).f_code).co_varnames, index as Py_ssize_t);
        *slots.add(index) = if defaults.is_null() { defaults } else { Py_XNewRef(PyDict_GetItem(defaults, name)) };
        complete &= !(*slots.add(index)).is_null();
    }
    if complete { Ok(()) } else { Err(missing_arguments(frame, "keyword-only", parameters)) }
}

#[inline(always)]
unsafe fn bind_cells(frame: *mut PyFrameObject, closure: *mut PyObject) -> PyResult<()> {
    let (code, slots) = ((*frame).f_code, frame_fast_locals(frame));
    let cells = slots.add((*code).co_nlocals as usize);
    for index in 0..Py_SIZE((*code).co_cellvars) {
        // A parameter that a nested function uses moves into its cell.
        let parameter = (*code).co_cell2arg.check().map_or(CO_CELL_NOT_AN_ARG, |parameters| *parameters.offset(index));
        let value = if parameter == CO_CELL_NOT_AN_ARG {
            None
        } else {
            Owned::steal_or_none(slots.offset(parameter).replace(null_mut()))
        };
        *cells.offset(index) = PyCell_New(value.as_raw()).check()?;
    }
    let free = cells.offset(Py_SIZE((*code).co_cellvars));
    (0..Py_SIZE((*code).co_freevars))
        .for_each(|index| *free.offset(index) = Py_NewRef(PyTuple_GET_ITEM(closure, index)));
    Ok(())
}

#[cold]
unsafe fn bad_keyword(code: *mut PyCodeObject, fault: &str, keyword: *mut PyObject) -> Raised {
    raise!(PyExc_TypeError, "{}() got {fault} argument '{}'", Chars((*code).co_name), Str(keyword))
}

#[cold]
unsafe fn missing_arguments(frame: *mut PyFrameObject, kind: &str, parameters: std::ops::Range<usize>) -> Raised {
    let code = (*frame).f_code;
    let unbound = parameters.filter(|&index| (*frame_fast_locals(frame).add(index)).is_null());
    let names: Vec<_> = unbound.map(|index| Repr(tuple_items((*code).co_varnames)[index])).collect();
    let count = names.len();
    let listed = std::fmt::from_fn(|out| {
        names.iter().enumerate().try_for_each(|(index, name)| match index {
            0 => write!(out, "{name}"),
            _ if count == 2 => write!(out, " and {name}"),
            _ if index + 1 == count => write!(out, ", and {name}"),
            _ => write!(out, ", {name}"),
        })
    });
    raise!(
        PyExc_TypeError,
        "{}() missing {count} required {kind} argument{}: {listed}",
        Chars((*code).co_name),
        plural(count)
    )
}

#[cold]
unsafe fn too_many_positional(frame: *mut PyFrameObject, given: usize, default_count: usize) -> Raised {
    let code = (*frame).f_code;
    let most = (*code).co_argcount as usize;
    let takes = match default_count {
        0 => format!("{most} positional argument{}", plural(most)),
        _ => format!("from {} to {most} positional arguments", most as isize - default_count as isize),
    };
    let keyword_only = frame_variables(frame).skip(most).take((*code).co_kwonlyargcount as usize);
    let got = match keyword_only.filter(|&slot| !(*slot).is_null()).count() {
        0 => format!("{given} {}", if given == 1 { "was" } else { "were" }),
        count => format!(
            "{given} positional argument{} (and {count} keyword-only argument{}) were",
            plural(given),
            plural(count)
        ),
    };
    raise!(PyExc_TypeError, "{}() takes {takes} but {got} given", Chars((*code).co_name))
}
