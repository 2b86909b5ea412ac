//! Making a module from a `PyModuleDef`, in one phase or in two (Objects/moduleobject.c).

use crate::python::*;

type CreateSlot = unsafe extern "C" fn(*mut PyObject, *mut PyModuleDef) -> *mut PyObject;

#[unsafe(no_mangle)]
pub static mut PyModuleDef_Type: PyTypeObject = PyTypeObject::new::<PyModuleDef>(c"moduledef");

/// The full name of the extension that is being loaded; its definition knows only the last part.
#[unsafe(no_mangle)]
pub static mut _Py_PackageContext: *const c_char = null();

/// Makes a definition an object, and gives it its place in `modules_by_index`. Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModuleDef_Init(def: *mut PyModuleDef) -> *mut PyObject {
    static mut LAST_INDEX: Py_ssize_t = 0;
    if (*def).m_base.m_index == 0 {
        LAST_INDEX += 1;
        (*def).m_base.m_index = LAST_INDEX;
        (*def).m_base.ob_base = PyObject_HEAD_INIT(&raw mut PyModuleDef_Type);
    }
    def.cast()
}

unsafe fn check_api_version(name: CText, version: c_int) -> PyResult<()> {
    if matches!(version, PYTHON_API_VERSION | PYTHON_ABI_VERSION) {
        return Ok(());
    }
    warn(
        PyExc_RuntimeWarning,
        format_args!(
            "Python C API version mismatch for module {name:.100}: This Python has API version {PYTHON_API_VERSION}, \
             module {name:.100} has version {version}."
        ),
    )
}

