//! `enumerate` and `reversed` (Objects/enumobject.c).

use super::iter::item_or_end;
use crate::python::*;

#[repr(C)]
pub struct enumobject {
    pub ob_base: PyObject,
    /// At `PY_SSIZE_T_MAX`, `en_longindex` takes over.
    pub en_index: Py_ssize_t,
    pub en_sit: *mut PyObject,
    /// The pair that is reused.
    pub en_result: *mut PyObject,
    pub en_longindex: *mut PyObject,
}

pub unsafe fn enum_new_impl(ty: *mut PyTypeObject, iterable: *mut PyObject, start: Option<*mut PyObject>) -> PyResult {
    let start = start.map(|start| PyNumber_Index(start).owned()).transpose()?;
    let index = start.as_ref().map_or(Some(0), |start| long_value::<Py_ssize_t>(**start));
    let (source, pair) = (iterate(iterable)?.0, ((), ()).into_py()?);
    new_gc_object(ty, |ob_base| enumobject {
        ob_base,
        en_index: index.unwrap_or(PY_SSIZE_T_MAX),
        en_sit: source.into_raw(),
        en_result: pair.into_raw(),
        en_longindex: start.filter(|_| index.is_none()).into_raw(),
    })
}

unsafe fn current_count(this: *mut enumobject) -> PyResult {
    Owned::new_ref_or_none((*this).en_longindex).map_or_else(|| (*this).en_index.into_py(), Ok)
}

#[cold]
unsafe fn enum_next_long(this: *mut enumobject) -> PyResult {
    let count = current_count(this)?;
    Py_XSETREF(&raw mut (*this).en_longindex, PyNumber_Add(*count, *1.into_py()?).check()?);
    Ok(count)
}

unsafe fn enum_next(this: *mut enumobject) -> PyResult {
    let item = pull((*this).en_sit)?;
    let count = match (*this).en_index {
        PY_SSIZE_T_MAX => enum_next_long(this)?,
        index => {
            (*this).en_index += 1;
            long_from_i64(index as i64).owned()?
        }
    };
    recycled_pair((*this).en_result, count, item)
}

pub unsafe fn take_from_enumerate(this: *mut enumobject, room: &mut [*mut PyObject]) -> usize {
    let items = if Py_REFCNT((*this).en_result) > 1 { waiting_items((*this).en_sit) } else { &[] };
    let mut numbered = std::iter::zip((*this).en_index..PY_SSIZE_T_MAX, items);
    let taken = take_as_tuples(room, || {
        let (index, &item) = numbered.next()?;
        let count = long_from_i64(index as i64).check().inspect_err(|_| PyErr_Clear()).ok()?;
        // The tuple counts it again.
        (*count).ob_refcnt -= 1;
        Some([count, item])
    });
    (*this).en_index += taken as Py_ssize_t;
    pass_over((*this).en_sit, taken);
    taken
}

