//! A struct as a flat list of cells, each one scalar or pointer with its C name and type.

use std::mem::offset_of;

use crate::include::layout::{self, Field, Layout};
use crate::python::*;

/// The layout of a struct that CPython keeps out of its headers, under the name that it has there.
macro_rules! private_layouts {
    ($($name:literal = $ty:ident { $($field:ident: $field_type:ty),* })*) => {
        &[$(Layout {
            name: $name,
            size: size_of::<$ty>(),
            align: align_of::<$ty>(),
            fields: &[
                Field { name: "ob_base", offset: 0, size: size_of::<PyObject>(), rust_type: "PyObject" },
                $(Field {
                    name: stringify!($field),
                    offset: offset_of!($ty, $field),
                    size: size_of::<$field_type>(),
                    rust_type: stringify!($field_type),
                }),*
            ],
        }),*]
    };
}

const PRIVATE_LAYOUTS: &[Layout] = private_layouts! {
    "rangeobject" = RangeObject {
        start: *mut PyObject, stop: *mut PyObject, step: *mut PyObject, length: *mut PyObject
    }
    "rangeiterobject" = RangeIterObject { index: c_long, start: c_long, step: c_long, len: c_long }
    "listiterobject" = IndexIterator { it_index: Py_ssize_t, it_seq: *mut PyObject }
    "tupleiterobject" = IndexIterator { it_index: Py_ssize_t, it_seq: *mut PyObject }
    "propertyobject" = PropertyObject {
        prop_get: *mut PyObject, prop_set: *mut PyObject, prop_del: *mut PyObject, prop_doc: *mut PyObject,
        getter_doc: c_int
    }
    "superobject" = SuperObject { r#type: *mut PyTypeObject, obj: *mut PyObject, obj_type: *mut PyTypeObject }
    "enumobject" = enumobject {
        en_index: Py_ssize_t, en_sit: *mut PyObject, en_result: *mut PyObject, en_longindex: *mut PyObject
    }
};

pub fn all_structs() -> impl Iterator<Item = &'static Layout> {
    layout::all().chain(PRIVATE_LAYOUTS)
}

pub fn struct_named(name: &str) -> Option<&'static Layout> {
    all_structs().find(|layout| layout.name == name)
}

/// A field's type, as far as showing it needs.
#[derive(Clone, PartialEq)]
pub enum CType {
    /// A number, a function pointer or a struct, by its C name.
    Named(&'static str),
    Pointer {
        target: Box<CType>,
        constant: bool,
    },
    Array(Box<CType>),
}

impl CType {
    pub fn parse(rust_type: &'static str) -> Self {
        let text = rust_type.trim();
        if let Some(rest) = text.strip_prefix('*') {
            let (mutability, target) = rest.trim().split_once(char::is_whitespace).unwrap_or_default();
            return CType::Pointer { target: Self::parse(target).into(), constant: mutability == "const" };
        } else if let Some((element, _)) = text.strip_prefix('[').and_then(|rest| rest.rsplit_once(';')) {
            return CType::Array(Self::parse(element).into());
        } else if let Some((_, optional)) = text.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            return if optional.contains("extern") { CType::Named("function") } else { Self::parse(optional) };
        }
        CType::Named(match text {
            "c_int" | "CodeFlags" | "MethodFlags" => "int",
            "c_uint" => "unsigned int",
            "c_ulong" | "TypeFlags" => "unsigned long",
            "u8" => "unsigned char",
            "u64" => "uint64_t",
            "i64" => "int64_t",
            "usize" => "size_t",
            "Py_UNICODE" => "wchar_t",
            "PyMethodPointer" => "PyCFunction",
            other => other.strip_prefix("c_").unwrap_or(other.rsplit(':').next().unwrap_or(other).trim()),
        })
    }

    pub fn object() -> Self {
        Self::parse("*mut PyObject")
    }

    fn as_struct(&self) -> Option<&'static Layout> {
        if let CType::Named(name) = self { struct_named(name) } else { None }
    }

    pub fn points_to_object(&self) -> bool {
        matches!(self, CType::Pointer { target, .. } if target.as_struct().is_some_and(Layout::is_object))
    }

    pub fn size(&self) -> usize {
        match self {
            CType::Named("char" | "unsigned char" | "int8_t" | "Py_UCS1") => 1,
            CType::Named("int16_t" | "Py_UCS2") => 2,
            CType::Named("int" | "unsigned int" | "int32_t" | "digit" | "Py_UCS4") => 4,
            other => other.as_struct().map_or(size_of::<usize>(), |layout| layout.size),
        }
    }
}

impl std::fmt::Display for CType {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            CType::Named(name) => out.write_str(name),
            CType::Array(element) => write!(out, "{element}[]"),
            CType::Pointer { target, constant } => {
                let space = if matches!(**target, CType::Pointer { .. }) { "" } else { " " };
                write!(out, "{}{target}{space}*", if *constant { "const " } else { "" })
            }
        }
    }
}

#[derive(Clone)]
pub struct Cell {
    /// As C would reach it: `im_func`, `ob_item[2]`, `gi_exc_state.exc_type`.
    pub name: String,
    /// The struct that declares it, and its own name there.
    pub declaration: (&'static str, &'static str),
    pub offset: isize,
    pub size: usize,
    pub ty: CType,
}

impl Cell {
    /// A cell that no struct declares.
    pub fn loose(name: impl Into<String>, offset: isize, ty: CType) -> Self {
        Cell { name: name.into(), declaration: ("", ""), offset, size: ty.size(), ty }
    }

    pub fn end(&self) -> isize {
        self.offset + self.size as isize
    }

    /// This cell, or if it is a struct the cells inside it. Arrays stay whole.
    pub fn flattened(self) -> Vec<Cell> {
        let Some(layout) = self.ty.as_struct() else { return vec![self] };
        let is_header = self.name.is_empty() || layout.is_object();
        let inner = layout.fields.iter().flat_map(|field| {
            let own_name = field.name.trim_start_matches("r#");
            let name = if is_header { own_name.into() } else { format!("{}.{own_name}", self.name) };
            let (offset, ty) = (self.offset + field.offset as isize, CType::parse(field.rust_type));
            Cell { name, declaration: (layout.name, own_name), offset, size: field.size, ty }.flattened()
        });
        inner.collect()
    }

    /// The cells of element `index`, taking this cell as an array or as its first element.
    pub fn element(&self, index: usize) -> Vec<Cell> {
        let ty = if let CType::Array(element) = &self.ty { (**element).clone() } else { self.ty.clone() };
        let (name, offset) = (format!("{}[{index}]", self.name), self.offset + (index * ty.size()) as isize);
        Cell { name, declaration: self.declaration, offset, size: ty.size(), ty }.flattened()
    }
}

/// The cells of a struct that starts at `offset`.
pub fn cells_of(name: &'static str, offset: isize) -> Vec<Cell> {
    Cell::loose("", offset, CType::Named(name)).flattened()
}
