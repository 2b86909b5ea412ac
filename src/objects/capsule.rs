//! Capsules, by which one extension hands a C pointer to another (Objects/capsule.c).

use crate::python::*;

#[repr(C)]
struct Capsule {
    ob_base: PyObject,
    pointer: *mut c_void,
    name: *const c_char,
    context: *mut c_void,
    destructor: Option<PyCapsule_Destructor>,
}

unsafe fn as_capsule(object: *mut PyObject) -> Option<*mut Capsule> {
    let capsule = object.cast::<Capsule>();
    (!object.is_null() && PyCapsule_CheckExact(object) && !(*capsule).pointer.is_null()).then_some(capsule)
}

unsafe fn legal_capsule(object: *mut PyObject, caller: &str) -> PyResult<*mut Capsule> {
    as_capsule(object).ok_or_else(|| raise!(PyExc_ValueError, "{caller} called with invalid PyCapsule object"))
}

unsafe fn name_matches(capsule: *mut Capsule, name: *const c_char) -> bool {
    let own = (*capsule).name;
    if own.is_null() || name.is_null() { own == name } else { libc::strcmp(own, name) == 0 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCapsule_New(
    pointer: *mut c_void,
    name: *const c_char,
    destructor: Option<PyCapsule_Destructor>,
) -> *mut PyObject {
    if pointer.is_null() {
        return raise!(PyExc_ValueError, "PyCapsule_New called with null pointer");
    }
    let capsule = _PyObject_New(&raw mut PyCapsule_Type);
    if !capsule.is_null() {
        *capsule.cast() = Capsule { ob_base: *capsule, pointer, name, context: null_mut(), destructor };
    }
    capsule
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCapsule_IsValid(object: *mut PyObject, name: *const c_char) -> c_int {
    as_capsule(object).is_some_and(|capsule| name_matches(capsule, name)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCapsule_GetPointer(object: *mut PyObject, name: *const c_char) -> *mut c_void {
    c_result(|| match legal_capsule(object, "PyCapsule_GetPointer")? {
        capsule if name_matches(capsule, name) => Ok((*capsule).pointer),
        _ => raise!(PyExc_ValueError, "PyCapsule_GetPointer called with incorrect name"),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCapsule_SetPointer(object: *mut PyObject, pointer: *mut c_void) -> c_int {
    if pointer.is_null() {
        return raise!(PyExc_ValueError, "PyCapsule_SetPointer called with null pointer");
    }
    legal_capsule(object, "PyCapsule_SetPointer").map(|capsule| (*capsule).pointer = pointer).into_c()
}

macro_rules! accessors {
    ($($field:ident: $ty:ty, $get:ident, $set:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $get(object: *mut PyObject) -> $ty {
            legal_capsule(object, stringify!($get)).map(|capsule| (*capsule).$field).unwrap_or_default()
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $set(object: *mut PyObject, $field: $ty) -> c_int {
            legal_capsule(object, stringify!($set)).map(|capsule| (*capsule).$field = $field).into_c()
        }
    )*};
}

accessors! {
    name: *const c_char, PyCapsule_GetName, PyCapsule_SetName;
    context: *mut c_void, PyCapsule_GetContext, PyCapsule_SetContext;
    destructor: Option<PyCapsule_Destructor>, PyCapsule_GetDestructor, PyCapsule_SetDestructor;
}

/// The pointer in the capsule at `module.attribute`, which must also be the capsule's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCapsule_Import(name: *const c_char, _no_block: c_int) -> *mut c_void {
    let path = CStr::from_ptr(name).to_string_lossy();
    let mut parts = path.split('.');
    let module = parts.next().unwrap_or_default();
    c_result(|| {
        let Ok(root) = PyImport_Import(*new_str(module)?).owned() else {
            return raise!(PyExc_ImportError, "PyCapsule_Import could not import module \"{module}\"");
        };
        let object = parts.try_fold(root, |object, part| getattr(*object, *new_str(part)?))?;
        if PyCapsule_IsValid(*object, name) == 0 {
            return raise!(PyExc_AttributeError, "PyCapsule_Import \"{path}\" is not valid");
        }
        Ok(PyCapsule_GetPointer(*object, name))
    })
}

unsafe fn capsule_dealloc(capsule: *mut Capsule) {
    if let Some(destroy) = (*capsule).destructor {
        destroy(capsule.cast());
    }
    PyObject_Free(capsule.cast());
}

unsafe fn capsule_repr(capsule: *mut Capsule) -> PyResult {
    if (*capsule).name.is_null() {
        return text!("<capsule object NULL at {capsule:p}>");
    }
    text!("<capsule object \"{}\" at {capsule:p}>", CText((*capsule).name))
}

#[unsafe(no_mangle)]
pub static mut PyCapsule_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(capsule_dealloc),
    tp_repr: reprfunc!(capsule_repr),
    tp_doc: c"A C pointer that extension modules pass to each other.".as_ptr(),
    ..PyTypeObject::new::<Capsule>(c"PyCapsule")
};
