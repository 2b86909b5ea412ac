//! The `_ast` module: a class for each kind of node (Python/Python-ast.c).

mod classes;
mod convert;

use crate::compiler::validate::{Invalid, validate};
use crate::parser::{Mode, ast::Mod};
use crate::python::*;
use classes::{AST_TYPE, Described};
use convert::{Convert, Site, add_classes};

pub unsafe fn PyAST_mod2obj(tree: &Mod) -> PyResult {
    tree.to_object(&mut ObjectMaker::default())
}

/// A tree that is fit to compile, from the root node that `mode` calls for.
pub unsafe fn PyAST_obj2mod(node: *mut PyObject, mode: Mode) -> PyResult<Mod> {
    let name = match mode {
        Mode::Exec => "Module",
        Mode::Eval => "Expression",
        Mode::Single => "Interactive",
    };
    for class in Mod::family()?.members.iter().filter(|class| class.name == name) {
        if !class.has_instance(node)? {
            return raise!(PyExc_TypeError, "expected {name} node, got {:.400}", type_name(node));
        }
    }
    let mut tree = Mod::from_object(node, Site::root(max_tree_depth()))?;
    match validate(&mut tree) {
        Ok(()) => Ok(tree),
        Err(Invalid::Value(message)) => raise!(PyExc_ValueError, "{message}"),
        Err(Invalid::Type(message)) => raise!(PyExc_TypeError, "{message}"),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyAST_Check(object: *mut PyObject) -> c_int {
    if PyUnicode_CheckExact(object) || PyBytes_CheckExact(object) {
        return 0;
    }
    c_result(|| PyObject_IsInstance(object, classes::root_class()?).truth())
}

static mut MODULE: PyModuleDef = PyModuleDef::new(c"_ast", c"The classes of syntax tree nodes.", null_mut());

pub unsafe extern "C" fn PyInit__ast() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        module_add_type(*module, &raw mut AST_TYPE)?;
        module_add(*module, "PyCF_ONLY_AST", PyCF_ONLY_AST)?;
        add_classes(*module)?;
        Ok(module)
    })
}
