//! `product`, `combinations`, `combinations_with_replacement` and `permutations` (Modules/itertoolsmodule.c).
//!
//! Each keeps an array of indices into its pool. They differ only in their [`Scheme`] for stepping that array.

use std::cell::Cell;
use std::ops::RangeInclusive;

use super::*;

#[repr(C)]
struct Chooser<S> {
    ob_base: PyObject,
    /// A tuple: of the items, or for `product` of one tuple for each position.
    pool: *mut PyObject,
    indices: *mut usize,
    /// The last result, refilled if nobody has kept it; NULL before the first.
    result: *mut PyObject,
    stopped: bool,
    scheme: S,
}

type Pool<'a> = &'a [*mut PyObject];

trait Scheme: Copy {
    /// How many items a result has.
    fn width(self, pool: Pool) -> usize;

    fn index_count(self, pool: Pool) -> usize {
        self.width(pool)
    }

    /// The values that one of the indices may have. It starts at the lowest, unless `first` says otherwise.
    unsafe fn bounds(self, pool: Pool, position: usize) -> RangeInclusive<usize>;

    unsafe fn first(self, pool: Pool, position: usize) -> usize {
        *self.bounds(pool, position).start()
    }

    /// Steps to the next result, if there is one. `chose` hears of each position that changes, with its new index.
    unsafe fn advance(self, pool: Pool, indices: &mut [usize], chose: impl Fn(usize, usize)) -> bool;

    unsafe fn item(self, pool: Pool, _position: usize, index: usize) -> *mut PyObject {
        pool[index]
    }

    /// The arguments that make this iterator from `pool`, or an empty one from NULL.
    unsafe fn arguments(self, pool: *mut PyObject) -> PyResult {
        (if pool.is_null() { empty_tuple() } else { pool }, self.width(&[])).into_py()
    }

    unsafe fn to_state(self, _pool: Pool, indices: &[usize]) -> PyResult {
        tuple_of_values(indices)
    }

    /// The state as one flat tuple.
    unsafe fn flatten_state(self, _pool: Pool, state: *mut PyObject) -> PyResult {
        Ok(Owned::new_ref(state))
    }
}

#[derive(Clone, Copy)]
struct Product;

impl Scheme for Product {
    fn width(self, pools: Pool) -> usize {
        pools.len()
    }

    unsafe fn bounds(self, pools: Pool, position: usize) -> RangeInclusive<usize> {
        0..=Py_SIZE(pools[position]) as usize - 1
    }

    #[inline(always)]
    unsafe fn advance(self, pools: Pool, indices: &mut [usize], chose: impl Fn(usize, usize)) -> bool {
        for (position, (index, &pool)) in indices.iter_mut().zip(pools).enumerate().rev() {
            if likely(*index + 1 < Py_SIZE(pool) as usize) {
                *index += 1;
                chose(position, *index);
                return true;
            }
            *index = 0;
            chose(position, 0);
        }
        false
    }

    #[inline(always)]
    unsafe fn item(self, pools: Pool, position: usize, index: usize) -> *mut PyObject {
        PyTuple_GET_ITEM(pools[position], index as Py_ssize_t)
    }

    unsafe fn arguments(self, pools: *mut PyObject) -> PyResult {
        if pools.is_null() { (empty_tuple(),).into_py() } else { pools.into_py() }
    }
}

/// Indices that rise by at least `GAP` from each position to the next.
#[derive(Clone, Copy)]
struct Combinations<const GAP: usize> {
    r: usize,
}

impl<const GAP: usize> Scheme for Combinations<GAP> {
    fn width(self, _: Pool) -> usize {
        self.r
    }

    #[inline(always)]
    unsafe fn bounds(self, pool: Pool, position: usize) -> RangeInclusive<usize> {
        GAP * position..=pool.len() - 1 - GAP * (self.r - 1 - position)
    }

    #[inline(always)]
    unsafe fn advance(self, pool: Pool, indices: &mut [usize], chose: impl Fn(usize, usize)) -> bool {
        let can_rise = |&position: &usize| indices[position] < *self.bounds(pool, position).end();
        let Some(changed) = (0..self.r).rfind(can_rise) else { return false };
        let mut next = indices[changed] + 1;
        for (position, index) in indices.iter_mut().enumerate().skip(changed) {
            *index = next;
            chose(position, next);
            next += GAP;
            keep_loop_rolled();
        }
        true
    }
}

/// The indices are an arrangement of the whole pool, then for each position a count of the swaps it has left.
#[derive(Clone, Copy)]
struct Permutations {
    r: usize,
    n: usize,
}

