//! Trees to `_ast` nodes and back, derived from `describe_ast!` (the generated part of Python/Python-ast.c).

use super::classes::{Class, Described, Family};
use crate::parser::ast::*;
use crate::parser::constant::Constant;
use crate::parser::text::{Bytes, Name, Text};
use crate::python::*;

/// The field that is being read.
#[derive(Clone, Copy)]
pub(super) struct Site {
    class: &'static str,
    field: *mut PyObject,
    in_list: bool,
    depth_left: usize,
}

impl Site {
    pub fn root(depth_left: usize) -> Self {
        Self { class: "mod", field: Py_None(), in_list: false, depth_left }
    }

    /// Refuses `None`, where a `what` must be.
    unsafe fn require(self, object: *mut PyObject, what: &str) -> PyResult<()> {
        if object != Py_None() {
            return Ok(());
        }
        match (self.in_list, what) {
            (false, _) => raise!(PyExc_ValueError, "field {} is required for {}", Str(self.field), self.class),
            (true, "expr") => raise!(PyExc_ValueError, "None disallowed in expression list"),
            (true, "stmt") => raise!(PyExc_ValueError, "None disallowed in statement list"),
            (true, _) => raise!(PyExc_ValueError, "None disallowed in {what} list"),
        }
    }

    #[inline(never)]
    unsafe fn read<T: Convert>(self, node: *mut PyObject, class: &'static str, field: *mut PyObject) -> PyResult<T> {
        let Some(depth_left) = self.depth_left.checked_sub(1) else {
            return raise!(PyExc_RecursionError, "maximum recursion depth exceeded during compilation");
        };
        check_native_stack(c" during compilation")?;
        match lookup_attr(node, field)? {
            Some(value) => T::from_object(*value, Site { class, field, in_list: false, depth_left }),
            None => T::absent()
                .ok_or_else(|| raise!(PyExc_TypeError, "required field \"{}\" missing from {class}", Str(field))),
        }
    }

    unsafe fn location(self, node: *mut PyObject, class: &'static str) -> PyResult<Location> {
        Ok(Location {
            line: self.read(node, class, id!("lineno"))?,
            column: self.read(node, class, id!("col_offset"))?,
        })
    }
}

/// Reads the fields of a node in order.
struct Fields {
    node: *mut PyObject,
    class: &'static Class,
    index: usize,
    site: Site,
}

impl Fields {
    unsafe fn next<T: Convert>(&mut self) -> PyResult<T> {
        self.index += 1;
        self.site.read(self.node, self.class.name, tuple_items(*self.class.fields)[self.index - 1])
    }
}

#[inline(never)]
unsafe fn new_node(class: &Class, values: &[&dyn Convert], maker: &mut ObjectMaker) -> PyResult {
    check_native_stack(c" during compilation")?;
    let node = new_instance(class.object.cast())?;
    for (&field, value) in tuple_items(*class.fields).iter().zip(values) {
        PyObject_SetAttr(*node, field, *value.to_object(maker)?).check()?;
    }
    Ok(node)
}

unsafe fn placed(node: Owned, location: Location) -> PyResult {
    PyObject_SetAttr(*node, id!("lineno"), *location.line.into_py()?).check()?;
    PyObject_SetAttr(*node, id!("col_offset"), *location.column.into_py()?).check()?;
    Ok(node)
}

pub(super) trait Convert {
    unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult;

    unsafe fn from_object(object: *mut PyObject, site: Site) -> PyResult<Self>
    where
        Self: Sized;

    /// The value of a field that a node may lack.
    fn absent() -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

macro_rules! described {
    ($ty:ty: $base:expr, [$($member:expr),*], located: $located:expr, singletons: $singletons:expr) => {
        impl Described for $ty {
            unsafe fn family() -> PyResult<&'static Family> {
                static mut FAMILY: Option<Family> = None;
                match &FAMILY {
                    Some(family) => Ok(family),
                    None => Family::new($base, &[$($member),*], $located, $singletons).map(|new| &*FAMILY.get_or_insert(new)),
                }
            }
        }
    };
}

