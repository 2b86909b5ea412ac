//! `count`, `cycle` and `repeat` (Modules/itertoolsmodule.c).

use super::*;

#[repr(C)]
pub(super) struct Count {
    ob_base: PyObject,
    /// The next number, while `long_cnt` is NULL: that is, for ints that fit and go up by one.
    cnt: Py_ssize_t,
    long_cnt: *mut PyObject,
    long_step: *mut PyObject,
}

unsafe fn plain_int(number: *mut PyObject) -> Option<Py_ssize_t> {
    if PyLong_Check(number) { long_value(number) } else { None }
}

unsafe fn count_new(ty: *mut PyTypeObject, start: *mut PyObject, step: *mut PyObject) -> PyResult {
    let number = |given: *mut PyObject, default: c_int| match Owned::new_ref_or_none(given) {
        None => default.into_py(),
        Some(number) if PyNumber_Check(*number) != 0 => Ok(number),
        Some(_) => raise!(PyExc_TypeError, "a number is required"),
    };
    let (start, step) = (number(start, 0)?, number(step, 1)?);
    let cnt = plain_int(*start).filter(|_| plain_int(*step) == Some(1));
    new_gc_object(ty, |ob_base| Count {
        ob_base,
        cnt: cnt.unwrap_or(PY_SSIZE_T_MAX),
        long_cnt: cnt.is_none().then_some(start).into_raw(),
        long_step: step.into_raw(),
    })
}

unsafe fn count_peek(this: *mut Count) -> PyResult {
    Owned::new_ref_or_none((*this).long_cnt).map_or_else(|| (*this).cnt.into_py(), Ok)
}

unsafe fn count_next(this: *mut Count) -> PyResult {
    let count = (*this).cnt;
    if count == PY_SSIZE_T_MAX {
        return count_nextlong(this);
    }
    (*this).cnt = count + 1;
    long_from_i64(count as i64).owned()
}

#[inline(never)]
unsafe fn count_nextlong(this: *mut Count) -> PyResult {
    let number = count_peek(this)?;
    Py_XSETREF(&raw mut (*this).long_cnt, PyNumber_Add(*number, (*this).long_step).check()?);
    Ok(number)
}

pub(super) unsafe fn take_from_count(this: *mut Count, room: &mut [*mut PyObject]) -> usize {
    let taken = take_as_ints(room, (*this).cnt as i64..i64::MAX);
    (*this).cnt += taken as Py_ssize_t;
    taken
}

unsafe fn count_repr(this: *mut Count) -> PyResult {
    let (name, number, step) = (CText(_PyType_Name(Py_TYPE(this))), count_peek(this)?, (*this).long_step);
    if plain_int(step) == Some(1) {
        text!("{name}({})", Repr(*number))
    } else {
        text!("{name}({}, {})", Repr(*number), Repr(step))
    }
}

unsafe fn count_reduce(this: *mut Count) -> PyResult {
    match (*this).cnt {
        PY_SSIZE_T_MAX => (Py_TYPE(this), (count_peek(this), (*this).long_step)).into_py(),
        cnt => (Py_TYPE(this), (cnt,)).into_py(),
    }
}

pub(super) static mut COUNT: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(count_repr),
    ..tool_type!(Count: long_cnt, long_step; c"itertools.count", "count(start=0, step=1)\n\nCount for ever.";
        new: newfunc!(count_new: "count(start=0, step=1)"), next: count_next, reduce: count_reduce)
};

#[repr(C)]
pub(super) struct Cycle {
    ob_base: PyObject,
    /// NULL once the items come from `saved`.
    it: *mut PyObject,
    saved: *mut PyObject,
    index: Py_ssize_t,
    /// `it` is finishing a round whose items are all saved.
    replaying: bool,
}

unsafe fn cycle_new(ty: *mut PyTypeObject, iterable: *mut PyObject) -> PyResult {
    let (it, saved) = (iterator_of(iterable)?, PyList_New(0).owned()?);
    new_gc_object(ty, |ob_base| Cycle {
        ob_base,
        it: it.into_raw(),
        saved: saved.into_raw(),
        index: 0,
        replaying: false,
    })
}

unsafe fn cycle_next(this: *mut Cycle) -> *mut PyObject {
    if (*this).it.is_null() { replay(this).into_raw() } else { first_pass(this).into_c() }
}

#[inline(never)]
unsafe fn first_pass(this: *mut Cycle) -> PyResult<Option<Owned>> {
    if let Some(it) = Owned::new_ref_or_none((*this).it) {
        if let Some(item) = pull_or_end(*it)? {
            if !(*this).replaying {
                PyList_Append((*this).saved, *item).check()?;
            }
            return Ok(Some(item));
        }
        Py_CLEAR(&raw mut (*this).it);
    }
    Ok(replay(this))
}

