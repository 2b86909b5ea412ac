//! The circular, doubly linked lists that hold tracked objects (Modules/gcmodule.c).

use crate::python::*;

/// A list, named by the header that stands for both of its ends.
#[derive(Clone, Copy, PartialEq)]
pub struct GcList(pub *mut PyGC_Head);

#[inline(always)]
pub(super) unsafe fn FROM_GC(head: *mut PyGC_Head) -> *mut PyObject {
    head.add(1).cast()
}

impl GcList {
    /// An empty list. `head` must not move while the list is in use.
    pub(super) unsafe fn new(head: *mut PyGC_Head) -> Self {
        (*head).gc_next = head;
        (*head).gc_prev = head;
        GcList(head)
    }

    pub unsafe fn first(self) -> Option<*mut PyObject> {
        self.after(FROM_GC(self.0))
    }

    #[inline(always)]
    pub(super) unsafe fn after(self, op: *mut PyObject) -> Option<*mut PyObject> {
        let next = (*_Py_AS_GC(op)).gc_next;
        (next != self.0).then(|| FROM_GC(next))
    }

    /// The object just yielded may leave the list, but no other.
    #[inline(always)]
    pub unsafe fn iter(self) -> impl Iterator<Item = *mut PyObject> {
        std::iter::successors(self.first(), move |&op| self.after(op))
    }

    /// Moves an object here from whichever list it is on.
    #[inline(always)]
    pub(super) unsafe fn adopt(self, op: *mut PyObject) {
        let head = _Py_AS_GC(op);
        (*(*head).gc_prev).gc_next = (*head).gc_next;
        (*(*head).gc_next).gc_prev = (*head).gc_prev;
        let last = (*self.0).gc_prev;
        (*last).gc_next = head;
        (*head).gc_prev = last;
        (*head).gc_next = self.0;
        (*self.0).gc_prev = head;
    }

    /// Moves here from `source` the objects from `first` on for as long as they are `wanted`, as `first` must be.
    /// Returns the one after them.
    #[inline(always)]
    pub(super) unsafe fn adopt_run(
        self,
        source: GcList,
        first: *mut PyObject,
        wanted: impl Fn(*mut PyObject) -> bool,
    ) -> Option<*mut PyObject> {
        let run = std::iter::successors(Some(first), |&op| source.after(op)).take_while(|&op| wanted(op));
        let (start, end) = (_Py_AS_GC(first), _Py_AS_GC(run.last()?));
        let (before, after, tail) = ((*start).gc_prev, (*end).gc_next, (*self.0).gc_prev);
        ((*before).gc_next, (*after).gc_prev) = (after, before);
        ((*tail).gc_next, (*start).gc_prev) = (start, tail);
        ((*end).gc_next, (*self.0).gc_prev) = (self.0, end);
        source.after(FROM_GC(before))
    }

    /// Moves all of `other` to the end of this list.
    pub unsafe fn absorb(self, other: GcList) {
        if other.first().is_some() {
            let (first, last, tail) = ((*other.0).gc_next, (*other.0).gc_prev, (*self.0).gc_prev);
            (*tail).gc_next = first;
            (*first).gc_prev = tail;
            (*last).gc_next = self.0;
            (*self.0).gc_prev = last;
            GcList::new(other.0);
        }
    }
}
