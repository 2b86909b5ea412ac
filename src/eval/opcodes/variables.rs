//! Opcodes that load, store and delete variables and attributes.

use super::*;

impl Machine {
    #[inline(always)]
    pub(super) unsafe fn local(&self, index: u32) -> *mut *mut PyObject {
        frame_fast_locals(self.frame).add(index as usize)
    }

    #[inline(always)]
    unsafe fn cell(&self, index: u32) -> *mut PyObject {
        *self.local((*self.code()).co_nlocals as u32 + index)
    }

    #[inline(always)]
    pub(super) unsafe fn cell_contents(&self, index: u32) -> *mut *mut PyObject {
        &raw mut (*self.cell(index).cast::<PyCellObject>()).ob_ref
    }

    /// `f_locals`, which a function's frame does not have.
    unsafe fn namespace(&self, action: &str, name: *mut PyObject) -> PyResult<*mut PyObject> {
        (*self.frame).f_locals.check().or_else(|_| raise!(PyExc_SystemError, "no locals {action} {}", Repr(name)))
    }
}

#[cold]
#[inline(never)]
unsafe fn unbound_local(names: *mut PyObject, index: u32) -> Raised {
    let name = Chars(PyTuple_GET_ITEM(names, index as Py_ssize_t));
    raise!(PyExc_UnboundLocalError, "local variable '{name:.200}' referenced before assignment")
}

#[cold]
#[inline(never)]
unsafe fn unbound_cell(code: *mut PyCodeObject, index: u32) -> Raised {
    let Some(free_index) = index.checked_sub(Py_SIZE((*code).co_cellvars) as u32) else {
        return unbound_local((*code).co_cellvars, index);
    };
    let name = Chars(PyTuple_GET_ITEM((*code).co_freevars, free_index as Py_ssize_t));
    raise!(PyExc_NameError, "free variable '{name:.200}' referenced before assignment in enclosing scope")
}

#[cold]
unsafe fn undefined_name<R: Failure>(name: *mut PyObject) -> R {
    raise!(PyExc_NameError, "name '{:.200}' is not defined", Chars(name))
}

/// `mapping[name]`, or `None` in place of a `KeyError`.
#[inline]
pub(super) unsafe fn find_name(mapping: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    if PyDict_CheckExact(mapping) {
        return Ok(Owned::new_ref_or_none(PyDict_GetItem(mapping, name)));
    }
    PyObject_GetItem(mapping, name).owned().map(Some).or_else(|_| swallow(PyExc_KeyError).map(|()| None))
}

pub(super) unsafe fn store_name(mapping: *mut PyObject, name: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    if PyDict_CheckExact(mapping) {
        PyDict_SetItem(mapping, name, value)
    } else {
        PyObject_SetItem(mapping, name, value)
    }
    .status()
}

#[inline(always)]
pub(super) unsafe fn LOAD_FAST(vm: &mut Machine, index: u32) -> Effect {
    let value = *vm.local(index);
    if value.is_null() {
        return Err(unbound_local((*vm.code()).co_varnames, index));
    }
    vm.push_raw(Py_NewRef(value));
    NEXT
}

#[inline(always)]
pub(super) unsafe fn STORE_FAST(vm: &mut Machine, index: u32) -> Effect {
    Py_XSETREF(vm.local(index), vm.pop_raw());
    NEXT
}

pub(super) unsafe fn DELETE_FAST(vm: &mut Machine, index: u32) -> Effect {
    (*vm.local(index)).check().map_err(|_| unbound_local((*vm.code()).co_varnames, index))?;
    Py_CLEAR(vm.local(index));
    NEXT
}

#[inline(always)]
pub(super) unsafe fn LOAD_CLOSURE(vm: &mut Machine, index: u32) -> Effect {
    vm.push_raw(Py_NewRef(vm.cell(index)));
    NEXT
}

#[inline(always)]
pub(super) unsafe fn LOAD_DEREF(vm: &mut Machine, index: u32) -> Effect {
    let value = *vm.cell_contents(index);
    if value.is_null() {
        return Err(unbound_cell(vm.code(), index));
    }
    vm.push_raw(Py_NewRef(value));
    NEXT
}

