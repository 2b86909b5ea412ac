//! Reading and writing one field of a C struct as a Python value (Python/structmember.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMember_GetOne(object: *const c_char, member: *mut PyMemberDef) -> *mut PyObject {
    let field = object.offset((*member).offset);
    macro_rules! field {
        ($ty:ty) => {
            field.cast::<$ty>().read_unaligned()
        };
    }
    let value = match (*member).r#type {
        T_OBJECT_EX if field!(*mut PyObject).is_null() => raise!(PyExc_AttributeError, "{}", CText((*member).name)),
        T_OBJECT | T_OBJECT_EX => field!(*mut PyObject).into_py(),
        T_BOOL => (field!(u8) != 0).into_py(),
        T_BYTE => field!(i8).into_py(),
        T_UBYTE => field!(u8).into_py(),
        T_SHORT => field!(i16).into_py(),
        T_USHORT => field!(u16).into_py(),
        T_INT => field!(i32).into_py(),
        T_UINT => field!(u32).into_py(),
        T_LONG | T_LONGLONG | T_PYSSIZET => field!(i64).into_py(),
        T_ULONG | T_ULONGLONG => field!(u64).into_py(),
        T_FLOAT => f64::from(field!(f32)).into_py(),
        T_DOUBLE => field!(f64).into_py(),
        T_STRING if field!(*const c_char).is_null() => Ok(Owned::none()),
        T_STRING => PyUnicode_FromString(field!(*const c_char)).owned(),
        T_STRING_INPLACE => PyUnicode_FromString(field).owned(),
        T_CHAR => PyUnicode_FromStringAndSize(field, 1).owned(),
        T_NONE => Ok(Owned::none()),
        _ => raise!(PyExc_SystemError, "bad memberdescr type"),
    };
    value.into_c()
}

/// A NULL `value` deletes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMember_SetOne(object: *mut c_char, member: *mut PyMemberDef, value: *mut PyObject) -> c_int {
    let field = object.offset((*member).offset);
    match (*member).r#type {
        _ if (*member).flags & READONLY != 0 => raise!(PyExc_AttributeError, "readonly attribute"),
        T_OBJECT_EX if value.is_null() && (*field.cast::<*mut PyObject>()).is_null() => {
            raise!(PyExc_AttributeError, "{}", CText((*member).name))
        }
        T_OBJECT | T_OBJECT_EX => {
            Py_XSETREF(field.cast(), Py_XNewRef(value));
            0
        }
        _ if value.is_null() => raise!(PyExc_TypeError, "can't delete numeric/char attribute"),
        _ => set_c_value(field, member, value).into_c(),
    }
}

unsafe fn set_c_value(field: *mut c_char, member: *mut PyMemberDef, value: *mut PyObject) -> PyResult<()> {
    macro_rules! store {
        ($ty:ty, $value:expr) => {{
            field.cast::<$ty>().write_unaligned($value as $ty);
            Ok(())
        }};
        // A number that does not fit is stored cut short, with a warning.
        ($ty:ty, $value:expr, $c_name:literal) => {{
            let number = $value;
            field.cast::<$ty>().write_unaligned(number as $ty);
            <$ty>::try_from(number)
                .map(drop)
                .or_else(|_| warn(PyExc_RuntimeWarning, format_args!("Truncation of value to {}", $c_name)))
        }};
    }
    let signed = || PyLong_AsLong(value).or_raised();
    match (*member).r#type {
        T_BOOL if PyBool_Check(value) => store!(u8, value == Py_True()),
        T_BOOL => raise!(PyExc_TypeError, "attribute value type must be bool"),
        T_BYTE => store!(i8, signed()?, "char"),
        T_UBYTE => store!(u8, signed()?, "unsigned char"),
        T_SHORT => store!(i16, signed()?, "short"),
        T_USHORT => store!(u16, signed()?, "unsigned short"),
        T_INT => store!(i32, signed()?, "int"),
        T_UINT => store!(u32, unsigned_with_warning(value)?, "unsigned int"),
        T_LONG => store!(i64, signed()?),
        T_ULONG => store!(u64, unsigned_with_warning(value)?),
        T_PYSSIZET => store!(isize, PyLong_AsSsize_t(value).or_raised()?),
        T_LONGLONG => store!(i64, PyLong_AsLongLong(value).or_raised()?),
        T_ULONGLONG if PyLong_Check(value) => store!(u64, PyLong_AsUnsignedLongLong(value).or_raised()?),
        T_ULONGLONG => store!(u64, signed()?),
        T_FLOAT => store!(f32, PyFloat_AsDouble(value).or_raised()?),
        T_DOUBLE => store!(f64, PyFloat_AsDouble(value).or_raised()?),
        T_CHAR => match utf8_str(value).map(str::as_bytes) {
            Ok(&[byte]) => store!(i8, byte),
            _ => raise!(PyExc_TypeError, "bad argument type for built-in operation"),
        },
        T_STRING | T_STRING_INPLACE => raise!(PyExc_TypeError, "readonly attribute"),
        _ => raise!(PyExc_SystemError, "bad memberdescr type for {}", CText((*member).name)),
    }
}

unsafe fn unsigned_with_warning(value: *mut PyObject) -> PyResult<c_ulong> {
    PyLong_AsUnsignedLong(value).or_raised().or_else(|_| {
        PyErr_Clear();
        let number = PyLong_AsLong(value).or_raised()?;
        warn(PyExc_RuntimeWarning, format_args!("Writing negative value into unsigned field"))?;
        Ok(number as c_ulong)
    })
}
