//! Interpreter and thread states (Python/pystate.c).

mod gilstate;
mod interpreters;
mod threads;

pub use gilstate::*;
pub use interpreters::*;
pub use threads::*;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Guards the lists of interpreters and threads, which are also changed by threads that do not hold the GIL.
static mut LISTS: Mutex<()> = Mutex::new(());

unsafe fn lock_lists() -> MutexGuard<'static, ()> {
    LISTS.lock().unwrap_or_else(PoisonError::into_inner)
}

macro_rules! clear_all {
    ($state:ident: $($($field:ident).+),+) => {
        $(Py_CLEAR(&raw mut (*$state)$(.$field)+);)+
    };
}
use clear_all;
