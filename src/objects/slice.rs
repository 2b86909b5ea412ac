//! `slice` and `Ellipsis` (Objects/sliceobject.c).

use crate::python::*;

unsafe fn ellipsis_new(_: *mut PyTypeObject, args: &[*mut PyObject], kwargs: *mut PyObject) -> PyResult {
    if !args.is_empty() || !kwargs.is_null() {
        return raise!(PyExc_TypeError, "EllipsisType takes no arguments");
    }
    Py_Ellipsis().into_py()
}

fn ellipsis_repr(_: *mut PyObject) -> &'static str {
    "Ellipsis"
}

#[unsafe(no_mangle)]
pub static mut PyEllipsis_Type: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(ellipsis_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_methods: methods![ellipsis_repr: "__reduce__()", "Return the name under which it is pickled.";],
    tp_new: newfunc!(ellipsis_new: "ellipsis(*args, **kwargs)"),
    ..PyTypeObject::new::<PyObject>(c"ellipsis")
};

#[unsafe(no_mangle)]
pub static mut _Py_EllipsisObject: PyObject = PyObject_HEAD_INIT(&raw mut PyEllipsis_Type);

/// A slice seldom outlives its subscript, so one spare is enough.
static mut SLICE_CACHE: FreeList<PySliceObject, 1> = FreeList::new("slice");

/// NULL stands for `None`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_New(start: *mut PyObject, stop: *mut PyObject, step: *mut PyObject) -> *mut PyObject {
    let slice = SLICE_CACHE.take().unwrap_or_else(|| _PyObject_GC_New(&raw mut PySlice_Type).cast());
    if !slice.is_null() {
        let [start, stop, step] =
            [start, stop, step].map(|part| Py_NewRef(if part.is_null() { Py_None() } else { part }));
        slice.write(PySliceObject { ob_base: PyObject_HEAD_INIT(&raw mut PySlice_Type), start, stop, step });
        _PyObject_GC_TRACK(slice);
    }
    slice.cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySlice_FromIndices(start: Py_ssize_t, stop: Py_ssize_t) -> *mut PyObject {
    c_result(|| PySlice_New(*start.into_py()?, *stop.into_py()?, null_mut()).owned())
}

#[inline(always)]
unsafe fn parts<T>(slice: *mut T) -> [*mut PyObject; 3] {
    let PySliceObject { start, stop, step, .. } = *slice.cast();
    [start, stop, step]
}

