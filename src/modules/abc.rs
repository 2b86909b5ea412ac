//! The `_abc` module: the registry and caches behind `abc.ABCMeta` (Modules/_abc.c).

use crate::python::*;

/// What each abstract class keeps as `_abc_impl`. The three sets hold weak references to classes, and are NULL
/// until they are first added to.
#[repr(C)]
struct AbcData {
    ob_base: PyObject,
    registry: *mut PyObject,
    cache: *mut PyObject,
    negative_cache: *mut PyObject,
    negative_cache_version: u64,
}

/// Counts registrations, since any of them may make an earlier "no" wrong.
static mut INVALIDATION_COUNTER: u64 = 0;

unsafe extern "C" fn abc_data_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    let data = PyType_GenericAlloc(ty, 0);
    if !data.is_null() {
        (*data.cast::<AbcData>()).negative_cache_version = INVALIDATION_COUNTER;
    }
    data
}

unsafe fn abc_data_dealloc(data: *mut AbcData) {
    for set in [(*data).registry, (*data).cache, (*data).negative_cache] {
        Py_XDECREF(set);
    }
    free_instance(data);
}

static mut ABC_DATA_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(abc_data_dealloc),
    tp_doc: c"The registry and caches of an abstract class.".as_ptr(),
    tp_new: Some(abc_data_new),
    ..PyTypeObject::new::<AbcData>(c"_abc_data")
};

#[inline]
unsafe fn with_data<T>(class: *mut PyObject, body: impl FnOnce(*mut AbcData) -> PyResult<T>) -> PyResult<T> {
    let data = getattr(class, id!("_abc_impl"))?;
    if Py_TYPE(*data) != &raw mut ABC_DATA_TYPE {
        return raise!(PyExc_TypeError, "_abc_impl is set to a wrong type");
    }
    body(data.cast())
}

unsafe fn _in_weak_set(set: *mut PyObject, class: *mut PyObject) -> PyResult<bool> {
    if set.is_null() || PySet_GET_SIZE(set) == 0 || !PyType_SUPPORTS_WEAKREFS(Py_TYPE(class)) {
        return Ok(false);
    }
    PySet_Contains(set, *PyWeakref_NewRef(class, null_mut()).owned()?).truth()
}

/// The callback of each reference in a set. It is bound to a weak reference to that set.
unsafe fn _destroy(set_reference: *mut PyObject, dead: *mut PyObject) -> PyResult<()> {
    live_referent(set_reference).map_or(Ok(()), |set| PySet_Discard(*set, dead).status())
}

unsafe fn _add_to_weak_set(set: *mut *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    static mut DESTROY: PyMethodDef = method!(_destroy: "_destroy(reference, /)", "Forget a class that has died.");
    if (*set).is_null() {
        Py_XSETREF(set, PySet_New(null_mut()).check()?);
    }
    let callback =
        PyCFunction_NewEx(&raw mut DESTROY, *PyWeakref_NewRef(*set, null_mut()).owned()?, null_mut()).owned()?;
    PySet_Add(*set, *PyWeakref_NewRef(class, *callback).owned()?).status()
}

unsafe fn clear_weak_set(set: *mut PyObject) -> PyResult<()> {
    if set.is_null() { Ok(()) } else { PySet_Clear(set).status() }
}

unsafe fn _reset_registry(_: *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    with_data(class, |data| clear_weak_set((*data).registry))
}

unsafe fn _reset_caches(_: *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    with_data(class, |data| clear_weak_set((*data).cache).and_then(|()| clear_weak_set((*data).negative_cache)))
}

unsafe fn _get_dump(_: *mut PyObject, class: *mut PyObject) -> PyResult {
    let copy = |set| PySet_New(set).owned();
    with_data(class, |data| {
        (copy((*data).registry)?, copy((*data).cache)?, copy((*data).negative_cache)?, (*data).negative_cache_version)
            .into_py()
    })
}

/// The class's own abstract methods, and those of its bases that it leaves abstract.
unsafe fn compute_abstract_methods(class: *mut PyObject) -> PyResult {
    let abstracts = PyFrozenSet_New(null_mut()).owned()?;
    let add_if_abstract = |name: *mut PyObject, value: *mut PyObject| {
        if _PyObject_IsAbstract(value).truth()? { PySet_Add(*abstracts, name).status() } else { Ok(()) }
    };
    for item in iterate(*PyMapping_Items(*getattr(class, id!("__dict__"))?).owned()?)? {
        let item = PySequence_Fast(*item?, c"items() returned non-iterable".as_ptr()).owned()?;
        let &[name, value] = fast_items(*item) else {
            return raise!(PyExc_TypeError, "items() returned item which size is not 2");
        };
        add_if_abstract(*Owned::new_ref(name), *Owned::new_ref(value))?;
    }
    let bases = getattr(class, id!("__bases__"))?;
    if !PyTuple_Check(*bases) {
        return raise!(PyExc_TypeError, "__bases__ is not tuple");
    }
    for &base in tuple_items(*bases) {
        let Some(inherited) = lookup_attr(base, id!("__abstractmethods__"))? else { continue };
        for name in iterate(*inherited)? {
            let name = name?;
            add_if_abstract(*name, lookup_attr(class, *name)?.as_raw())?;
        }
    }
    Ok(abstracts)
}

unsafe fn _abc_init(_: *mut PyObject, class: *mut PyObject) -> PyResult<()> {
    PyObject_SetAttr(class, id!("__abstractmethods__"), *compute_abstract_methods(class)?).check()?;
    let data = abc_data_new(&raw mut ABC_DATA_TYPE, null_mut(), null_mut()).owned()?;
    PyObject_SetAttr(class, id!("_abc_impl"), *data).status()
}