/// In a class body, the class's own namespace comes before the enclosing function's variable.
pub(super) unsafe fn LOAD_CLASSDEREF(vm: &mut Machine, index: u32) -> Effect {
    let code = vm.code();
    let name = PyTuple_GET_ITEM((*code).co_freevars, index as Py_ssize_t - Py_SIZE((*code).co_cellvars));
    match find_name(vm.namespace("when loading", name)?, name)? {
        Some(value) => vm.push_result(value.into_raw()),
        None => LOAD_DEREF(vm, index),
    }
}

#[inline(always)]
pub(super) unsafe fn STORE_DEREF(vm: &mut Machine, index: u32) -> Effect {
    Py_XSETREF(vm.cell_contents(index), vm.pop_raw());
    NEXT
}

pub(super) unsafe fn DELETE_DEREF(vm: &mut Machine, index: u32) -> Effect {
    (*vm.cell_contents(index)).check().map_err(|_| unbound_cell(vm.code(), index))?;
    Py_CLEAR(vm.cell_contents(index));
    NEXT
}

pub(super) unsafe fn LOAD_NAME(vm: &mut Machine, index: u32) -> Effect {
    let name = vm.name(index);
    let mut value = find_name(vm.namespace("when loading", name)?, name)?;
    if value.is_none() {
        value = Owned::new_ref_or_none(PyDict_GetItem((*vm.frame).f_globals, name));
    }
    if value.is_none() {
        value = find_name((*vm.frame).f_builtins, name)?;
    }
    vm.push_result(value.map_or_else(|| undefined_name(name), Owned::into_raw))
}

pub(super) unsafe fn STORE_NAME(vm: &mut Machine, index: u32) -> Effect {
    let (name, value) = (vm.name(index), vm.pop());
    store_name(vm.namespace("found when storing", name)?, name, *value).and(NEXT)
}

pub(super) unsafe fn DELETE_NAME(vm: &mut Machine, index: u32) -> Effect {
    let name = vm.name(index);
    if PyObject_DelItem(vm.namespace("when deleting", name)?, name) < 0 { undefined_name(name) } else { NEXT }
}

pub(super) unsafe fn LOAD_GLOBAL(vm: &mut Machine, index: u32) -> Effect {
    let (name, globals, builtins) = (vm.name(index), (*vm.frame).f_globals, (*vm.frame).f_builtins);
    let value = if PyDict_CheckExact(globals) && PyDict_CheckExact(builtins) {
        _PyDict_LoadGlobal(globals.cast(), builtins.cast(), name).found()?.map(|value| Owned::new_ref(value))
    } else {
        find_name(globals, name)?.map_or_else(|| find_name(builtins, name), |value| Ok(Some(value)))?
    };
    vm.push_result(value.map_or_else(|| undefined_name(name), Owned::into_raw))
}

pub(super) unsafe fn STORE_GLOBAL(vm: &mut Machine, index: u32) -> Effect {
    PyDict_SetItem((*vm.frame).f_globals, vm.name(index), *vm.pop()).status().and(NEXT)
}

pub(super) unsafe fn DELETE_GLOBAL(vm: &mut Machine, index: u32) -> Effect {
    let name = vm.name(index);
    if PyDict_DelItem((*vm.frame).f_globals, name) < 0 { undefined_name(name) } else { NEXT }
}

pub(super) unsafe fn SETUP_ANNOTATIONS(vm: &mut Machine, _: u32) -> Effect {
    let (namespace, name) = ((*vm.frame).f_locals, id!("__annotations__"));
    if namespace.is_null() {
        return raise!(PyExc_SystemError, "no locals found when setting up annotations");
    }
    if find_name(namespace, name)?.is_none() {
        store_name(namespace, name, *PyDict_New().owned()?)?;
    }
    NEXT
}

pub(super) unsafe fn LOAD_ATTR(vm: &mut Machine, index: u32) -> Effect {
    let value = PyObject_GetAttr(*vm.pop(), vm.name(index));
    vm.push_result(value)
}

pub(super) unsafe fn STORE_ATTR(vm: &mut Machine, index: u32) -> Effect {
    let (owner, value) = (vm.pop(), vm.pop());
    let status = PyObject_SetAttr(*owner, vm.name(index), *value);
    drop((value, owner));
    status.status().and(NEXT)
}

pub(super) unsafe fn DELETE_ATTR(vm: &mut Machine, index: u32) -> Effect {
    PyObject_SetAttr(*vm.pop(), vm.name(index), null_mut()).status().and(NEXT)
}
