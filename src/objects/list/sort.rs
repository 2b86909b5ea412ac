//! `list.sort` (Objects/listobject.c).
//!
//! Where it can, the sort first gives each key a *rank*: a plain number that orders as the key does. Different ranks
//! settle a comparison without reading either object. Numbers and strings, whose comparisons no program can watch,
//! then go to Rust's faster sort; all other keys go to timsort.

use std::cmp::Ordering;
use std::slice;

use super::*;
use crate::algo::digits;
use crate::algo::sort::timsort;

#[derive(Clone, Copy)]
struct Ranked {
    rank: u64,
    key: *mut PyObject,
    item: *mut PyObject,
}

const SIGN: u64 = 1 << 63;

/// The rank of an exact int, float, str or bytes. Different strings, and ints of over two digits, can share one.
#[inline(always)]
unsafe fn scalar_rank(key: *mut PyObject) -> Option<u64> {
    if PyLong_CheckExact(key) {
        Some(word_value(key).unwrap_or_else(|| rank_of_long_int(LongView::of(key))) as u64 ^ SIGN)
    } else if PyFloat_CheckExact(key) && !PyFloat_AS_DOUBLE(key).is_nan() {
        // Adding zero makes -0.0 equal to 0.0.
        let bits = (PyFloat_AS_DOUBLE(key) + 0.0).to_bits();
        Some(if bits & SIGN == 0 { bits | SIGN } else { !bits })
    } else if PyUnicode_CheckExact(key) && PyUnicode_IS_READY(key) {
        Some(match ascii_str(key).and_then(|text| text.as_bytes().first_chunk()) {
            Some(&leading) => u64::from_be_bytes(leading),
            None => with_units!(units(key), |characters| leading_bytes(characters)),
        })
    } else if PyBytes_CheckExact(key) {
        Some(leading_bytes(bytes_slice(key)))
    } else {
        None
    }
}

/// The least rank, but for its sign, of an int of over two digits.
const LONG_INT: i64 = 1 << 62;

/// The number of bits, and then the leading ones.
fn rank_of_long_int(long: LongView) -> i64 {
    const KEPT: usize = 40;
    let bits = digits::bit_length(long.digits);
    let leading = digits::to_u128(&long.digits[(bits - KEPT) / digits::SHIFT as usize..])
        >> ((bits - KEPT) % digits::SHIFT as usize);
    let rank = LONG_INT | ((bits as u128) << KEPT | leading).min(LONG_INT as u128 - 1) as i64;
    if long.negative { -rank } else { rank }
}

/// Up to eight characters as bytes. One that does not fit counts as the largest byte, and ends them.
#[inline(always)]
fn leading_bytes<Unit: Copy + Into<u32>>(characters: &[Unit]) -> u64 {
    let mut rank = 0;
    for (place, &character) in (0..8).rev().zip(characters) {
        rank |= u64::from(character.into().min(0xff)) << (8 * place);
        if character.into() >= 0xff {
            break;
        }
    }
    rank
}

/// A tuple is ranked by its first item.
#[inline(always)]
unsafe fn leading_part(key: *mut PyObject) -> *mut PyObject {
    if PyTuple_CheckExact(key) && Py_SIZE(key) > 0 { PyTuple_GET_ITEM(key, 0) } else { key }
}

/// Ranks the keys, if they are all of one kind.
unsafe fn assign_ranks(entries: &mut [Ranked]) -> bool {
    let (first, part_type) = (entries[0].key, Py_TYPE(leading_part(entries[0].key)));
    let ranked = entries.iter_mut().all(|entry| {
        let part = leading_part(entry.key);
        Py_TYPE(entry.key) == Py_TYPE(first)
            && Py_TYPE(part) == part_type
            && scalar_rank(part).map(|rank| entry.rank = rank).is_some()
    });
    if !ranked {
        entries.iter_mut().for_each(|entry| entry.rank = 0);
    }
    ranked
}

#[inline(always)]
unsafe fn safe_object_compare(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    if Py_TYPE(left) == Py_TYPE(right)
        && let (Some(mine), Some(theirs)) = (scalar_rank(left), scalar_rank(right))
        && mine != theirs
    {
        return Ok(mine < theirs);
    }
    PyObject_RichCompareBool(left, right, Py_LT).truth()
}

/// For keys of one type, which has the first say whichever side it is on.
unsafe fn unsafe_object_compare(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    if let Some(compare) = (*Py_TYPE(left)).tp_richcompare.filter(|_| Py_TYPE(left) == Py_TYPE(right)) {
        let answer = compare(left, right, Py_LT).owned()?;
        if *answer != Py_NotImplemented() {
            return Ok(*answer == Py_True() || *answer != Py_False() && is_true(*answer)?);
        }
    }
    safe_object_compare(left, right)
}

unsafe fn unsafe_tuple_compare(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    for (&mine, &theirs) in tuple_items(left).iter().zip(tuple_items(right)) {
        if !items_equal(mine, theirs)? {
            return safe_object_compare(mine, theirs);
        }
    }
    Ok(Py_SIZE(left) < Py_SIZE(right))
}

