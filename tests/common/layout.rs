//! Compares every size, alignment, offset and constant of `ferropy::include` with a build of cref/layout.c.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use ferropy::include::{layout, opcode};
use ferropy::python::*;

pub type Table = BTreeMap<String, (i64, i64)>;

const STRING_STATE: [(&str, c_uint); 5] = [
    ("interned", STATE_INTERNED),
    ("kind", STATE_KIND),
    ("compact", STATE_COMPACT),
    ("ascii", STATE_ASCII),
    ("ready", STATE_READY),
];

macro_rules! values {
    ($($name:ident)*) => { [$((stringify!($name).to_owned(), $name as i64)),*] };
}

fn flag_values<F: bitflags::Flags>(prefix: &str, value: fn(F::Bits) -> i64) -> impl Iterator<Item = (String, i64)> {
    F::FLAGS
        .iter()
        .filter(|flag| flag.is_named())
        .map(move |flag| (format!("{prefix}{}", flag.name()), value(flag.value().bits())))
}

pub fn measured_by_rust() -> Table {
    let mut table = Table::new();
    for layout in layout::all() {
        table.insert(layout.name.to_owned(), (layout.size as i64, layout.align as i64));
        for field in layout.fields {
            let name = format!("{}.{}", layout.name, field.name.trim_start_matches("r#"));
            table.insert(name, (field.offset as i64, field.size as i64));
        }
    }
    let constants = values! {
        Py_LT Py_LE Py_EQ Py_NE Py_GT Py_GE Py_PRINT_RAW PyTrash_UNWIND_LEVEL PyLong_SHIFT PyLong_BASE PyLong_MASK
        _PyHASH_MULTIPLIER _PyHASH_BITS _PyHASH_MODULUS _PyHASH_INF _PyTime_ROUND_FLOOR _PyTime_ROUND_CEILING
        _PyTime_ROUND_HALF_EVEN _PyTime_ROUND_UP _PyTime_ROUND_TIMEOUT SSTATE_NOT_INTERNED SSTATE_INTERNED_MORTAL
        SSTATE_INTERNED_IMMORTAL PyUnicode_WCHAR_KIND PyUnicode_1BYTE_KIND PyUnicode_2BYTE_KIND PyUnicode_4BYTE_KIND
        PyBUF_MAX_NDIM PyBUF_SIMPLE PyBUF_WRITABLE PyBUF_FORMAT PyBUF_ND PyBUF_STRIDES PyBUF_C_CONTIGUOUS
        PyBUF_F_CONTIGUOUS PyBUF_ANY_CONTIGUOUS PyBUF_INDIRECT PyBUF_CONTIG_RO PyBUF_CONTIG PyBUF_FULL_RO PyBUF_FULL
        PyBUF_READ PyBUF_WRITE PySet_MINSIZE PyWrapperFlag_KEYWORDS T_SHORT T_INT T_LONG T_FLOAT T_DOUBLE T_STRING
        T_OBJECT T_CHAR T_BYTE T_UBYTE T_USHORT T_UINT T_ULONG T_STRING_INPLACE T_BOOL T_OBJECT_EX T_LONGLONG
        T_ULONGLONG T_PYSSIZET T_NONE READONLY CO_MAXBLOCKS CO_CELL_NOT_AN_ARG PyCF_MASK PyCF_MASK_OBSOLETE
        PyCF_SOURCE_IS_UTF8 PyCF_DONT_IMPLY_DEDENT PyCF_ONLY_AST PyCF_IGNORE_COOKIE Py_single_input Py_file_input
        Py_eval_input PYTHON_API_VERSION PYTHON_ABI_VERSION Py_mod_create Py_mod_exec Py_CLEANUP_SUPPORTED
        MAX_CO_EXTRA_USERS PyTrace_CALL PyTrace_EXCEPTION PyTrace_LINE PyTrace_RETURN PyTrace_C_CALL
        PyTrace_C_EXCEPTION PyTrace_C_RETURN PyTrace_OPCODE PyGILState_LOCKED PyGILState_UNLOCKED PY_LOCK_FAILURE
        PY_LOCK_ACQUIRED PY_LOCK_INTR WAIT_LOCK NOWAIT_LOCK PY_TIMEOUT_MAX PYTHREAD_INVALID_THREAD_ID
        PYMEM_DOMAIN_RAW PYMEM_DOMAIN_MEM PYMEM_DOMAIN_OBJ
    };
    let values = constants
        .into_iter()
        .chain(flag_values::<TypeFlags>("Py_TPFLAGS_", |bits| bits as i64))
        .chain(flag_values::<CodeFlags>("CO_", i64::from))
        .chain(flag_values::<MethodFlags>("METH_", i64::from))
        .chain((0..=u8::MAX).filter_map(|number| Some((opcode::opcode_name(number)?.to_owned(), number.into()))))
        .chain(STRING_STATE.map(|(name, mask)| (format!("state.{name}"), mask.into())));
    table.extend(values.map(|(name, value)| (name, (value, 0))));
    table
}

#[repr(C)]
struct Measurement {
    name: *const c_char,
    first: i64,
    second: i64,
}

/// `library` is a shared object built from cref/layout.c.
pub fn measured_by_c(library: &Path) -> Table {
    let path = CString::new(library.as_os_str().as_bytes()).unwrap();
    let mut masks = [0; 5];
    unsafe {
        let handle = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
        assert!(!handle.is_null(), "cannot load {}", library.display());
        let measure_state: extern "C" fn(&mut [c_uint; 5]) =
            std::mem::transmute(libc::dlsym(handle, c"measure_string_state".as_ptr()));
        measure_state(&mut masks);
        let first = libc::dlsym(handle, c"measurements".as_ptr()).cast::<Measurement>();
        let rows = (0..).map(|index| &*first.add(index)).take_while(|row| !row.name.is_null());
        let state = STRING_STATE.iter().zip(masks).map(|((name, _), mask)| (format!("state.{name}"), (mask.into(), 0)));
        rows.map(|row| (CStr::from_ptr(row.name).to_str().unwrap().to_owned(), (row.first, row.second)))
            .chain(state)
            .collect()
    }
}

/// One line for each name on which the two disagree, or that only one has.
pub fn differences(rust: &Table, c: &Table) -> Vec<String> {
    let names = rust.keys().chain(c.keys().filter(|name| !rust.contains_key(*name)));
    names
        .filter(|&name| rust.get(name) != c.get(name))
        .map(|name| format!("{name}: Rust {:?}, C {:?}", rust.get(name), c.get(name)))
        .collect()
}
