//! Working out, from a type, the shortest way to an attribute of its instances.
//!
//! A type's version tag stands for everything in its MRO, and for its shared keys. What else a way depends on (the
//! instance's dict, a descriptor's own type) its handler checks each time.

use std::collections::BTreeMap;

use super::attributes::*;
use super::globals::entry_index;
use super::sites::{Specialization, plan};
use super::*;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(super) enum Way {
    /// The opcode's function has to do it.
    Unknown,
    /// A field of the instance: `__slots__`, or a member of a C struct.
    Field,
    /// In an instance dict that shares its class's keys.
    SharedValue,
    /// In an instance or module dict with keys of its own.
    OwnValue,
    /// A function or method descriptor, for LOAD_METHOD: with no instance dict, a shared one, or any other.
    MethodWithoutDict,
    MethodOverSharedKeys,
    MethodOverOwnKeys,
    /// A class attribute that is no descriptor, read through an instance.
    ClassValue,
    /// A built-in descriptor's `tp_descr_get`.
    Descriptor,
    Property,
    /// An attribute read from a class itself.
    OfClass,
    ClassMethod,
}

impl Way {
    #[inline(always)]
    pub unsafe fn numbered(number: u8) -> Way {
        std::mem::transmute(number)
    }

    /// LOAD_METHOD finds a function that still wants the owner as its first argument.
    #[inline(always)]
    pub fn leaves_unbound(self) -> bool {
        matches!(self, Way::MethodWithoutDict | Way::MethodOverSharedKeys | Way::MethodOverOwnKeys | Way::ClassMethod)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct AttributeCache {
    pub version: u32,
    /// The word of the instance for a field; the entry for a value; for a method, how many shared keys there were.
    pub index: u16,
    /// The word of the instance that holds its dict, or 0.
    pub dict_word: u16,
    /// The shared keys; or, for an attribute of a class, that class's version tag.
    pub keys: *mut PyDictKeysObject,
    /// The class attribute; or, for a value in a dict, the name.
    pub object: *mut PyObject,
}

/// The cache of a polymorphic site: how its entries in the shared table are found.
///
/// ```text
/// key:  | number of the name and opcode: 28 bits | way: 4 | version tag: 32 |
/// ```
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct SharedKey {
    bits: u64,
    /// The entries for one name follow each other from here, by version tag.
    first_entry: u32,
    /// The index for the type that the site saw last. Related classes tend to agree on it.
    pub usual_index: u16,
}

const WAY_SHIFT: u32 = 32;
const NUMBER_SHIFT: u32 = 36;
const WAY_BITS: u64 = 0xf << WAY_SHIFT;

/// The names are kept alive, so that an address stays one name.
static mut NUMBERS: BTreeMap<(*mut PyObject, u8), u64> = BTreeMap::new();
static mut LAST_NUMBER: u64 = 0;

unsafe fn number_of(name: *mut PyObject, opcode: u8) -> u64 {
    if NUMBERS.len() >= 1 << SHARED_BITS {
        forget_shared_names();
    }
    *NUMBERS.entry((name, opcode)).or_insert_with(|| {
        Py_INCREF(name);
        LAST_NUMBER += 1;
        LAST_NUMBER
    })
}

/// Sites keep the numbers that they have, since none is issued twice. Once half are used up, names stay for good.
pub unsafe fn forget_shared_names() {
    if LAST_NUMBER < 1 << (u64::BITS - NUMBER_SHIFT - 1) {
        std::mem::take(&mut NUMBERS).into_keys().for_each(|(name, _)| Py_DECREF(name));
    }
}

impl SharedKey {
    unsafe fn new(opcode: u8, name: *mut PyObject, way: Way, seen: &AttributeCache) -> Self {
        let number = number_of(name, opcode);
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let first_entry = (number.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SHARED_BITS)) as u32;
        SharedKey { bits: number << NUMBER_SHIFT | (way as u64) << WAY_SHIFT, first_entry, usual_index: seen.index }
    }

    #[inline(always)]
    pub unsafe fn key_for(self, owner: *mut PyObject) -> u64 {
        self.bits | u64::from((*Py_TYPE(owner)).tp_version_tag)
    }
}

#[repr(C, align(32))]
pub(super) struct SharedEntry {
    pub key: u64,
    pub cache: AttributeCache,
}

impl SharedEntry {
    /// The entry's way, if it is for this key, whose own way is `Unknown`.
    #[inline(always)]
    pub unsafe fn way_for(&self, key: u64) -> Option<Way> {
        (self.key & !WAY_BITS == key).then(|| Way::numbered((self.key >> WAY_SHIFT) as u8 & 0xf))
    }
}

const SHARED_BITS: u32 = 12;
static mut SHARED_ENTRIES: [SharedEntry; 1 << SHARED_BITS] = unsafe { std::mem::zeroed() };

#[inline(always)]
pub(super) unsafe fn shared_entry(site: SharedKey, key: u64) -> *mut SharedEntry {
    &raw mut SHARED_ENTRIES[(key as u32).wrapping_add(site.first_entry) as usize % (1 << SHARED_BITS)]
}

/// Works out the way for the owner on the stack. If it is not the site's, the entry only says that it has been tried.
#[inline(never)]
pub(super) unsafe extern "C" fn learn(site: Ip, frame: Frame) {
    let (owner, shared) = (*stack(site, frame, 1), (*site).cache.polymorphic);
    let key = shared.key_for(owner);
    if (*shared_entry(shared, key)).key | WAY_BITS == key | WAY_BITS && (*site).patience > 1 {
        return;
    }
    let (way, cache) = resolve((*site).opcode, owner, name_at(site, frame));
    if cache.version != 0 {
        let key = shared.key_for(owner);
        *shared_entry(shared, key) = SharedEntry { key: key & !WAY_BITS | (way as u64) << WAY_SHIFT, cache };
    }
}

/// Its type can never gain or lose `__get__` or `__set__`.
unsafe fn has_fixed_type(object: *mut PyObject) -> bool {
    !PyType_HasFeature(Py_TYPE(object), TypeFlags::HEAPTYPE) && !PyModule_Check(object)
}

/// A lookup on this class runs no `__eq__`, so the program cannot tell that one was made for a plan.
pub(super) unsafe fn has_only_str_names(ty: *mut PyTypeObject) -> bool {
    !(*ty).tp_mro.is_null()
        && types_in((*ty).tp_mro).iter().all(|&class| _PyDict_HasOnlyStringKeys((*class).tp_dict) != 0)
}

pub(super) unsafe fn resolve(opcode: u8, owner: *mut PyObject, name: *mut PyObject) -> (Way, AttributeCache) {
    let ty = Py_TYPE(owner);
    let may_look = has_only_str_names(ty);
    let object = if may_look { _PyType_Lookup(ty, name) } else { null_mut() };
    let mut cache = AttributeCache {
        version: if may_look { (*ty).tp_version_tag } else { 0 },
        index: 0,
        dict_word: 0,
        keys: null_mut(),
        object,
    };
    let way = match opcode {
        _ if cache.version == 0 || !PyUnicode_CheckExact(name) || PyUnicode_CHECK_INTERNED(name) == 0 => None,
        op::STORE_ATTR => resolve_store(&mut cache, owner, name),
        op::LOAD_ATTR if (*ty).tp_getattro == Some(type_getattro) && is_data_descriptor(object) => {
            resolve_data_descriptor(&mut cache, ty, true)
        }
        _ if (*ty).tp_getattro == Some(type_getattro) || PyType_Check(owner) && has_only_a_fallback_hook(ty) => {
            resolve_on_class(&mut cache, opcode, owner.cast(), name)
        }
        _ => resolve_load(&mut cache, opcode, owner, name),
    };
    (way.unwrap_or(Way::Unknown), cache)
}

/// The class has `__getattr__` but no `__getattribute__` of its own, so attributes that exist are found as usual.
unsafe fn has_only_a_fallback_hook(ty: *mut PyTypeObject) -> bool {
    let usual =
        if PyType_HasFeature(ty, TypeFlags::TYPE_SUBCLASS) { &raw mut PyType_Type } else { &raw mut PyBaseObject_Type };
    (*ty).tp_getattro == Some(slot_tp_getattr_hook)
        && _PyType_Lookup(ty, id!("__getattribute__")) == _PyType_Lookup(usual, id!("__getattribute__"))
}

unsafe fn resolve_field(cache: &mut AttributeCache, ty: *mut PyTypeObject, writing: bool) -> Option<Way> {
    let descriptor = cache.object.cast::<PyMemberDescrObject>();
    require(
        Py_TYPE(descriptor) == &raw mut PyMemberDescr_Type && PyType_IsSubtype(ty, (*descriptor).d_common.d_type) != 0,
    )?;
    let PyMemberDef { r#type, offset, flags, .. } = *(*descriptor).d_member;
    require(matches!(r#type, T_OBJECT | T_OBJECT_EX) && offset % 8 == 0 && !(writing && flags & READONLY != 0))?;
    cache.index = (offset / 8).try_into().ok()?;
    Some(Way::Field)
}

/// Notes where instances keep their dict, and gives this one's: NULL if it has none, `None` if the place varies.
unsafe fn locate_dict(cache: &mut AttributeCache, owner: *mut PyObject) -> Option<*mut PyDictObject> {
    let ty = Py_TYPE(owner);
    require((*ty).tp_dictoffset % 8 == 0)?;
    cache.dict_word = ((*ty).tp_dictoffset / 8).try_into().ok()?;
    let dict = if cache.dict_word == 0 { null_mut() } else { instance_dict(owner, cache) };
    let shared = if PyType_HasFeature(ty, TypeFlags::HEAPTYPE) {
        (*ty.cast::<PyHeapTypeObject>()).ht_cached_keys
    } else {
        null_mut()
    };
    if dict.is_null() || (*dict).ma_keys == shared {
        cache.keys = shared;
    }
    Some(dict)
}

unsafe fn resolve_value(cache: &mut AttributeCache, dict: *mut PyDictObject, name: *mut PyObject) -> Option<Way> {
    let (keys, way) = if cache.keys.is_null() {
        ((*dict.check().ok()?).ma_keys, Way::OwnValue)
    } else {
        (cache.keys, Way::SharedValue)
    };
    cache.index = entry_index(keys, name)?.try_into().ok()?;
    cache.object = name;
    Some(way)
}

unsafe fn is_data_descriptor(attribute: *mut PyObject) -> bool {
    descriptor_getter(attribute).is_some() && PyDescr_IsData(attribute)
}

unsafe fn resolve_data_descriptor(cache: &mut AttributeCache, ty: *mut PyTypeObject, may_call: bool) -> Option<Way> {
    let descriptor = cache.object;
    resolve_field(cache, ty, false).or_else(|| {
        require(may_call && has_fixed_type(descriptor))?;
        let getter = || (*descriptor.cast::<PropertyObject>()).prop_get;
        let runs_python =
            Py_TYPE(descriptor) == &raw mut PyProperty_Type && !getter().is_null() && PyFunction_Check(getter());
        Some(if runs_python { Way::Property } else { Way::Descriptor })
    })
}

unsafe fn resolve_load(
    cache: &mut AttributeCache,
    opcode: u8,
    owner: *mut PyObject,
    name: *mut PyObject,
) -> Option<Way> {
    let (ty, attribute) = (Py_TYPE(owner), cache.object);
    let is_generic = (*ty).tp_getattro == Some(PyObject_GenericGetAttr);
    require(is_generic || (*ty).tp_getattro == Some(module_getattro) || has_only_a_fallback_hook(ty))?;
    if is_data_descriptor(attribute) {
        // Its getter can raise AttributeError, which a fallback would have to catch.
        return resolve_data_descriptor(cache, ty, is_generic && opcode == op::LOAD_ATTR);
    }

    let dict = locate_dict(cache, owner)?;
    if !dict.is_null() && !peek_str_key(dict, name).is_null() {
        require(attribute.is_null() || has_fixed_type(attribute))?;
        return resolve_value(cache, dict, name);
    }
    attribute.check().ok()?;
    // Shared keys that lack the name prove that no instance has it, for as long as none is added.
    match cache.keys.check() {
        Ok(keys) if peek_str_index(keys, name) == DKIX_EMPTY => cache.index = (*keys).dk_nentries.try_into().ok()?,
        _ => cache.keys = null_mut(),
    }
    let is_method = PyFunction_Check(attribute) || Py_TYPE(attribute) == &raw mut PyMethodDescr_Type;
    match descriptor_getter(attribute) {
        None => Some(Way::ClassValue),
        Some(_) if opcode == op::LOAD_ATTR => {
            (is_method && is_generic || PyFunction_Check(attribute)).then_some(Way::Descriptor)
        }
        Some(_) if !is_method => None,
        Some(_) if cache.dict_word == 0 => Some(Way::MethodWithoutDict),
        Some(_) => Some(if cache.keys.is_null() { Way::MethodOverOwnKeys } else { Way::MethodOverSharedKeys }),
    }
}

unsafe fn resolve_on_class(
    cache: &mut AttributeCache,
    opcode: u8,
    class: *mut PyTypeObject,
    name: *mut PyObject,
) -> Option<Way> {
    let on_metaclass = cache.object;
    require(on_metaclass.is_null() || has_fixed_type(on_metaclass) && !PyDescr_IsData(on_metaclass))?;
    require(has_only_str_names(class))?;
    cache.object = _PyType_Lookup(class, name).check().ok()?;
    cache.keys = std::ptr::without_provenance_mut::<PyDictKeysObject>((*class).tp_version_tag as usize).check().ok()?;
    if Py_TYPE(cache.object) == &raw mut PyClassMethod_Type {
        return (opcode == op::LOAD_METHOD).then_some(Way::ClassMethod);
    }
    value_through_class(cache.object).map(|_| Way::OfClass)
}

unsafe fn resolve_store(cache: &mut AttributeCache, owner: *mut PyObject, name: *mut PyObject) -> Option<Way> {
    let (ty, attribute) = (Py_TYPE(owner), cache.object);
    require((*ty).tp_setattro == Some(PyObject_GenericSetAttr) && (attribute.is_null() || has_fixed_type(attribute)))?;
    if !attribute.is_null() && PyDescr_IsData(attribute) {
        return resolve_field(cache, ty, true);
    }
    let dict = locate_dict(cache, owner)?;
    require(cache.dict_word != 0)?;
    resolve_value(cache, dict, name).or_else(|| {
        // A name that is new to a dict of its own is inserted by the handler's slow path.
        cache.object = name;
        cache.keys.is_null().then_some(Way::OwnValue)
    })
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    let (name, previous) = (name_at(site, frame), (*site).cache.attribute);
    let (way, cache) = resolve((*site).opcode, *stack(site, frame, 1), name);
    let saw_another_type = history.plan.is_some() && history.specializations >= 2 && previous.version != cache.version;
    let needs_any_way = (*site).opcode != op::STORE_ATTR && history.has_missed_often() && way != Way::Unknown;
    if !saw_another_type && !needs_any_way || matches!(way, Way::OfClass | Way::ClassMethod) {
        (*site).cache.attribute = cache;
        return install::<Monomorphic>(site, way, plan(describe_way(way), "the type's version tag"));
    }
    // Where the version tag was, the key has zeros, so the site stays polymorphic.
    const KNOWN: &str = "the shared cache knows this type's version tag";
    if needs_any_way {
        (*site).cache.polymorphic = SharedKey::new((*site).opcode, name, Way::Unknown, &cache);
        return install_any_way(site, plan("go the way that suits the type", KNOWN));
    }
    (*site).cache.polymorphic = SharedKey::new((*site).opcode, name, way, &cache);
    install::<Polymorphic>(site, way, plan(describe_way(way), KNOWN))
}

fn describe_way(way: Way) -> &'static str {
    match way {
        Way::Unknown => "look the attribute up",
        Way::Field => "use a field of the instance",
        Way::SharedValue => "use a value of the instance dict, by its place in the shared keys",
        Way::OwnValue => "use an entry of the dict, if it still has this name",
        Way::MethodWithoutDict => "push the method unbound",
        Way::MethodOverSharedKeys => "push the method unbound, if the shared keys have not grown",
        Way::MethodOverOwnKeys => "push the method unbound, if the instance dict lacks its name",
        Way::ClassValue => "push the class attribute, if the instance dict lacks its name",
        Way::Descriptor => "call the descriptor",
        Way::Property => "call the property's getter in the loop",
        Way::OfClass => "push the class attribute, if the class's version tag stands too",
        Way::ClassMethod => "push the class method unbound, if the class's version tag stands too",
    }
}