unsafe fn _abc_register(_: *mut PyObject, class: *mut PyObject, subclass: *mut PyObject) -> PyResult {
    if !PyType_Check(subclass) {
        return raise!(PyExc_TypeError, "Can only register classes");
    }
    if !PyObject_IsSubclass(subclass, class).truth()? {
        if PyObject_IsSubclass(class, subclass).truth()? {
            return raise!(PyExc_RuntimeError, "Refusing to create an inheritance cycle");
        }
        with_data(class, |data| _add_to_weak_set(&raw mut (*data).registry, subclass))?;
        INVALIDATION_COUNTER += 1;
    }
    subclass.into_py()
}

unsafe fn _abc_instancecheck(_: *mut PyObject, class: *mut PyObject, instance: *mut PyObject) -> PyResult {
    with_data(class, |data| {
        let claimed = getattr(instance, id!("__class__"))?;
        if _in_weak_set((*data).cache, *claimed)? {
            return true.into_py();
        }
        let actual = Owned::new_ref(Py_TYPE(instance));
        let is_honest = *actual == *claimed;
        if is_honest
            && (*data).negative_cache_version == INVALIDATION_COUNTER
            && _in_weak_set((*data).negative_cache, *claimed)?
        {
            return false.into_py();
        }
        let check = |subclass| call_method(class, id!("__subclasscheck__"), &[subclass]);
        let answer = check(*claimed)?;
        if is_honest || is_true(*answer)? { Ok(answer) } else { check(*actual) }
    })
}

unsafe fn _abc_subclasscheck(_: *mut PyObject, class: *mut PyObject, subclass: *mut PyObject) -> PyResult<bool> {
    if !PyType_Check(subclass) {
        return raise!(PyExc_TypeError, "issubclass() arg 1 must be a class");
    }
    with_data(class, |data| {
        if _in_weak_set((*data).cache, subclass)? {
            return Ok(true);
        }
        if (*data).negative_cache_version < INVALIDATION_COUNTER {
            clear_weak_set((*data).negative_cache)?;
            (*data).negative_cache_version = INVALIDATION_COUNTER;
        } else if _in_weak_set((*data).negative_cache, subclass)? {
            return Ok(false);
        }
        let remember = |answer: bool| {
            _add_to_weak_set(if answer { &raw mut (*data).cache } else { &raw mut (*data).negative_cache }, subclass)
                .map(|()| answer)
        };
        let verdict = call_method(class, id!("__subclasshook__"), &[subclass])?;
        if PyBool_Check(*verdict) {
            return remember(*verdict == Py_True());
        }
        if *verdict != Py_NotImplemented() {
            return raise!(PyExc_AssertionError, "__subclasshook__ must return either False, True, or NotImplemented");
        }
        if PyType_IsSubtype(subclass.cast(), class.cast()) != 0 {
            return remember(true);
        }
        if _in_weak_set((*data).registry, subclass)? {
            return Ok(true);
        }
        remember(derives_from_registered((*data).registry, subclass)? || derives_from_subclass(class, subclass)?)
    })
}

unsafe fn derives_from_registered(registry: *mut PyObject, subclass: *mut PyObject) -> PyResult<bool> {
    if registry.is_null() {
        return Ok(false);
    }
    // A copy, because the checks may register classes or let them die.
    let references = PySequence_Tuple(registry).owned()?;
    for &reference in tuple_items(*references).iter().filter(|&&reference| PyWeakref_Check(reference)) {
        if live_referent(reference)
            .map_or(Ok(false), |registered| PyObject_IsSubclass(subclass, *registered).truth())?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Being registered with a subclass of `class` counts too.
unsafe fn derives_from_subclass(class: *mut PyObject, subclass: *mut PyObject) -> PyResult<bool> {
    let children = call_method(class, id!("__subclasses__"), &[])?;
    if !PyList_Check(*children) {
        return raise!(PyExc_TypeError, "__subclasses__() must return a list");
    }
    for child in iterate(*children)? {
        if PyObject_IsSubclass(subclass, *child?).truth()? {
            return Ok(true);
        }
    }
    Ok(false)
}

unsafe fn get_cache_token(_: *mut PyObject) -> u64 {
    INVALIDATION_COUNTER
}

const FUNCTIONS: *mut PyMethodDef = methods![
    get_cache_token: "get_cache_token($module, /)", "Return a value that changes with every registration.";
    _abc_init: "_abc_init($module, self, /)", "Set up a new abstract class.";
    _reset_registry: "_reset_registry($module, self, /)", "Forget the registered subclasses.";
    _reset_caches: "_reset_caches($module, self, /)", "Forget the answers of earlier checks.";
    _get_dump: "_get_dump($module, self, /)", "Return copies of the registry and caches, and the cache version.";
    _abc_register: "_abc_register($module, self, subclass, /)", "Make a class count as a subclass.";
    _abc_instancecheck: "_abc_instancecheck($module, self, instance, /)", "Answer isinstance(instance, self).";
    _abc_subclasscheck: "_abc_subclasscheck($module, self, subclass, /)", "Answer issubclass(subclass, self).";
];

static mut MODULE: PyModuleDef = PyModuleDef::new(c"_abc", c"The fast parts of the abc module.", FUNCTIONS);

pub unsafe extern "C" fn PyInit__abc() -> *mut PyObject {
    if PyType_Ready(&raw mut ABC_DATA_TYPE) < 0 { null_mut() } else { PyModule_Create(&raw mut MODULE) }
}