/// Sorts by an `order` that agrees with the ranks and runs no Python code.
unsafe fn sort_plainly(entries: &mut [Ranked], order: impl Fn(&Ranked, &Ranked) -> Ordering) -> PyResult<()> {
    if entries.len() < 64 {
        entries.sort_by(order);
        return Ok(());
    }
    // One word sorts much faster than three: the leading bits of the rank, and then the position.
    let (lowest, highest) = entries.iter().fold((u64::MAX, 0), |(low, high), it| (low.min(it.rank), high.max(it.rank)));
    let (shift, mask) = ((highest - lowest).leading_zeros().min(63), entries.len().next_power_of_two() as u64 - 1);
    let mut words = vec_with_capacity(entries.len())?;
    words.extend(entries.iter().zip(0..).map(|(entry, position)| (entry.rank - lowest) << shift & !mask | position));
    // Rust's sort aborts if it cannot get its scratch space, so see first that there is that much.
    std::hint::black_box(vec_with_capacity::<Ranked>(if entries.len() > 1 << 16 { entries.len() } else { 0 })?);
    words.sort();
    let entry = |word: &u64| &entries[(word & mask) as usize];
    for run in words.chunk_by_mut(|left, right| left ^ right <= mask).filter(|run| run.len() > 1) {
        run.sort_by(|left, right| order(entry(left), entry(right)));
    }
    // The keys stay where they are: from here on they are only released.
    words.iter_mut().for_each(|word| *word = entry(word).item.expose_provenance() as u64);
    entries.iter_mut().zip(words).for_each(|(entry, item)| entry.item = item as *mut PyObject);
    Ok(())
}

unsafe fn sort_entries(entries: &mut [Ranked]) -> PyResult<()> {
    let key_type = Py_TYPE(entries[0].key);
    if assign_ranks(entries) && key_type != &raw mut PyTuple_Type {
        let is_long_int = |entry: &Ranked| ((entry.rank ^ SIGN) as i64).abs() >= LONG_INT;
        let break_tie: unsafe fn(*mut PyObject, *mut PyObject) -> Ordering = match key_type {
            ty if ty == &raw mut PyUnicode_Type => unicode_compare,
            ty if ty == &raw mut PyBytes_Type => |left, right| bytes_slice(left).cmp(bytes_slice(right)),
            ty if ty == &raw mut PyLong_Type && entries.iter().any(is_long_int) => long_compare,
            _ => {
                return sort_plainly(entries, |left, right| left.rank.cmp(&right.rank));
            }
        };
        return sort_plainly(entries, |left, right| {
            left.rank.cmp(&right.rank).then_with(|| break_tie(left.key, right.key))
        });
    }
    let less = match entries.iter().all(|entry| Py_TYPE(entry.key) == key_type) {
        true if key_type == &raw mut PyTuple_Type => unsafe_tuple_compare,
        true => unsafe_object_compare,
        false => safe_object_compare,
    };
    timsort(
        entries,
        |left, right| if left.rank == right.rank { less(left.key, right.key) } else { Ok(left.rank < right.rank) },
    )
}

/// Whether the items are scalars of one type whose ranks rise, but where one object repeats.
unsafe fn ranks_rise(items: &[*mut PyObject]) -> bool {
    let Some((&first, rest)) = items.split_first() else { return true };
    let follow = |(previous, highest), &item| {
        let rank = scalar_rank(item).filter(|_| Py_TYPE(item) == Py_TYPE(first))?;
        (rank > highest || item == previous).then_some((item, rank))
    };
    scalar_rank(first).and_then(|rank| rest.iter().try_fold((first, rank), follow)).is_some()
}

/// Sorts items that no Python code can reach.
unsafe fn sort_items(items: &mut [*mut PyObject], key_function: Option<*mut PyObject>, reverse: bool) -> PyResult<()> {
    if key_function.is_none() && ranks_rise(items) {
        if reverse {
            items.reverse();
        }
        return Ok(());
    }
    let mut entries = vec_with_capacity(items.len())?;
    let outcome = items.iter().try_for_each(|&item| {
        let key = key_function.map_or(Ok(item), |function| apply(function, item).map(Owned::into_raw))?;
        entries.push(Ranked { rank: 0, key, item });
        Ok(())
    });
    let outcome = outcome.and_then(|()| {
        // Reversing before and after keeps equal items in their order.
        if reverse {
            entries.reverse();
        }
        let sorted = if entries.len() > 1 { sort_entries(&mut entries) } else { Ok(()) };
        items.iter_mut().zip(&entries).for_each(|(place, entry)| *place = entry.item);
        if reverse {
            items.reverse();
        }
        sorted
    });
    if key_function.is_some() {
        entries.iter().for_each(|entry| Py_DECREF(entry.key));
    }
    outcome
}

pub unsafe fn list_sort_impl(list: *mut PyListObject, key: Option<*mut PyObject>, reverse: IntFlag) -> PyResult<()> {
    const BEING_SORTED: Py_ssize_t = -1;
    if Py_SIZE(list) == 0 {
        return Ok(());
    }
    // Meanwhile the list looks empty, and any change to it wipes out the mark.
    let saved = swap_contents(list, PyListObject { allocated: BEING_SORTED, ..PyListObject::ZEROED });
    let mut outcome =
        sort_items(slice::from_raw_parts_mut(saved.ob_item, saved.ob_base.ob_size as usize), key, reverse.0);
    let intruders = swap_contents(list, saved);
    if intruders.allocated != BEING_SORTED && outcome.is_ok() {
        outcome = raise!(PyExc_ValueError, "list modified during sort");
    }
    release_items(intruders.ob_item, intruders.ob_base.ob_size);
    outcome
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyList_Sort(list: *mut PyObject) -> c_int {
    c_result(|| list_sort_impl(as_list(list)?, None, IntFlag(false)))
}
