//! Edited copies of text: `replace`, `expandtabs`, padding and repetition (Objects/stringlib/transmogrify.h).

use super::{Unit, copy_units, occurrences};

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
    for at in occurrences(text, old).take(count) {
        for piece in [&text[read..at], new] {
            out[written..written + piece.len()].copy_from_slice(piece);
            written += piece.len();
        }
        read = at + old.len();
    }
    copy_units(&mut out[written..], &text[read..]);
    written + text.len() - read
}

/// `replace_into` for single units, which keeps the length. `limit` may exceed the number of occurrences.
pub fn replace_unit_into<T: Unit>(out: &mut [T], text: &[T], old: T, new: T, limit: usize) {
    if limit >= text.len() {
        out.iter_mut().zip(text).for_each(|(slot, &unit)| *slot = if unit == old { new } else { unit });
    } else {
        out.copy_from_slice(text);
        occurrences(text, &[old]).take(limit).for_each(|at| out[at] = new);
    }
}

/// Each unit with the number of columns that it takes. Tabs take none if `tab_size` is not positive.
fn widths<T: Unit>(text: &[T], tab_size: i32) -> impl Iterator<Item = (T, usize)> {
    let tab_size = usize::try_from(tab_size).unwrap_or(0);
    text.iter().scan(0usize, move |column, &unit| {
        let width = if unit.is(b'\t') { column.checked_rem(tab_size).map_or(0, |past| tab_size - past) } else { 1 };
        *column = if unit.is(b'\n') || unit.is(b'\r') { 0 } else { column.wrapping_add(width) };
        Some((unit, width))
    })
}

/// The length with tabs expanded, or `None` if it is too large for an object.
pub fn expanded_len<T: Unit>(text: &[T], tab_size: i32) -> Option<usize> {
    widths(text, tab_size).try_fold(0, |len: usize, (_, width)| fits(len + width))
}

/// Fills `out`, which has `expanded_len`, with the text and spaces for its tabs.
pub fn expand_tabs_into<T: Unit>(out: &mut [T], text: &[T], tab_size: i32) {
    let mut written = 0;
    for (unit, width) in widths(text, tab_size) {
        if unit.is(b'\t') {
            out[written..written + width].fill(T::from(b' '));
        } else {
            out[written] = unit;
        }
        written += width;
    }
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

/// Fills `out`, whose length is a multiple of that of `text`, with copies of it.
pub fn repeat_into<T: Unit>(out: &mut [T], text: &[T]) {
    if let [unit] = *text {
        return out.fill(unit);
    }
    let mut done = text.len().min(out.len());
    out[..done].copy_from_slice(&text[..done]);
    while done < out.len() {
        let more = done.min(out.len() - done);
        out.copy_within(..more, done);
        done += more;
    }
}
