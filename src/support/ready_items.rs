//! Taking the items that an iterator can give without running Python code, one or many at a time.

use crate::modules::take_from_itertool;
use crate::python::*;

/// The next item of an iterator over a list, unless it is another kind or at its end.
#[inline(always)]
pub unsafe fn ready_item(iterator: *mut PyObject) -> Option<Owned> {
    let (list, index) =
        (Py_TYPE(iterator) == &raw mut PyListIter_Type).then(|| advance_index_iterator(iterator.cast()))??;
    Some(Owned::new_ref(PyList_GET_ITEM(list, index)))
}

/// What an iterator over a list or a tuple has left, borrowed. Any other iterator shows nothing.
#[inline(always)]
pub unsafe fn waiting_items<'a>(iterator: *mut PyObject) -> &'a [*mut PyObject] {
    let is_over_list = Py_TYPE(iterator) == &raw mut PyListIter_Type;
    if !is_over_list && Py_TYPE(iterator) != &raw mut PyTupleIter_Type {
        return &[];
    }
    let IndexIterator { it_seq: sequence, it_index: index, .. } = *iterator.cast();
    if sequence.is_null() || index >= Py_SIZE(sequence) {
        return &[];
    }
    let items = if is_over_list { (*sequence.cast::<PyListObject>()).ob_item } else { _PyTuple_ITEMS(sequence) };
    std::slice::from_raw_parts(items.offset(index), (Py_SIZE(sequence) - index) as usize)
}

/// Moves an iterator past some of its [`waiting_items`].
#[inline(always)]
pub unsafe fn pass_over(iterator: *mut PyObject, count: usize) {
    if count > 0 {
        (*iterator.cast::<IndexIterator>()).it_index += count as Py_ssize_t;
    }
}

/// The next item of a zip of two `iterators`, if both have one waiting and no collection can start. It goes in `spare`
/// if that is free. An iterator that is `None` gives `filler`.
#[inline(always)]
pub unsafe fn ready_pair(
    spare: *mut PyObject,
    iterators: *mut PyObject,
    filler: Option<*mut PyObject>,
) -> Option<Owned> {
    let &[first, second] = tuple_items(iterators) else { return None };
    let waiting = |iterator| waiting_items(iterator).first().copied().or(filler.filter(|_| iterator == Py_None()));
    let (left, right) = (waiting(first)?, waiting(second)?);
    let runs_nothing = match Py_REFCNT(spare) {
        // A finalizer of the old first item would run before the second iterator is asked.
        1 => Py_REFCNT(PyTuple_GET_ITEM(spare, 0)) > 1,
        _ => TUPLE_FREE_LISTS[2].length > 0,
    };
    if first == second || !runs_nothing {
        return None;
    }
    [first, second]
        .into_iter()
        .for_each(|iterator| pass_over(iterator, usize::from(filler.is_none() || iterator != Py_None())));
    recycled_pair(spare, Owned::new_ref(left), Owned::new_ref(right)).ok()
}

/// Fills the start of `room` with new references to the next items, and says how many. It may take fewer than there
/// are, so the iterator must still be asked for its end.
#[inline(never)]
pub unsafe fn take_ready_items(iterator: *mut PyObject, room: *mut [*mut PyObject]) -> usize {
    if room.is_empty() || crate::probe::active() || native_stack_may_be_low() {
        return 0;
    }
    let room = &mut *room;
    match Py_TYPE(iterator) {
        ty if ty == &raw mut PyListIter_Type || ty == &raw mut PyTupleIter_Type => {
            let taken = take_from_array(waiting_items(iterator), room);
            pass_over(iterator, taken);
            taken
        }
        ty if ty == &raw mut PyListRevIter_Type => take_from_reversed_list(iterator.cast(), room),
        ty if ty == &raw mut PyRangeIter_Type => take_from_range(iterator.cast(), room),
        ty if ty == &raw mut PyDictIterItem_Type => take_from_dict_items(iterator.cast(), room),
        ty if ty == &raw mut PyZip_Type => take_from_zip(iterator.cast(), room),
        ty if ty == &raw mut PyEnum_Type => take_from_enumerate(iterator.cast(), room),
        ty if ty == &raw mut PyFilter_Type => take_from_filter(iterator.cast(), room),
        _ => take_from_itertool(iterator, room),
    }
}

/// Copies and counts as many of the first `items` as fit.
#[inline(always)]
pub unsafe fn take_from_array(items: &[*mut PyObject], room: &mut [*mut PyObject]) -> usize {
    let taken = items.len().min(room.len());
    copy_many_references(&items[..taken], room.as_mut_ptr());
    taken
}

#[inline(always)]
pub unsafe fn take_as_ints(room: &mut [*mut PyObject], values: impl Iterator<Item = i64>) -> usize {
    let mut taken = 0;
    for (place, value) in room.iter_mut().zip(values) {
        *place = long_from_i64(value);
        if place.is_null() {
            // Asking for the item by itself will raise again.
            PyErr_Clear();
            break;
        }
        taken += 1;
    }
    taken
}

/// Fills `room` with tuples for as long as `next` has borrowed items for them. It uses only recycled tuples, since
/// allocating one can start a collection.
#[inline(always)]
pub unsafe fn take_as_tuples<const N: usize>(
    room: &mut [*mut PyObject],
    mut next: impl FnMut() -> Option<[*mut PyObject; N]>,
) -> usize {
    let most = room.len().min(TUPLE_FREE_LISTS[N].length);
    for (taken, place) in room[..most].iter_mut().enumerate() {
        let Some(items) = next() else { return taken };
        *place = tuple_from_fn(N as Py_ssize_t, |index| items[index as usize]);
        items.into_iter().for_each(|item| Py_INCREF(item));
    }
    most
}
