//! `str`: interning, and the identifiers of C code (Objects/unicodeobject.c).

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use super::header;
use crate::python::*;

/// A string whose hash is cached. The table's reference is not counted: a dying string takes itself out.
struct Interned(*mut PyObject);

impl Hash for Interned {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_isize(unsafe { (*header(self.0)).hash });
    }
}

impl PartialEq for Interned {
    fn eq(&self, other: &Self) -> bool {
        unsafe { unicode_eq(self.0, other.0) }
    }
}

impl Eq for Interned {}

/// Passes on a hash that is already well mixed.
#[derive(Default)]
struct CachedHash(u64);

impl Hasher for CachedHash {
    fn write(&mut self, hash: &[u8]) {
        self.0 = hash.try_into().map_or(0, u64::from_ne_bytes);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

static mut interned: HashSet<Interned, BuildHasherDefault<CachedHash>> =
    HashSet::with_hasher(BuildHasherDefault::new());

/// The identifiers that have an object, linked through `next`.
static mut static_strings: *mut _Py_Identifier = null_mut();

/// Replaces the reference in `place` with one to the interned string of the same text. It never raises.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_InternInPlace(place: *mut *mut PyObject) {
    let string = *place;
    if string.is_null() || !PyUnicode_CheckExact(string) || PyUnicode_CHECK_INTERNED(string) != SSTATE_NOT_INTERNED {
        return;
    }
    if unicode_hash(string) == -1 {
        return PyErr_Clear();
    }
    if let Some(known) = interned.get(&Interned(string)) {
        Py_SETREF(place, Py_NewRef(known.0));
    } else if interned.try_reserve(1).is_ok() {
        interned.insert(Interned(string));
        (*header(string)).state |= SSTATE_INTERNED_MORTAL;
    }
}

pub(super) unsafe fn forget_interned(string: *mut PyObject) {
    interned.remove(&Interned(string));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_InternImmortal(place: *mut *mut PyObject) {
    PyUnicode_InternInPlace(place);
    if PyUnicode_CHECK_INTERNED(*place) == SSTATE_INTERNED_MORTAL {
        (*header(*place)).state ^= SSTATE_INTERNED_MORTAL | SSTATE_INTERNED_IMMORTAL;
        Py_INCREF(*place);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_InternFromString(utf8: *const c_char) -> *mut PyObject {
    let mut string = PyUnicode_FromString(utf8);
    PyUnicode_InternInPlace(&mut string);
    string
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FromId(identifier: *mut _Py_Identifier) -> *mut PyObject {
    if (*identifier).object.is_null() {
        (*identifier).object = PyUnicode_InternFromString((*identifier).string);
        if !(*identifier).object.is_null() {
            (*identifier).next = std::mem::replace(&mut static_strings, identifier);
        }
    }
    (*identifier).object
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_ClearStaticStrings() {
    while !static_strings.is_null() {
        Py_CLEAR(&raw mut (*static_strings).object);
        static_strings = (&raw mut (*static_strings).next).replace(null_mut());
    }
}
