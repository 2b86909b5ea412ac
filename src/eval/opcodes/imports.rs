//! Opcodes for `import`.

use super::*;

pub(super) unsafe fn IMPORT_NAME(vm: &mut Machine, index: u32) -> Effect {
    let (name, from_list, level) = (vm.name(index), vm.pop(), vm.pop());
    let Some(import) = Owned::new_ref_or_none(PyDict_GetItem((*vm.frame).f_builtins, id!("__import__"))) else {
        return raise!(PyExc_ImportError, "__import__ not found");
    };
    let (globals, locals) = ((*vm.frame).f_globals, (*vm.frame).f_locals.check().unwrap_or(Py_None()));
    vm.push_result(if *import == (*current_interpreter()).import_func {
        PyImport_ImportModuleLevelObject(name, globals, locals, *from_list, _PyLong_AsInt(*level).or_raised()?)
    } else {
        call(*import, &[name, globals, locals, *from_list, *level]).into_c()
    })
}

pub(super) unsafe fn IMPORT_FROM(vm: &mut Machine, index: u32) -> Effect {
    vm.push(import_from(vm.peek(1), vm.name(index))?);
    NEXT
}

unsafe fn import_from(module: *mut PyObject, name: *mut PyObject) -> PyResult {
    if let Some(value) = lookup_attr(module, name)? {
        return Ok(value);
    }
    // In a circular import, a submodule is in `sys.modules` before it is an attribute of its package.
    let package = getattr(module, id!("__name__")).ok().filter(|package| PyUnicode_Check(**package));
    if let Some(package) = &package
        && let Some(submodule) = PyImport_GetModule(*text!("{}.{}", Chars(**package), Chars(name))?).found()?
    {
        return Ok(Owned::steal(submodule));
    }
    PyErr_Clear();
    let path = PyModule_GetFilenameObject(module).owned().ok();
    PyErr_Clear();
    let shown = package.as_deref().map_or(id!("<unknown module name>"), |&package| package);
    let place = path.as_deref().map_or(id!("unknown location"), |&path| path);
    let message = text!("cannot import name {} from {} ({})", Repr(name), Repr(shown), Str(place))?;
    PyErr_SetImportError(*message, package.as_raw(), path.as_raw()).owned()
}

pub(super) unsafe fn IMPORT_STAR(vm: &mut Machine, _: u32) -> Effect {
    let module = vm.pop();
    PyFrame_FastToLocalsWithError(vm.frame).check()?;
    let imported = import_all_from((*vm.frame).f_locals, *module);
    PyFrame_LocalsToFast(vm.frame, 0);
    imported.and(NEXT)
}

unsafe fn import_all_from(namespace: *mut PyObject, module: *mut PyObject) -> PyResult<()> {
    let (names, skip_private) = match lookup_attr(module, id!("__all__"))? {
        Some(all) => (all, false),
        None => match lookup_attr(module, id!("__dict__"))? {
            Some(dict) => (PyMapping_Keys(*dict).owned()?, true),
            None => return raise!(PyExc_ImportError, "from-import-* object has no __dict__ and no __all__"),
        },
    };
    for index in 0.. {
        let Ok(name) = PySequence_GetItem(*names, index).owned() else { break };
        if !(skip_private && PyUnicode_Check(*name) && ready_units(*name)?.chars().next() == Some('_'.into())) {
            variables::store_name(namespace, *name, *getattr(module, *name)?)?;
        }
    }
    swallow(PyExc_IndexError)
}
