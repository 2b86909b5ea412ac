//! The prompt, through a pseudo-terminal.

use super::*;
use crate::common::terminal::*;

#[test]
fn the_prompt_works_with_no_library() {
    let sandbox = Sandbox::new();
    exercise_prompt(|| Terminal::start(sandbox.ferropy(&[])));
}
