//! Notices changes of `ob_refcnt`. `Py_INCREF` reports nothing, so the objects seen lately are read again at each event.

use super::record::{CountChange, Sighting};
use crate::python::*;

const MAX_WATCHED: usize = 64;

/// The latest objects seen, oldest first, each with its count. None of them is counted, so all are dropped before
/// their memory goes: the allocator and the free lists report first, and by then the count is zero.
#[derive(Default)]
pub struct Watched(Vec<(Sighting, Py_ssize_t)>);

impl Watched {
    pub unsafe fn watch(&mut self, sighting: &Sighting) {
        let object = sighting.object;
        // Half the runtime holds these, so their counts only distract.
        if [null_mut(), Py_None(), Py_True(), Py_False()].contains(&object) || Py_REFCNT(object) <= 0 {
            return;
        }
        self.0.retain(|(known, _)| known.object != object);
        if self.0.len() == MAX_WATCHED {
            self.0.remove(0);
        }
        self.0.push((sighting.clone(), Py_REFCNT(object)));
    }

    /// What has changed since the last call.
    pub unsafe fn changes(&mut self) -> Vec<CountChange> {
        let mut changes = Vec::new();
        self.0.retain_mut(|(sighting, known)| {
            let (from, to) = (*known, Py_REFCNT(sighting.object));
            changes.extend((from != to).then(|| CountChange { sighting: sighting.clone(), from, to }));
            *known = to;
            to > 0
        });
        changes
    }

    /// Drops a live object whose block is about to be resized, and so may move.
    pub fn forget_block(&mut self, block: *mut c_void) {
        let inside = [block, block.wrapping_add(size_of::<PyGC_Head>())];
        self.0.retain(|(sighting, _)| !inside.contains(&sighting.object.cast()));
    }
}
