//! Opcodes that build containers and take them apart.

use super::*;

impl Machine {
    /// Replaces the top `count` values with what `build` makes of them.
    #[inline(always)]
    unsafe fn build(&mut self, count: u32, build: impl FnOnce(&[*mut PyObject]) -> PyResult) -> Effect {
        let built = build(self.top_values(count))?;
        self.discard(count);
        self.push_result(built.into_raw())
    }
}

#[inline]
pub(super) unsafe fn BUILD_TUPLE(vm: &mut Machine, count: u32) -> Effect {
    let items = vm.sp.sub(count as usize);
    let tuple = tuple_from_fn(count as Py_ssize_t, |index| *items.offset(index)).check()?;
    vm.sp = items;
    vm.push_result(tuple)
}

pub(super) unsafe fn BUILD_LIST(vm: &mut Machine, count: u32) -> Effect {
    let list = PyList_New(count as Py_ssize_t).check()?;
    (0..count as Py_ssize_t).rev().for_each(|index| PyList_SET_ITEM(list, index, vm.pop_raw()));
    vm.push_result(list)
}

/// A set to which `add` has been applied with each value.
unsafe fn set_from(values: &[*mut PyObject], add: objobjproc) -> PyResult {
    let set = PySet_New(null_mut()).owned()?;
    values.iter().try_for_each(|&value| add(*set, value).status()).map(|()| set)
}

pub(super) unsafe fn BUILD_SET(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |items| set_from(items, PySet_Add))
}

pub(super) unsafe fn BUILD_SET_UNPACK(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |iterables| set_from(iterables, _PySet_Update))
}

unsafe fn dict_from(mut pairs: impl ExactSizeIterator<Item = (*mut PyObject, *mut PyObject)>) -> PyResult {
    let dict = _PyDict_NewPresized(pairs.len() as Py_ssize_t).owned()?;
    pairs.try_for_each(|(key, value)| PyDict_SetItem(*dict, key, value).status()).map(|()| dict)
}

pub(super) unsafe fn BUILD_MAP(vm: &mut Machine, count: u32) -> Effect {
    vm.build(2 * count, |items| dict_from(items.chunks_exact(2).map(|pair| (pair[0], pair[1]))))
}

pub(super) unsafe fn BUILD_CONST_KEY_MAP(vm: &mut Machine, count: u32) -> Effect {
    let keys = vm.peek(1);
    if !PyTuple_CheckExact(keys) || Py_SIZE(keys) != count as Py_ssize_t {
        return raise!(PyExc_SystemError, "bad BUILD_CONST_KEY_MAP keys argument");
    }
    vm.build(count + 1, |values| dict_from(tuple_items(keys).iter().copied().zip(values.iter().copied())))
}

pub(super) unsafe fn BUILD_STRING(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |pieces| _PyUnicode_JoinArray(*new_str("")?, pieces.as_ptr(), count as Py_ssize_t).owned())
}

pub(super) unsafe fn BUILD_SLICE(vm: &mut Machine, count: u32) -> Effect {
    let count = if count == 3 { 3 } else { 2 };
    vm.build(count, |parts| PySlice_New(parts[0], parts[1], parts.get(2).copied().unwrap_or_default()).owned())
}

/// `callee`: the function that these are the arguments of, if they are.
unsafe fn concatenate(iterables: &[*mut PyObject], callee: Option<*mut PyObject>) -> PyResult {
    let list = PyList_New(0).owned()?;
    for &iterable in iterables {
        if _PyList_Extend(list.cast(), iterable).owned().is_err() {
            if let Some(callee) = callee.filter(|_| PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
                calls::check_args_iterable(callee, iterable)?;
            }
            return Err(Raised);
        }
    }
    Ok(list)
}

pub(super) unsafe fn BUILD_LIST_UNPACK(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |iterables| concatenate(iterables, None))
}

pub(super) unsafe fn BUILD_TUPLE_UNPACK(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |iterables| PyList_AsTuple(*concatenate(iterables, None)?).owned())
}

