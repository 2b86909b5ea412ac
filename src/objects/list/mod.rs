//! `list`: its storage, growth, free list and C API (Objects/listobject.c).

mod iterator;
mod protocols;
mod slicing;
mod sort;

pub use iterator::*;
pub use protocols::*;
pub use slicing::*;
pub use sort::*;

use crate::python::*;

const PyList_MAXFREELIST: usize = 80;
const ITEM_SIZE: usize = size_of::<*mut PyObject>();
const MOST_ITEMS: usize = PY_SSIZE_T_MAX as usize / ITEM_SIZE;

pub static mut LIST_FREE_LIST: FreeList<PyListObject, PyList_MAXFREELIST> = FreeList::new("list");

#[inline(always)]
unsafe fn as_list(object: *mut PyObject) -> PyResult<*mut PyListObject> {
    if !object.is_null() && PyList_Check(object) { Ok(object.cast()) } else { bad_internal_call() }
}

/// Sets the size, leaving any new items uninitialised. Shrinking cannot fail.
#[inline(always)]
unsafe fn list_resize(list: *mut PyListObject, size: Py_ssize_t) -> PyResult<()> {
    if !((*list).allocated >> 1..=(*list).allocated).contains(&size) {
        reallocate(list, size as usize)?;
    }
    Py_SET_SIZE(list, size);
    Ok(())
}

/// Room to spare, in proportion to the size, makes appending take constant time on average.
#[inline(never)]
unsafe fn reallocate(list: *mut PyListObject, size: usize) -> PyResult<()> {
    let capacity = if size == 0 { 0 } else { size + (size >> 3) + if size < 9 { 3 } else { 6 } };
    let items =
        if capacity > MOST_ITEMS { null_mut() } else { PyMem_Realloc((*list).ob_item.cast(), capacity * ITEM_SIZE) };
    if items.is_null() {
        return if size as Py_ssize_t <= (*list).allocated { Ok(()) } else { no_memory() };
    }
    note!("the list's array goes from {} to {capacity} places", (*list).allocated);
    (*list).ob_item = items.cast();
    (*list).allocated = capacity as Py_ssize_t;
    Ok(())
}

/// An empty list with room for exactly `capacity` items.
#[inline(always)]
pub unsafe fn list_with_capacity(capacity: Py_ssize_t) -> PyResult {
    let list = LIST_FREE_LIST
        .take()
        .map_or_else(|| _PyObject_GC_New(&raw mut PyList_Type).cast::<PyListObject>().check(), Ok)?;
    *list = PyListObject { ob_base: PyVarObject_HEAD_INIT(&raw mut PyList_Type, 0), ob_item: null_mut(), allocated: 0 };
    _PyObject_GC_TRACK(list);
    let owner = Owned::steal(list);
    if capacity != 0 {
        let items =
            if capacity as usize > MOST_ITEMS { null_mut() } else { PyMem_Malloc(capacity as usize * ITEM_SIZE) };
        if items.is_null() {
            return no_memory();
        }
        (*list).ob_item = items.cast();
        (*list).allocated = capacity;
    }
    Ok(owner)
}

/// A list whose items `item` gives in order, as new references. It must not fail or run Python code.
#[inline(always)]
pub unsafe fn list_from_fn(size: Py_ssize_t, mut item: impl FnMut(Py_ssize_t) -> *mut PyObject) -> PyResult {
    let list = list_with_capacity(size)?;
    let items = (*list.cast::<PyListObject>()).ob_item;
    (0..size).for_each(|index| *items.offset(index) = item(index));
    Py_SET_SIZE(*list, size);
    Ok(list)
}

