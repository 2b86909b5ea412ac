//! The regular expression engine behind `_sre` (Modules/sre_lib.h).
//!
//! The library's `sre_compile` turns a pattern into words of SRE code. `decode` checks those words and
//! turns them into typed instructions, `lookahead` works out which characters can come next at each
//! one, `matcher` runs them on an explicit backtracking stack, and `search` picks where to try.

mod class;
mod decode;
mod lookahead;
mod matcher;
mod opening;
mod program;
mod search;
#[cfg(test)]
mod tests;

pub use class::Fold;
pub use matcher::{Abort, Matcher};
pub use program::Program;
pub use search::{Mode, Request};

/// The version of SRE code that `decode` reads.
pub const MAGIC: u32 = 20171005;

/// The repeat count that stands for "no limit".
pub const MAXREPEAT: u32 = u32::MAX;

/// The largest number of groups.
pub const MAXGROUPS: u32 = u32::MAX / 2;

/// What a match needs from outside: the C locale, for `re.LOCALE`, and word of signals.
pub trait Host {
    /// Whether the native stack can take another level of a pattern.
    fn may_nest(&self) -> bool;
    fn locale_lower(&self, byte: u8) -> u8;
    fn locale_upper(&self, byte: u8) -> u8;
    fn locale_is_alnum(&self, byte: u8) -> bool;
    /// Asked now and then during a long match, which stops on `true`.
    fn interrupted(&self) -> bool;
}