pub(super) unsafe fn BUILD_TUPLE_UNPACK_WITH_CALL(vm: &mut Machine, count: u32) -> Effect {
    let callee = vm.peek(count + 1);
    vm.build(count, |iterables| PyList_AsTuple(*concatenate(iterables, Some(callee))?).owned())
}

pub(super) unsafe fn BUILD_MAP_UNPACK(vm: &mut Machine, count: u32) -> Effect {
    vm.build(count, |mappings| {
        let dict = PyDict_New().owned()?;
        for &mapping in mappings {
            if PyDict_Update(*dict, mapping) < 0 {
                swallow(PyExc_AttributeError)?;
                return raise!(PyExc_TypeError, "'{:.200}' object is not a mapping", type_name(mapping));
            }
        }
        Ok(dict)
    })
}

pub(super) unsafe fn BUILD_MAP_UNPACK_WITH_CALL(vm: &mut Machine, count: u32) -> Effect {
    let callee = vm.peek(count + 2);
    vm.build(count, |mappings| calls::merge_keywords(callee, mappings))
}

#[inline]
pub(super) unsafe fn LIST_APPEND(vm: &mut Machine, depth: u32) -> Effect {
    let item = vm.pop();
    PyList_Append(vm.peek(depth), *item).status().and(NEXT)
}

pub(super) unsafe fn SET_ADD(vm: &mut Machine, depth: u32) -> Effect {
    let item = vm.pop();
    PySet_Add(vm.peek(depth), *item).status().and(NEXT)
}

pub(super) unsafe fn MAP_ADD(vm: &mut Machine, depth: u32) -> Effect {
    let (key, value) = (vm.pop(), vm.pop());
    PyDict_SetItem(vm.peek(depth), *key, *value).status().and(NEXT)
}

pub(super) unsafe fn UNPACK_SEQUENCE(vm: &mut Machine, count: u32) -> Effect {
    let sequence = vm.pop();
    if (PyTuple_CheckExact(*sequence) || PyList_CheckExact(*sequence)) && Py_SIZE(*sequence) == count as Py_ssize_t {
        fast_items(*sequence).iter().rev().for_each(|&item| vm.push_raw(Py_NewRef(item)));
        return NEXT;
    }
    unpack_iterable(vm, *sequence, count, None)
}

/// `a, *b, c = ...`: the low byte counts the targets before the star, and the rest those after it.
pub(super) unsafe fn UNPACK_EX(vm: &mut Machine, counts: u32) -> Effect {
    let sequence = vm.pop();
    unpack_iterable(vm, *sequence, counts & 0xff, Some(counts >> 8))
}

/// Pushes the items so that the first is on top. After an error, unwinding releases those already pushed.
unsafe fn unpack_iterable(vm: &mut Machine, iterable: *mut PyObject, before: u32, after_star: Option<u32>) -> Effect {
    let mut items = iterate(iterable).map_err(|_| {
        if PyErr_ExceptionMatches(PyExc_TypeError) != 0 && !calls::looks_iterable(iterable) {
            set_error(PyExc_TypeError, format_args!("cannot unpack non-iterable {:.200} object", type_name(iterable)));
        }
        Raised
    })?;
    let too_few = |got: u32| -> Raised {
        let (least, expected) = (if after_star.is_some() { "at least " } else { "" }, before + after_star.unwrap_or(0));
        raise!(PyExc_ValueError, "not enough values to unpack (expected {least}{expected}, got {got})")
    };
    for got in 0..before {
        vm.push(items.next().ok_or_else(|| too_few(got))??);
    }
    match after_star {
        None if items.next().transpose()?.is_some() => {
            return raise!(PyExc_ValueError, "too many values to unpack (expected {before})");
        }
        None => {}
        Some(after) => {
            let rest = PySequence_List(*items.0).check()?;
            vm.push_raw(rest);
            let starred = list_items(rest)
                .len()
                .checked_sub(after as usize)
                .ok_or_else(|| too_few(before + Py_SIZE(rest) as u32))?;
            list_items(rest)[starred..].iter().for_each(|&item| vm.push_raw(item));
            Py_SET_SIZE(rest, starred as Py_ssize_t);
        }
    }
    vm.top_values(before + after_star.map_or(0, |after| after + 1)).reverse();
    NEXT
}
