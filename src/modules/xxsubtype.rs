//! The `xxsubtype` module: an example of C types that derive from `list` and `dict` (Modules/xxsubtype.c).

use crate::python::*;

/// The base's struct comes first, so that the base's code works on it unchanged.
#[repr(C)]
struct WithState<Base> {
    base: Base,
    state: c_int,
}

type SpamList = WithState<PyListObject>;
type SpamDict = WithState<PyDictObject>;

unsafe fn getstate<Base>(object: *mut WithState<Base>) -> c_int {
    (*object).state
}

unsafe fn setstate<Base>(object: *mut WithState<Base>, state: c_int) {
    (*object).state = state;
}

unsafe fn init_as<Base>(
    base: *mut PyTypeObject,
    object: *mut WithState<Base>,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> PyResult<()> {
    (*base).tp_init.map_or(0, |init| init(object.cast(), args, kwargs)).check()?;
    setstate(object, 0);
    Ok(())
}

unsafe fn spamlist_init(list: *mut SpamList, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult<()> {
    init_as(&raw mut PyList_Type, list, args, kwargs)
}

unsafe fn spamdict_init(dict: *mut SpamDict, args: *mut PyObject, kwargs: *mut PyObject) -> PyResult<()> {
    init_as(&raw mut PyDict_Type, dict, args, kwargs)
}

unsafe fn spamlist_specialmeth(receiver: *mut PyObject, args: &[*mut PyObject], kwargs: *mut PyObject) -> PyResult {
    (receiver, new_tuple(args)?, kwargs).into_py()
}

static mut SPAMLIST_TYPE: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(BASETYPE),
    tp_methods: methods![
        getstate::<PyListObject> [PARSE]: "getstate()", "Return the state.";
        setstate::<PyListObject> [PARSE]: "setstate(state, /)", "Set the state.";
        spamlist_specialmeth [CLASS]: "classmeth(*args, **kw)", "Return the class and the arguments.";
        spamlist_specialmeth [STATIC]: "staticmeth(*args, **kw)", "Return None and the arguments.";
    ],
    tp_getset: getsets!["state" => getstate::<PyListObject>, "A number that the list carries.";],
    tp_base: &raw mut PyList_Type,
    tp_init: objobjargproc!(spamlist_init),
    ..PyTypeObject::new::<SpamList>(c"xxsubtype.spamlist")
};

static mut SPAMDICT_TYPE: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(BASETYPE),
    tp_methods: methods![
        getstate::<PyDictObject> [PARSE]: "getstate()", "Return the state.";
        setstate::<PyDictObject> [PARSE]: "setstate(state, /)", "Set the state.";
    ],
    tp_members: members![SpamDict: "state" => state: T_INT | READONLY, "A number that the dict carries.";],
    tp_base: &raw mut PyDict_Type,
    tp_init: objobjargproc!(spamdict_init),
    ..PyTypeObject::new::<SpamDict>(c"xxsubtype.spamdict")
};

unsafe fn spam_bench(_: *mut PyObject, object: *mut PyObject, name: StrArg, count: c_int) -> PyResult<f64> {
    let start = std::time::Instant::now();
    (0..count).try_for_each(|_| getattr(object, *name).map(drop))?;
    Ok(start.elapsed().as_secs_f64())
}

unsafe extern "C" fn xxsubtype_exec(module: *mut PyObject) -> c_int {
    [&raw mut SPAMLIST_TYPE, &raw mut SPAMDICT_TYPE].into_iter().try_for_each(|ty| module_add_type(module, ty)).into_c()
}

static mut MODULE: PyModuleDef = PyModuleDef {
    m_size: 0,
    m_slots: terminated_table!(PyModuleDef_Slot: PyModuleDef_Slot { slot: Py_mod_exec, value: xxsubtype_exec as *mut c_void }),
    ..PyModuleDef::new(
        c"xxsubtype",
        c"An example of deriving from built-in types in native code.",
        methods![spam_bench [ANONYMOUS]: "bench(object, name, count=1000, /)", "Time repeated lookups of an attribute.";],
    )
};

pub unsafe extern "C" fn PyInit_xxsubtype() -> *mut PyObject {
    PyModuleDef_Init(&raw mut MODULE)
}
