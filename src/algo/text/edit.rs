//! Edited copies of text: `replace`, `expandtabs`, padding and repetition (Objects/stringlib/transmogrify.h).

use super::{Unit, copy_slice, copy_units, occurrences, position};

fn fits(len: usize) -> Option<usize> {
    isize::try_from(len).is_ok().then_some(len)
}

/// The length after `count` replacements, or `None` if it is too large for an object.
pub fn replaced_len(len: usize, old_len: usize, new_len: usize, count: usize) -> Option<usize> {
    fits((len - count * old_len).checked_add(count.checked_mul(new_len)?)?)
}

/// Writes `text` to `out`, with `new` for the first `count` occurrences of `old`, and returns the length.
pub fn replace_into<T: Unit>(out: &mut [T], text: &[T], old: &[T], new: &[T], count: usize) -> usize {
    if let (&[old], &[new]) = (old, new) {
        replace_unit_into(out, text, old, new, count);
        return text.len();
    }
    let (mut read, mut written) = (0, 0);
    if old.is_empty() {
        return interleave_into(out, text, new, count);
    }
    let mut places = occurrences::<T, false>(text, old);
    for _ in 0..count {
        let Some(at) = places.next() else { break };
        copy_slice(&mut out[written..], &text[read..at]);
        written += at - read;
        copy_slice(&mut out[written..], new);
        (read, written) = (at + old.len(), written + new.len());
    }
    copy_slice(&mut out[written..], &text[read..]);
    written + text.len() - read
}

/// `replace_into` for an empty `old`, which is before each unit and at the end.
fn interleave_into<T: Unit>(out: &mut [T], text: &[T], new: &[T], count: usize) -> usize {
    let (steps, rest) = text.split_at(count.min(text.len()));
    let (stepped, end) = out.split_at_mut(steps.len() * (new.len() + 1));
    for (step, &unit) in stepped.chunks_exact_mut(new.len() + 1).zip(steps) {
        copy_slice(step, new);
        step[new.len()] = unit;
    }
    let last = if count > text.len() { new } else { rest };
    copy_slice(end, last);
    stepped.len() + last.len()
}

/// `replace_into` for single units, which keeps the length. `limit` may exceed the number of occurrences.
pub fn replace_unit_into<T: Unit>(out: &mut [T], text: &[T], old: T, new: T, limit: usize) {
    if limit >= text.len() {
        out.iter_mut().zip(text).for_each(|(slot, &unit)| *slot = if unit == old { new } else { unit });
    } else {
        copy_slice(out, text);
        occurrences::<T, false>(text, &[old]).take(limit).for_each(|at| out[at] = new);
    }
}

/// The text in runs without a tab, each with the number of spaces after it. A tab takes none if `tab_size` is not positive.
#[inline(always)]
fn runs_between_tabs<T: Unit>(mut text: &[T], tab_size: i32) -> impl Iterator<Item = (&[T], usize)> {
    let tab_size = u32::try_from(tab_size).unwrap_or(0) as usize;
    // Each run starts at a tab stop.
    std::iter::from_fn(move || {
        let last = text.len().checked_sub(1)?;
        let end = position(text, |unit| unit.is(b'\t') | unit.is(b'\n') | unit.is(b'\r')).unwrap_or(last);
        let run = text.split_off(..=end)?;
        Some(match run[end].is(b'\t') {
            true => (&run[..end], end.checked_rem(tab_size).map_or(0, |past| tab_size - past)),
            false => (run, 0),
        })
    })
}

/// The length with tabs expanded, or `None` if it is too large for an object.
pub fn expanded_len<T: Unit>(text: &[T], tab_size: i32) -> Option<usize> {
    runs_between_tabs(text, tab_size).try_fold(0, |len: usize, (run, spaces)| fits(len + run.len() + spaces))
}

/// Fills `out`, which has `expanded_len`, with the text and spaces for its tabs.
pub fn expand_tabs_into<T: Unit>(out: &mut [T], text: &[T], tab_size: i32) {
    out.fill(T::from(b' '));
    runs_between_tabs(text, tab_size).fold(0, |written, (run, spaces)| {
        copy_slice(&mut out[written..], run);
        written + run.len() + spaces
    });
}

/// Where `ljust`, `center` and `rjust` put the text.
#[derive(Clone, Copy)]
pub enum Justify {
    Left,
    Center,
    Right,
}

/// Fills `out`, which is at least as long as `text`, with the text and `fill` around it.
pub fn pad_into<S: Unit, T: Unit>(out: &mut [T], text: &[S], justify: Justify, fill: T) {
    let margin = out.len() - text.len();
    let left = match justify {
        Justify::Left => 0,
        // An odd unit of margin goes to the left only if the width is odd too.
        Justify::Center => margin / 2 + (margin & out.len() & 1),
        Justify::Right => margin,
    };
    out[..left].fill(fill);
    copy_units(&mut out[left..], text);
    out[left + text.len()..].fill(fill);
}

/// Fills `out`, which is at least as long as `text`, with zeros between the sign and the rest.
pub fn zfill_into<T: Unit>(out: &mut [T], text: &[T]) {
    pad_into(out, text, Justify::Right, T::from(b'0'));
    if text.first().is_some_and(|sign| sign.is(b'+') || sign.is(b'-')) {
        out.swap(0, out.len() - text.len());
    }
}

/// Fills `out`, whose length is a multiple of that of `items`, with copies of them.
#[inline]
pub fn repeat_into<T: Copy>(out: &mut [T], items: &[T]) {
    if let [item] = *items {
        return out.fill(item);
    }
    // What has just been written is slow to read back.
    if out.len() <= 4 * items.len() {
        return out.chunks_mut(items.len().max(1)).for_each(|copy| copy_slice(copy, items));
    }
    let mut done = items.len().min(out.len());
    copy_slice(out, &items[..done]);
    while done < out.len() {
        let (filled, rest) = out.split_at_mut(done);
        copy_slice(rest, &filled[..done.min(rest.len())]);
        done *= 2;
    }
}

/// Fills `out` with `head` and then `tail`.
#[inline(always)]
pub fn concat_into<T: Copy>(out: &mut [T], head: &[T], tail: &[T]) {
    copy_slice(out, head);
    copy_slice(&mut out[head.len()..], tail);
}
