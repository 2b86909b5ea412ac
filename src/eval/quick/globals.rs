//! Global and built-in names.

use super::generic::{miss, run_generically, specialize_and_run};
use super::operands::*;
use super::sites::{Specialization, plan};
use super::*;

/// Every change to any dict takes a new version, so an equal one means the same dict with the same contents.
#[inline(always)]
unsafe fn version_of(dict: *mut PyObject) -> u64 {
    (*dict.cast::<PyDictObject>()).ma_version_tag
}

unsafe extern "C" fn load_by_version<const IS_BUILTIN: bool>(ip: Ip, frame: Frame) -> Step {
    let GlobalCache { globals_version, builtins_version, value } = (*ip).cache.global;
    if version_of((*frame).f_globals) != globals_version
        || IS_BUILTIN && version_of((*frame).f_builtins) != builtins_version
    {
        return if IS_BUILTIN { refresh_builtin(ip, frame) } else { specialize_and_run(ip, frame) };
    }
    *stack(ip, frame, 0) = Py_NewRef(value);
    next(ip.add(1), frame)
}

/// Programs that assign to globals in their loops come here often, so it is no more than two lookups.
#[inline(never)]
unsafe extern "C" fn refresh_builtin(ip: Ip, frame: Frame) -> Step {
    if cache_builtin(ip, frame).is_some() { next(ip, frame) } else { miss(ip, frame) }
}

#[inline(always)]
unsafe fn cache_builtin(site: Ip, frame: Frame) -> Option<()> {
    let (globals, builtins, name) = ((*frame).f_globals, (*frame).f_builtins, name_at(site, frame));
    require(PyDict_CheckExact(globals) && PyDict_CheckExact(builtins) && peek_str_key(globals.cast(), name).is_null())?;
    let value = peek_str_key(builtins.cast(), name);
    require(!value.is_null() && value != UNDECIDED)?;
    (*site).cache.global =
        GlobalCache { globals_version: version_of(globals), builtins_version: version_of(builtins), value };
    Some(())
}

/// The place of a name's value, if the name is still the key of that entry. It holds NULL if a dict that shares its
/// keys has no such value.
#[inline(always)]
pub(super) unsafe fn value_in_entry(dict: *mut PyDictObject, name: *mut PyObject, index: usize) -> Option<Slot> {
    let keys = (*dict).ma_keys;
    require(index < (*keys).dk_nentries as usize)?;
    let entry = DK_ENTRIES(keys).add(index);
    require((*entry).me_key == name)?;
    Some(if (*dict).ma_values.is_null() { &raw mut (*entry).me_value } else { (*dict).ma_values.add(index) })
}

/// Which entry has this very string as its key.
pub(super) unsafe fn entry_index(keys: *mut PyDictKeysObject, name: *mut PyObject) -> Option<usize> {
    Some(peek_str_index(keys, name) as usize)
        .filter(|&index| index < (*keys).dk_nentries as usize && (*DK_ENTRIES(keys).add(index)).me_key == name)
}

/// Replaces a value that is in a dict already, and returns the old one. Steals `value`.
#[inline(always)]
pub(super) unsafe fn replace_dict_value(dict: *mut PyDictObject, place: Slot, value: *mut PyObject) -> *mut PyObject {
    (*dict).ma_version_tag = next_dict_version();
    if !_PyObject_GC_IS_TRACKED(dict) && PyType_IS_GC(Py_TYPE(value)) && may_be_tracked(value) {
        _PyObject_GC_TRACK(dict);
    }
    place.replace(value)
}

/// `_PyObject_GC_MAY_BE_TRACKED` without a call: of the built-in types only `type` has a `tp_is_gc`, and tracking a
/// dict for the sake of another's instance does no harm.
#[inline(always)]
unsafe fn may_be_tracked(value: *mut PyObject) -> bool {
    match () {
        _ if PyTuple_CheckExact(value) => _PyObject_GC_IS_TRACKED(value),
        _ if PyType_Check(value) => PyType_HasFeature(value.cast(), TypeFlags::HEAPTYPE),
        _ => true,
    }
}

/// At the top level of a module, `*_NAME` means the globals.
#[inline(always)]
unsafe fn global_variable<const BY_NAME: bool>(site: Ip, frame: Frame) -> Option<Slot> {
    let (globals, EntryCache { name, index }) = ((*frame).f_globals, (*site).cache.entry);
    require(PyDict_CheckExact(globals) && (!BY_NAME || (*frame).f_locals == globals))?;
    value_in_entry(globals.cast(), name, index).filter(|&place| !(*place).is_null())
}

unsafe extern "C" fn load_by_entry<const BY_NAME: bool>(ip: Ip, frame: Frame) -> Step {
    guarded::<Stack, Stack>(
        ip,
        frame,
        #[inline(always)]
        |site| {
            *stack(site, frame, 0) = Py_NewRef(*global_variable::<BY_NAME>(site, frame)?);
            Some(Done(site.add(1), [NOTHING; 3]))
        },
    )
}

unsafe extern "C" fn store_by_entry<const BY_NAME: bool>(ip: Ip, frame: Frame) -> Step {
    let Some(variable) = global_variable::<BY_NAME>(ip, frame) else { return miss(ip, frame) };
    let value = *stack(ip, frame, 1);
    let old = replace_dict_value((*frame).f_globals.cast(), variable, value);
    Done(ip.add(1), [old, NOTHING, NOTHING]).go_after_storing(value, ip, frame)
}

unsafe extern "C" fn load_builtin_by_name(ip: Ip, frame: Frame) -> Step {
    if (*frame).f_locals == (*frame).f_globals {
        load_by_version::<true>(ip, frame)
    } else {
        run_generically(ip, frame)
    }
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    const BY_ENTRY: Plan = plan("use an entry of the globals", "the entry still has this name as its key");
    let (globals, name, opcode) = ((*frame).f_globals, name_at(site, frame), (*site).opcode);
    let by_name = matches!(opcode, op::LOAD_NAME | op::STORE_NAME);
    require(PyDict_CheckExact(globals) && (!by_name || (*frame).f_locals == globals))?;
    if matches!(opcode, op::LOAD_GLOBAL | op::LOAD_NAME) && cache_builtin(site, frame).is_some() {
        let handler: Handler = if by_name { load_builtin_by_name } else { load_by_version::<true> };
        return plan("push a remembered built-in", "neither the globals nor the built-ins have changed")
            .on_stack(handler);
    }
    let index = entry_index((*globals.cast::<PyDictObject>()).ma_keys, name)?;
    let value = (*value_in_entry(globals.cast(), name, index)?).check().ok()?;
    if opcode == op::LOAD_GLOBAL && history.specializations < 3 {
        (*site).cache.global = GlobalCache { globals_version: version_of(globals), builtins_version: 0, value };
        return plan("push a remembered global", "the globals have not changed").on_stack(load_by_version::<false>);
    }
    (*site).cache.entry = EntryCache { name, index };
    BY_ENTRY.on_stack(match opcode {
        op::LOAD_GLOBAL => load_by_entry::<false>,
        op::LOAD_NAME => load_by_entry::<true>,
        op::STORE_GLOBAL => store_by_entry::<false>,
        _ => store_by_entry::<true>,
    })
}