impl Scheme for Permutations {
    fn width(self, _: Pool) -> usize {
        self.r
    }

    fn index_count(self, _: Pool) -> usize {
        self.n + self.r
    }

    unsafe fn bounds(self, _: Pool, position: usize) -> RangeInclusive<usize> {
        if position < self.n { 0..=self.n - 1 } else { 1..=2 * self.n - position }
    }

    unsafe fn first(self, _: Pool, position: usize) -> usize {
        if position < self.n { position } else { 2 * self.n - position }
    }

    #[inline(always)]
    unsafe fn advance(self, _: Pool, indices: &mut [usize], chose: impl Fn(usize, usize)) -> bool {
        let (order, cycles) = indices.split_at_mut(self.n);
        let changed = (0..self.r).rfind(|&position| {
            let has_swaps = cycles[position] > 1;
            if has_swaps {
                cycles[position] -= 1;
                order.swap(position, self.n - cycles[position]);
            } else {
                let first = order[position];
                for next in position + 1..self.n {
                    order[next - 1] = order[next];
                    keep_loop_rolled();
                }
                order[self.n - 1] = first;
                cycles[position] = self.n - position;
            }
            has_swaps
        });
        changed.inspect(|&changed| (changed..self.r).for_each(|position| chose(position, order[position]))).is_some()
    }

    unsafe fn to_state(self, _: Pool, indices: &[usize]) -> PyResult {
        (tuple_of_values(&indices[..self.n])?, tuple_of_values(&indices[self.n..])?).into_py()
    }

    unsafe fn flatten_state(self, pool: Pool, state: *mut PyObject) -> PyResult {
        unsafe fn check_parts(_: *mut PyObject, _: TupleArg, _: TupleArg) {}
        unpack_state!(state, state, check_parts: "state(indices, cycles, /)")?;
        let (order, cycles) = (tuple_items(PyTuple_GET_ITEM(state, 0)), tuple_items(PyTuple_GET_ITEM(state, 1)));
        if order.len() == pool.len() { new_tuple(&[order, cycles].concat()) } else { Ok(Owned::none()) }
    }
}

unsafe fn new_chooser<S: Scheme>(ty: *mut PyTypeObject, pool: Owned, scheme: S, is_empty: bool) -> PyResult {
    let items = tuple_items(*pool);
    let fill = |ob_base| Chooser {
        ob_base,
        pool: pool.into_raw(),
        indices: null_mut(),
        result: null_mut(),
        stopped: true,
        scheme,
    };
    let object = new_gc_object(ty, fill)?;
    let this = object.cast::<Chooser<S>>();
    (*this).indices = PyMem_Calloc(scheme.index_count(items), size_of::<usize>()).cast();
    if (*this).indices.is_null() {
        return no_memory();
    }
    if !is_empty {
        indices(this).iter_mut().zip(0..).for_each(|(index, position)| *index = scheme.first(items, position));
        (*this).stopped = false;
    }
    Ok(object)
}

#[inline(always)]
unsafe fn indices<'a, S: Scheme>(this: *mut Chooser<S>) -> &'a mut [usize] {
    std::slice::from_raw_parts_mut((*this).indices, (*this).scheme.index_count(tuple_items((*this).pool)))
}

/// Makes a new tuple the last result.
#[inline(never)]
unsafe fn renew_result<S: Scheme>(this: *mut Chooser<S>) -> PyResult {
    let (scheme, pool) = ((*this).scheme, tuple_items((*this).pool));
    let chosen = |position| Py_NewRef(scheme.item(pool, position as usize, *(*this).indices.offset(position)));
    let result = tuple_from_fn(scheme.width(pool) as Py_ssize_t, chosen).owned()?;
    Py_XSETREF(&raw mut (*this).result, Py_NewRef(*result));
    Ok(result)
}

/// Steps to the next result, if there is one, and tells `put` each place that changes and its new item, borrowed.
#[inline(always)]
unsafe fn step<S: Scheme>(this: *mut Chooser<S>, put: impl Fn(usize, *mut PyObject)) -> bool {
    let (scheme, pool) = ((*this).scheme, tuple_items((*this).pool));
    if likely(
        !(*this).stopped
            && scheme.advance(
                pool,
                indices(this),
                #[inline(always)]
                |position, index| put(position, scheme.item(pool, position, index)),
            ),
    ) {
        return true;
    }
    (*this).stopped = true;
    false
}

