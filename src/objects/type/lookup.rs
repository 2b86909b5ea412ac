//! Finding a name along a type's MRO, and the cache that remembers the answer (Objects/typeobject.c).
//!
//! A type's version tag stands for the contents of every dict along its MRO. Changing any of them withdraws the tag,
//! and no tag is issued twice, so cache entries never have to be removed. A type has a tag only if all its bases do.

use super::subclasses::live_subclasses;
use super::*;

const MCACHE_SIZE: usize = 1 << 12;
const MCACHE_MAX_ATTR_SIZE: Py_ssize_t = 100;

#[derive(Clone, Copy)]
struct MethodCacheEntry {
    version: c_uint,
    /// Counted, so that its address cannot come to mean another name.
    name: *mut PyObject,
    /// Borrowed from a type's dict; NULL records that the name is absent.
    value: *mut PyObject,
}

const EMPTY_ENTRY: MethodCacheEntry = MethodCacheEntry { version: 0, name: null_mut(), value: null_mut() };

static mut METHOD_CACHE: [MethodCacheEntry; MCACHE_SIZE] = [EMPTY_ENTRY; MCACHE_SIZE];
static mut LAST_VERSION_TAG: c_uint = 0;

#[inline(always)]
unsafe fn cache_entry(version: c_uint, name: *mut PyObject) -> *mut MethodCacheEntry {
    &raw mut METHOD_CACHE[(version as usize ^ (name.addr() >> 3)) % MCACHE_SIZE]
}

/// What the first class of the MRO that has `name` holds under it. Borrowed, or NULL; it never raises.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_Lookup(ty: *mut PyTypeObject, name: *mut PyObject) -> *mut PyObject {
    probe!(_PyType_Lookup(ty, name));
    split_on_observer!(look_in_cache_first(ty, name))
}

#[inline(always)]
unsafe fn look_in_cache_first(ty: *mut PyTypeObject, name: *mut PyObject) -> *mut PyObject {
    let entry = cache_entry((*ty).tp_version_tag, name);
    let hit = (*entry).version == (*ty).tp_version_tag && (*entry).name == name;
    event!(TypeCache { ty, name, hit });
    if hit { (*entry).value } else { lookup_and_remember(ty, name) }
}

/// What `_PyType_Lookup` would give, if the cache has it and nobody observes. The name is then an exact `str`.
#[inline(always)]
pub unsafe fn peek_type_cache(ty: *mut PyTypeObject, name: *mut PyObject) -> Option<*mut PyObject> {
    let entry = cache_entry((*ty).tp_version_tag, name);
    likely(!crate::probe::active() && (*entry).version == (*ty).tp_version_tag && (*entry).name == name)
        .then(|| (*entry).value)
}

#[cold]
#[inline(never)]
unsafe fn lookup_and_remember(ty: *mut PyTypeObject, name: *mut PyObject) -> *mut PyObject {
    let cacheable = PyUnicode_CheckExact(name) && PyUnicode_GET_LENGTH(name) <= MCACHE_MAX_ATTR_SIZE;
    let version = if cacheable && assign_version_tag(ty) { (*ty).tp_version_tag } else { 0 };
    let Ok(value) = find_name_in_mro(ty, name) else {
        PyErr_Clear();
        return null_mut();
    };
    // Comparing with a key that is not a string may have changed the type meanwhile.
    if version != 0 && version == (*ty).tp_version_tag {
        let evicted = cache_entry(version, name).replace(MethodCacheEntry { version, name: Py_NewRef(name), value });
        Py_XDECREF(evicted.name);
    }
    value
}

/// The search itself, without the cache. Borrowed, or NULL if the name is absent.
#[inline]
pub(super) unsafe fn find_name_in_mro(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult<*mut PyObject> {
    let hash = quick_hash(name)?;
    if (*ty).tp_mro.is_null() && !PyType_HasFeature(ty, TypeFlags::READYING) {
        PyType_Ready(ty).check()?;
    }
    let Some(mro) = Owned::new_ref_or_none((*ty).tp_mro) else { return Ok(null_mut()) };
    for &class in types_in(*mro) {
        if let Some(value) = dict_find_hashed((*class).tp_dict, name, hash)? {
            return Ok(value);
        }
    }
    Ok(null_mut())
}

/// The name of the class in whose dict a lookup of `name` ends, for notes.
pub unsafe fn defining_class_name(ty: *mut PyTypeObject, name: *mut PyObject) -> CText {
    let mro = if (*ty).tp_mro.is_null() { &[] } else { types_in((*ty).tp_mro) };
    name_of(mro.iter().copied().find(|&class| !PyDict_GetItem((*class).tp_dict, name).is_null()).unwrap_or(ty))
}

/// Gives the type a version tag if it has none, and says whether it now has one.
pub unsafe fn assign_version_tag(ty: *mut PyTypeObject) -> bool {
    if (*ty).tp_version_tag != 0 && PyType_HasFeature(ty, TypeFlags::VALID_VERSION_TAG) {
        return true;
    }
    if !(*ty).tp_flags.contains(TypeFlags::HAVE_VERSION_TAG | TypeFlags::READY)
        || native_stack_is_low()
        || !types_in((*ty).tp_bases).iter().all(|&base| assign_version_tag(base))
        || LAST_VERSION_TAG == c_uint::MAX
    {
        return false;
    }
    LAST_VERSION_TAG += 1;
    (*ty).tp_version_tag = LAST_VERSION_TAG;
    (*ty).tp_flags.insert(TypeFlags::VALID_VERSION_TAG);
    true
}

/// Withdraws the version tags of a type and of all that derive from it. Call it on changing a `tp_dict` by hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_Modified(ty: *mut PyTypeObject) {
    let (mut next, mut waiting) = (Some(ty), Vec::new());
    while let Some(ty) = next {
        if (*ty).tp_version_tag != 0 {
            (*ty).tp_version_tag = 0;
            (*ty).tp_flags.remove(TypeFlags::VALID_VERSION_TAG);
            waiting.extend(live_subclasses(ty));
        }
        next = waiting.pop();
    }
}

/// Empties the cache, and gives the last tag that was issued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_ClearCache() -> c_uint {
    for entry in METHOD_CACHE.iter_mut().filter(|entry| !entry.name.is_null()) {
        Py_DECREF(std::mem::replace(entry, EMPTY_ENTRY).name);
    }
    forget_shared_names();
    PyType_Modified(&raw mut PyBaseObject_Type);
    LAST_VERSION_TAG
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_Fini() {
    PyType_ClearCache();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_LookupId(ty: *mut PyTypeObject, name: *mut _Py_Identifier) -> *mut PyObject {
    c_result(|| Ok(_PyType_Lookup(ty, _PyUnicode_FromId(name).check()?)))
}

/// A special method, bound to the object; NULL without an exception if the type has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_LookupSpecial(object: *mut PyObject, name: *mut _Py_Identifier) -> *mut PyObject {
    c_result(|| lookup_special(object, _PyUnicode_FromId(name).check()?))
}
