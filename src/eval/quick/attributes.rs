//! Loading and storing attributes, by the ways that [`attribute_plans`](super::attribute_plans) works out.

use std::marker::PhantomData;

use super::attribute_plans::{AttributeCache, Way, learn, shared_entry};
use super::branches::{branch, plain_truth};
use super::generic::{miss, next_after_call, push_call_result, raise_at};
use super::globals::{replace_dict_value, value_in_entry};
use super::operands::*;
use super::sites::{Family, Specialization};
use super::*;

/// How a site finds the cache for an owner's type.
pub(super) trait Guard {
    unsafe fn cache<'a>(site: Ip, owner: *mut PyObject) -> Option<&'a AttributeCache>;
    unsafe fn failed(site: Ip, frame: Frame) -> Step;

    #[inline(always)]
    unsafe fn index(_site: Ip, cache: &AttributeCache) -> u16 {
        cache.index
    }
}

pub(super) struct Monomorphic;
pub(super) struct Polymorphic;

impl Guard for Monomorphic {
    #[inline(always)]
    unsafe fn cache<'a>(site: Ip, owner: *mut PyObject) -> Option<&'a AttributeCache> {
        Some(&(*site).cache.attribute).filter(|cache| cache.version == (*Py_TYPE(owner)).tp_version_tag)
    }

    #[inline(always)]
    unsafe fn failed(site: Ip, frame: Frame) -> Step {
        miss(site, frame)
    }
}

impl Guard for Polymorphic {
    #[inline(always)]
    unsafe fn cache<'a>(site: Ip, owner: *mut PyObject) -> Option<&'a AttributeCache> {
        let key = (*site).cache.polymorphic.key_for(owner);
        let entry = &*shared_entry((*site).cache.polymorphic, key);
        (entry.key == key).then_some(&entry.cache)
    }

    #[inline(always)]
    unsafe fn failed(site: Ip, frame: Frame) -> Step {
        learn_and_miss(site, frame)
    }

    /// A predicted branch does not wait for the shared entry to arrive, as an address would. Volatile keeps it a branch.
    #[inline(always)]
    unsafe fn index(site: Ip, cache: &AttributeCache) -> u16 {
        let usual = &raw const (*site).cache.polymorphic.usual_index;
        if cache.index == *usual {
            return usual.read_volatile();
        }
        std::hint::cold_path();
        cache.index
    }
}

#[inline(never)]
unsafe extern "C" fn learn_and_miss(site: Ip, frame: Frame) -> Step {
    learn(site, frame);
    miss(site, frame)
}

#[inline(always)]
pub(super) unsafe fn word_of(owner: *mut PyObject, index: impl Into<usize>) -> Slot {
    owner.cast::<*mut PyObject>().add(index.into())
}

#[inline(always)]
pub(super) unsafe fn instance_dict(owner: *mut PyObject, cache: &AttributeCache) -> *mut PyDictObject {
    // A branch, for the same reason as in `Polymorphic::index`.
    const WORD_AFTER_HEADER: u16 = 2;
    if cache.dict_word == WORD_AFTER_HEADER {
        return word_of(owner, WORD_AFTER_HEADER).read_volatile().cast();
    }
    std::hint::cold_path();
    (*word_of(owner, cache.dict_word)).cast()
}

#[inline(always)]
pub(super) unsafe fn shared_value<G: Guard>(site: Ip, dict: *mut PyDictObject, cache: &AttributeCache) -> Option<Slot> {
    if dict.is_null() || (*dict).ma_keys != cache.keys {
        std::hint::cold_path();
        return None;
    }
    Some((*dict).ma_values.add(G::index(site, cache).into()))
}

#[inline(always)]
unsafe fn shared_keys_lack_name(owner: *mut PyObject, cache: &AttributeCache) -> bool {
    let dict = instance_dict(owner, cache);
    dict.is_null() || (*dict).ma_keys == cache.keys && (*cache.keys).dk_nentries == cache.index as Py_ssize_t
}

#[inline(always)]
unsafe fn instance_lacks_name(owner: *mut PyObject, cache: &AttributeCache, site: Ip, frame: Frame) -> bool {
    cache.dict_word == 0
        || shared_keys_lack_name(owner, cache)
        || peek_small_dict(instance_dict(owner, cache), name_at(site, frame)).is_null()
}