/// The next result, when someone has kept the last.
#[inline(never)]
unsafe fn next_in_new_tuple<S: Scheme>(this: *mut Chooser<S>) -> *mut PyObject {
    if (*this).result.is_null() {
        return renew_result(this).into_c();
    }
    let width = Py_SIZE((*this).result);
    // Allocating can run a finalizer that steps this iterator, so nothing is read until then.
    let fill = |places: *mut *mut PyObject| {
        for (position, &item) in tuple_items((*this).result).iter().enumerate() {
            *places.add(position) = item;
            keep_loop_rolled();
        }
        step(this, |position, item| *places.add(position) = item);
        count_references(c_slice(places, width));
    };
    let Ok(result) = tuple_filled_by(width, fill).owned() else { return null_mut() };
    Py_SETREF(&raw mut (*this).result, Py_NewRef(*result));
    (*this).stopped |= width == 0;
    if (*this).stopped { null_mut() } else { result.into_raw() }
}

unsafe fn chooser_next<S: Scheme>(this: *mut Chooser<S>) -> *mut PyObject {
    let result = (*this).result;
    if (*this).stopped {
        return null_mut();
    }
    if result.is_null() || Py_REFCNT(result) != 1 {
        return next_in_new_tuple(this);
    }
    let replace = |position, item| {
        // The pool keeps the old item alive.
        (*_PyTuple_ITEMS(result).add(position).replace(item)).ob_refcnt -= 1;
        Py_INCREF(item);
    };
    if step(this, replace) { reusable_tuple(result).into_raw() } else { null_mut() }
}

pub(super) unsafe fn take_from_chooser(this: *mut PyObject, room: &mut [*mut PyObject]) -> usize {
    match Py_TYPE(this) {
        ty if ty == &raw mut PRODUCT => take_results::<Product>(this.cast(), room),
        ty if ty == &raw mut COMBINATIONS => take_results::<Combinations<1>>(this.cast(), room),
        ty if ty == &raw mut COMBINATIONS_WITH_REPLACEMENT => take_results::<Combinations<0>>(this.cast(), room),
        ty if ty == &raw mut PERMUTATIONS => take_results::<Permutations>(this.cast(), room),
        _ => 0,
    }
}

#[inline(never)]
unsafe fn take_results<S: Scheme>(this: *mut Chooser<S>, room: &mut [*mut PyObject]) -> usize {
    #[inline(always)]
    unsafe fn of_width<S: Scheme, const N: usize>(this: *mut Chooser<S>, room: &mut [*mut PyObject]) -> usize {
        let (scheme, pool, indices) = ((*this).scheme, tuple_items((*this).pool), indices(this));
        let items = _PyTuple_ITEMS((*this).result).cast::<[*mut PyObject; N]>().read().map(Cell::new);
        let chose = |position: usize, index| items[position].set(scheme.item(pool, position, index));
        let taken = take_as_tuples(room, || {
            (*this).stopped = !scheme.advance(pool, indices, chose);
            (!(*this).stopped).then(|| items.each_ref().map(Cell::get))
        });
        // The step that finds the end has a tuple of its own too.
        if (*this).stopped {
            Py_SETREF(
                &raw mut (*this).result,
                tuple_from_fn(N as Py_ssize_t, |at| Py_NewRef(items[at as usize].get())),
            );
        } else if let Some(&last) = room[..taken].last() {
            Py_SETREF(&raw mut (*this).result, Py_NewRef(last));
        }
        taken
    }
    let result = (*this).result;
    if (*this).stopped || result.is_null() || Py_REFCNT(result) == 1 {
        return 0;
    }
    match Py_SIZE(result) {
        2 => of_width::<S, 2>(this, room),
        3 => of_width::<S, 3>(this, room),
        4 => of_width::<S, 4>(this, room),
        5 => of_width::<S, 5>(this, room),
        _ => 0,
    }
}

unsafe fn chooser_reduce<S: Scheme>(this: *mut Chooser<S>) -> PyResult {
    let (scheme, pool) = ((*this).scheme, (*this).pool);
    if (*this).result.is_null() {
        (Py_TYPE(this), scheme.arguments(pool)).into_py()
    } else if (*this).stopped {
        (Py_TYPE(this), scheme.arguments(null_mut())).into_py()
    } else {
        let snapshot = indices(this).to_vec();
        let state = scheme.to_state(tuple_items(pool), &snapshot)?;
        (Py_TYPE(this), scheme.arguments(pool), state).into_py()
    }
}

