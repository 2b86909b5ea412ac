//! Our structs and constants against our own C declarations of them.

use super::*;
use crate::common::layout::*;

fn measured_with_own_declarations() -> Table {
    measured_by_c(Path::new(concat!(env!("OUT_DIR"), "/layout.so")))
}

#[test]
fn rust_and_c_agree() {
    assert_eq!(differences(&measured_by_rust(), &measured_with_own_declarations()), [""; 0]);
}

#[test]
fn two_swapped_fields_are_noticed() {
    let (mut rust, fields) = (measured_by_rust(), ["PyMethodObject.im_func", "PyMethodObject.im_self"]);
    let [func, receiver] = fields.map(|field| rust[field]);
    rust.extend([(fields[0].to_owned(), receiver), (fields[1].to_owned(), func)]);
    assert_eq!(differences(&rust, &measured_with_own_declarations()).len(), 2);
}