macro_rules! define_conversions {
    (
        enums { $($enum:ident $enum_class:literal { $($member:ident),* })* }
        records { $($record:ident $record_class:literal { $($part:ident: $part_type:ty),* } $(+ $location:ident)?)* }
        sums { $($sum:ident $sum_class:literal $(in $located:ident)? {
            $($variant:ident $({ $($field:ident: $field_type:ty),* })?)*
        })* }
    ) => {
        pub(super) unsafe fn add_classes(module: *mut PyObject) -> PyResult<()> {
            [$($sum::family,)* $($enum::family,)* $($record::family),*].iter().try_for_each(|family| family()?.add_to(module))
        }
        $(
            described!($enum: ($enum_class, &[]), [$((stringify!($member), &[])),*], located: false, singletons: true);

            impl Convert for $enum {
                unsafe fn to_object(&self, _: &mut ObjectMaker) -> PyResult {
                    Self::family()?.members[*self as usize].singleton.clone().into_py()
                }

                unsafe fn from_object(object: *mut PyObject, _: Site) -> PyResult<Self> {
                    Ok([$(Self::$member),*][Self::family()?.member_index(object)?])
                }
            }
        )*
        $(
            described!($record: ($record_class, &[$(stringify!($part)),*]), [],
                located: !stringify!($($location)?).is_empty(), singletons: false);

            impl Convert for $record {
                unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
                    new_node(&Self::family()?.base, &[$(&self.$part),*], maker)
                        $(.and_then(|node| placed(node, self.$location)))?
                }

                unsafe fn from_object(node: *mut PyObject, site: Site) -> PyResult<Self> {
                    let mut fields = Fields { node, class: &Self::family()?.base, index: 0, site };
                    Ok(Self { $($part: fields.next()?,)* $($location: site.location(node, $record_class)?)? })
                }
            }
        )*
        $(
            described!($sum: ($sum_class, &[]), [$((stringify!($variant), &[$($(stringify!($field)),*)?])),*],
                located: !stringify!($($located)?).is_empty(), singletons: false);

            impl Convert for $sum {
                unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
                    #[allow(clippy::enum_variant_names)]
                    enum Position { $($variant),* }
                    let members = &Self::family()?.members;
                    match self {
                        $(Self::$variant $({ $($field),* })? => {
                            new_node(&members[Position::$variant as usize], &[$($($field),*)?], maker)
                        })*
                    }
                }

                unsafe fn from_object(node: *mut PyObject, site: Site) -> PyResult<Self> {
                    // One function for each variant keeps the frames of a deep tree small.
                    const READERS: &[unsafe fn(&mut Fields) -> PyResult<$sum>] =
                        &[$(|_fields| Ok($sum::$variant $({ $($field: unsafe { _fields.next()? }),* })?)),*];
                    site.require(node, $sum_class)?;
                    let family = Self::family()?;
                    let member = family.member_index(node)?;
                    READERS[member](&mut Fields { node, class: &family.members[member], index: 0, site })
                }
            }

            $(impl Convert for $located {
                unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
                    placed(self.kind.to_object(maker)?, self.location)
                }

                unsafe fn from_object(node: *mut PyObject, site: Site) -> PyResult<Self> {
                    site.require(node, $sum_class)?;
                    let location = site.location(node, $sum_class)?;
                    Ok($sum::from_object(node, site)?.at(location))
                }
            })?
        )*
    };
}
crate::describe_ast!(define_conversions);

impl<T: Convert> Convert for Box<T> {
    unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
        T::to_object(self, maker)
    }

    unsafe fn from_object(object: *mut PyObject, site: Site) -> PyResult<Self> {
        T::from_object(object, site).map(Box::new)
    }
}