/// Appends borrowed items, as many as there is room for: making the room may have run a finalizer that added more.
#[inline(always)]
unsafe fn fill_from(list: *mut PyListObject, items: &[*mut PyObject]) {
    let (size, destination) = (Py_SIZE(list), (*list).ob_item);
    let items = &items[..items.len().min(((*list).allocated - size) as usize)];
    copy_many_references(items, destination.wrapping_offset(size));
    Py_SET_SIZE(list, size + items.len() as Py_ssize_t);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_New(size: Py_ssize_t) -> *mut PyObject {
    if size < 0 { bad_internal_call() } else { list_from_fn(size, |_| null_mut()).into_c() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Size(list: *mut PyObject) -> Py_ssize_t {
    as_list(list).map(|list| Py_SIZE(list)).into_c()
}

#[inline(always)]
unsafe fn item_place(list: *mut PyListObject, index: Py_ssize_t, purpose: Purpose) -> PyResult<*mut *mut PyObject> {
    if (index as usize) < Py_SIZE(list) as usize {
        Ok((*list).ob_item.offset(index))
    } else {
        Err(out_of_range(purpose))
    }
}

enum Purpose {
    Reading,
    Assignment,
    Popping,
}

/// Loops often end this way, so the messages are ready-made.
#[cold]
unsafe fn out_of_range(purpose: Purpose) -> Raised {
    let message = match purpose {
        Purpose::Reading => id!("list index out of range"),
        Purpose::Assignment => id!("list assignment index out of range"),
        Purpose::Popping => id!("pop index out of range"),
    };
    PyErr_SetObject(PyExc_IndexError, message);
    Raised
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_GetItem(list: *mut PyObject, index: Py_ssize_t) -> *mut PyObject {
    c_result(|| Ok(*item_place(as_list(list)?, index, Purpose::Reading)?))
}

/// Steals `item`, even on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_SetItem(list: *mut PyObject, index: Py_ssize_t, item: *mut PyObject) -> c_int {
    let item = Owned::steal_or_none(item);
    c_result(|| item_place(as_list(list)?, index, Purpose::Assignment).map(|place| Py_XSETREF(place, item.into_raw())))
}

/// An index that counts from the end if negative, kept within the sequence.
#[inline(always)]
pub fn clamp_index(index: Py_ssize_t, size: Py_ssize_t) -> Py_ssize_t {
    if index < 0 { (index + size).max(0) } else { index.min(size) }
}

unsafe fn ins1(list: *mut PyListObject, index: Py_ssize_t, item: *mut PyObject) -> PyResult<()> {
    let size = Py_SIZE(list);
    let index = clamp_index(index, size);
    list_resize(list, size + 1)?;
    let place = (*list).ob_item.offset(index);
    place.copy_to(place.add(1), (size - index) as usize);
    *place = Py_NewRef(item);
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Insert(list: *mut PyObject, index: Py_ssize_t, item: *mut PyObject) -> c_int {
    if item.is_null() { bad_internal_call() } else { c_result(|| ins1(as_list(list)?, index, item)) }
}

/// Appends an item whose reference is handed over.
#[inline(always)]
pub unsafe fn list_push(list: *mut PyListObject, item: Owned) -> PyResult<()> {
    let size = Py_SIZE(list);
    if size >= (*list).allocated {
        return grow_and_push(list, item.into_raw()).status();
    }
    PyList_SET_ITEM(list, size, item.into_raw());
    Py_SET_SIZE(list, size + 1);
    Ok(())
}

/// Steals `item`.
#[cold]
#[inline(never)]
unsafe extern "C" fn grow_and_push(list: *mut PyListObject, item: *mut PyObject) -> c_int {
    let item = Owned::steal(item);
    reallocate(list, Py_SIZE(list) as usize + 1).and_then(|()| list_push(list, item)).into_c()
}

#[inline(always)]
pub unsafe fn app1(list: *mut PyListObject, item: *mut PyObject) -> c_int {
    probe!(app1(list, item));
    list_push(list, Owned::new_ref(item)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Append(list: *mut PyObject, item: *mut PyObject) -> c_int {
    if likely(!item.is_null() && PyList_Check(list)) { app1(list.cast(), item) } else { bad_internal_call() }
}

/// Appends the items of a list, perhaps this one, or a tuple.
unsafe fn extend_from_array(list: *mut PyListObject, source: *mut PyObject) -> PyResult<()> {
    let (size, count) = (Py_SIZE(list), Py_SIZE(source));
    if count > 0 {
        list_resize(list, size + count)?;
        Py_SET_SIZE(list, size);
        fill_from(list, fast_items(source));
    }
    Ok(())
}

/// Appends the items that `iterator` has ready, as many as there is room for, and says if there were several.
#[inline(always)]
unsafe fn fill_room(list: *mut PyListObject, iterator: *mut PyObject) -> bool {
    let size = Py_SIZE(list);
    let (end, room) = ((*list).ob_item.wrapping_offset(size), ((*list).allocated - size).max(0) as usize);
    let taken = take_ready_items(iterator, std::ptr::slice_from_raw_parts_mut(end, room));
    Py_SET_SIZE(list, size + taken as Py_ssize_t);
    taken > 1
}

pub unsafe fn list_extend(list: *mut PyListObject, iterable: *mut PyObject) -> PyResult<()> {
    if PyList_CheckExact(iterable) || PyTuple_CheckExact(iterable) {
        return extend_from_array(list, iterable);
    }
    if iterable == list.cast() {
        return extend_from_array(list, *PySequence_List(iterable).owned()?);
    }
    if let Some(plain) = PlainItems::of(iterable) {
        let size = Py_SIZE(list);
        return list_resize(list, size + plain.count()).map(|()| plain.copy_to((*list).ob_item.wrapping_offset(size)));
    }
    let iterator = iterate(iterable)?;
    let expected = PyObject_LengthHint(iterable, 8).check()?;
    let (size, mut gives_many) = (Py_SIZE(list), false);
    if let Some(total) = size.checked_add(expected) {
        list_resize(list, total)?;
        // The iterator may be over this very list.
        Py_SET_SIZE(list, size);
        gives_many = fill_room(list, *iterator.0);
    }
    while let Some(item) = next_item(*iterator.0)? {
        let grows = Py_SIZE(list) >= (*list).allocated;
        list_push(list, item)?;
        if !likely(!grows && !gives_many) {
            gives_many = fill_room(list, *iterator.0);
        }
    }
    drop(iterator);
    // The hint may have been far too high.
    if Py_SIZE(list) < (*list).allocated { list_resize(list, Py_SIZE(list)) } else { Ok(()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyList_Extend(list: *mut PyListObject, iterable: *mut PyObject) -> *mut PyObject {
    returned_pointer(list_extend(list, iterable))
}

unsafe fn list_reverse_impl(list: *mut PyListObject) {
    if Py_SIZE(list) > 1 {
        std::slice::from_raw_parts_mut((*list).ob_item, Py_SIZE(list) as usize).reverse();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Reverse(list: *mut PyObject) -> c_int {
    as_list(list).map(|list| list_reverse_impl(list)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_AsTuple(list: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        loop {
            // Allocating can run a finalizer that changes the list.
            let size = Py_SIZE(as_list(list)?);
            let fill = |places: *mut *mut PyObject| match list_items(list) {
                items if items.len() == size as usize => copy_many_references(items, places),
                _ => places.write_bytes(0, size as usize),
            };
            let tuple = tuple_filled_by(size, fill).owned()?;
            if Py_SIZE(list) == size {
                return Ok(tuple);
            }
        }
    })
}

/// Releases an array that no list points to any more, last item first.
#[inline(always)]
unsafe fn release_items(items: *mut *mut PyObject, count: Py_ssize_t) {
    if !items.is_null() {
        release_references(c_slice(items, count));
        PyMem_Free(items.cast());
    }
}

/// Gives the list other contents, and returns the old.
#[inline(always)]
unsafe fn swap_contents(list: *mut PyListObject, contents: PyListObject) -> PyListObject {
    let ob_base = PyVarObject { ob_size: contents.ob_base.ob_size, ..(*list).ob_base };
    list.replace(PyListObject { ob_base, ..contents })
}

unsafe fn _list_clear(list: *mut PyListObject) {
    // A list that is being sorted must keep its mark.
    if !(*list).ob_item.is_null() {
        let old = swap_contents(list, PyListObject::ZEROED);
        release_items(old.ob_item, old.ob_base.ob_size);
    }
}

unsafe extern "C" fn list_dealloc(object: *mut PyObject) {
    let list = object.cast::<PyListObject>();
    PyObject_GC_UnTrack(list.cast());
    if Py_SIZE(list) <= FEW_REFERENCES && may_free_at_once() {
        Py_SET_SIZE(list, release_shared_items((*list).ob_item, Py_SIZE(list)));
        if Py_SIZE(list) == 0 && ((*list).ob_item.is_null() || free_object_block_at_once((*list).ob_item.cast())) {
            return recycle_or_free(list);
        }
    }
    release_and_free(list);
}

#[inline(never)]
unsafe fn release_and_free(list: *mut PyListObject) {
    trashcan(list, || {
        release_items((*list).ob_item, Py_SIZE(list));
        recycle_or_free(list);
    });
}

#[inline(always)]
unsafe fn recycle_or_free(list: *mut PyListObject) {
    if !PyList_CheckExact(list) || !LIST_FREE_LIST.give(list) {
        free_instance(list);
    }
}

unsafe extern "C" fn list_traverse(list: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    for &item in list_items(list).iter().rev() {
        Py_VISIT!(visit, arg, item);
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_ClearFreeList() -> c_int {
    LIST_FREE_LIST.clear(PyObject_GC_Del)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Fini() {
    PyList_ClearFreeList();
}
