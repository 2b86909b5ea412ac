//! The code units that text is stored in, and copying between their widths (Objects/stringlib/find_max_char.h).

/// A byte, or one character of a string in one of its three widths.
pub trait Unit: Copy + Ord + From<u8> + Into<u32> + std::ops::BitOr<Output = Self> + 'static {
    /// The largest value that fits.
    const MAX: u32;

    /// Keeps the low bits of `code`.
    fn narrow(code: u32) -> Self;

    /// The same slice if the unit is a byte, which unlocks `memchr` and `memmem`.
    #[inline(always)]
    fn as_bytes(_units: &[Self]) -> Option<&[u8]> {
        None
    }

    /// The code point or byte value.
    #[inline(always)]
    fn code(self) -> u32 {
        self.into()
    }

    /// Whether this is the given ASCII character.
    #[inline(always)]
    fn is(self, ascii: u8) -> bool {
        self == Self::from(ascii)
    }

    /// The unit as a byte to `match` against ASCII; anything wider reads as 0xff.
    #[inline(always)]
    fn saturate(self) -> u8 {
        self.code().min(0xff) as u8
    }
}

macro_rules! unit {
    ($type:ty $(, $extra:item)?) => {
        impl Unit for $type {
            const MAX: u32 = <$type>::MAX as u32;

            #[inline(always)]
            fn narrow(code: u32) -> Self {
                code as $type
            }

            $(#[inline(always)] $extra)?
        }
    };
}

unit! { u8, fn as_bytes(units: &[u8]) -> Option<&[u8]> { Some(units) } }
unit! { u16 }
unit! { u32 }

/// Copies `source` to the start of `target`, widening or narrowing each unit.
#[inline]
pub fn copy_units<S: Unit, T: Unit>(target: &mut [T], source: &[S]) {
    for (slot, unit) in target[..source.len()].iter_mut().zip(source) {
        *slot = T::narrow(unit.code());
    }
}

/// The smallest of 0x7f, 0xff, 0xffff and 0x10ffff that no unit exceeds.
#[inline]
pub fn max_char_class<T: Unit>(text: &[T]) -> u32 {
    let widest = char_class(T::MAX);
    let mut bits = T::from(0);
    if text.len() < 16 {
        return char_class(text.iter().fold(bits, |bits, &unit| bits | unit).code());
    }
    for chunk in text.chunks(128) {
        bits = chunk.iter().fold(bits, |bits, &unit| bits | unit);
        if char_class(bits.code()) == widest {
            break;
        }
    }
    char_class(bits.code())
}

/// The smallest of 0x7f, 0xff, 0xffff and 0x10ffff that holds `code`.
#[inline]
pub fn char_class(code: u32) -> u32 {
    match code {
        0..=0x7f => 0x7f,
        0x80..=0xff => 0xff,
        0x100..=0xffff => 0xffff,
        _ => 0x10_ffff,
    }
}
