//! Decoding valid UTF-8 of up to three bytes a character with vector instructions.
//!
//! Every byte is decoded as if it began a character, and a shuffle then drops those that did not. So no branch depends
//! on how ASCII and other characters alternate.

use std::arch::x86_64::*;

use crate::algo::text::{Unit, all_ascii, copy_units};

const LANES: usize = 8;
/// This many bytes at a time are tested for ASCII, which needs only a copy.
const BLOCK: usize = 4 * LANES;
/// A character that starts in a block may end this far past it.
const OVERHANG: usize = 2;

/// For each set of 16-bit lanes, the shuffle that moves them to the front.
static GATHERS: [[u16; LANES]; 1 << LANES] = {
    let (mut gathers, mut kept) = ([[0; LANES]; 1 << LANES], 0usize);
    while kept < gathers.len() {
        let (mut left, mut place) = (kept, 0);
        while left != 0 {
            gathers[kept][place] = left.trailing_zeros() as u16 * 0x0202 + 0x0100;
            (left, place) = (left & (left - 1), place + 1);
        }
        kept += 1;
    }
    gathers
};

/// Decodes all but a short tail, where the processor can. Gives the counts of bytes read and of characters written.
#[inline(always)]
pub(super) unsafe fn decode_blocks<T: Unit>(bytes: &[u8], out: &mut [T]) -> (usize, usize) {
    let applies = size_of::<T>() <= 2
        && out.len() > BLOCK
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("popcnt");
    if applies { decode_with_avx2(bytes, out) } else { (0, 0) }
}

#[target_feature(enable = "avx2,popcnt")]
unsafe fn decode_with_avx2<T: Unit>(bytes: &[u8], out: &mut [T]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let Some(block) = bytes[read..].first_chunk::<{ BLOCK + OVERHANG }>()
        && let Some(slots) = out[written..].first_chunk_mut::<BLOCK>()
    {
        read += BLOCK;
        if all_ascii(&block[..BLOCK]) {
            copy_units(slots, &block[..BLOCK]);
            written += BLOCK;
            continue;
        }
        written += (0..BLOCK)
            .step_by(LANES)
            .fold(0, |count, at| count + decode_lanes(block.as_ptr().add(at), slots.as_mut_ptr().add(count)));
    }
    (read + bytes[read..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count(), written)
}

/// Decodes the characters that start in the next [`LANES`] bytes, and counts them. It writes that many places anyway.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn decode_lanes<T>(bytes: *const u8, out: *mut T) -> usize {
    let load = |offset| _mm_loadl_epi64(bytes.add(offset).cast());
    let low_bits = |lanes, mask| _mm_and_si128(lanes, _mm_set1_epi16(mask));
    let append =
        |high, offset| _mm_or_si128(_mm_slli_epi16::<6>(high), low_bits(_mm_cvtepu8_epi16(load(offset)), 0x3f));
    let lead = _mm_cvtepu8_epi16(load(0));
    let lead_above = |bound| _mm_cmpgt_epi16(lead, _mm_set1_epi16(bound));
    let of_two = append(low_bits(lead, 0x1f), 1);
    let decoded = _mm_blendv_epi8(_mm_blendv_epi8(lead, of_two, lead_above(0x7f)), append(of_two, 2), lead_above(0xdf));
    let starts = _mm_movemask_epi8(_mm_cmpgt_epi8(load(0), _mm_set1_epi8(-0x41))) as u8;
    let characters = _mm_shuffle_epi8(decoded, _mm_loadu_si128(GATHERS[usize::from(starts)].as_ptr().cast()));
    match size_of::<T>() {
        1 => _mm_storel_epi64(out.cast(), _mm_packus_epi16(characters, characters)),
        _ => _mm_storeu_si128(out.cast(), characters),
    }
    starts.count_ones() as usize
}
