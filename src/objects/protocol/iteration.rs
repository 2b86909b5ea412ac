//! Iterating over an object, and searching by iteration (Objects/abstract.c).

use super::*;

pub const PY_ITERSEARCH_COUNT: c_int = 1;
pub const PY_ITERSEARCH_INDEX: c_int = 2;
pub const PY_ITERSEARCH_CONTAINS: c_int = 3;

/// `iter(object)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GetIter(object: *mut PyObject) -> *mut PyObject {
    let Some(iter) = (*Py_TYPE(object)).tp_iter else {
        return if PySequence_Check(object) != 0 {
            PySeqIter_New(object)
        } else {
            unsupported(object, "is not iterable")
        };
    };
    c_result(|| {
        let iterator = iter(object).owned()?;
        if !PyIter_Check(*iterator) {
            return raise!(PyExc_TypeError, "iter() returned non-iterator of type '{:.100}'", type_name(*iterator));
        }
        Ok(iterator)
    })
}

/// NULL without an exception at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyIter_Next(iterator: *mut PyObject) -> *mut PyObject {
    next_item(iterator).into_c()
}

/// The `tp_iter` of an iterator.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyObject_SelfIter(iterator: *mut PyObject) -> *mut PyObject {
    Py_NewRef(iterator)
}

/// The `tp_iternext` of a class without `__next__`. A loop may be using the slot when the method is deleted, so it is
/// never NULL.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn _PyObject_NextNotImplemented(object: *mut PyObject) -> *mut PyObject {
    unsupported(object, "is not iterable")
}

