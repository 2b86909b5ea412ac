//! Shared strings for names and literals, and the tables that number them.

use std::borrow::{Borrow, Cow};
use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

/// The value of a `str`, in UTF-8 that may also encode surrogates.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Rc<[u8]>);

/// An identifier: a string that the runtime interns.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Rc<[u8]>);

/// The value of a `bytes`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(Rc<[u8]>);

macro_rules! shared_string {
    ($($name:ident)*) => {$(
        impl $name {
            pub fn new(content: impl AsRef<[u8]>) -> Self {
                Self(Rc::from(content.as_ref()))
            }

            pub fn to_str_lossy(&self) -> Cow<'_, str> {
                String::from_utf8_lossy(&self.0)
            }
        }

        impl Deref for $name {
            type Target = [u8];
            fn deref(&self) -> &[u8] {
                &self.0
            }
        }

        impl Borrow<[u8]> for $name {
            fn borrow(&self) -> &[u8] {
                &self.0
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                *self.0 == *other.as_bytes()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(&self.to_str_lossy())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(&self.to_str_lossy(), f)
            }
        }
    )*};
}
shared_string!(Text Name Bytes);

/// The number of code points in UTF-8 text.
pub fn count_characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// A multiplicative hash, several times faster than the default on short names.
#[derive(Default)]
pub struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        for word in words {
            self.write_u64(u64::from_le_bytes(*word));
        }
        self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<QuickHasher>>;

/// Distinct values, numbered in the order in which they first came. Derefs to that sequence.
#[derive(Debug)]
pub struct Numbering<T> {
    values: Vec<T>,
    /// Empty while a linear search is quicker.
    index: QuickMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { values: Vec::new(), index: QuickMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    const LINEAR_LIMIT: usize = 12;

    pub fn find(&self, value: &T) -> Option<usize> {
        if self.index.is_empty() {
            return self.values.iter().position(|known| known == value);
        }
        self.index.get(value).copied()
    }

    /// The number of `value`, which is the next free one if it is new.
    pub fn add(&mut self, value: &T) -> usize {
        if let Some(number) = self.find(value) {
            return number;
        }
        let number = self.values.len();
        self.values.push(value.clone());
        if number == Self::LINEAR_LIMIT {
            self.index.reserve(4 * Self::LINEAR_LIMIT);
            self.index.extend(self.values.iter().cloned().zip(0..));
        } else if number > Self::LINEAR_LIMIT {
            self.index.insert(value.clone(), number);
        }
        number
    }

    pub fn into_vec(self) -> Vec<T> {
        self.values
    }
}

impl<T: Clone + Eq + Hash> FromIterator<T> for Numbering<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut numbering = Self::default();
        for value in values {
            numbering.add(&value);
        }
        numbering
    }
}

impl<T> Deref for Numbering<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.values
    }
}
