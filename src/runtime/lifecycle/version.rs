//! What this build says about itself (Python/getversion.c and its neighbours).

use crate::python::*;

pub const PYTHON_HEXVERSION: u32 = 0x0307_10f0;
/// What `--version` prints.
pub const VERSION_LINE: &str = concat!("Python 3.7.16 (ferropy ", env!("CARGO_PKG_VERSION"), ")");

// `platform` parses these, so they keep CPython's shape.
macro_rules! build_info {
    () => {
        concat!("ferropy ", env!("CARGO_PKG_VERSION"), ", ", env!("FERROPY_BUILD_TIME"))
    };
}
macro_rules! compiler {
    () => {
        concat!("\n[", env!("FERROPY_COMPILER"), "]")
    };
}

macro_rules! constant_strings {
    ($($name:ident: $text:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name() -> *const c_char {
            c_text!($text)
        }
    )*};
}

constant_strings! {
    Py_GetVersion: concat!("3.7.16 (", build_info!(), ") ", compiler!());
    Py_GetBuildInfo: build_info!();
    Py_GetCompiler: compiler!();
    Py_GetPlatform: "linux";
    Py_GetCopyright: "Copyright (c) the ferropy contributors, under the MIT licence.\n\n\
        Python's standard library is Copyright (c) Python Software Foundation and others.";
}