/// What reading a class attribute from the class gives, borrowed, if no code has to run.
#[inline(always)]
pub(super) unsafe fn value_through_class(attribute: *mut PyObject) -> Option<*mut PyObject> {
    let ty = Py_TYPE(attribute);
    if (*ty).tp_descr_get.is_none()
        || [&raw mut PyFunction_Type, &raw mut PyMethodDescr_Type, &raw mut PyWrapperDescr_Type].contains(&ty)
    {
        return Some(attribute);
    }
    require(ty == &raw mut PyStaticMethod_Type)?;
    (*attribute.cast::<CallableWrapper>()).callable.check().ok()
}

// A `Way` as a const parameter.
const FIELD: u8 = Way::Field as u8;
const SHARED_VALUE: u8 = Way::SharedValue as u8;
const OWN_VALUE: u8 = Way::OwnValue as u8;
const METHOD_WITHOUT_DICT: u8 = Way::MethodWithoutDict as u8;
const METHOD_OVER_SHARED_KEYS: u8 = Way::MethodOverSharedKeys as u8;
const METHOD_OVER_OWN_KEYS: u8 = Way::MethodOverOwnKeys as u8;
const CLASS_VALUE: u8 = Way::ClassValue as u8;
const OF_CLASS: u8 = Way::OfClass as u8;
const CLASS_METHOD: u8 = Way::ClassMethod as u8;

/// The attribute, borrowed; for a method, its function. NULL if this way does not lead to it.
#[inline(always)]
unsafe fn find<G: Guard>(
    way: Way,
    owner: *mut PyObject,
    cache: &AttributeCache,
    site: Ip,
    frame: Frame,
) -> *mut PyObject {
    let class_is_unchanged = || (*owner.cast::<PyTypeObject>()).tp_version_tag as usize == cache.keys.addr();
    let class_attribute = || std::ptr::NonNull::new_unchecked(cache.object).as_ptr();
    match way {
        Way::Field => *word_of(owner, G::index(site, cache)),
        Way::SharedValue => {
            shared_value::<G>(site, instance_dict(owner, cache), cache).map_or(null_mut(), |place| *place)
        }
        Way::OwnValue => own_value(instance_dict(owner, cache), cache),
        Way::MethodWithoutDict => class_attribute(),
        Way::MethodOverSharedKeys if shared_keys_lack_name(owner, cache) => class_attribute(),
        Way::MethodOverOwnKeys if instance_lacks_name(owner, cache, site, frame) => class_attribute(),
        Way::ClassValue
            if (*Py_TYPE(cache.object)).tp_descr_get.is_none() && instance_lacks_name(owner, cache, site, frame) =>
        {
            class_attribute()
        }
        Way::OfClass if class_is_unchanged() => value_through_class(cache.object).unwrap_or_default(),
        Way::ClassMethod if class_is_unchanged() => (*cache.object.cast::<CallableWrapper>()).callable,
        _ => null_mut(),
    }
}

#[inline(always)]
unsafe fn own_value(dict: *mut PyDictObject, cache: &AttributeCache) -> *mut PyObject {
    if dict.is_null() {
        return null_mut();
    }
    match value_in_entry(dict, cache.object, cache.index.into()) {
        Some(place) => *place,
        None => Some(peek_small_dict(dict, cache.object)).filter(|&value| value != UNDECIDED).unwrap_or_default(),
    }
}

/// What becomes of a value that LOAD_ATTR has found.
type Use = u8;
const PUSHED: Use = 0;
const STORED: Use = 1;
const TESTED: Use = 2;
/// `is None` and a branch; and `is not None`.
const NONE_TESTED: Use = 3;
const NOT_NONE_TESTED: Use = 4;

unsafe fn use_after(site: Ip) -> Use {
    let branches = |ip: Ip| matches!((*ip).opcode, op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE);
    let compares_with_none = || {
        (*site.add(1)).cache.constant.object == Py_None()
            && (*site.add(2)).opcode == op::COMPARE_OP
            && branches(site.add(3))
    };
    match (*site.add(1)).opcode {
        op::STORE_FAST => STORED,
        op::LOAD_CONST if compares_with_none() && u32::from((*site.add(2)).arg) == op::PyCmp_IS => NONE_TESTED,
        op::LOAD_CONST if compares_with_none() && u32::from((*site.add(2)).arg) == op::PyCmp_IS_NOT => NOT_NONE_TESTED,
        _ if branches(site.add(1)) => TESTED,
        _ => PUSHED,
    }
}

