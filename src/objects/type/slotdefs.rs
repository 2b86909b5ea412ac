//! The table that ties each special method to its C slot (Objects/typeobject.c).

use std::mem::{offset_of, transmute};

use super::wrappers::*;
use super::*;

/// A row is `slot: "name"(parameters), slot function, wrapper, what it implements`, with `_` for a function that
/// there is none of. `(..)` takes any arguments and keywords.
macro_rules! slotdefs {
    ($($table:ident { $($slot:ident: $name:literal $(($($parameters:tt)?))?, $function:tt, $wrapper:tt $(, $doc:literal)?;)* })*) => {
        [$($(wrapperbase {
            name: c_text!($name),
            offset: offset_of!(PyHeapTypeObject, $table.$slot) as c_int,
            function: slotdefs!(@address $function),
            wrapper: unsafe { transmute::<*mut c_void, Option<wrapperfunc>>(slotdefs!(@address $wrapper)) },
            doc: c_text!(slotdefs!(@signature $name $(($($parameters)?))?) $(, "Implements ", $doc, ".")?),
            flags: slotdefs!(@flags $($($parameters)?)?),
            name_strobj: null_mut(),
        },)*)*]
    };
    (@address _) => { null_mut() };
    (@address $function:ident) => { $function as *mut c_void };
    (@signature $name:literal) => { "" };
    (@signature $name:literal (..)) => { concat!($name, "($self, /, *args, **kwargs)\n--\n\n") };
    (@signature $name:literal ($($parameters:literal)?)) => { concat!($name, "($self, ", $($parameters, ", ",)? "/)\n--\n\n") };
    (@flags ..) => { PyWrapperFlag_KEYWORDS };
    (@flags $($parameters:literal)?) => { 0 };
}

pub(super) const SLOTDEF_COUNT: usize = 92;

