//! Our structs and constants against CPython's own headers.

use super::*;
use crate::common::layout::*;

#[test]
fn rust_agrees_with_the_real_headers() {
    let sandbox = Sandbox::new();
    let c = measured_by_c(&build_against_real_headers(&sandbox, "cref/layout.c"));
    assert_eq!(differences(&measured_by_rust(), &c), [""; 0]);
}
