//! `_functools`, with `reduce` and `cmp_to_key` (Modules/_functoolsmodule.c).

mod lru_cache;
mod partial;

use crate::python::*;

unsafe fn functools_reduce(
    _: *mut PyObject,
    function: *mut PyObject,
    iterable: *mut PyObject,
    initial: *mut PyObject,
) -> PyResult {
    let mut items = iterate(iterable).or_else(|_| {
        swallow(PyExc_TypeError)?;
        raise!(PyExc_TypeError, "reduce() arg 2 must support iteration")
    })?;
    let Some(first) = Owned::new_ref_or_none(initial).map(Ok).or_else(|| items.next()) else {
        return raise!(PyExc_TypeError, "reduce() of empty sequence with no initial value");
    };
    items.try_fold(first?, |total, item| call(function, &[*total, *item?]))
}

#[repr(C)]
struct KeyWrapper {
    ob_base: PyObject,
    cmp: *mut PyObject,
    /// NULL in the key function itself.
    object: *mut PyObject,
}

unsafe fn new_key(cmp: *mut PyObject, object: *mut PyObject) -> PyResult {
    let key = _PyObject_New(&raw mut KEY_WRAPPER).cast::<KeyWrapper>().check()?;
    ((*key).cmp, (*key).object) = (Py_NewRef(cmp), Py_XNewRef(object));
    Ok(Owned::steal(key))
}

unsafe fn functools_cmp_to_key(_: *mut PyObject, cmp: *mut PyObject) -> PyResult {
    new_key(cmp, null_mut())
}

unsafe fn keyobject_call(key: *mut KeyWrapper, object: *mut PyObject) -> PyResult {
    new_key((*key).cmp, object)
}

unsafe fn keyobject_richcompare(key: *mut KeyWrapper, other: *mut PyObject, op: c_int) -> PyResult {
    if Py_TYPE(other) != &raw mut KEY_WRAPPER {
        return raise!(PyExc_TypeError, "other argument must be K instance");
    }
    let wrapped = |key: *mut KeyWrapper| -> PyResult {
        Owned::new_ref_or_none((*key).object).ok_or_else(|| raise!(PyExc_AttributeError, "object"))
    };
    let order = call((*key).cmp, &[*wrapped(key)?, *wrapped(other.cast())?])?;
    // An int's size has its sign.
    if PyLong_CheckExact(*order) {
        return compare_values(Py_SIZE(*order), 0, op).into_py();
    }
    PyObject_RichCompare(*order, *0.into_py()?, op).owned()
}

/// The trashcan takes only objects with GC, so keys nested in keys are freed by a loop.
unsafe fn keyobject_dealloc(outermost: *mut KeyWrapper) {
    let (mut dying, mut waiting) = (Some(outermost), Vec::new());
    while let Some(key) = dying {
        for part in [(*key).cmp, (*key).object].into_iter().filter(|part| !part.is_null()) {
            if Py_TYPE(part) == Py_TYPE(key) && Py_REFCNT(part) == 1 {
                waiting.push(part.cast())
            } else {
                Py_DECREF(part)
            }
        }
        PyObject_Free(key.cast());
        dying = waiting.pop();
    }
}

static mut KEY_WRAPPER: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(keyobject_dealloc),
    tp_call: callfunc!(keyobject_call: "K(obj)"),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_richcompare: richcmpfunc!(keyobject_richcompare),
    tp_members: members![KeyWrapper: "obj" => object: T_OBJECT, "The value that this key stands for.";],
    ..PyTypeObject::new::<KeyWrapper>(c"functools.KeyWrapper")
};

unsafe fn require_callable(function: *mut PyObject) -> PyResult<()> {
    if PyCallable_Check(function) == 0 {
        raise!(PyExc_TypeError, "the first argument must be callable")
    } else {
        Ok(())
    }
}

#[inline(always)]
pub unsafe fn array_call_of_functool(ty: *mut PyTypeObject) -> Option<ArrayCall> {
    Some(match () {
        _ if ty == &raw mut lru_cache::LRU_CACHE => lru_cache::call_with_plain_key,
        _ if ty == &raw mut partial::PARTIAL => |this, args| Some(partial::call_with(this.cast(), args, null_mut())),
        _ => return None,
    })
}

static mut FUNCTOOLS_MODULE: PyModuleDef = PyModuleDef::new(
    c"_functools",
    c"The native parts of the functools module.",
    methods![
        functools_reduce: "reduce(function, sequence[, initial], /)", "Fold the items into one value, from the left.";
        functools_cmp_to_key: "cmp_to_key(mycmp)", "Turn a comparison function into a key function.";
    ],
);

pub unsafe extern "C" fn PyInit__functools() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut FUNCTOOLS_MODULE).owned()?;
        PyType_Ready(&raw mut KEY_WRAPPER).check()?;
        PyType_Ready(&raw mut lru_cache::LINK).check()?;
        module_add_type(*module, &raw mut partial::PARTIAL)?;
        module_add_type(*module, &raw mut lru_cache::LRU_CACHE)?;
        Ok(module)
    })
}