/// How often, where first, or whether `wanted` occurs, as `operation` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySequence_IterSearch(
    iterable: *mut PyObject,
    wanted: *mut PyObject,
    operation: c_int,
) -> Py_ssize_t {
    if iterable.is_null() || wanted.is_null() {
        return null_argument();
    }
    let Ok(items) = iterate(iterable) else {
        return raise!(PyExc_TypeError, "argument of type '{:.200}' is not iterable", type_name(iterable));
    };
    c_result(|| {
        let mut count = 0_isize;
        for (index, item) in (0..).zip(items) {
            if same_or_equal(wanted, *item?)? {
                match operation {
                    PY_ITERSEARCH_COUNT => count += 1,
                    PY_ITERSEARCH_INDEX => return Ok(index),
                    _ => return Ok(1),
                }
            }
        }
        if operation == PY_ITERSEARCH_INDEX {
            raise!(PyExc_ValueError, "sequence.index(x): x not in sequence")
        } else {
            Ok(count)
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Count(sequence: *mut PyObject, wanted: *mut PyObject) -> Py_ssize_t {
    _PySequence_IterSearch(sequence, wanted, PY_ITERSEARCH_COUNT)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Index(sequence: *mut PyObject, wanted: *mut PyObject) -> Py_ssize_t {
    _PySequence_IterSearch(sequence, wanted, PY_ITERSEARCH_INDEX)
}

/// `wanted in container`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Contains(container: *mut PyObject, wanted: *mut PyObject) -> c_int {
    match type_slot!(Py_TYPE(container), tp_as_sequence.sq_contains) {
        Some(contains) => contains(container, wanted),
        None => _PySequence_IterSearch(container, wanted, PY_ITERSEARCH_CONTAINS) as c_int,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_In(container: *mut PyObject, wanted: *mut PyObject) -> c_int {
    PySequence_Contains(container, wanted)
}

/// A built-in collection whose items can be listed without allocating or running Python code.
#[derive(Clone, Copy)]
pub enum PlainItems {
    Set(*mut PySetObject),
    Keys(*mut PyDictObject),
    Values(*mut PyDictObject),
    Bytes(*mut PyObject),
}

impl PlainItems {
    #[inline(always)]
    pub unsafe fn of(iterable: *mut PyObject) -> Option<Self> {
        let viewed = || (*iterable.cast::<_PyDictViewObject>()).dv_dict;
        match Py_TYPE(iterable) {
            _ if PyAnySet_CheckExact(iterable) => Some(Self::Set(iterable.cast())),
            _ if PyDict_CheckExact(iterable) => Some(Self::Keys(iterable.cast())),
            _ if PyBytes_CheckExact(iterable) => Some(Self::Bytes(iterable)),
            ty if ty == &raw mut PyDictKeys_Type => Some(Self::Keys(viewed())),
            ty if ty == &raw mut PyDictValues_Type => Some(Self::Values(viewed())),
            _ => None,
        }
    }

    #[inline(always)]
    pub unsafe fn count(self) -> Py_ssize_t {
        match self {
            Self::Set(set) => (*set).used,
            Self::Keys(dict) | Self::Values(dict) => (*dict).ma_used,
            Self::Bytes(bytes) => Py_SIZE(bytes),
        }
    }

    /// Lends each item to `visit`, which runs no Python code.
    #[inline(always)]
    pub unsafe fn for_each(self, mut visit: impl FnMut(*mut PyObject)) {
        match self {
            Self::Set(set) => for_each_key_of_set(set, visit),
            Self::Keys(dict) => for_each_item_of_dict(dict, |key, _| visit(key)),
            Self::Values(dict) => for_each_item_of_dict(dict, |_, value| visit(value)),
            Self::Bytes(bytes) => bytes_slice(bytes).iter().for_each(|&byte| visit(get_small_int(byte.into()))),
        }
    }

    /// Writes a new reference to each.
    pub unsafe fn copy_to(self, mut places: *mut *mut PyObject) {
        self.for_each(|item| {
            places.write(Py_NewRef(item));
            places = places.add(1);
        });
    }
}

/// `tuple(iterable)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Tuple(iterable: *mut PyObject) -> *mut PyObject {
    if iterable.is_null() {
        return null_argument();
    }
    if PyTuple_CheckExact(iterable) {
        return Py_NewRef(iterable);
    }
    if PyList_CheckExact(iterable) {
        return PyList_AsTuple(iterable);
    }
    c_result(|| {
        let mut items = collected(iterable)?;
        let hand_over = |places: *mut *mut PyObject| {
            places.copy_from_nonoverlapping(items.as_ptr().cast(), items.len());
        };
        let tuple = tuple_filled_by(items.len() as Py_ssize_t, hand_over).owned()?;
        items.set_len(0);
        Ok(tuple)
    })
}

#[inline(always)]
unsafe fn collected(iterable: *mut PyObject) -> PyResult<Vec<Owned>> {
    if let Some(plain) = PlainItems::of(iterable) {
        let mut items = vec_with_capacity::<Owned>(plain.count() as usize)?;
        plain.copy_to(items.as_mut_ptr().cast());
        items.set_len(plain.count() as usize);
        return Ok(items);
    }
    let source = iterate(iterable)?;
    let mut items = vec_with_capacity::<Owned>(PyObject_LengthHint(iterable, 10).check()? as usize)?;
    let iterator = *source.0;
    let fill_room = |items: &mut Vec<Owned>| {
        let taken = take_ready_items(iterator, std::ptr::from_mut(items.spare_capacity_mut()) as _);
        items.set_len(items.len() + taken);
    };
    fill_room(&mut items);
    for item in source {
        let item = item?;
        if likely(items.len() < items.capacity()) {
            items.as_mut_ptr().add(items.len()).write(item);
            items.set_len(items.len() + 1);
        } else {
            items.try_reserve(1)?;
            items.push(item);
            fill_room(&mut items);
        }
    }
    Ok(items)
}

/// `list(iterable)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_List(iterable: *mut PyObject) -> *mut PyObject {
    if iterable.is_null() {
        return null_argument();
    }
    c_result(|| {
        let list = list_with_capacity(0)?;
        list_extend(list.cast(), iterable).map(|()| list)
    })
}

/// The object itself if it is a plain list or tuple, and else a list of its items. `message` is for a `TypeError`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Fast(iterable: *mut PyObject, message: *const c_char) -> *mut PyObject {
    if iterable.is_null() {
        return null_argument();
    }
    if PyList_CheckExact(iterable) || PyTuple_CheckExact(iterable) {
        return Py_NewRef(iterable);
    }
    match PyObject_GetIter(iterable).owned() {
        Ok(iterator) => PySequence_List(*iterator),
        Err(_) if PyErr_ExceptionMatches(PyExc_TypeError) != 0 => raise!(PyExc_TypeError, "{}", CText(message)),
        Err(_) => null_mut(),
    }
}
