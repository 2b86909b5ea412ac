//! `list`: reading, replacing and deleting items and slices (Objects/listobject.c).

use super::*;

#[inline(always)]
fn within(size: Py_ssize_t, low: Py_ssize_t, high: Py_ssize_t) -> std::ops::Range<usize> {
    let low = low.clamp(0, size);
    low as usize..high.clamp(low, size) as usize
}

#[inline(always)]
pub(super) unsafe fn list_slice(list: *mut PyListObject, low: Py_ssize_t, high: Py_ssize_t) -> PyResult {
    let slice = list_with_capacity(within(Py_SIZE(list), low, high).len() as Py_ssize_t)?;
    fill_from(slice.cast(), &list_items(list)[within(Py_SIZE(list), low, high)]);
    Ok(slice)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_GetSlice(list: *mut PyObject, low: Py_ssize_t, high: Py_ssize_t) -> *mut PyObject {
    c_result(|| list_slice(as_list(list)?, low, high))
}

/// Runs `body` with room for `count` references, which are released, last first, only once the list is whole again.
#[inline(always)]
unsafe fn displacing(count: usize, body: impl FnOnce(*mut *mut PyObject) -> PyResult<()>) -> PyResult<()> {
    let released = with_argument_array(count as Py_ssize_t, |displaced| {
        let release = |()| (0..count).rev().for_each(|index| Py_XDECREF(*displaced.add(index)));
        body(displaced).map(release).map_or(null_mut(), |()| Py_None())
    });
    released.check().map(drop)
}

/// The items to assign, as a list or tuple that is not `list` itself.
#[inline(always)]
unsafe fn replacement(list: *mut PyListObject, iterable: *mut PyObject, complaint: &CStr) -> PyResult {
    if iterable == list.cast() {
        return PyList_GetSlice(iterable, 0, PY_SSIZE_T_MAX).owned();
    }
    if PyList_CheckExact(iterable) {
        return Ok(Owned::new_ref(iterable));
    }
    PySequence_Fast(iterable, complaint.as_ptr()).owned()
}

/// `list[low:high] = items`.
#[inline(always)]
pub(super) unsafe fn splice(list: *mut PyListObject, low: isize, high: isize, items: &[*mut PyObject]) -> PyResult<()> {
    let (mut range, mut items) = (within(Py_SIZE(list), low, high), items);
    // Old items are released last first, so those at the end can go at once while that runs no finalizer.
    while range.len() == items.len() {
        let Some((&item, earlier)) = items.split_last() else {
            if Py_SIZE(list) > 0 {
                return Ok(());
            }
            break;
        };
        let place = (*list).ob_item.add(range.end - 1);
        if (*place).is_null() || !release_shared(*place) {
            break;
        }
        (*place, items, range.end) = (Py_XNewRef(item), earlier, range.end - 1);
    }
    replace_range(list, range, items)
}

unsafe fn replace_range(
    list: *mut PyListObject,
    range: std::ops::Range<usize>,
    items: &[*mut PyObject],
) -> PyResult<()> {
    let size = Py_SIZE(list) as usize;
    let new_size = size - range.len() + items.len();
    if new_size == 0 {
        _list_clear(list);
        return Ok(());
    }
    displacing(range.len(), |displaced| {
        if new_size > size {
            list_resize(list, new_size as Py_ssize_t)?;
        }
        let start = (*list).ob_item.add(range.start);
        start.copy_to_nonoverlapping(displaced, range.len());
        start.add(range.len()).copy_to(start.add(items.len()), size - range.end);
        items.iter().enumerate().for_each(|(index, &item)| *start.add(index) = Py_XNewRef(item));
        if new_size < size { list_resize(list, new_size as Py_ssize_t) } else { Ok(()) }
    })
}

/// A NULL `iterable` deletes.
#[inline(always)]
unsafe fn list_ass_slice(list: *mut PyListObject, low: isize, high: isize, iterable: *mut PyObject) -> PyResult<()> {
    if iterable.is_null() {
        return replace_range(list, within(Py_SIZE(list), low, high), &[]);
    }
    let items = replacement(list, iterable, c"can only assign an iterable")?;
    splice(list, low, high, fast_items(*items))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_SetSlice(
    list: *mut PyObject,
    low: Py_ssize_t,
    high: Py_ssize_t,
    items: *mut PyObject,
) -> c_int {
    c_result(|| list_ass_slice(as_list(list)?, low, high, items))
}

#[inline]
pub(super) unsafe fn list_item(list: *mut PyListObject, index: Py_ssize_t) -> PyResult {
    Ok(Owned::new_ref(*item_place(list, index, Purpose::Reading)?))
}

#[inline]
pub(super) unsafe fn list_ass_item(list: *mut PyListObject, index: Py_ssize_t, item: *mut PyObject) -> PyResult<()> {
    let place = item_place(list, index, Purpose::Assignment)?;
    if item.is_null() {
        return splice(list, index, index + 1, &[]);
    }
    Py_SETREF(place, Py_NewRef(item));
    Ok(())
}

enum Subscript {
    Index(Py_ssize_t),
    /// Not yet fitted to the list.
    Slice(SliceBounds),
}

#[inline(always)]
unsafe fn subscript(list: *mut PyListObject, key: *mut PyObject) -> PyResult<Subscript> {
    let index = match PyLong_CheckExact(key).then(|| medium_value(key)).flatten() {
        Some(index) => index as Py_ssize_t,
        None if PySlice_Check(key) => return SliceBounds::unpack(key).map(Subscript::Slice),
        None if PyIndex_Check(key) => PyNumber_AsSsize_t(key, PyExc_IndexError).or_raised()?,
        None => return raise!(PyExc_TypeError, "list indices must be integers or slices, not {:.200}", type_name(key)),
    };
    Ok(Subscript::Index(if index < 0 { index + Py_SIZE(list) } else { index }))
}

pub unsafe fn list_subscript(list: *mut PyListObject, key: *mut PyObject) -> PyResult {
    match subscript(list, key)? {
        Subscript::Index(index) => list_item(list, index),
        Subscript::Slice(bounds) => read_list_slice(list, bounds),
    }
}

/// `bounds` have not been fitted to the list.
#[inline(always)]
pub unsafe fn read_list_slice(list: *mut PyListObject, bounds: SliceBounds) -> PyResult {
    loop {
        let size = Py_SIZE(list);
        let slice = bounds.within(size);
        let result = list_with_capacity(slice.length)?;
        // Making the list may have run a finalizer that changed this one.
        if Py_SIZE(list) == size {
            let (source, target) = ((*list).ob_item, (*result.cast::<PyListObject>()).ob_item);
            if slice.length > FEW_REFERENCES {
                copy_long_slice(source.offset(slice.start), slice.step, target, slice.length);
            } else {
                for index in 0..slice.length {
                    *target.offset(index) = Py_NewRef(*source.offset(slice.at(index)));
                    keep_loop_rolled();
                }
            }
            Py_SET_SIZE(*result, slice.length);
            return Ok(result);
        }
    }
}

#[inline(never)]
unsafe fn copy_long_slice(first: *mut *mut PyObject, step: isize, target: *mut *mut PyObject, length: Py_ssize_t) {
    if step == 1 {
        return copy_many_references(c_slice(first, length), target);
    }
    (0..length).for_each(|index| *target.offset(index) = *first.offset(index * step));
    count_references(c_slice(target, length));
}

pub unsafe fn list_ass_subscript(list: *mut PyListObject, key: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    match subscript(list, key)? {
        Subscript::Index(index) => list_ass_item(list, index, value),
        Subscript::Slice(bounds) => write_list_slice(list, bounds, value),
    }
}

/// `bounds` have not been fitted to the list. A NULL `value` deletes.
#[inline(always)]
pub unsafe fn write_list_slice(list: *mut PyListObject, bounds: SliceBounds, value: *mut PyObject) -> PyResult<()> {
    if bounds.step == 1 {
        let slice = bounds.within(Py_SIZE(list));
        list_ass_slice(list, slice.start, slice.stop, value)
    } else if value.is_null() {
        delete_extended_slice(list, bounds.within(Py_SIZE(list)))
    } else {
        let items = replacement(list, value, c"must assign iterable to extended slice")?;
        assign_extended_slice(list, bounds.within(Py_SIZE(list)), fast_items(*items))
    }
}

unsafe fn assign_extended_slice(list: *mut PyListObject, slice: SliceBounds, items: &[*mut PyObject]) -> PyResult<()> {
    let (given, wanted) = (items.len(), slice.length as usize);
    if given != wanted {
        return raise!(
            PyExc_ValueError,
            "attempt to assign sequence of size {given} to extended slice of size {wanted}"
        );
    }
    displacing(wanted, |displaced| {
        for (index, &item) in items.iter().enumerate() {
            let place = (*list).ob_item.offset(slice.at(index as Py_ssize_t));
            *displaced.add(wanted - 1 - index) = place.replace(Py_NewRef(item));
        }
        Ok(())
    })
}

unsafe fn delete_extended_slice(list: *mut PyListObject, slice: SliceBounds) -> PyResult<()> {
    let (size, count) = (Py_SIZE(list), slice.length);
    if count == 0 {
        return Ok(());
    }
    let ascending = |number| slice.at(if slice.step > 0 { number } else { count - 1 - number });
    displacing(count as usize, |displaced| {
        for number in 0..count {
            let (index, next) = (ascending(number), if number + 1 < count { ascending(number + 1) } else { size });
            let place = (*list).ob_item.offset(index);
            *displaced.offset(count - 1 - number) = *place;
            place.add(1).copy_to(place.offset(-number), (next - index - 1) as usize);
        }
        list_resize(list, size - count)
    })
}