unsafe fn _add_methods_to_object(
    module: *mut PyObject,
    name: *mut PyObject,
    functions: *mut PyMethodDef,
) -> PyResult<()> {
    named_entries(functions).try_for_each(|function| {
        if (*function).ml_flags.intersects(MethodFlags::CLASS | MethodFlags::STATIC) {
            return raise!(PyExc_ValueError, "module functions cannot set METH_CLASS or METH_STATIC");
        }
        PyObject_SetAttrString(module, (*function).ml_name, *PyCFunction_NewEx(function, module, name).owned()?)
            .status()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_AddFunctions(module: *mut PyObject, functions: *mut PyMethodDef) -> c_int {
    c_result(|| _add_methods_to_object(module, *PyModule_GetNameObject(module).owned()?, functions))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_SetDocString(module: *mut PyObject, doc: *const c_char) -> c_int {
    c_result(|| PyObject_SetAttr(module, id!("__doc__"), *PyUnicode_FromString(doc).owned()?).status())
}

unsafe fn add_functions_and_doc(module: *mut PyObject, name: *mut PyObject, def: *mut PyModuleDef) -> PyResult<()> {
    _add_methods_to_object(module, name, (*def).m_methods)?;
    if (*def).m_doc.is_null() { Ok(()) } else { PyModule_SetDocString(module, (*def).m_doc).status() }
}

unsafe fn allocate_state(module: *mut PyModuleObject, size: Py_ssize_t) -> PyResult<()> {
    (*module).md_state = PyMem_Calloc(1, size as usize);
    if (*module).md_state.is_null() { no_memory() } else { Ok(()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_Create2(def: *mut PyModuleDef, api_version: c_int) -> *mut PyObject {
    _PyModule_CreateInitialized(def, api_version)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyModule_CreateInitialized(def: *mut PyModuleDef, api_version: c_int) -> *mut PyObject {
    PyModuleDef_Init(def);
    let mut name = (*def).m_name;
    c_result(|| {
        check_api_version(CText(name), api_version)?;
        if !(*def).m_slots.is_null() {
            return raise!(PyExc_SystemError, "module {}: PyModule_Create is incompatible with m_slots", CText(name));
        }
        if !_Py_PackageContext.is_null() {
            let dot = libc::strrchr(_Py_PackageContext, c_int::from(b'.'));
            if !dot.is_null() && libc::strcmp(dot.add(1), name) == 0 {
                name = std::mem::take(&mut _Py_PackageContext);
            }
        }
        let name = PyUnicode_FromString(name).owned()?;
        let module = PyModule_NewObject(*name).owned()?;
        if (*def).m_size > 0 {
            allocate_state(module.cast(), (*def).m_size)?;
        }
        add_functions_and_doc(*module, *name, def)?;
        (*module.cast::<PyModuleObject>()).md_def = def;
        Ok(module)
    })
}

unsafe fn slots_of(def: *mut PyModuleDef) -> impl Iterator<Item = PyModuleDef_Slot> {
    let slots = (*def).m_slots;
    (0..).map_while(move |index| (!slots.is_null()).then(|| *slots.add(index)).filter(|slot| slot.slot != 0))
}

/// Holds an extension to the rule that it fails exactly when it has set an exception.
unsafe fn check_slot_outcome(step: &str, name: CText, succeeded: bool) -> PyResult<()> {
    match (succeeded, error_occurred()) {
        (true, false) => Ok(()),
        (true, true) => raise!(PyExc_SystemError, "{step} of module {name} raised unreported exception"),
        (false, false) => raise!(PyExc_SystemError, "{step} of module {name} failed without setting an exception"),
        (false, true) => Err(Raised),
    }
}

/// The first phase: the object, with its functions and docstring.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_FromDefAndSpec2(
    def: *mut PyModuleDef,
    spec: *mut PyObject,
    api_version: c_int,
) -> *mut PyObject {
    PyModuleDef_Init(def);
    c_result(|| {
        let name_object = getattr(spec, id!("name"))?;
        let name = CText(utf8_str(*name_object)?.as_ptr().cast());
        check_api_version(name, api_version)?;
        if (*def).m_size < 0 {
            return raise!(
                PyExc_SystemError,
                "module {name}: m_size may not be negative for multi-phase initialization"
            );
        }
        let mut create = None;
        for PyModuleDef_Slot { slot, value } in slots_of(def) {
            match slot {
                Py_mod_create if create.is_some() => {
                    return raise!(PyExc_SystemError, "module {name} has multiple create slots");
                }
                Py_mod_create => create = std::mem::transmute::<*mut c_void, Option<CreateSlot>>(value),
                Py_mod_exec => {}
                _ => return raise!(PyExc_SystemError, "module {name} uses unknown slot ID {slot}"),
            }
        }
        let module = create.map_or_else(|| PyModule_NewObject(*name_object), |create| create(spec, def)).owned();
        check_slot_outcome("creation", name, module.is_ok())?;
        let module = module?;
        if PyModule_Check(*module) {
            (*module.cast::<PyModuleObject>()).md_state = null_mut();
            (*module.cast::<PyModuleObject>()).md_def = def;
        } else if (*def).m_size > 0
            || (*def).m_traverse.is_some()
            || (*def).m_clear.is_some()
            || (*def).m_free.is_some()
        {
            return raise!(PyExc_SystemError, "module {name} is not a module object, but requests module state");
        } else if slots_of(def).any(|slot| slot.slot == Py_mod_exec) {
            return raise!(
                PyExc_SystemError,
                "module {name} specifies execution slots, but did not create a ModuleType instance"
            );
        }
        add_functions_and_doc(*module, *name_object, def)?;
        Ok(module)
    })
}

/// The second phase: the state and the `exec` slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_ExecDef(module: *mut PyObject, def: *mut PyModuleDef) -> c_int {
    c_result(|| {
        let name_object = PyModule_GetNameObject(module).owned()?;
        let name = CText(utf8_str(*name_object)?.as_ptr().cast());
        // Even an empty state is allocated: having one marks the module as executed.
        if (*def).m_size >= 0 && PyModule_GetState(module).is_null() {
            allocate_state(module.cast(), (*def).m_size)?;
        }
        slots_of(def).try_for_each(|PyModuleDef_Slot { slot, value }| match slot {
            Py_mod_create => Ok(()),
            Py_mod_exec => {
                check_slot_outcome("execution", name, std::mem::transmute::<*mut c_void, inquiry>(value)(module) == 0)
            }
            _ => raise!(PyExc_SystemError, "module {name} initialized with unknown slot {slot}"),
        })
    })
}
