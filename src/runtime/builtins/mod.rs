//! The `builtins` module (Python/bltinmodule.c). The exceptions and `open` are added later in start-up.

mod class;
mod code;
mod console;
mod iterators;
mod loops;
mod objects;

pub use iterators::{PyFilter_Type, PyMap_Type, PyZip_Type, take_from_filter, take_from_zip};
pub use objects::{builtin_isinstance, builtin_len};

use crate::python::*;
use class::*;
use code::*;
use console::*;
use loops::*;
use objects::*;

const BUILTIN_METHODS: *mut PyMethodDef = methods![
    builtin___build_class__: "__build_class__(*args, **kwargs)", "Run a class statement: its body, name and bases.";
    builtin___import__: "__import__(name, globals=None, locals=None, fromlist=(), level=0)", "Run an import statement.";
    builtin_abs: "abs($module, x, /)", "Return the absolute value of x.";
    builtin_all: "all($module, iterable, /)", "Return whether no item is false.";
    builtin_any: "any($module, iterable, /)", "Return whether some item is true.";
    builtin_ascii: "ascii($module, obj, /)", "Return repr(obj) with everything but ASCII escaped.";
    builtin_bin: "bin($module, number, /)", "Return an int as a binary literal.\n\n>>> bin(-6)\n'-0b110'";
    builtin_breakpoint: "breakpoint(*args, **kws)", "Call sys.breakpointhook, which by default enters pdb.";
    builtin_callable: "callable($module, obj, /)", "Return whether obj can be called.";
    builtin_chr: "chr($module, i, /)", "Return the character whose code point is i.";
    builtin_compile: "compile($module, /, source, filename, mode, flags=0, dont_inherit=False, optimize=-1)",
        "Compile source or an AST to a code object; mode is 'exec', 'eval' or 'single'.";
    builtin_delattr: "delattr($module, obj, name, /)", "Delete the attribute of this name.";
    builtin_dir: "dir([object], /)", "Return the sorted names of an object's attributes, or of the local variables.";
    builtin_divmod: "divmod($module, x, y, /)", "Return (x // y, x % y).";
    builtin_eval: "eval($module, source, globals=None, locals=None, /)", "Return the value of an expression.";
    builtin_exec: "exec($module, source, globals=None, locals=None, /)", "Run statements or a code object.";
    builtin_format: "format($module, value, format_spec='', /)", "Return value.__format__(format_spec).";
    builtin_getattr: "getattr(object, name[, default], /)", "Return the attribute of this name, or the default.";
    builtin_globals: "globals($module, /)", "Return the dict of the current module's variables.";
    builtin_hasattr: "hasattr($module, obj, name, /)", "Return whether getting the attribute succeeds.";
    builtin_hash: "hash($module, obj, /)", "Return an int that is the same for equal objects.";
    builtin_hex: "hex($module, number, /)", "Return an int as a hexadecimal literal.\n\n>>> hex(255)\n'0xff'";
    builtin_id: "id($module, obj, /)", "Return the object's address, which identifies it while it lives.";
    builtin_input: "input($module, prompt=None, /)", "Show the prompt, and return a line of standard input.";
    builtin_isinstance: "isinstance($module, obj, class_or_tuple, /)", "Return whether obj is of such a class.";
    builtin_issubclass: "issubclass($module, cls, class_or_tuple, /)", "Return whether cls derives from such a class.";
    builtin_iter: "iter(iterable[, sentinel], /)", "Return an iterator; with a sentinel, over a callable's results.";
    builtin_len: "len($module, obj, /)", "Return how many items obj has.";
    builtin_locals: "locals($module, /)", "Return a dict of the current scope's variables.";
    builtin_max: "max(*args[, key][, default])", "Return the largest of the arguments, or of one iterable.";
    builtin_min: "min(*args[, key][, default])", "Return the smallest of the arguments, or of one iterable.";
    builtin_next: "next(iterator[, default], /)", "Return the next item, or the default if there is none.";
    builtin_oct: "oct($module, number, /)", "Return an int as an octal literal.\n\n>>> oct(64)\n'0o100'";
    builtin_ord: "ord($module, c, /)", "Return the code point of a character.";
    builtin_pow: "pow($module, x, y, z=None, /)", "Return x ** y, modulo z if that is given.";
    builtin_print: "print(*values, sep=None, end=None, file=None, flush=False)",
        "Write the values to sys.stdout or a file, by default with spaces between and a newline after.";
    builtin_repr: "repr($module, obj, /)", "Return text that shows obj as a programmer would write it.";
    builtin_round: "round($module, /, number, ndigits=None)", "Round to ndigits decimals, or to an int.";
    builtin_setattr: "setattr($module, obj, name, value, /)", "Set the attribute of this name.";
    builtin_sum: "sum($module, iterable, start=0, /)", "Return start plus all the items.";
    builtin_vars: "vars([object], /)", "Return object.__dict__, or the local variables.";
];

static mut BUILTINS_MODULE: PyModuleDef =
    PyModuleDef::new(c"builtins", c"The functions, types and constants that need no import.", BUILTIN_METHODS);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBuiltin_Init() -> *mut PyObject {
    c_result(|| {
        let module = _PyModule_CreateInitialized(&raw mut BUILTINS_MODULE, PYTHON_API_VERSION).owned()?;
        PyModule_AddFunctions(*module, terminated_table!(PyMethodDef: SORTED)).check()?;
        for (name, constant) in [
            ("None", Py_None()),
            ("Ellipsis", Py_Ellipsis()),
            ("NotImplemented", Py_NotImplemented()),
            ("False", Py_False()),
            ("True", Py_True()),
        ] {
            module_add(*module, name, constant)?;
        }
        macro_rules! add_types {
            ($($ty:ident)*) => { $(module_add_type(*module, &raw mut $ty)?;)* };
        }
        add_types! {
            PyBool_Type PyMemoryView_Type PyByteArray_Type PyBytes_Type PyClassMethod_Type PyComplex_Type PyDict_Type
            PyEnum_Type PyFilter_Type PyFloat_Type PyFrozenSet_Type PyProperty_Type PyLong_Type PyList_Type PyMap_Type
            PyBaseObject_Type PyRange_Type PyReversed_Type PySet_Type PySlice_Type PyStaticMethod_Type PyUnicode_Type
            PySuper_Type PyTuple_Type PyType_Type PyZip_Type
        }
        module_add(*module, "__debug__", Py_OptimizeFlag == 0)?;
        Ok(module)
    })
}
