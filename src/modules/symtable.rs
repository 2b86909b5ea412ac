//! The `_symtable` module: the compiler's scopes as objects (Modules/symtablemodule.c).

use crate::compiler::future;
use crate::compiler::symtable::{self, Block, BlockKind, Scope, Uses};
use crate::parser::Mode;
use crate::python::*;

/// A symbol's scope is stored above its uses.
const SCOPE_OFFSET: i32 = 11;
const SCOPE_MASK: i32 = 0xf;

#[repr(C)]
struct PySTEntryObject {
    ob_base: PyObject,
    ste_id: usize,
    ste_name: *mut PyObject,
    ste_symbols: *mut PyObject,
    ste_varnames: *mut PyObject,
    ste_children: *mut PyObject,
    ste_type: c_int,
    ste_lineno: c_int,
    ste_nested: c_int,
}

unsafe fn ste_new(block: &Block, maker: &mut ObjectMaker) -> PyResult {
    let object = new_instance(&raw mut PySTEntry_Type)?;
    let entry = object.cast::<PySTEntryObject>();
    (*entry).ste_id = entry.addr();
    (*entry).ste_type = block.kind as c_int;
    (*entry).ste_lineno = block.location.line;
    (*entry).ste_nested = block.nested.into();
    (*entry).ste_name = maker.name(&block.name)?.into_raw();
    (*entry).ste_varnames =
        block.parameters.iter().map(|name| maker.name(name)).collect::<Vec<_>>().into_py()?.into_raw();
    (*entry).ste_children = PyList_New(0).check()?;
    (*entry).ste_symbols = PyDict_New().check()?;
    for (name, symbol) in block.symbols() {
        let flags = i32::from(symbol.uses.bits()) | (symbol.scope as i32) << SCOPE_OFFSET;
        PyDict_SetItem((*entry).ste_symbols, *maker.name(name)?, *flags.into_py()?).check()?;
    }
    Ok(object)
}

unsafe fn ste_repr(entry: *mut PySTEntryObject) -> PyResult {
    text!("<symtable entry {}({}), line {}>", Chars((*entry).ste_name), (*entry).ste_id, (*entry).ste_lineno)
}

unsafe fn ste_dealloc(entry: *mut PySTEntryObject) {
    for field in [(*entry).ste_name, (*entry).ste_symbols, (*entry).ste_varnames, (*entry).ste_children] {
        Py_XDECREF(field);
    }
    free_instance(entry);
}

unsafe fn ste_nested(entry: *mut PySTEntryObject) -> c_int {
    (*entry).ste_nested
}

#[unsafe(no_mangle)]
pub static mut PySTEntry_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(ste_dealloc),
    tp_repr: reprfunc!(ste_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_members: members![PySTEntryObject:
        "children" => ste_children: T_OBJECT | READONLY;
        "id" => ste_id: T_ULONG | READONLY;
        "name" => ste_name: T_OBJECT | READONLY;
        "symbols" => ste_symbols: T_OBJECT | READONLY;
        "varnames" => ste_varnames: T_OBJECT | READONLY;
        "type" => ste_type: T_INT | READONLY;
        "lineno" => ste_lineno: T_INT | READONLY;
    ],
    tp_getset: getsets!["nested" => ste_nested;],
    ..PyTypeObject::new::<PySTEntryObject>(c"symtable entry")
};

unsafe fn _symtable_symtable_impl(_: *mut PyObject, source: &CStr, path: *mut PyObject, mode: &CStr) -> PyResult {
    let mut filename = null_mut::<PyObject>();
    PyUnicode_FSDecoder(path, (&raw mut filename).cast());
    let filename = filename.owned()?;
    let mode = match mode.to_bytes() {
        b"exec" => Mode::Exec,
        b"eval" => Mode::Eval,
        b"single" => Mode::Single,
        _ => return raise!(PyExc_ValueError, "symtable() arg 3 must be 'exec' or 'eval' or 'single'"),
    };
    let mut host = RuntimeHost::new(*filename);
    let table = parse_source(source.to_bytes(), mode, 0, &mut host)
        .and_then(|tree| future::scan(&tree).and_then(|_| symtable::build(&tree, max_tree_depth(), &mut host)))
        .map_err(|error| host.raise(error))?;
    let (mut maker, mut entries) = (ObjectMaker::default(), Vec::<Owned>::new());
    for block in &table.blocks {
        let entry = ste_new(block, &mut maker)?;
        if let Some(parent) = block.parent {
            PyList_Append((*entries[parent].cast::<PySTEntryObject>()).ste_children, *entry).check()?;
        }
        entries.push(entry);
    }
    Ok(entries.swap_remove(0))
}

const CONSTANTS: [(&str, i32); 19] = [
    ("USE", Uses::USE.bits() as i32),
    ("DEF_GLOBAL", Uses::GLOBAL.bits() as i32),
    ("DEF_LOCAL", Uses::LOCAL.bits() as i32),
    ("DEF_PARAM", Uses::PARAM.bits() as i32),
    ("DEF_FREE", Uses::FREE.bits() as i32),
    ("DEF_FREE_CLASS", Uses::FREE_CLASS.bits() as i32),
    ("DEF_IMPORT", Uses::IMPORT.bits() as i32),
    ("DEF_BOUND", Uses::BOUND.bits() as i32),
    ("DEF_ANNOT", Uses::ANNOT.bits() as i32),
    ("TYPE_FUNCTION", BlockKind::Function as i32),
    ("TYPE_CLASS", BlockKind::Class as i32),
    ("TYPE_MODULE", BlockKind::Module as i32),
    ("LOCAL", Scope::Local as i32),
    ("GLOBAL_EXPLICIT", Scope::GlobalExplicit as i32),
    ("GLOBAL_IMPLICIT", Scope::GlobalImplicit as i32),
    ("FREE", Scope::Free as i32),
    ("CELL", Scope::Cell as i32),
    ("SCOPE_OFF", SCOPE_OFFSET),
    ("SCOPE_MASK", SCOPE_MASK),
];

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"_symtable",
    c"The compiler's symbol tables.",
    methods![
        _symtable_symtable_impl [PARSE]: "symtable($module, str, filename, startstr, /)", "Return the outermost scope of some source.";
    ],
);

pub unsafe extern "C" fn PyInit__symtable() -> *mut PyObject {
    c_result(|| {
        PyType_Ready(&raw mut PySTEntry_Type).check()?;
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        CONSTANTS.iter().try_for_each(|&(name, value)| module_add(*module, name, value))?;
        Ok(module)
    })
}
