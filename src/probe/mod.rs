//! The hook through which ported functions report what they do. The study tools listen; the runtime only speaks.

use std::fmt;

use crate::include::layout::CStruct;
use crate::python::*;

/// An argument or a result, as an observer sees it. Objects are borrowed and may be NULL.
#[derive(Clone, Copy)]
pub enum Seen {
    Object(*mut PyObject),
    Int(i64),
    Text(*const c_char),
    Address(*const c_void),
    Nothing,
}

/// A probed function.
pub struct Site {
    pub function: &'static str,
    pub parameters: &'static [&'static str],
    pub file: &'static str,
    pub line: u32,
}

pub enum Event<'a> {
    Enter {
        site: &'static Site,
        arguments: &'a [Seen],
    },
    Leave {
        site: &'static Site,
        result: Seen,
    },
    /// A decision, in plain words.
    Note {
        words: fmt::Arguments<'a>,
        file: &'static str,
        line: u32,
    },
    /// The instruction at `f_lasti` is about to run.
    Opcode {
        frame: *mut PyFrameObject,
        stack_top: *mut *mut PyObject,
        opcode: u8,
        argument: u32,
    },
    Allocate {
        address: *mut c_void,
        size: usize,
    },
    Free {
        address: *mut c_void,
    },
    FreeListTake {
        list: &'static str,
        object: *mut PyObject,
    },
    FreeListGive {
        list: &'static str,
        object: *mut PyObject,
    },
    TypeCache {
        ty: *mut PyTypeObject,
        name: *mut PyObject,
        hit: bool,
    },
    Collection {
        generation: usize,
        collected: Py_ssize_t,
        uncollectable: Py_ssize_t,
    },
    GilHandOver {
        from: c_ulong,
        to: c_ulong,
    },
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum State {
    Off,
    On,
    /// A probed function is calling itself from its probe, and must now run its body.
    Reentering,
}

pub static mut STATE: State = State::Off;
static mut OBSERVER: Option<unsafe fn(&Event)> = None;

/// Starts or stops observing. The observer is not told of what it does itself.
pub unsafe fn set_observer(observer: Option<unsafe fn(&Event)>) {
    OBSERVER = observer;
    STATE = if observer.is_some() { State::On } else { State::Off };
    Attention::OBSERVED.raise_only_if(observer.is_some());
    choose_allocation_route();
}

pub unsafe fn is_observed() -> bool {
    OBSERVER.is_some()
}

#[inline(always)]
pub unsafe fn active() -> bool {
    if !cfg!(feature = "probes") || STATE == State::Off {
        return false;
    }
    // Without this, the reporting code lies in the middle of each function, and is jumped over every time.
    std::hint::cold_path();
    true
}

#[cold]
#[inline(never)]
pub unsafe fn report(event: &Event) {
    if let Some(observer) = OBSERVER {
        STATE = State::Off;
        observer(event);
        STATE = if is_observed() { State::On } else { State::Off };
    }
}

#[inline(always)]
pub unsafe fn observe<R: Observed>(site: &'static Site, arguments: &[Seen], call: impl FnOnce() -> R) -> R {
    report(&Event::Enter { site, arguments });
    if STATE == State::On {
        STATE = State::Reentering;
    }
    let result = call();
    report(&Event::Leave { site, result: result.seen() });
    result
}

#[cold]
#[inline(never)]
pub fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Opens a function that the study tools can watch: `probe!(PyMethod_New(func, receiver));`.
///
/// While someone observes, the function calls itself between an `Enter` and a `Leave` event. Otherwise the whole
/// cost is one test, with nothing to do on the way out.
macro_rules! probe {
    ($function:ident($($argument:ident),*)) => {
        if $crate::probe::active() {
            std::hint::cold_path();
            use $crate::probe::{self, Observed, Site, State};
            if probe::STATE == State::On {
                static SITE: Site = Site {
                    function: stringify!($function),
                    parameters: &[$(stringify!($argument)),*],
                    file: file!(),
                    line: line!(),
                };
                return probe::out_of_line(move || {
                    probe::observe(&SITE, &[$($argument.seen()),*], move || $function($($argument),*))
                });
            }
            probe::STATE = State::On;
        }
    };
}

/// Reports an [`Event`]: `event!(FreeListTake { list: "method", object })`.
macro_rules! event {
    ($($event:tt)*) => {
        if $crate::probe::active() {
            std::hint::cold_path();
            $crate::probe::out_of_line(move || $crate::probe::report(&$crate::probe::Event::$($event)*));
        }
    };
}

/// Compiles an expression twice. The optimiser then drops the probes and notes from the copy that runs while nobody
/// observes, and the registers that they would have it save.
macro_rules! split_on_observer {
    ($body:expr) => {
        if $crate::probe::active() {
            std::hint::cold_path();
            $crate::probe::out_of_line(move || $body)
        } else {
            $body
        }
    };
}

/// Reports a decision in plain words. The arguments must not run Python code.
macro_rules! note {
    ($($format:tt)*) => { event!(Note { words: format_args!($($format)*), file: file!(), line: line!() }) };
}

pub trait Observed {
    fn seen(&self) -> Seen;
}

impl<T: CStruct> Observed for *mut T {
    fn seen(&self) -> Seen {
        if T::LAYOUT.is_object() { Seen::Object(self.cast()) } else { Seen::Address(self.cast()) }
    }
}

impl<T: Observed> Observed for PyResult<T> {
    fn seen(&self) -> Seen {
        self.as_ref().map_or(Seen::Object(null_mut()), T::seen)
    }
}

macro_rules! observed {
    ($($($ty:ty),+ => |$value:pat_param| $seen:expr;)*) => {$($(
        impl Observed for $ty {
            fn seen(&self) -> Seen {
                let $value = self;
                $seen
            }
        }
    )+)*};
}

observed! {
    () => |_| Seen::Nothing;
    bool, c_int, c_uint, isize, usize => |&number| Seen::Int(number as i64);
    Owned => |object| Seen::Object(**object);
    *const c_char => |&text| Seen::Text(text);
    *mut c_void, *mut c_int, *mut bool, *mut *mut c_char, *mut VaList => |pointer| Seen::Address(pointer.cast());
    *const *mut PyObject, *mut *mut PyObject, *mut *mut *mut PyObject => |pointer| Seen::Address(pointer.cast());
    &[*mut PyObject] => |items| Seen::Address(items.as_ptr().cast());
}