unsafe fn chooser_setstate<S: Scheme>(this: *mut Chooser<S>, state: *mut PyObject) -> PyResult<()> {
    let (scheme, pool) = ((*this).scheme, tuple_items((*this).pool));
    let state = scheme.flatten_state(pool, state)?;
    if !PyTuple_Check(*state) || Py_SIZE(*state) as usize != scheme.index_count(pool) {
        return raise!(PyExc_ValueError, "invalid arguments");
    }
    if (*this).stopped {
        return Ok(());
    }
    for (position, &number) in tuple_items(*state).iter().enumerate() {
        let (index, bounds) = (PyLong_AsSsize_t(number).or_raised()?.max(0) as usize, scheme.bounds(pool, position));
        indices(this)[position] = index.clamp(*bounds.start(), *bounds.end());
    }
    renew_result(this).map(drop)
}

unsafe fn chooser_sizeof<S: Scheme>(this: *mut Chooser<S>) -> usize {
    (*Py_TYPE(this)).tp_basicsize as usize + size_of_val(indices(this))
}

unsafe fn chooser_dealloc<S>(this: *mut Chooser<S>) {
    dealloc_nested(this, || {
        Py_XDECREF((*this).pool);
        Py_XDECREF((*this).result);
        PyMem_Free((*this).indices.cast());
    });
}

unsafe fn product_new(ty: *mut PyTypeObject, iterables: &[*mut PyObject], repeat: Py_ssize_t) -> PyResult {
    if repeat < 0 {
        return raise!(PyExc_ValueError, "repeat argument cannot be negative");
    }
    if repeat.checked_mul(size_of_val(iterables) as Py_ssize_t).is_none() {
        return raise!(PyExc_OverflowError, "repeat argument too large");
    }
    let pools =
        tuple_of_each(if repeat == 0 { &[] } else { iterables }, |iterable| PySequence_Tuple(iterable).owned())?;
    let is_empty = tuple_items(*pools).iter().any(|&pool| Py_SIZE(pool) == 0);
    new_chooser(ty, PySequence_Repeat(*pools, repeat).owned()?, Product, is_empty)
}

unsafe fn checked_width(r: Py_ssize_t) -> PyResult<usize> {
    usize::try_from(r).or_else(|_| raise!(PyExc_ValueError, "r must be non-negative"))
}

unsafe fn combinations_new<const GAP: usize>(
    ty: *mut PyTypeObject,
    iterable: *mut PyObject,
    r: Py_ssize_t,
) -> PyResult {
    let pool = PySequence_Tuple(iterable).owned()?;
    let (n, r) = (Py_SIZE(*pool) as usize, checked_width(r)?);
    new_chooser(ty, pool, Combinations::<GAP> { r }, r > 0 && GAP * (r - 1) >= n)
}

unsafe fn permutations_new(ty: *mut PyTypeObject, iterable: *mut PyObject, r: Option<*mut PyObject>) -> PyResult {
    let pool = PySequence_Tuple(iterable).owned()?;
    let n = Py_SIZE(*pool) as usize;
    let r = match r {
        None => n,
        Some(r) if PyLong_Check(r) => checked_width(PyLong_AsSsize_t(r).or_raised()?)?,
        Some(_) => return raise!(PyExc_TypeError, "Expected int as r"),
    };
    new_chooser(ty, pool, Permutations { r, n }, r > n)
}

macro_rules! choosers {
    ($($static:ident: $scheme:ty, $name:literal, $new:path: $signature:literal, $doc:literal;)*) => {$(
        pub(super) static mut $static: PyTypeObject = PyTypeObject {
            tp_dealloc: destructor!(chooser_dealloc::<$scheme>),
            tp_doc: c_text!($signature, "\n\n", $doc),
            ..tool_type!(Chooser<$scheme>: pool, result; $name, $doc;
                new: newfunc!($new: $signature), next: chooser_next::<$scheme>,
                reduce: chooser_reduce::<$scheme>, setstate: chooser_setstate::<$scheme>,
                more: [chooser_sizeof::<$scheme>: "__sizeof__()", "Return the size in memory, in bytes.";])
        };
    )*};
}

choosers! {
    PRODUCT: Product, c"itertools.product", product_new: "product(*iterables, repeat=1)",
        "Yield every tuple with one item from each iterable.";
    COMBINATIONS: Combinations<1>, c"itertools.combinations", combinations_new::<1>: "combinations(iterable, r)",
        "Yield every choice of r items, in their original order.";
    COMBINATIONS_WITH_REPLACEMENT: Combinations<0>, c"itertools.combinations_with_replacement",
        combinations_new::<0>: "combinations_with_replacement(iterable, r)",
        "Yield every choice of r items, where an item may be chosen again.";
    PERMUTATIONS: Permutations, c"itertools.permutations", permutations_new: "permutations(iterable, r=None)",
        "Yield every ordering of r items.";
}