/// With any use but `PUSHED`, the owner is a local variable.
unsafe extern "C" fn load<G: Guard, S: Source, const OPCODE: u8, const WAY: u8, const USE: Use>(
    ip: Ip,
    frame: Frame,
) -> Step {
    let site = ip.add(S::LOADS);
    let operand = Operand::<S>::of(site, frame);
    macro_rules! failed {
        () => {
            if S::LOADS == 0 { G::failed(site, frame) } else { guard_failed::<Stack, S>(ip, frame) }
        };
    }
    let Some(owner) = operand.boxed() else { return failed!() };
    let Some(cache) = G::cache(site, owner) else { return failed!() };
    let found = find::<G>(Way::numbered(WAY), owner, cache, site, frame);
    if found.is_null() {
        return failed!();
    }
    match USE {
        STORED => {
            Done(site.add(2), [NOTHING, NOTHING, local(site.add(1), frame).replace(Py_NewRef(found))]).go(site, frame)
        }
        TESTED => {
            let Some(truth) = plain_truth(found) else { return failed!() };
            branch(site.add(1), frame, truth, [NOTHING; 3])
        }
        NONE_TESTED | NOT_NONE_TESTED => {
            branch(site.add(3), frame, (found == Py_None()) == (USE == NONE_TESTED), [NOTHING; 3])
        }
        _ => push_found::<S, OPCODE>(site, frame, operand, Way::numbered(WAY), found),
    }
}

#[inline(always)]
unsafe fn push_found<S: Source, const OPCODE: u8>(
    site: Ip,
    frame: Frame,
    owner: Operand<S>,
    way: Way,
    found: *mut PyObject,
) -> Step {
    let place = owner.place;
    if OPCODE != op::LOAD_METHOD {
        *place = Py_NewRef(found);
    } else if way.leaves_unbound() {
        (*place, *place.add(1)) = (Py_NewRef(found), owner.into_owned());
        return next(site.add(1), frame);
    } else {
        (*place, *place.add(1)) = (null_mut(), Py_NewRef(found));
    }
    Done(site.add(1), [owner.spent(), NOTHING, NOTHING]).go(site, frame)
}

/// For a site whose types do not agree on the way.
unsafe extern "C" fn load_any_way<const OPCODE: u8>(ip: Ip, frame: Frame) -> Step {
    let (operand, owner, shared) = (Operand::<Stack>::of(ip, frame), *stack(ip, frame, 1), (*ip).cache.polymorphic);
    let entry = &*shared_entry(shared, shared.key_for(owner));
    let (way, cache) = (entry.way_for(shared.key_for(owner)).unwrap_or(Way::Unknown), &entry.cache);
    // This instance may have left the shared keys.
    let way = if way == Way::MethodOverSharedKeys { Way::MethodOverOwnKeys } else { way };
    let mut found = find::<Monomorphic>(way, owner, cache, ip, frame);
    if found.is_null() && matches!(way, Way::SharedValue | Way::OwnValue | Way::ClassValue) {
        found = peek_plain_attribute(owner, name_at(ip, frame));
    }
    match way {
        _ if !found.is_null() => push_found::<Stack, OPCODE>(ip, frame, operand, way, found),
        Way::Descriptor => call_descriptor::<Polymorphic>(ip, frame, Some(cache)),
        Way::Property => call_getter::<Polymorphic>(ip, frame, Some(cache)),
        _ => learn_and_miss(ip, frame),
    }
}

/// For a class that gives a default to a name which only some of its instances set. Borrowed, or NULL.
#[inline(never)]
unsafe extern "C" fn peek_plain_attribute(owner: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let default = _PyType_Lookup(Py_TYPE(owner), name);
    let Ok(place) = _PyObject_GetDictPtr(owner).check() else { return null_mut() };
    match (*place).check().map_or(null_mut(), |dict| peek_str_key(dict.cast(), name)) {
        own if own == UNDECIDED || descriptor_getter(default).is_some() => null_mut(),
        own if own.is_null() => default,
        own => own,
    }
}

unsafe extern "C" fn load_through_descriptor<G: Guard>(ip: Ip, frame: Frame) -> Step {
    call_descriptor::<G>(ip, frame, G::cache(ip, *stack(ip, frame, 1)))
}