unsafe fn slice_dealloc(slice: *mut PySliceObject) {
    PyObject_GC_UnTrack(slice.cast());
    trashcan(slice, || {
        let [start, stop, step] = parts(slice);
        [step, start, stop].into_iter().for_each(|part| Py_DECREF(part));
        if !SLICE_CACHE.give(slice) {
            PyObject_GC_Del(slice.cast());
        }
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_Fini() {
    SLICE_CACHE.clear(PyObject_GC_Del);
}

#[cold]
unsafe fn not_an_index<R: Failure>(or_none: &str) -> R {
    raise!(PyExc_TypeError, "slice indices must be integers {or_none}or have an __index__ method")
}

/// A bound clamped to `Py_ssize_t`, or `default` for `None`.
#[inline(always)]
unsafe fn bound_or(bound: *mut PyObject, default: Py_ssize_t) -> PyResult<Py_ssize_t> {
    if bound == Py_None() {
        Ok(default)
    } else if PyLong_CheckExact(bound)
        && let Some(value) = medium_value(bound)
    {
        Ok(value as Py_ssize_t)
    } else if PyIndex_Check(bound) {
        PyNumber_AsSsize_t(bound, null_mut()).or_raised()
    } else {
        not_an_index("or None ")
    }
}

/// Returns 0 on failure. `None` leaves `*index` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SliceIndex(bound: *mut PyObject, index: *mut Py_ssize_t) -> c_int {
    (bound == Py_None() || bound_or(bound, 0).map(|value| *index = value).is_ok()).into()
}

/// Returns 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SliceIndexNotNone(bound: *mut PyObject, index: *mut Py_ssize_t) -> c_int {
    if !PyIndex_Check(bound) {
        not_an_index::<()>("");
        return 0;
    }
    _PyEval_SliceIndex(bound, index)
}

impl SliceBounds {
    /// This may run `__index__`, so read the sequence's size only afterwards.
    #[inline(always)]
    pub unsafe fn unpack(slice: *mut PyObject) -> PyResult<Self> {
        Self::from_parts(parts(slice))
    }

    #[inline(always)]
    pub unsafe fn from_parts([from, to, by]: [*mut PyObject; 3]) -> PyResult<Self> {
        // Callers negate the step.
        let step = bound_or(by, 1)?.max(-PY_SSIZE_T_MAX);
        if step == 0 {
            return raise!(PyExc_ValueError, "slice step cannot be zero");
        }
        let start = bound_or(from, if step < 0 { PY_SSIZE_T_MAX } else { 0 })?;
        let stop = bound_or(to, if step < 0 { PY_SSIZE_T_MIN } else { PY_SSIZE_T_MAX })?;
        Ok(SliceBounds { start, stop, step, length: 0 })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_Unpack(
    slice: *mut PyObject,
    start: *mut Py_ssize_t,
    stop: *mut Py_ssize_t,
    step: *mut Py_ssize_t,
) -> c_int {
    SliceBounds::unpack(slice).map(|bounds| (*start, *stop, *step) = (bounds.start, bounds.stop, bounds.step)).into_c()
}

/// Brings the bounds inside a sequence of `length` items, and returns how many they select.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_AdjustIndices(
    length: Py_ssize_t,
    start: *mut Py_ssize_t,
    stop: *mut Py_ssize_t,
    step: Py_ssize_t,
) -> Py_ssize_t {
    let lowest = -Py_ssize_t::from(step < 0);
    for bound in [start, stop] {
        *bound = if *bound < 0 { (*bound + length).max(lowest) } else { (*bound).min(length + lowest) };
    }
    let distance = if step < 0 { *start - *stop } else { *stop - *start }.max(0) as usize;
    (if step.unsigned_abs() <= 1 { distance } else { distance.div_ceil(step.unsigned_abs()) }) as Py_ssize_t
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_GetIndicesEx(
    slice: *mut PyObject,
    length: Py_ssize_t,
    start: *mut Py_ssize_t,
    stop: *mut Py_ssize_t,
    step: *mut Py_ssize_t,
    selected: *mut Py_ssize_t,
) -> c_int {
    let status = PySlice_Unpack(slice, start, stop, step);
    if status == 0 {
        *selected = PySlice_AdjustIndices(length, start, stop, *step);
    }
    status
}

/// The old interface: it takes only ints, does not clamp, and fails without an exception.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySlice_GetIndices(
    slice: *mut PyObject,
    length: Py_ssize_t,
    start: *mut Py_ssize_t,
    stop: *mut Py_ssize_t,
    step: *mut Py_ssize_t,
) -> c_int {
    let [from, to, by] = parts(slice);
    if [from, to, by].iter().any(|&part| part != Py_None() && !PyLong_Check(part)) {
        return -1;
    }
    let given = |part| (part != Py_None()).then(|| PyLong_AsSsize_t(part));
    let from_end = |index: Py_ssize_t| if index < 0 { index + length } else { index };
    *step = given(by).unwrap_or(1);
    *start = given(from).map_or(if *step < 0 { length - 1 } else { 0 }, from_end);
    *stop = given(to).map_or(if *step < 0 { -1 } else { length }, from_end);
    -c_int::from(*stop > length || *start >= length || *step == 0)
}

/// The start, stop and step within a sequence whose `length` is an int of any size.
pub unsafe fn slice_long_indices(slice: *mut PySliceObject, length: *mut PyObject) -> PyResult<(Owned, Owned, Owned)> {
    let evaluate = |part| match part {
        _ if part == Py_None() => Ok(None),
        _ if PyIndex_Check(part) => PyNumber_Index(part).owned().map(Some),
        _ => not_an_index("or None "),
    };
    let step = evaluate((*slice).step)?.unwrap_or_else(|| Owned::new_ref(_PyLong_One));
    if Py_SIZE(*step) == 0 {
        return raise!(PyExc_ValueError, "slice step cannot be zero");
    }
    let backwards = Py_SIZE(*step) < 0;
    let lowest = (-c_int::from(backwards)).into_py()?;
    let highest = if backwards { long_add(length, *lowest)? } else { Owned::new_ref(length) };
    let order = |a: &Owned, b: &Owned| long_compare(**a, **b);
    let bound = |part, defaults_to_highest| -> PyResult {
        Ok(match evaluate(part)? {
            None => if defaults_to_highest { &highest } else { &lowest }.clone(),
            Some(index) if Py_SIZE(*index) < 0 => std::cmp::max_by(long_add(*index, length)?, lowest.clone(), order),
            Some(index) => std::cmp::min_by(index, highest.clone(), order),
        })
    };
    Ok((bound((*slice).start, backwards)?, bound((*slice).stop, !backwards)?, step))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySlice_GetLongIndices(
    slice: *mut PySliceObject,
    length: *mut PyObject,
    start: *mut *mut PyObject,
    stop: *mut *mut PyObject,
    step: *mut *mut PyObject,
) -> c_int {
    let indices = slice_long_indices(slice, length);
    indices.map(|it| (*start, *stop, *step) = (it.0.into_raw(), it.1.into_raw(), it.2.into_raw())).into_c()
}

unsafe fn slice_indices(slice: *mut PySliceObject, length: *mut PyObject) -> PyResult<(Owned, Owned, Owned)> {
    let length = PyNumber_Index(length).owned()?;
    if Py_SIZE(*length) < 0 {
        return raise!(PyExc_ValueError, "length should not be negative");
    }
    slice_long_indices(slice, *length)
}

unsafe fn slice_new(
    _: *mut PyTypeObject,
    first: *mut PyObject,
    stop: *mut PyObject,
    step: *mut PyObject,
) -> *mut PyObject {
    if stop.is_null() { PySlice_New(null_mut(), first, null_mut()) } else { PySlice_New(first, stop, step) }
}

unsafe fn slice_repr(slice: *mut PySliceObject) -> PyResult {
    let [start, stop, step] = parts(slice).map(Repr);
    text!("slice({start}, {stop}, {step})")
}

unsafe fn slice_reduce(slice: *mut PySliceObject) -> PyResult {
    (Py_TYPE(slice), new_tuple(&parts(slice))).into_py()
}

unsafe fn slice_richcompare(slice: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    if !PySlice_Check(other) {
        return Ok(Owned::not_implemented());
    } else if slice == other {
        return compare_values(0, 0, op).into_py();
    }
    PyObject_RichCompare(*new_tuple(&parts(slice))?, *new_tuple(&parts(other))?, op).owned()
}

#[unsafe(no_mangle)]
pub static mut PySlice_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(slice_dealloc),
    tp_repr: reprfunc!(slice_repr),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"slice(stop)\nslice(start, stop[, step])\n\nWhat a[start:stop:step] passes as its key.".as_ptr(),
    tp_traverse: traverse_fields!(PySliceObject: start, stop, step),
    tp_richcompare: richcmpfunc!(slice_richcompare),
    tp_methods: methods![
        slice_indices: "indices(length, /)", "Return the start, stop and step within a sequence of this length.";
        slice_reduce: "__reduce__()", "Return the state, for pickling.";
    ],
    tp_members: members![PySliceObject:
        "start" => start: T_OBJECT | READONLY;
        "stop" => stop: T_OBJECT | READONLY;
        "step" => step: T_OBJECT | READONLY;
    ],
    tp_new: newfunc!(slice_new: "slice(start[, stop[, step]], /)"),
    ..PyTypeObject::new::<PySliceObject>(c"slice")
};
