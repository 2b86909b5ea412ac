//! Macros that fill the slots and tables of a static type.

/// A C string from a literal.
macro_rules! c_text {
    ($($part:expr),*) => { concat!($($part,)* "\0").as_ptr().cast::<std::ffi::c_char>() };
}

/// A pointer to a static copy of `$value`: `tp_as_mapping: static_table!(PyMappingMethods { ... })`. Fields that
/// are not named are zero.
macro_rules! static_table {
    ($ty:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        static mut TABLE: $ty = $ty { $($field: $value,)* ..$ty::ZEROED };
        &raw mut TABLE
    }};
}

/// A pointer to a static array that ends in a zeroed entry, as C's tables do.
macro_rules! terminated_table {
    ($ty:ty: $($entry:expr),* $(,)?) => {{
        static mut TABLE: [$ty; 1 $(+ terminated_table!(@one $entry))*] = [$($entry,)* <$ty>::ZEROED];
        (&raw mut TABLE).cast::<$ty>()
    }};
    (@one $entry:expr) => { 1 };
}

/// Defines one macro for each slot signature, named after C's typedef, which stands where C has a cast:
/// `tp_repr: reprfunc!(list_repr)`. The function may take its first argument as any object pointer, and return
/// whatever converts: a [`Returned`](crate::support::Returned) for an object, else an [`IntoC`](crate::support::IntoC).
macro_rules! slot_adapters {
    ($($($name:ident),+: $parameters:tt -> $result:ty = $convert:expr;)*) => {
        $($(slot_adapters!(@one $name $parameters $result, $convert);)+)*
    };
    (@one $name:ident ($($argument:ident: $ty:ty),*) $result:ty, $convert:expr) => {
        #[allow(unused_macros)]
        macro_rules! $name {
            ($function:expr) => {{
                unsafe extern "C" fn adapter(object: *mut PyObject, $($argument: $ty),*) -> $result {
                    $convert($function(object.cast(), $($argument),*))
                }
                Some(adapter)
            }};
        }
    };
}

slot_adapters! {
    unaryfunc, reprfunc, getiterfunc: () -> *mut PyObject = returned_pointer;
    binaryfunc, getattrofunc: (other: *mut PyObject) -> *mut PyObject = returned_pointer;
    ternaryfunc, descrgetfunc: (second: *mut PyObject, third: *mut PyObject) -> *mut PyObject = returned_pointer;
    richcmpfunc: (other: *mut PyObject, op: c_int) -> *mut PyObject = returned_pointer;
    ssizeargfunc: (index: Py_ssize_t) -> *mut PyObject = returned_pointer;
    // `Ok(None)` ends the iteration without an exception.
    iternextfunc: () -> *mut PyObject = IntoC::into_c;
    lenfunc, hashfunc: () -> Py_ssize_t = IntoC::into_c;
    inquiry: () -> c_int = IntoC::into_c;
    destructor: () -> () = std::convert::identity;
    objobjproc: (other: *mut PyObject) -> c_int = IntoC::into_c;
    objobjargproc, setattrofunc, descrsetfunc: (key: *mut PyObject, value: *mut PyObject) -> c_int = IntoC::into_c;
    ssizeobjargproc: (index: Py_ssize_t, value: *mut PyObject) -> c_int = IntoC::into_c;
    traverseproc: (visit: visitproc, arg: *mut c_void) -> c_int = IntoC::into_c;
    getbufferproc: (view: *mut Py_buffer, flags: c_int) -> c_int = IntoC::into_c;
    releasebufferproc: (view: *mut Py_buffer) -> () = std::convert::identity;
}

/// In a `tp_traverse`: visits each pointer that is not NULL, and returns early if the visitor asks.
macro_rules! Py_VISIT {
    ($visit:ident, $arg:ident, $($object:expr),+ $(,)?) => {{$(
        let object = $object.cast::<PyObject>();
        if !object.is_null() {
            let outcome = $visit(object, $arg);
            if outcome != 0 {
                return outcome;
            }
        }
    )+}};
}

/// A `tp_traverse` that visits fields: `tp_traverse: traverse_fields!(PyCellObject: ob_ref)`.
macro_rules! traverse_fields {
    ($ty:ty: $($field:ident),+) => {{
        unsafe extern "C" fn traverse(object: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
            Py_VISIT!(visit, arg, $((*object.cast::<$ty>()).$field),+);
            0
        }
        Some(traverse)
    }};
}

/// A `tp_clear` that clears fields.
macro_rules! clear_fields {
    ($ty:ty: $($field:ident),+) => {{
        unsafe extern "C" fn clear(object: *mut PyObject) -> c_int {
            $(Py_CLEAR(&raw mut (*object.cast::<$ty>()).$field);)+
            0
        }
        Some(clear)
    }};
}

/// The `tp_dealloc` of a GC type that only has to release fields.
macro_rules! dealloc_fields {
    ($ty:ty: $($field:ident),+) => {{
        unsafe extern "C" fn dealloc(object: *mut PyObject) {
            dealloc_rarely_nested(object, move || { $(Py_XDECREF((*object.cast::<$ty>()).$field);)+ });
        }
        Some(dealloc)
    }};
}

/// A field's offset, for `tp_dictoffset`, `tp_weaklistoffset` and `tp_basicsize`.
macro_rules! field_offset {
    ($ty:path, $field:ident) => {
        memoffset::offset_of!($ty, $field) as Py_ssize_t
    };
}

/// A `tp_members` table: `members![PySliceObject: "start" => start: T_OBJECT | READONLY, "doc"; ...]`.
macro_rules! members {
    ($ty:path: $($name:literal => $field:ident: $kind:ident $(| $flag:ident)? $(, $doc:literal)?;)*) => {
        terminated_table!(PyMemberDef: $(PyMemberDef {
            name: c_text!($name),
            r#type: $kind,
            offset: field_offset!($ty, $field),
            flags: 0 $(+ $flag)?,
            doc: first_of!($(c_text!($doc),)? std::ptr::null()),
        }),*)
    };
}

/// A `tp_getset` table: `getsets!["name" => get_name, set_name, "doc"; "size" => get_size;]`. A getter takes the
/// object; a setter takes the object and the value, which is NULL for `del`.
macro_rules! getsets {
    ($($name:literal => $get:path $(, $set:ident)? $(, $doc:literal)?;)*) => {
        terminated_table!(PyGetSetDef: $(PyGetSetDef {
            name: c_text!($name),
            get: {
                unsafe extern "C" fn get(object: *mut PyObject, _: *mut c_void) -> *mut PyObject {
                    returned_pointer($get(object.cast()))
                }
                Some(get)
            },
            set: first_of!($({
                unsafe extern "C" fn set(object: *mut PyObject, value: *mut PyObject, _: *mut c_void) -> c_int {
                    $set(object.cast(), value).into_c()
                }
                Some(set)
            },)? None),
            doc: first_of!($(c_text!($doc),)? std::ptr::null()),
            closure: std::ptr::null_mut(),
        }),*)
    };
}

/// Gives an optional macro argument its default.
macro_rules! first_of {
    ($first:expr $(, $default:expr)?) => {
        $first
    };
}