#[inline(always)]
unsafe fn replay(this: *mut Cycle) -> Option<Owned> {
    let (saved, index) = (list_items((*this).saved), (*this).index as usize);
    (*this).index = if index + 1 < saved.len() { (*this).index + 1 } else { 0 };
    saved.get(index).map(|&item| Owned::new_ref(item))
}

/// It stops before the last item of a round.
pub(super) unsafe fn take_from_cycle(this: *mut Cycle, room: &mut [*mut PyObject]) -> usize {
    let saved = if (*this).it.is_null() { list_items((*this).saved) } else { &[] };
    let taken = take_from_array(saved.get((*this).index as usize..saved.len().saturating_sub(1)).unwrap_or(&[]), room);
    (*this).index += taken as Py_ssize_t;
    taken
}

unsafe fn cycle_reduce(this: *mut Cycle) -> PyResult {
    if !(*this).it.is_null() {
        return (Py_TYPE(this), ((*this).it,), ((*this).saved, c_int::from((*this).replaying))).into_py();
    }
    let rest = iterator_of((*this).saved)?;
    call_method(*rest, id!("__setstate__"), &[*(*this).index.into_py()?])?;
    (Py_TYPE(this), (rest,), ((*this).saved, 1)).into_py()
}

unsafe fn cycle_restore(this: *mut Cycle, saved: ListArg, replaying: IntFlag) {
    ((*this).replaying, (*this).index) = (replaying.0, 0);
    Py_SETREF(&raw mut (*this).saved, Py_NewRef(*saved));
}

unsafe fn cycle_setstate(this: *mut PyObject, state: *mut PyObject) -> PyResult<()> {
    unpack_state!(this, state, cycle_restore: "state(saved, replaying, /)")
}

pub(super) static mut CYCLE: PyTypeObject = tool_type!(Cycle: it, saved; c"itertools.cycle", "cycle(iterable)\n\nYield the items, again and again.";
        new: newfunc!(cycle_new [UNPACK]: "cycle(iterable, /)", exact CYCLE),
        next: cycle_next, reduce: cycle_reduce, setstate: cycle_setstate);

#[repr(C)]
pub(super) struct Repeat {
    ob_base: PyObject,
    element: *mut PyObject,
    /// Negative for no end.
    cnt: Py_ssize_t,
}

unsafe fn repeat_new(ty: *mut PyTypeObject, element: *mut PyObject, times: Option<Py_ssize_t>) -> PyResult {
    new_gc_object(ty, |ob_base| Repeat {
        ob_base,
        element: Py_NewRef(element),
        cnt: times.map_or(-1, |times| times.max(0)),
    })
}

unsafe fn repeat_next(this: *mut Repeat) -> Option<Owned> {
    match (*this).cnt {
        0 => return None,
        1.. => (*this).cnt -= 1,
        _ => {}
    }
    Some(Owned::new_ref((*this).element))
}

pub(super) unsafe fn take_from_repeat(this: *mut Repeat, room: &mut [*mut PyObject]) -> usize {
    let taken = room.len().min((*this).cnt as usize);
    room[..taken].fill((*this).element);
    (*(*this).element).ob_refcnt += taken as Py_ssize_t;
    if (*this).cnt > 0 {
        (*this).cnt -= taken as Py_ssize_t;
    }
    taken
}

unsafe fn repeat_repr(this: *mut Repeat) -> PyResult {
    let times = if (*this).cnt < 0 { String::new() } else { format!(", {}", (*this).cnt) };
    text!("{}({}{times})", CText(_PyType_Name(Py_TYPE(this))), Repr((*this).element))
}

unsafe fn repeat_len(this: *mut Repeat) -> PyResult<Py_ssize_t> {
    if (*this).cnt < 0 { raise!(PyExc_TypeError, "len() of unsized object") } else { Ok((*this).cnt) }
}

unsafe fn repeat_reduce(this: *mut Repeat) -> PyResult {
    let arguments =
        if (*this).cnt < 0 { ((*this).element,).into_py() } else { ((*this).element, (*this).cnt).into_py() };
    (Py_TYPE(this), arguments).into_py()
}

pub(super) static mut REPEAT: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(repeat_repr),
    ..tool_type!(Repeat: element; c"itertools.repeat", "repeat(object[, times])\n\nYield one object many times.";
        new: newfunc!(repeat_new: "repeat(object[, times])"), next: repeat_next, reduce: repeat_reduce,
        more: [repeat_len: "__length_hint__()", "Return how many items are left.";])
};
