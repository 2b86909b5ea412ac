//! `itertools` (Modules/itertoolsmodule.c).

/// A tool that can be subclassed and pickled, and owns `$field`s.
macro_rules! tool_type {
    (
        $ty:ty: $($field:ident),+; $name:literal, $doc:literal;
        new: $new:expr, next: $next:expr, reduce: $reduce:path $(, setstate: $setstate:path)? $(, more: [$($more:tt)*])? $(,)?
    ) => {
        PyTypeObject {
            tp_flags: type_flags!(HAVE_GC | BASETYPE),
            tp_doc: c_text!($doc),
            tp_methods: methods![
                $reduce: "__reduce__()", "Return the state, for pickling.";
                $($setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";)?
                $($($more)*)?
            ],
            tp_new: $new,
            ..iterator_type!($ty, $name, iternextfunc!($next); $($field),+)
        }
    };
}

/// Passes the items of a pickled state to a function, as its arguments.
macro_rules! unpack_state {
    ($this:expr, $state:expr, $function:path: $signature:literal) => {{
    const RESTORE: Option<initproc> = initproc!($function [PARSE | ANONYMOUS]: $signature);
        if PyTuple_Check($state) {
            RESTORE.unwrap_unchecked()($this, $state, null_mut()).status()
        } else {
            raise!(PyExc_TypeError, "state is not a tuple")
        }
    }};
}

mod combinatorics;
mod endless;
mod filters;
mod groupby;
mod joining;
mod mapping;
mod tee;

use crate::python::*;

unsafe fn iterator_of(iterable: *mut PyObject) -> PyResult {
    PyObject_GetIter(iterable).owned()
}

/// [`take_ready_items`] for the tools that can.
#[inline(always)]
pub unsafe fn take_from_itertool(tool: *mut PyObject, room: &mut [*mut PyObject]) -> usize {
    match Py_TYPE(tool) {
        ty if ty == &raw mut joining::CHAIN => joining::take_from_chain(tool.cast(), room),
        ty if ty == &raw mut filters::ISLICE => filters::take_from_islice(tool.cast(), room),
        ty if ty == &raw mut endless::CYCLE => endless::take_from_cycle(tool.cast(), room),
        ty if ty == &raw mut endless::REPEAT => endless::take_from_repeat(tool.cast(), room),
        ty if ty == &raw mut endless::COUNT => endless::take_from_count(tool.cast(), room),
        _ => combinatorics::take_from_chooser(tool, room),
    }
}

static mut ITERTOOLS_MODULE: PyModuleDef = PyModuleDef::new(
    c"itertools",
    c"Building blocks for iterators.",
    methods![tee::tee [ANONYMOUS]: "tee(iterable, n=2, /)", "Return n independent iterators over one iterable.";],
);

pub unsafe extern "C" fn PyInit_itertools() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut ITERTOOLS_MODULE).owned()?;
        for ty in [
            &raw mut mapping::ACCUMULATE,
            &raw mut combinatorics::COMBINATIONS,
            &raw mut combinatorics::COMBINATIONS_WITH_REPLACEMENT,
            &raw mut endless::CYCLE,
            &raw mut filters::DROPWHILE,
            &raw mut filters::TAKEWHILE,
            &raw mut filters::ISLICE,
            &raw mut mapping::STARMAP,
            &raw mut joining::CHAIN,
            &raw mut filters::COMPRESS,
            &raw mut filters::FILTERFALSE,
            &raw mut endless::COUNT,
            &raw mut joining::ZIP_LONGEST,
            &raw mut combinatorics::PERMUTATIONS,
            &raw mut combinatorics::PRODUCT,
            &raw mut endless::REPEAT,
            &raw mut groupby::GROUPBY,
            &raw mut groupby::GROUPER,
            &raw mut tee::TEE,
            &raw mut tee::TEE_DATA,
        ] {
            module_add_type(*module, ty)?;
        }
        Ok(module)
    })
}
