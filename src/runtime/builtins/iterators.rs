//! `filter`, `map` and `zip` (Python/bltinmodule.c).

use crate::python::*;

/// The layout of `filter`, whose `source` is an iterator, and of `map`, whose `source` is a tuple of them.
#[repr(C)]
pub struct FunctionIterator {
    ob_base: PyObject,
    function: *mut PyObject,
    source: *mut PyObject,
}

#[repr(C)]
pub struct ZipObject {
    ob_base: PyObject,
    tuplesize: Py_ssize_t,
    iterators: *mut PyObject,
    /// Filled again for each item, whenever nobody else still holds it.
    result: *mut PyObject,
}

unsafe fn new_function_iterator(ty: *mut PyTypeObject, function: *mut PyObject, source: Owned) -> PyResult {
    new_gc_object(ty, |ob_base| FunctionIterator { ob_base, function: Py_NewRef(function), source: source.into_raw() })
}

unsafe fn filter_new(ty: *mut PyTypeObject, function: *mut PyObject, iterable: *mut PyObject) -> PyResult {
    new_function_iterator(ty, function, iterate(iterable)?.0)
}

fn tests_own_truth(function: *mut PyObject) -> bool {
    function == Py_None() || function == (&raw mut PyBool_Type).cast()
}

unsafe fn filter_next(filter: *mut FunctionIterator) -> PyResult {
    let FunctionIterator { function, source, .. } = *filter;
    let by_own_truth = tests_own_truth(function);
    loop {
        let item = pull(source)?;
        if if by_own_truth { is_true(*item)? } else { is_true(*apply(function, *item)?)? } {
            return Ok(item);
        }
    }
}

pub unsafe fn take_from_filter(filter: *mut FunctionIterator, room: &mut [*mut PyObject]) -> usize {
    let FunctionIterator { function, source, .. } = *filter;
    let candidates = if tests_own_truth(function) { waiting_items(source) } else { &[] };
    let (mut seen, mut taken) = (0, 0);
    while let (Some(&item), Some(place)) = (candidates.get(seen), room.get_mut(taken))
        && let Some(truth) = plain_truth(item)
    {
        *place = item;
        seen += 1;
        if truth {
            taken += 1;
        }
    }
    count_references(&room[..taken]);
    pass_over(source, seen);
    taken
}

unsafe fn filter_reduce(filter: *mut FunctionIterator) -> PyResult {
    (Py_TYPE(filter), ((*filter).function, (*filter).source)).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyFilter_Type: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"filter(function, iterable)\n\nThe items that function finds true, or that are true if it is None."
        .as_ptr(),
    tp_methods: methods![filter_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_new: newfunc!(filter_new: "filter(function, iterable, /)", exact PyFilter_Type),
    ..iterator_type!(FunctionIterator, c"filter", iternextfunc!(filter_next); function, source)
};

unsafe fn map_new(ty: *mut PyTypeObject, args: &[*mut PyObject]) -> PyResult {
    let Some((function, iterables @ [_, ..])) = args.split_first() else {
        return raise!(PyExc_TypeError, "map() must have at least two arguments.");
    };
    new_function_iterator(ty, *function, tuple_of_each(iterables, |iterable| PyObject_GetIter(iterable).owned())?)
}

unsafe fn map_next(map: *mut FunctionIterator) -> PyResult {
    let function = (*map).function;
    match *tuple_items((*map).source) {
        [only] => apply(function, *pull(only)?),
        [first, second] => call(function, &[*pull(first)?, *pull(second)?]),
        ref iterators => call(function, tuple_items(*tuple_of_each(iterators, |iterator| pull(iterator))?)),
    }
}

unsafe fn map_reduce(map: *mut FunctionIterator) -> PyResult {
    (Py_TYPE(map), new_tuple(&[&[(*map).function], tuple_items((*map).source)].concat())).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyMap_Type: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"map(function, *iterables)\n\nThe results of calling function with an item from each iterable.".as_ptr(),
    tp_methods: methods![map_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_new: newfunc!(map_new: "map(*args)", exact PyMap_Type),
    ..iterator_type!(FunctionIterator, c"map", iternextfunc!(map_next); source, function)
};

unsafe fn zip_new(ty: *mut PyTypeObject, iterables: &[*mut PyObject]) -> PyResult {
    let mut position = 0;
    let iterators = tuple_of_each(iterables, |iterable| {
        position += 1;
        PyObject_GetIter(iterable).owned().or_else(|_| {
            swallow(PyExc_TypeError)?;
            raise!(PyExc_TypeError, "zip argument #{position} must support iteration")
        })
    })?;
    let result = tuple_of_each(iterables, |_| Ok(Owned::none()))?;
    let tuplesize = iterables.len() as Py_ssize_t;
    new_gc_object(ty, |ob_base| ZipObject {
        ob_base,
        tuplesize,
        iterators: iterators.into_raw(),
        result: result.into_raw(),
    })
}

unsafe fn zip_next(zip: *mut ZipObject) -> PyResult<Option<Owned>> {
    ready_pair((*zip).result, (*zip).iterators, None).map_or_else(|| pull_from_each(zip), |pair| Ok(Some(pair)))
}

#[inline(never)]
unsafe fn pull_from_each(zip: *mut ZipObject) -> PyResult<Option<Owned>> {
    let iterators = tuple_items((*zip).iterators);
    if iterators.is_empty() {
        return Ok(None);
    }
    let Some(result) = reusable_tuple((*zip).result) else {
        return match *iterators {
            [first, second] => tuple_of([pull(first)?, pull(second)?]).map(Some),
            _ => tuple_of_each(iterators, |iterator| pull(iterator)).map(Some),
        };
    };
    for (index, &iterator) in iterators.iter().enumerate() {
        Py_SETREF(_PyTuple_ITEMS(*result).add(index), pull(iterator)?.into_raw());
    }
    Ok(Some(result))
}

pub unsafe fn take_from_zip(zip: *mut ZipObject, room: &mut [*mut PyObject]) -> usize {
    match *tuple_items((*zip).iterators) {
        [first, second] if first != second && Py_REFCNT((*zip).result) > 1 => {
            let mut pairs = std::iter::zip(waiting_items(first), waiting_items(second));
            let taken = take_as_tuples(room, || pairs.next().map(|(&left, &right)| [left, right]));
            [first, second].into_iter().for_each(|iterator| pass_over(iterator, taken));
            taken
        }
        _ => 0,
    }
}

unsafe fn zip_reduce(zip: *mut ZipObject) -> PyResult {
    (Py_TYPE(zip), (*zip).iterators).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyZip_Type: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"zip(*iterables)\n\nTuples of an item from each iterable, until the shortest ends.".as_ptr(),
    tp_methods: methods![zip_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_new: newfunc!(zip_new: "zip(*iterables)", exact PyZip_Type),
    ..iterator_type!(ZipObject, c"zip", iternextfunc!(zip_next); iterators, result)
};