unsafe fn enum_reduce(this: *mut enumobject) -> PyResult {
    (Py_TYPE(this), ((*this).en_sit, current_count(this))).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyEnum_Type: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"enumerate(iterable, start=0)\n--\n\nYield (count, item) for each item.".as_ptr(),
    tp_methods: methods![enum_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_new: newfunc!(enum_new_impl: "enumerate(iterable, start=0)"),
    ..iterator_type!(enumobject, c"enumerate", iternextfunc!(enum_next); en_sit, en_result, en_longindex)
};

pub(super) unsafe fn new_reverse_iterator(
    ty: *mut PyTypeObject,
    sequence: *mut PyObject,
    size: Py_ssize_t,
) -> PyResult {
    new_gc_object(ty, |ob_base| IndexIterator { ob_base, it_index: size - 1, it_seq: Py_NewRef(sequence) })
}

#[cold]
#[inline(never)]
pub(super) unsafe fn exhaust_reverse_iterator(iterator: *mut IndexIterator) -> Option<Owned> {
    (*iterator).it_index = -1;
    Py_CLEAR(&raw mut (*iterator).it_seq);
    None
}

pub unsafe fn reversed_new_impl(ty: *mut PyTypeObject, sequence: *mut PyObject) -> PyResult {
    if PyList_CheckExact(sequence) {
        return new_reverse_iterator(&raw mut PyListRevIter_Type, sequence, Py_SIZE(sequence));
    }
    if PyRange_Check(sequence) {
        return range_reverse(sequence.cast());
    }
    match lookup_special(sequence, id!("__reversed__"))? {
        Some(method) if *method != Py_None() => call(*method, &[]),
        None if PySequence_Check(sequence) != 0 => {
            new_reverse_iterator(ty, sequence, PySequence_Size(sequence).check()?)
        }
        _ => raise!(PyExc_TypeError, "'{:.200}' object is not reversible", type_name(sequence)),
    }
}

unsafe fn reversed_next(iterator: *mut IndexIterator) -> *mut PyObject {
    let IndexIterator { it_seq: sequence, it_index: index, .. } = *iterator;
    let is_immutable =
        || PyTuple_CheckExact(sequence) || PyUnicode_CheckExact(sequence) || PyBytes_CheckExact(sequence);
    if index < 0 || sequence.is_null() || !is_immutable() {
        return previous_of_any(iterator).into_c();
    }
    (*iterator).it_index = index - 1;
    type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_item).unwrap_unchecked()(sequence, index)
}

#[inline(never)]
unsafe fn previous_of_any(iterator: *mut IndexIterator) -> PyResult<Option<Owned>> {
    let IndexIterator { it_seq: sequence, it_index: index, .. } = *iterator;
    let item = if index < 0 || sequence.is_null() { Ok(None) } else { item_or_end(sequence, index) };
    match item {
        Ok(Some(_)) => (*iterator).it_index = index - 1,
        _ => drop(exhaust_reverse_iterator(iterator)),
    }
    item
}

/// A list's own iterator does not ask a subclass for its length.
unsafe fn reversed_size(iterator: *mut IndexIterator) -> PyResult<Py_ssize_t> {
    match Owned::new_ref_or_none((*iterator).it_seq) {
        None => Ok(0),
        Some(list) if Py_TYPE(iterator) == &raw mut PyListRevIter_Type => Ok(Py_SIZE(*list)),
        Some(sequence) => PySequence_Size(*sequence).check(),
    }
}

pub(super) unsafe fn reversed_len(iterator: *mut IndexIterator) -> PyResult<Py_ssize_t> {
    Ok(if reversed_size(iterator)? > (*iterator).it_index { (*iterator).it_index + 1 } else { 0 })
}

pub(super) unsafe fn reversed_setstate(iterator: *mut IndexIterator, state: *mut PyObject) -> PyResult<()> {
    (*iterator).it_index = PyLong_AsSsize_t(state).or_raised()?.clamp(-1, reversed_size(iterator)? - 1);
    Ok(())
}

unsafe fn reversed_reduce(iterator: *mut IndexIterator) -> PyResult {
    match (*iterator).it_seq {
        sequence if sequence.is_null() => (Py_TYPE(iterator), (empty_tuple(),)).into_py(),
        sequence => (Py_TYPE(iterator), (sequence,), (*iterator).it_index).into_py(),
    }
}

#[unsafe(no_mangle)]
pub static mut PyReversed_Type: PyTypeObject = PyTypeObject {
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"reversed(sequence, /)\n--\n\nYield the items from the last to the first.".as_ptr(),
    tp_methods: methods![
        reversed_len: "__length_hint__()", "Return how many items are left.";
        reversed_reduce: "__reduce__()", "Return the state, for pickling.";
        reversed_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    tp_new: newfunc!(reversed_new_impl: "reversed(sequence, /)", exact PyReversed_Type),
    ..index_iterator_type(c"reversed", iternextfunc!(reversed_next))
};