#[inline(always)]
unsafe fn call_descriptor<G: Guard>(ip: Ip, frame: Frame, cache: Option<&AttributeCache>) -> Step {
    let owner = *stack(ip, frame, 1);
    let Some(cache) = cache.filter(|cache| instance_lacks_name(owner, cache, ip, frame)) else {
        return G::failed(ip, frame);
    };
    publish_position(ip, frame);
    let descriptor = Py_NewRef(cache.object);
    let value = (*Py_TYPE(descriptor)).tp_descr_get.unwrap_unchecked()(descriptor, owner, Py_TYPE(owner).cast());
    Py_DECREF(descriptor);
    Py_DECREF(owner);
    push_call_result(ip, frame, value)
}

unsafe extern "C" fn load_property<G: Guard>(ip: Ip, frame: Frame) -> Step {
    call_getter::<G>(ip, frame, G::cache(ip, *stack(ip, frame, 1)))
}

#[inline(always)]
unsafe fn call_getter<G: Guard>(ip: Ip, frame: Frame, cache: Option<&AttributeCache>) -> Step {
    match cache.map(|cache| (*cache.object.cast::<PropertyObject>()).prop_get) {
        Some(getter) if !getter.is_null() && PyFunction_Check(getter) => calls::call_on_operands(ip, frame, getter, 1),
        _ => G::failed(ip, frame),
    }
}

unsafe extern "C" fn store<G: Guard, A: Source, B: Source, const WAY: u8>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(A::LOADS + B::LOADS);
    let (value, operand) = operands::<A, B>(site, frame);
    let found = value.boxed().and(operand.boxed()).and_then(|owner| Some((owner, G::cache(site, owner)?)));
    let Some((owner, cache)) = found else {
        return if site == ip { G::failed(site, frame) } else { guard_failed::<A, B>(ip, frame) };
    };
    if WAY == FIELD {
        let value = value.into_owned();
        let old = word_of(owner, cache.index).replace(value);
        return Done(site.add(1), [old, operand.spent(), NOTHING]).go_after_storing(value, site, frame);
    }

    let dict = instance_dict(owner, cache);
    let place = match WAY {
        // Shared keys stay shared only while every instance gets its attributes in the same order.
        SHARED_VALUE => shared_value::<G>(site, dict, cache)
            .filter(|&place| !(*place).is_null() || (*dict).ma_used == cache.index as Py_ssize_t),
        _ => dict
            .check()
            .ok()
            .and_then(|dict| value_in_entry(dict, cache.object, cache.index.into()))
            .filter(|&place| !(*place).is_null()),
    };
    let Some(place) = place else {
        return match () {
            _ if WAY == SHARED_VALUE && dict.is_null() => {
                give_dict_and_retry(ip, frame, site, word_of(owner, cache.dict_word), cache.keys)
            }
            _ if site != ip => guard_failed::<A, B>(ip, frame),
            _ if WAY == SHARED_VALUE => G::failed(site, frame),
            _ => insert(site, frame, word_of(owner, cache.dict_word)),
        };
    };
    let value = value.into_owned();
    let old = replace_dict_value(dict, place, value);
    if old.is_null() {
        (*dict).ma_used += 1;
    }
    Done(site.add(1), [old, operand.spent(), NOTHING]).go_after_storing(value, site, frame)
}

/// An instance gets its dict with its first attribute.
#[inline(never)]
unsafe extern "C" fn give_dict_and_retry(
    ip: Ip,
    frame: Frame,
    site: Ip,
    place: Slot,
    keys: *mut PyDictKeysObject,
) -> Step {
    publish_position(site, frame);
    if !give_dict(place, keys) {
        return raise_at(site, frame, stack(ip, frame, 0));
    }
    next(ip, frame)
}

#[inline(never)]
unsafe extern "C" fn give_dict(place: Slot, keys: *mut PyDictKeysObject) -> bool {
    (*keys).dk_refcnt += 1;
    let dict = new_dict_with_shared_keys(keys);
    // The allocation may have run a finalizer that got there first.
    if (*place).is_null() {
        *place = dict
    } else {
        Py_XDECREF(dict)
    }
    !dict.is_null()
}

#[inline(never)]
unsafe extern "C" fn insert(site: Ip, frame: Frame, dict_place: Slot) -> Step {
    publish_position(site, frame);
    let (value, owner) = (*stack(site, frame, 2), *stack(site, frame, 1));
    let status = set_in_instance_dict(owner, dict_place, name_at(site, frame), value);
    Py_DECREF(value);
    Py_DECREF(owner);
    if status < 0 { raise_at(site, frame, stack(site, frame, 2)) } else { next_after_call(site, frame) }
}

