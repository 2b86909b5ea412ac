//! A hash array mapped trie: an immutable map whose changed copies share most of its nodes (Python/hamt.c).
//!
//! Each level uses five bits of the key's hash to choose one of 32 places. A node stores only the places that are
//! taken, and a bitmap of them. Below the last bits, a node is a plain list of keys whose hashes are equal.

use crate::python::*;

const BITS_PER_LEVEL: u32 = 5;

/// A key and its value, or NULL and a node of the next level.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: *mut PyObject,
    pub value: *mut PyObject,
}

#[repr(C)]
struct Node {
    ob_base: PyVarObject,
    bitmap: u32,
    entries: [Entry; 0],
}

unsafe fn entries_of<'a>(node: *mut PyObject) -> &'a [Entry] {
    c_slice((&raw const (*node.cast::<Node>()).entries).cast(), Py_SIZE(node))
}

unsafe fn bitmap_of(node: *mut PyObject) -> u32 {
    (*node.cast::<Node>()).bitmap
}

/// A node of the entries of all the `parts`.
pub(super) unsafe fn new_node(bitmap: u32, parts: &[&[Entry]]) -> PyResult {
    let size = parts.iter().map(|part| part.len()).sum::<usize>();
    let node = _PyObject_GC_NewVar(&raw mut HAMT_NODE_TYPE, size as Py_ssize_t).cast::<Node>().check()?;
    (*node).bitmap = bitmap;
    for (index, entry) in parts.iter().copied().flatten().enumerate() {
        let copy = Entry { key: Py_XNewRef(entry.key), value: Py_NewRef(entry.value) };
        (&raw mut (*node).entries).cast::<Entry>().add(index).write(copy);
    }
    _PyObject_GC_TRACK(node);
    node.owned()
}

/// A key, and how far down the trie the search for it has come.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    key: *mut PyObject,
    hash: u32,
    shift: u32,
}

/// What a node has in a probe's place.
enum Occupant {
    Nobody,
    SameKey(Entry),
    OtherKey(Entry),
    Child(*mut PyObject),
}

impl Probe {
    pub unsafe fn new(key: *mut PyObject) -> PyResult<Self> {
        let hash = quick_hash(key)?;
        Ok(Probe { key, hash: (hash ^ (hash >> 32)) as u32, shift: 0 })
    }

    fn deeper(self) -> Self {
        Probe { shift: self.shift + BITS_PER_LEVEL, ..self }
    }

    /// The place at this level, as a bit of the bitmap; zero once the hash is used up.
    fn bit(self) -> u32 {
        self.hash.checked_shr(self.shift).map_or(0, |rest| 1 << (rest & 0x1f))
    }

    /// The index that the key has in the node's entries, or would get, and what is there.
    unsafe fn locate(self, node: *mut PyObject) -> PyResult<(usize, Occupant)> {
        let entries = entries_of(node);
        if self.bit() == 0 {
            for (index, &entry) in entries.iter().enumerate() {
                if same_or_equal(self.key, entry.key)? {
                    return Ok((index, Occupant::SameKey(entry)));
                }
            }
            return Ok((entries.len(), Occupant::Nobody));
        }
        let index = (bitmap_of(node) & (self.bit() - 1)).count_ones() as usize;
        let occupant = match entries.get(index).filter(|_| bitmap_of(node) & self.bit() != 0) {
            None => Occupant::Nobody,
            Some(entry) if entry.key.is_null() => Occupant::Child(entry.value),
            Some(&entry) if same_or_equal(self.key, entry.key)? => Occupant::SameKey(entry),
            Some(&entry) => Occupant::OtherKey(entry),
        };
        Ok((index, occupant))
    }

    /// The value, borrowed.
    pub unsafe fn find(self, node: *mut PyObject) -> PyResult<Option<*mut PyObject>> {
        match self.locate(node)?.1 {
            Occupant::SameKey(entry) => Ok(Some(entry.value)),
            Occupant::Child(child) => self.deeper().find(child),
            Occupant::Nobody | Occupant::OtherKey(_) => Ok(None),
        }
    }

    /// A node in which the key has this value, and whether the key is new. It is `node` itself if nothing changes.
    pub unsafe fn assoc(self, node: *mut PyObject, value: *mut PyObject) -> PyResult<(Owned, bool)> {
        let (index, occupant) = self.locate(node)?;
        let (key, value, is_new) = match occupant {
            Occupant::Nobody => {
                let (before, after) = entries_of(node).split_at(index);
                let entry = Entry { key: self.key, value };
                return Ok((new_node(bitmap_of(node) | self.bit(), &[before, &[entry], after])?, true));
            }
            Occupant::SameKey(entry) => (entry.key, Owned::new_ref(value), false),
            Occupant::Child(child) => {
                self.deeper().assoc(child, value).map(|(child, is_new)| (null_mut(), child, is_new))?
            }
            Occupant::OtherKey(other) => {
                let displaced = Probe { shift: self.shift, ..Probe::new(other.key)? }.deeper();
                (null_mut(), self.deeper().assoc(*new_node(displaced.bit(), &[&[other]])?, value)?.0, true)
            }
        };
        if entries_of(node)[index].value == *value {
            return Ok((Owned::new_ref(node), false));
        }
        Ok((replace_entry(node, index, Entry { key, value: *value })?, is_new))
    }

    /// A node without the key; `None` if it was not there.
    pub unsafe fn without(self, node: *mut PyObject) -> PyResult<Option<Owned>> {
        let entries = entries_of(node);
        match self.locate(node)? {
            (index, Occupant::SameKey(_)) => {
                new_node(bitmap_of(node) & !self.bit(), &[&entries[..index], &entries[index + 1..]]).map(Some)
            }
            (index, Occupant::Child(child)) => {
                let Some(child) = self.deeper().without(child)? else { return Ok(None) };
                // A key that is left alone moves up, so no child is ever empty.
                let entry = match *entries_of(*child) {
                    [only] if !only.key.is_null() => only,
                    _ => Entry { key: null_mut(), value: *child },
                };
                replace_entry(node, index, entry).map(Some)
            }
            (_, Occupant::Nobody | Occupant::OtherKey(_)) => Ok(None),
        }
    }
}

unsafe fn replace_entry(node: *mut PyObject, index: usize, entry: Entry) -> PyResult {
    let entries = entries_of(node);
    new_node(bitmap_of(node), &[&entries[..index], &[entry], &entries[index + 1..]])
}

/// Every key and value, borrowed.
pub(super) unsafe fn all_entries(node: *mut PyObject) -> Vec<Entry> {
    let expand = |&entry: &Entry| if entry.key.is_null() { all_entries(entry.value) } else { vec![entry] };
    entries_of(node).iter().flat_map(expand).collect()
}

unsafe extern "C" fn node_dealloc(node: *mut PyObject) {
    dealloc_nested(node, || {
        for entry in entries_of(node) {
            Py_XDECREF(entry.key);
            Py_DECREF(entry.value);
        }
    });
}

unsafe extern "C" fn node_traverse(node: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    for entry in entries_of(node) {
        Py_VISIT!(visit, arg, entry.key, entry.value);
    }
    0
}

pub(super) static mut HAMT_NODE_TYPE: PyTypeObject = PyTypeObject {
    tp_itemsize: size_of::<Entry>() as Py_ssize_t,
    tp_dealloc: Some(node_dealloc),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: Some(node_traverse),
    ..PyTypeObject::new::<Node>(c"hamt_bitmap_node")
};
