//! SipHash-2-4, the keyed hash of strings and bytes (Python/pyhash.c).

struct State([u64; 4]);

impl State {
    #[inline(always)]
    fn rounds(&mut self, count: usize) {
        let [a, b, c, d] = &mut self.0;
        for _ in 0..count {
            *a = a.wrapping_add(*b);
            *c = c.wrapping_add(*d);
            *b = b.rotate_left(13) ^ *a;
            *d = d.rotate_left(16) ^ *c;
            *a = a.rotate_left(32).wrapping_add(*d);
            *c = c.wrapping_add(*b);
            *b = b.rotate_left(17) ^ *c;
            *d = d.rotate_left(21) ^ *a;
            *c = c.rotate_left(32);
        }
    }

    #[inline(always)]
    fn absorb(&mut self, word: u64) {
        self.0[3] ^= word;
        self.rounds(2);
        self.0[0] ^= word;
    }
}

/// Reads up to seven bytes as a little-endian number, with overlapping loads in place of a loop.
#[inline(always)]
fn short_word(tail: &[u8]) -> u64 {
    let length = tail.len();
    if let (Some(&low), Some(&high)) = (tail.first_chunk(), tail.last_chunk()) {
        return u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << (8 * (length - 4));
    }
    let placed = |index: usize| u64::from(tail[index]) << (8 * index);
    if length == 0 { 0 } else { placed(0) | placed(length / 2) | placed(length - 1) }
}

/// The hash of `data` under the key `(k0, k1)`.
#[inline]
pub fn siphash24(k0: u64, k1: u64, data: &[u8]) -> u64 {
    let word = |text: &[u8; 8]| u64::from_be_bytes(*text);
    let mut state =
        State([k0 ^ word(b"somepseu"), k1 ^ word(b"dorandom"), k0 ^ word(b"lygenera"), k1 ^ word(b"tedbytes")]);
    let (words, tail) = data.as_chunks();
    for &bytes in words {
        state.absorb(u64::from_le_bytes(bytes));
    }
    state.absorb((data.len() as u64) << 56 | short_word(tail));
    state.0[2] ^= 0xff;
    state.rounds(4);
    state.0.iter().fold(0, |hash, lane| hash ^ lane)
}

#[cfg(test)]
mod tests {
    use std::hash::Hasher;

    #[test]
    #[allow(deprecated, reason = "the only hasher in std that promises SipHash-2-4")]
    fn agrees_with_the_standard_library() {
        let data: Vec<u8> = (100..140).collect();
        for length in 0..data.len() {
            let mut reference = std::hash::SipHasher::new_with_keys(7, !9);
            reference.write(&data[..length]);
            assert_eq!(super::siphash24(7, !9, &data[..length]), reference.finish());
        }
    }
}