#[inline(never)]
unsafe extern "C" fn set_in_instance_dict(
    owner: *mut PyObject,
    dict_place: Slot,
    name: *mut PyObject,
    value: *mut PyObject,
) -> c_int {
    _PyObjectDict_SetItem(Py_TYPE(owner), dict_place, name, value)
}

struct Storing<G, const WAY: u8>(PhantomData<G>);

impl<G: Guard, const WAY: u8> Family for Storing<G, WAY> {
    fn handler<A: Source, B: Source>() -> Handler {
        store::<G, A, B, WAY>
    }
}

unsafe fn loading<G: Guard, const OPCODE: u8, const WAY: u8>(site: Ip, plan: Plan) -> Option<Specialization> {
    plan.fusing_one(site, load::<G, Stack, OPCODE, WAY, PUSHED>, load::<G, Local, OPCODE, WAY, PUSHED>)
}

/// [`loading`], fused with what follows as well.
unsafe fn loading_value<G: Guard, const WAY: u8>(site: Ip, plan: Plan) -> Option<Specialization> {
    const LOAD_ATTR: u8 = op::LOAD_ATTR;
    let fused: Handler = match ((*site.sub(1)).opcode, use_after(site)) {
        (op::DUP_TOP, _) => load::<G, Duplicate<1>, LOAD_ATTR, WAY, PUSHED>,
        (op::LOAD_FAST, STORED) => load::<G, Local, LOAD_ATTR, WAY, STORED>,
        (op::LOAD_FAST, TESTED) => load::<G, Local, LOAD_ATTR, WAY, TESTED>,
        (op::LOAD_FAST, NONE_TESTED) => load::<G, Local, LOAD_ATTR, WAY, NONE_TESTED>,
        (op::LOAD_FAST, NOT_NONE_TESTED) => load::<G, Local, LOAD_ATTR, WAY, NOT_NONE_TESTED>,
        _ => return loading::<G, LOAD_ATTR, WAY>(site, plan),
    };
    Some(Specialization { plan, handler: load::<G, Stack, LOAD_ATTR, WAY, PUSHED>, fused: Some((1, fused)) })
}

pub(super) unsafe fn install<G: Guard>(site: Ip, way: Way, plan: Plan) -> Option<Specialization> {
    macro_rules! loads {
        ($opcode:path: $($way:ident),*) => {
            match way as u8 {
                $($way => loading::<G, { $opcode }, $way>(site, plan),)*
                _ => None,
            }
        };
    }
    match ((*site).opcode, way) {
        (op::STORE_ATTR, Way::Field) => plan.fusing_two::<Storing<G, FIELD>>(site),
        (op::STORE_ATTR, Way::SharedValue) => plan.fusing_two::<Storing<G, SHARED_VALUE>>(site),
        (op::STORE_ATTR, Way::OwnValue) => plan.fusing_two::<Storing<G, OWN_VALUE>>(site),
        (op::LOAD_ATTR, Way::Field) => loading_value::<G, FIELD>(site, plan),
        (op::LOAD_ATTR, Way::SharedValue) => loading_value::<G, SHARED_VALUE>(site, plan),
        (op::LOAD_ATTR, Way::OwnValue) => loading_value::<G, OWN_VALUE>(site, plan),
        (op::LOAD_ATTR, Way::Descriptor) => plan.on_stack(load_through_descriptor::<G>),
        (op::LOAD_ATTR, Way::Property) => plan.on_stack(load_property::<G>),
        (op::LOAD_ATTR, _) => loads!(op::LOAD_ATTR: CLASS_VALUE, OF_CLASS),
        (op::LOAD_METHOD, _) => {
            loads!(op::LOAD_METHOD: FIELD, SHARED_VALUE, OWN_VALUE, CLASS_VALUE, OF_CLASS, CLASS_METHOD,
            METHOD_WITHOUT_DICT, METHOD_OVER_SHARED_KEYS, METHOD_OVER_OWN_KEYS)
        }
        _ => None,
    }
}

pub(super) unsafe fn install_any_way(site: Ip, plan: Plan) -> Option<Specialization> {
    let is_method = (*site).opcode == op::LOAD_METHOD;
    plan.on_stack(if is_method { load_any_way::<{ op::LOAD_METHOD }> } else { load_any_way::<{ op::LOAD_ATTR }> })
}
