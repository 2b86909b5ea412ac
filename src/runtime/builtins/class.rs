//! `__build_class__`, which runs a class statement (Python/bltinmodule.c).

use crate::python::*;

/// Replaces each base that is not a class by what its `__mro_entries__` gives. `None` if there is no such base.
unsafe fn update_bases(bases: *mut PyObject) -> PyResult<Option<Owned>> {
    let (mut updated, mut changed) = (Vec::new(), false);
    for &base in tuple_items(bases) {
        let resolver = if PyType_Check(base) { None } else { lookup_attr(base, id!("__mro_entries__"))? };
        let Some(resolver) = resolver else {
            updated.push(Owned::new_ref(base));
            continue;
        };
        let entries = call(*resolver, &[bases])?;
        if !PyTuple_Check(*entries) {
            return raise!(PyExc_TypeError, "__mro_entries__ must return a tuple");
        }
        updated.extend(tuple_items(*entries).iter().map(|&entry| Owned::new_ref(entry)));
        changed = true;
    }
    changed.then(|| new_tuple(c_slice(updated.as_ptr().cast(), updated.len() as Py_ssize_t))).transpose()
}

/// The most derived of the bases' types and the `metaclass` keyword, which is taken out of `keywords`.
unsafe fn choose_metaclass(bases: *mut PyObject, keywords: *mut PyObject) -> PyResult {
    let named =
        if keywords.is_null() { None } else { Owned::new_ref_or_none(PyDict_GetItem(keywords, id!("metaclass"))) };
    if named.is_some() {
        PyDict_DelItem(keywords, id!("metaclass")).check()?;
    }
    let implied = || Owned::new_ref(tuple_items(bases).first().map_or(&raw mut PyType_Type, |&base| Py_TYPE(base)));
    let metaclass = named.unwrap_or_else(implied);
    if !PyType_Check(*metaclass) {
        return Ok(metaclass);
    }
    Ok(Owned::new_ref(_PyType_CalculateMetaclass(metaclass.cast(), bases).check()?))
}

/// Checks that the `__class__` which the methods close over is the class that was made.
unsafe fn check_class_cell(cell: *mut PyObject, name: *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    let (name, made) = (Repr(name), Repr(class));
    match Owned::new_ref_or_none(PyCell_GET(cell)) {
        Some(held) if *held == class => Ok(()),
        Some(held) => {
            raise!(PyExc_TypeError, "__class__ set to {:.200} defining {name:.200} as {made:.200}", Repr(*held))
        }
        None => {
            let hint = "Was __classcell__ propagated to type.__new__?";
            warn(
                PyExc_DeprecationWarning,
                format_args!("__class__ not set defining {name:.200} as {made:.200}. {hint}"),
            )?;
            PyCell_Set(cell, class).status()
        }
    }
}

pub(super) unsafe fn builtin___build_class__(
    _: *mut PyObject,
    args: &[*mut PyObject],
    keywords: *mut PyObject,
) -> PyResult {
    let &[body, name, ref written_bases @ ..] = args else {
        return raise!(PyExc_TypeError, "__build_class__: not enough arguments");
    };
    if !PyFunction_Check(body) {
        return raise!(PyExc_TypeError, "__build_class__: func must be a function");
    } else if !PyUnicode_Check(name) {
        return raise!(PyExc_TypeError, "__build_class__: name is not a string");
    }
    let written_bases = new_tuple(written_bases)?;
    let updated_bases = update_bases(*written_bases)?;
    let bases = **updated_bases.as_ref().unwrap_or(&written_bases);
    let metaclass = choose_metaclass(bases, keywords)?;
    let call_with_keywords =
        |callable, args: &[_]| _PyObject_FastCallDict(callable, args.as_ptr(), args.len() as isize, keywords).owned();

    let namespace = match lookup_attr(*metaclass, id!("__prepare__"))? {
        Some(prepare) => call_with_keywords(*prepare, &[name, bases])?,
        None => PyDict_New().owned()?,
    };
    if PyMapping_Check(*namespace) == 0 {
        let is_class = PyType_Check(*metaclass);
        let owner = CText(if is_class { (*metaclass.cast::<PyTypeObject>()).tp_name } else { c"<metaclass>".as_ptr() });
        let found = type_name(*namespace);
        return raise!(PyExc_TypeError, "{owner:.200}.__prepare__() must return a mapping, not {found:.200}");
    }
    let PyFunctionObject { func_code: code, func_globals: globals, func_closure: closure, .. } = *body.cast();
    let cell =
        PyEval_EvalCodeEx(code, globals, *namespace, null(), 0, null(), 0, null(), 0, null_mut(), closure).owned()?;
    if updated_bases.is_some() {
        PyObject_SetItem(*namespace, id!("__orig_bases__"), *written_bases).check()?;
    }
    let class = call_with_keywords(*metaclass, &[name, bases, *namespace])?;
    if PyType_Check(*class) && PyCell_Check(*cell) {
        check_class_cell(*cell, name, *class)?;
    }
    Ok(class)
}