/// In the order of the slots in a heap type. Several names may share a slot, and a name may have two slots, of which
/// the first gives a C type its method. The sequence slots for `+` and `*` have no slot function, because a class's
/// `__add__` and `__mul__` are reached through the number slots.
static mut SLOTDEFS: [wrapperbase; SLOTDEF_COUNT] = slotdefs! {
    ht_type {
        tp_getattr: "__getattribute__", _, _;
        tp_getattr: "__getattr__", _, _;
        tp_setattr: "__setattr__", _, _;
        tp_setattr: "__delattr__", _, _;
        tp_repr: "__repr__"(), slot_tp_repr, wrap_unaryfunc, "repr(self)";
        tp_hash: "__hash__"(), slot_tp_hash, wrap_lenfunc, "hash(self)";
        tp_call: "__call__"(..), slot_tp_call, wrap_call, "self(...)";
        tp_str: "__str__"(), slot_tp_str, wrap_unaryfunc, "str(self)";
        tp_getattro: "__getattribute__"("name"), slot_tp_getattr_hook, wrap_binaryfunc, "self.name";
        tp_getattro: "__getattr__", slot_tp_getattr_hook, _;
        tp_setattro: "__setattr__"("name, value"), slot_tp_setattro, wrap_setattr, "self.name = value";
        tp_setattro: "__delattr__"("name"), slot_tp_setattro, wrap_delattr, "del self.name";
        tp_richcompare: "__lt__"("value"), slot_tp_richcompare, richcmp_lt, "self < value";
        tp_richcompare: "__le__"("value"), slot_tp_richcompare, richcmp_le, "self <= value";
        tp_richcompare: "__eq__"("value"), slot_tp_richcompare, richcmp_eq, "self == value";
        tp_richcompare: "__ne__"("value"), slot_tp_richcompare, richcmp_ne, "self != value";
        tp_richcompare: "__gt__"("value"), slot_tp_richcompare, richcmp_gt, "self > value";
        tp_richcompare: "__ge__"("value"), slot_tp_richcompare, richcmp_ge, "self >= value";
        tp_iter: "__iter__"(), slot_tp_iter, wrap_unaryfunc, "iter(self)";
        tp_iternext: "__next__"(), slot_tp_iternext, wrap_next, "next(self)";
        tp_descr_get: "__get__"("instance, owner"), slot_tp_descr_get, wrap_descr_get, "instance.name";
        tp_descr_set: "__set__"("instance, value"), slot_tp_descr_set, wrap_objobjargproc, "instance.name = value";
        tp_descr_set: "__delete__"("instance"), slot_tp_descr_set, wrap_delitem, "del instance.name";
        tp_init: "__init__"(..), slot_tp_init, wrap_init, "setting up a new instance";
        tp_new: "__new__", slot_tp_new, _;
        tp_finalize: "__del__", slot_tp_finalize, wrap_del, "finalizing an instance";
    }
    as_async {
        am_await: "__await__"(), slot_am_await, wrap_unaryfunc, "await self";
        am_aiter: "__aiter__"(), slot_am_aiter, wrap_unaryfunc, "async for";
        am_anext: "__anext__"(), slot_am_anext, wrap_unaryfunc, "a step of async for";
    }
    as_number {
        nb_add: "__add__"("value"), slot_nb_add, wrap_binaryfunc, "self + value";
        nb_add: "__radd__"("value"), slot_nb_add, wrap_binaryfunc_r, "value + self";
        nb_subtract: "__sub__"("value"), slot_nb_subtract, wrap_binaryfunc, "self - value";
        nb_subtract: "__rsub__"("value"), slot_nb_subtract, wrap_binaryfunc_r, "value - self";
        nb_multiply: "__mul__"("value"), slot_nb_multiply, wrap_binaryfunc, "self * value";
        nb_multiply: "__rmul__"("value"), slot_nb_multiply, wrap_binaryfunc_r, "value * self";
        nb_remainder: "__mod__"("value"), slot_nb_remainder, wrap_binaryfunc, "self % value";
        nb_remainder: "__rmod__"("value"), slot_nb_remainder, wrap_binaryfunc_r, "value % self";
        nb_divmod: "__divmod__"("value"), slot_nb_divmod, wrap_binaryfunc, "divmod(self, value)";
        nb_divmod: "__rdivmod__"("value"), slot_nb_divmod, wrap_binaryfunc_r, "divmod(value, self)";
        nb_power: "__pow__"("value, mod=None"), slot_nb_power, wrap_ternaryfunc, "self ** value";
        nb_power: "__rpow__"("value, mod=None"), slot_nb_power, wrap_ternaryfunc_r, "value ** self";
        nb_negative: "__neg__"(), slot_nb_negative, wrap_unaryfunc, "-self";
        nb_positive: "__pos__"(), slot_nb_positive, wrap_unaryfunc, "+self";
        nb_absolute: "__abs__"(), slot_nb_absolute, wrap_unaryfunc, "abs(self)";
        nb_bool: "__bool__"(), slot_nb_bool, wrap_inquirypred, "bool(self)";
        nb_invert: "__invert__"(), slot_nb_invert, wrap_unaryfunc, "~self";
        nb_lshift: "__lshift__"("value"), slot_nb_lshift, wrap_binaryfunc, "self << value";
        nb_lshift: "__rlshift__"("value"), slot_nb_lshift, wrap_binaryfunc_r, "value << self";
        nb_rshift: "__rshift__"("value"), slot_nb_rshift, wrap_binaryfunc, "self >> value";
        nb_rshift: "__rrshift__"("value"), slot_nb_rshift, wrap_binaryfunc_r, "value >> self";
        nb_and: "__and__"("value"), slot_nb_and, wrap_binaryfunc, "self & value";
        nb_and: "__rand__"("value"), slot_nb_and, wrap_binaryfunc_r, "value & self";
        nb_xor: "__xor__"("value"), slot_nb_xor, wrap_binaryfunc, "self ^ value";
        nb_xor: "__rxor__"("value"), slot_nb_xor, wrap_binaryfunc_r, "value ^ self";
        nb_or: "__or__"("value"), slot_nb_or, wrap_binaryfunc, "self | value";
        nb_or: "__ror__"("value"), slot_nb_or, wrap_binaryfunc_r, "value | self";
        nb_int: "__int__"(), slot_nb_int, wrap_unaryfunc, "int(self)";
        nb_float: "__float__"(), slot_nb_float, wrap_unaryfunc, "float(self)";
        nb_inplace_add: "__iadd__"("value"), slot_nb_inplace_add, wrap_binaryfunc, "self += value";
        nb_inplace_subtract: "__isub__"("value"), slot_nb_inplace_subtract, wrap_binaryfunc, "self -= value";
        nb_inplace_multiply: "__imul__"("value"), slot_nb_inplace_multiply, wrap_binaryfunc, "self *= value";
        nb_inplace_remainder: "__imod__"("value"), slot_nb_inplace_remainder, wrap_binaryfunc, "self %= value";
        nb_inplace_power: "__ipow__"("value"), slot_nb_inplace_power, wrap_inplace_power, "self **= value";
        nb_inplace_lshift: "__ilshift__"("value"), slot_nb_inplace_lshift, wrap_binaryfunc, "self <<= value";
        nb_inplace_rshift: "__irshift__"("value"), slot_nb_inplace_rshift, wrap_binaryfunc, "self >>= value";
        nb_inplace_and: "__iand__"("value"), slot_nb_inplace_and, wrap_binaryfunc, "self &= value";
        nb_inplace_xor: "__ixor__"("value"), slot_nb_inplace_xor, wrap_binaryfunc, "self ^= value";
        nb_inplace_or: "__ior__"("value"), slot_nb_inplace_or, wrap_binaryfunc, "self |= value";
        nb_floor_divide: "__floordiv__"("value"), slot_nb_floor_divide, wrap_binaryfunc, "self // value";
        nb_floor_divide: "__rfloordiv__"("value"), slot_nb_floor_divide, wrap_binaryfunc_r, "value // self";
        nb_true_divide: "__truediv__"("value"), slot_nb_true_divide, wrap_binaryfunc, "self / value";
        nb_true_divide: "__rtruediv__"("value"), slot_nb_true_divide, wrap_binaryfunc_r, "value / self";
        nb_inplace_floor_divide: "__ifloordiv__"("value"), slot_nb_inplace_floor_divide, wrap_binaryfunc, "self //= value";
        nb_inplace_true_divide: "__itruediv__"("value"), slot_nb_inplace_true_divide, wrap_binaryfunc, "self /= value";
        nb_index: "__index__"(), slot_nb_index, wrap_unaryfunc, "the use of self as an index";
        nb_matrix_multiply: "__matmul__"("value"), slot_nb_matrix_multiply, wrap_binaryfunc, "self @ value";
        nb_matrix_multiply: "__rmatmul__"("value"), slot_nb_matrix_multiply, wrap_binaryfunc_r, "value @ self";
        nb_inplace_matrix_multiply: "__imatmul__"("value"), slot_nb_inplace_matrix_multiply, wrap_binaryfunc, "self @= value";
    }
    as_mapping {
        mp_length: "__len__"(), slot_sq_length, wrap_lenfunc, "len(self)";
        mp_subscript: "__getitem__"("key"), slot_mp_subscript, wrap_binaryfunc, "self[key]";
        mp_ass_subscript: "__setitem__"("key, value"), slot_mp_ass_subscript, wrap_objobjargproc, "self[key] = value";
        mp_ass_subscript: "__delitem__"("key"), slot_mp_ass_subscript, wrap_delitem, "del self[key]";
    }
    as_sequence {
        sq_length: "__len__"(), slot_sq_length, wrap_lenfunc, "len(self)";
        sq_concat: "__add__"("value"), _, wrap_binaryfunc, "self + value";
        sq_repeat: "__mul__"("value"), _, wrap_indexargfunc, "self * value";
        sq_repeat: "__rmul__"("value"), _, wrap_indexargfunc, "value * self";
        sq_item: "__getitem__"("key"), slot_sq_item, wrap_sq_item, "self[key]";
        sq_ass_item: "__setitem__"("key, value"), slot_sq_ass_item, wrap_sq_setitem, "self[key] = value";
        sq_ass_item: "__delitem__"("key"), slot_sq_ass_item, wrap_sq_delitem, "del self[key]";
        sq_contains: "__contains__"("key"), slot_sq_contains, wrap_objobjproc, "key in self";
        sq_inplace_concat: "__iadd__"("value"), _, wrap_binaryfunc, "self += value";
        sq_inplace_repeat: "__imul__"("value"), _, wrap_indexargfunc, "self *= value";
    }
};

