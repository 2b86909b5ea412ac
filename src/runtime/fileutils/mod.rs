//! System calls, file descriptors and the locale's encoding (Python/fileutils.c).

mod descriptors;
mod locale;
mod syscall;

pub use descriptors::*;
pub use locale::*;
pub use syscall::*;
