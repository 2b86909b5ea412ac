//! Heap types that C describes by numbered slots (Objects/typeobject.c, Include/typeslots.h).

use std::mem::offset_of;

use super::layout::best_base;
use super::slotdefs::slotptr;
use super::*;

macro_rules! slot_offsets {
    ($($table:ident: $($slot:ident)*;)*) => { [$($(offset_of!(PyHeapTypeObject, $table.$slot) as c_int,)*)*] };
}

/// Where each numbered slot is in a heap type, from number 1 on.
const SLOT_OFFSETS: [c_int; 80] = slot_offsets! {
    as_buffer: bf_getbuffer bf_releasebuffer;
    as_mapping: mp_ass_subscript mp_length mp_subscript;
    as_number: nb_absolute nb_add nb_and nb_bool nb_divmod nb_float nb_floor_divide nb_index nb_inplace_add
        nb_inplace_and nb_inplace_floor_divide nb_inplace_lshift nb_inplace_multiply nb_inplace_or nb_inplace_power
        nb_inplace_remainder nb_inplace_rshift nb_inplace_subtract nb_inplace_true_divide nb_inplace_xor nb_int
        nb_invert nb_lshift nb_multiply nb_negative nb_or nb_positive nb_power nb_remainder nb_rshift nb_subtract
        nb_true_divide nb_xor;
    as_sequence: sq_ass_item sq_concat sq_contains sq_inplace_concat sq_inplace_repeat sq_item sq_length sq_repeat;
    ht_type: tp_alloc tp_base tp_bases tp_call tp_clear tp_dealloc tp_del tp_descr_get tp_descr_set tp_doc tp_getattr
        tp_getattro tp_hash tp_init tp_is_gc tp_iter tp_iternext tp_methods tp_new tp_repr tp_richcompare tp_setattr
        tp_setattro tp_str tp_traverse tp_members tp_getset tp_free;
    as_number: nb_matrix_multiply nb_inplace_matrix_multiply;
    as_async: am_await am_aiter am_anext;
    ht_type: tp_finalize;
};

const Py_tp_base: c_int = 48;
const Py_tp_bases: c_int = 49;
const Py_tp_doc: c_int = 56;

unsafe fn numbered_slot(ty: *mut PyTypeObject, number: c_int) -> Option<*mut *mut c_void> {
    SLOT_OFFSETS.get((number as usize).wrapping_sub(1)).map(|&offset| slotptr(ty, offset))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_GetSlot(ty: *mut PyTypeObject, number: c_int) -> *mut c_void {
    if !is_heap_type(ty) || number < 0 {
        return bad_internal_call();
    }
    numbered_slot(ty, number).filter(|slot| !slot.is_null()).map_or(null_mut(), |slot| *slot)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_FromSpec(spec: *mut PyType_Spec) -> *mut PyObject {
    PyType_FromSpecWithBases(spec, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_FromSpecWithBases(spec: *mut PyType_Spec, bases: *mut PyObject) -> *mut PyObject {
    type_from_spec(*spec, bases).into_c()
}

unsafe fn type_from_spec(spec: PyType_Spec, bases: *mut PyObject) -> PyResult {
    if spec.name.is_null() {
        return raise!(PyExc_SystemError, "Type spec does not define the name field.");
    }
    let slots = || (0..).map(|index| *spec.slots.add(index)).take_while(|slot| slot.slot != 0);
    let given = |number| slots().filter(|slot| slot.slot == number).last().map(|slot| slot.pfunc);
    let bases = match Owned::new_ref_or_none(bases).or_else(|| Owned::new_ref_or_none(given(Py_tp_bases)?)) {
        Some(bases) if PyTuple_Check(*bases) && Py_SIZE(*bases) > 0 => bases,
        Some(_) => return bad_internal_call(),
        None => (given(Py_tp_base).unwrap_or((&raw mut PyBaseObject_Type).cast()),).into_py()?,
    };
    let base = best_base(*bases)?;

    let class = allocate_heap_type(&raw mut PyType_Type, 0, TypeFlags::from_bits_retain(spec.flags.into()))?;
    let (ty, heap) = (class.cast::<PyTypeObject>(), class.cast::<PyHeapTypeObject>());
    (*ty).tp_name = spec.name;
    (*heap).ht_name = PyUnicode_FromString(_PyType_Name(ty)).check()?;
    (*heap).ht_qualname = Py_NewRef((*heap).ht_name);
    (*ty).tp_bases = bases.into_raw();
    (*ty).tp_base = Py_NewRef(base);
    (*ty).tp_basicsize = spec.basicsize as Py_ssize_t;
    (*ty).tp_itemsize = spec.itemsize as Py_ssize_t;
    for PyType_Slot { slot, pfunc } in slots() {
        match (slot, numbered_slot(ty, slot)) {
            (_, None) => return raise!(PyExc_RuntimeError, "invalid slot offset"),
            (Py_tp_base | Py_tp_bases, _) => {}
            (Py_tp_doc, _) => (*ty).tp_doc = copy_doc(split_internal_doc(spec.name, pfunc.cast()).1)?,
            (_, Some(place)) => *place = pfunc,
        }
    }
    // An inherited deallocator would not release the instance's reference to its heap type.
    (*ty).tp_dealloc = (*ty).tp_dealloc.or(Some(subtype_dealloc));
    PyType_Ready(ty).check()?;
    share_instance_keys(ty);

    match _PyType_Name(ty).offset_from(spec.name) {
        0 => warn(
            PyExc_DeprecationWarning,
            format_args!("builtin type {:.200} has no __module__ attribute", name_of(ty)),
        )?,
        past_dot => {
            dict_put((*ty).tp_dict, "__module__", PyUnicode_FromStringAndSize(spec.name, past_dot - 1).owned())?
        }
    }
    PyType_Modified(ty);
    Ok(class)
}