impl<T: Convert> Convert for Option<T> {
    unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
        self.as_ref().map(|value| value.to_object(maker)).into_py()
    }

    unsafe fn from_object(object: *mut PyObject, site: Site) -> PyResult<Self> {
        (object != Py_None()).then(|| T::from_object(object, site)).transpose()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Convert> Convert for Vec<T> {
    unsafe fn to_object(&self, maker: &mut ObjectMaker) -> PyResult {
        self.iter().map(|item| item.to_object(maker)).collect::<PyResult<Vec<_>>>().into_py()
    }

    unsafe fn from_object(list: *mut PyObject, site: Site) -> PyResult<Self> {
        let (class, field) = (site.class, Str(site.field));
        if !PyList_Check(list) {
            return raise!(PyExc_TypeError, "{class} field \"{field}\" must be a list, not a {:.200}", type_name(list));
        }
        let length = list_items(list).len();
        let mut items = vec_with_capacity(length)?;
        for index in 0..length {
            items.push(T::from_object(*Owned::new_ref(list_items(list)[index]), Site { in_list: true, ..site })?);
            if list_items(list).len() != length {
                return raise!(PyExc_RuntimeError, "{class} field \"{field}\" changed size during iteration");
            }
        }
        Ok(items)
    }
}

macro_rules! leaves {
    ($($ty:ty: |$value:pat_param, $maker:pat_param| $to_object:expr, |$object:ident, $site:pat_param| $from_object:expr;)*) => {$(
        impl Convert for $ty {
            unsafe fn to_object(&self, $maker: &mut ObjectMaker) -> PyResult {
                let $value = self;
                $to_object
            }

            unsafe fn from_object($object: *mut PyObject, $site: Site) -> PyResult<Self> {
                $from_object
            }
        }
    )*};
}

leaves! {
    i32: |number, _| number.into_py(), |object, _| match PyLong_Check(object) {
        true => _PyLong_AsInt(object).or_raised(),
        false => raise!(PyExc_ValueError, "invalid integer value: {}", Repr(object)),
    };
    Name: |name, maker| maker.name(name), |object, site| match PyUnicode_CheckExact(object) {
        true => with_any_utf8(object, |text| Name::new(text)),
        false => site.require(object, "identifier").and_then(|()| raise!(PyExc_TypeError, "AST identifier must be of type str")),
    };
    Text: |text, _| str_from_any_utf8(text), |object, _| match PyUnicode_CheckExact(object) {
        true => with_any_utf8(object, |text| Text::new(text)),
        false if PyBytes_CheckExact(object) => raise!(PyExc_TypeError, "non-string type in Str"),
        false => raise!(PyExc_TypeError, "AST string must be of type str"),
    };
    Bytes: |bytes, _| new_bytes(bytes), |object, _| match PyBytes_CheckExact(object) {
        true => Ok(Bytes::new(bytes_slice(object))),
        false => raise!(PyExc_TypeError, "AST bytes must be of type bytes"),
    };
    Singleton: |Singleton(value), _| value.into_py(), |object, _| match object == Py_None() || PyBool_Check(object) {
        true => Ok(Singleton(PyBool_Check(object).then_some(object == Py_True()))),
        false => raise!(PyExc_ValueError, "AST singleton must be True, False, or None"),
    };
    Number: |Number(value), maker| maker.constant(value), |object, site| match constant_from_object(object)? {
        Some(value @ (Constant::Int(_) | Constant::LargeInt(_) | Constant::Float(_) | Constant::Complex(..))) => Ok(Number(value)),
        _ => site.require(object, "number").and_then(|()| raise!(PyExc_TypeError, "non-numeric type in Num")),
    };
    Constant: |value, maker| maker.constant(value), |object, _| match constant_from_object(object)? {
        Some(value) => Ok(value),
        None => raise!(PyExc_TypeError, "got an invalid type in Constant: {}", type_name(object)),
    };
}