/// For each row, the other row with the same name, or else the row itself.
static mut NAMESAKES: [usize; SLOTDEF_COUNT] = [0; SLOTDEF_COUNT];

#[inline]
pub unsafe fn slotdefs() -> &'static [wrapperbase; SLOTDEF_COUNT] {
    if SLOTDEFS[0].name_strobj.is_null() {
        init_slotdefs();
    }
    &SLOTDEFS
}

#[cold]
unsafe fn init_slotdefs() {
    for row in 0..SLOTDEF_COUNT {
        let name = intern_for_good(&CStr::from_ptr(SLOTDEFS[row].name).to_string_lossy());
        SLOTDEFS[row].name_strobj = name;
        let namesake = (0..row).find(|&earlier| SLOTDEFS[earlier].name_strobj == name).unwrap_or(row);
        (NAMESAKES[row], NAMESAKES[namesake]) = (namesake, row);
    }
}

pub(super) unsafe fn namesake_of(row: usize) -> usize {
    NAMESAKES[row]
}

/// Where any type keeps the slot that a heap type keeps at `offset`; NULL if it lacks that table.
#[inline]
pub unsafe fn slotptr(ty: *mut PyTypeObject, offset: c_int) -> *mut *mut c_void {
    let offset = offset as usize;
    macro_rules! try_tables {
        ($($embedded:ident: $pointer:ident),*) => {$(
            if let Some(within) = offset.checked_sub(offset_of!(PyHeapTypeObject, $embedded)) {
                return if (*ty).$pointer.is_null() { null_mut() } else { (*ty).$pointer.byte_add(within).cast() };
            }
        )*};
    }
    if offset >= size_of::<PyTypeObject>() {
        try_tables!(as_buffer: tp_as_buffer, as_sequence: tp_as_sequence, as_mapping: tp_as_mapping);
        try_tables!(as_number: tp_as_number, as_async: tp_as_async);
    }
    ty.byte_add(offset).cast()
}

/// The rows that have a wrapper, and whose slot the type has filled.
pub(super) unsafe fn filled_slotdefs(ty: *mut PyTypeObject) -> impl Iterator<Item = *mut wrapperbase> {
    let is_filled = move |slotdef: &&wrapperbase| {
        let slot = slotptr(ty, slotdef.offset);
        !slot.is_null() && !(*slot).is_null() && slotdef.wrapper.is_some()
    };
    slotdefs().iter().filter(is_filled).map(|slotdef| std::ptr::from_ref(slotdef).cast_mut())
}
