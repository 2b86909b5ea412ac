//! The recorded programs, with no standard library, in each tier.

use crate::common::programs::*;

const FOLDERS: &[&str] = &["examples", "tests/programs"];

#[test]
fn by_default() {
    check_programs(FOLDERS, || ferropy_with(&["-X", "nostdlib"], None));
}

#[test]
fn in_the_reference_tier() {
    check_programs(FOLDERS, || ferropy_with(&["-X", "nostdlib", "-X", "reference"], None));
}

#[test]
fn translated_on_first_use() {
    check_programs(FOLDERS, || ferropy_with(&["-X", "nostdlib"], Some("eager")));
}
