//! The immutable values that literals and constant folding produce, as plain data.

use super::text::{Bytes, Name, Text};
use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::rc::Rc;

/// Two constants are equal when one slot of `co_consts` can serve both (`_PyCode_ConstantKey`), so `1`, `1.0` and
/// `True` differ, as do `0.0` and `-0.0`.
#[derive(Clone, Debug)]
pub enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    /// Any other integer, in little-endian two's complement.
    LargeInt(Bytes),
    Float(f64),
    Complex(f64, f64),
    Str(Text),
    /// A `str` that comes from an identifier, and so is interned whatever its characters.
    Identifier(Name),
    Bytes(Bytes),
    Tuple(Rc<[Constant]>),
    /// Distinct items, in the order of their insertion.
    FrozenSet(Rc<[Constant]>),
}

impl Constant {
    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Ellipsis | Self::LargeInt(_) => true,
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::Complex(real, imag) => *real != 0.0 || *imag != 0.0,
            Self::Str(text) => !text.is_empty(),
            Self::Identifier(name) => !name.is_empty(),
            Self::Bytes(bytes) => !bytes.is_empty(),
            Self::Tuple(items) | Self::FrozenSet(items) => !items.is_empty(),
        }
    }

    /// The UTF-8 of a `str`.
    pub fn as_text(&self) -> Option<&[u8]> {
        match self {
            Self::Str(text) => Some(text),
            Self::Identifier(name) => Some(name),
            _ => None,
        }
    }
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &f64, b: &f64| a == b && a.to_bits() == b.to_bits();
        match (self, other) {
            (Self::None, Self::None) | (Self::Ellipsis, Self::Ellipsis) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::LargeInt(a), Self::LargeInt(b)) | (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => same(a, b),
            (Self::Complex(a, i), Self::Complex(b, j)) => same(a, b) && same(i, j),
            (Self::Tuple(a), Self::Tuple(b)) => a[..] == b[..],
            (Self::FrozenSet(a), Self::FrozenSet(b)) => {
                a.len() == b.len() && a.iter().collect::<HashSet<_>>() == b.iter().collect()
            }
            _ => self.as_text().is_some_and(|text| other.as_text() == Some(text)),
        }
    }
}

// A NaN equals nothing, which only means that each one gets a slot of its own, as in CPython.
impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::None | Self::Ellipsis | Self::Bool(_) => discriminant(self).hash(state),
            Self::Int(value) => value.hash(state),
            Self::Float(value) | Self::Complex(_, value) => value.to_bits().hash(state),
            Self::Str(text) => text.hash(state),
            Self::Identifier(name) => name.hash(state),
            Self::LargeInt(bytes) | Self::Bytes(bytes) => bytes.hash(state),
            Self::Tuple(items) => items.hash(state),
            Self::FrozenSet(items) => items.len().hash(state),
        }
    }
}
