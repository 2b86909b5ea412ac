//! `container[key]`.

use std::marker::PhantomData;

use super::operands::*;
use super::sinks::box_int;
use super::sites::{Family, Specialization, plan};
use super::*;

pub(super) const DICT_LOOKUP: Plan =
    plan("look up in a dict", "an exact dict, and a str or int key that needs no __eq__");

/// A kind of container whose items can be read without running any code.
trait Container {
    /// A new reference.
    unsafe fn item<A: Source, B: Source>(container: &Operand<A>, key: &Operand<B>) -> Option<*mut PyObject>;
}

/// The position that `index` means in a sequence, if there is one.
#[inline(always)]
pub(super) unsafe fn position<S: Source>(sequence: *mut PyObject, index: &Operand<S>) -> Option<Py_ssize_t> {
    let (index, size) = (index.int()? as Py_ssize_t, Py_SIZE(sequence));
    if (index as usize) < size as usize {
        Some(index)
    } else {
        std::hint::cold_path();
        (index < 0 && index + size >= 0).then_some(index + size)
    }
}

macro_rules! sequences {
    ($($name:ident: $ty:ident, |$sequence:ident, $index:ident| $item:expr;)*) => {$(
        struct $name;

        impl Container for $name {
            #[inline(always)]
            unsafe fn item<A: Source, B: Source>(container: &Operand<A>, key: &Operand<B>) -> Option<*mut PyObject> {
                let $sequence = container.exactly(&raw mut $ty)?;
                let $index = position($sequence, key)?;
                $item
            }
        }
    )*};
}

sequences! {
    List: PyList_Type, |list, index| Some(Py_NewRef(PyList_GET_ITEM(list, index)));
    Tuple: PyTuple_Type, |tuple, index| Some(Py_NewRef(PyTuple_GET_ITEM(tuple, index)));
    Bytes: PyBytes_Type, |bytes, index| box_int((*PyBytes_AS_STRING(bytes).offset(index) as u8).into());
    ByteArray: PyByteArray_Type, |array, index| box_int((*PyByteArray_AS_STRING(array).offset(index) as u8).into());
    Text: PyUnicode_Type, |text, index| Some(latin1_char(PyUnicode_READ_CHAR(text, index).try_into().ok()?));
    // Without memory, the opcode's function will raise again.
    WideText: PyUnicode_Type, |text, index| Some(unicode_char(PyUnicode_READ_CHAR(text, index)).inspect_err(|_| PyErr_Clear()).ok()?.into_raw());
}

struct Dict;

impl Container for Dict {
    #[inline(always)]
    unsafe fn item<A: Source, B: Source>(dict: &Operand<A>, key: &Operand<B>) -> Option<*mut PyObject> {
        Some(Py_NewRef(find_plain_key(dict.exactly(&raw mut PyDict_Type)?, key)?.check().ok()?))
    }
}

/// The value for a key, borrowed, or NULL if it is absent; `None` if only a full lookup can tell.
#[inline(always)]
pub(super) unsafe fn find_plain_key<S: Source>(dict: *mut PyObject, key: &Operand<S>) -> Option<*mut PyObject> {
    let found = match key.exactly(&raw mut PyUnicode_Type) {
        Some(string) => peek_str_key(dict.cast(), string),
        None if S::IS_CONSTANT && !PyLong_CheckExact(key.boxed()?) => return None,
        None => peek_int_key(dict.cast(), key.int()?),
    };
    (found != UNDECIDED).then_some(found)
}

unsafe extern "C" fn load_item<C: Container, A: Source, B: Source, const STORES: bool>(ip: Ip, frame: Frame) -> Step {
    guarded::<A, B>(
        ip,
        frame,
        #[inline(always)]
        |site| {
            let (container, key) = operands::<A, B>(site, frame);
            let item = C::item(&container, &key)?;
            if STORES {
                return Some(Done(site.add(2), [NOTHING, NOTHING, local(site.add(1), frame).replace(item)]));
            }
            *container.place = item;
            Some(Done(site.add(1), [container.spent(), key.spent(), NOTHING]))
        },
    )
}

struct Loading<C, const STORES: bool>(PhantomData<C>);

impl<C: Container, const STORES: bool> Family for Loading<C, STORES> {
    fn handler<A: Source, B: Source>() -> Handler {
        // An operand on the stack has to be released before the store.
        if const { A::IS_OWNED } { load_item::<C, A, B, false> } else { load_item::<C, A, B, STORES> }
    }
}

unsafe fn loading<C: Container>(plan: Plan, site: Ip) -> Option<Specialization> {
    match ((*site.sub(1)).opcode, (*site.add(1)).opcode) {
        (op::DUP_TOP_TWO, _) => {
            let fused = Some((1, load_item::<C, Duplicate<2>, SecondDuplicate, false> as Handler));
            Some(Specialization { plan, handler: load_item::<C, Stack, Stack, false>, fused })
        }
        (_, op::STORE_FAST) => plan.fusing_two::<Loading<C, true>>(site),
        _ => plan.fusing_two::<Loading<C, false>>(site),
    }
}

/// Any container, by its mapping slot if it has one, which `PyObject_GetItem` and `PyObject_SetItem` would try first.
unsafe extern "C" fn through_slot<const STORES: bool>(ip: Ip, frame: Frame) -> Step {
    let (container, key) = (*stack(ip, frame, 2), *stack(ip, frame, 1));
    if unboxed::is_unboxed(container) || Py_TYPE(container) != (*ip).cache.answers[0].cast() {
        return generic::miss(ip, frame);
    }
    if unboxed::is_unboxed(key) && !unboxed::box_operands(ip, frame) {
        return generic::raise_at(ip, frame, stack(ip, frame, 0));
    }
    publish_position(ip, frame);
    let key = *stack(ip, frame, 1);
    if STORES {
        let value = *stack(ip, frame, 3);
        let store = type_slot!(Py_TYPE(container), tp_as_mapping.mp_ass_subscript).unwrap_or(PyObject_SetItem);
        let status = store(container, key, value);
        Py_DECREF(value);
        Py_DECREF(container);
        Py_DECREF(key);
        return if status < 0 {
            generic::raise_at(ip, frame, stack(ip, frame, 3))
        } else {
            generic::next_after_call(ip, frame)
        };
    }
    let item = type_slot!(Py_TYPE(container), tp_as_mapping.mp_subscript).unwrap_or(PyObject_GetItem)(container, key);
    Py_DECREF(container);
    Py_DECREF(key);
    generic::push_call_result(ip, frame, item)
}

/// A sequence with no mapping slot, such as a deque, at an index that does not count from the end.
unsafe extern "C" fn through_sequence_slot(ip: Ip, frame: Frame) -> Step {
    let (sequence, key) = operands::<Stack, Stack>(ip, frame);
    let found = sequence.exactly((*ip).cache.answers[0].cast()).zip(key.int().filter(|&index| index >= 0));
    let Some((get, (object, index))) = found.and_then(|found| Some((only_sequence_slot(Py_TYPE(found.0))?, found)))
    else {
        return through_slot::<false>(ip, frame);
    };
    publish_position(ip, frame);
    let item = get(object, index as Py_ssize_t);
    Py_DECREF(object);
    Py_XDECREF(key.spent());
    generic::push_call_result(ip, frame, item)
}

#[inline(always)]
unsafe fn only_sequence_slot(ty: *mut PyTypeObject) -> Option<ssizeargfunc> {
    type_slot!(ty, tp_as_sequence.sq_item).filter(|_| type_slot!(ty, tp_as_mapping.mp_subscript).is_none())
}

unsafe fn specialize_on_slot<const STORES: bool>(site: Ip, frame: Frame) -> Option<Specialization> {
    if let Some(in_the_loop) = overloads::specialize(site, frame) {
        return Some(in_the_loop);
    }
    let ty = Py_TYPE(*stack(site, frame, 2));
    // The type is only compared, so it may die.
    (*site).cache.answers[0] = ty.cast();
    let handler =
        if !STORES && only_sequence_slot(ty).is_some() { through_sequence_slot } else { through_slot::<STORES> };
    plan("call the container's slot", "the container's exact type").on_stack(handler)
}

pub(super) unsafe fn specialize_load(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    specialize_core_load(site, frame).or_else(|| specialize_on_slot::<false>(site, frame))
}

unsafe fn specialize_core_load(site: Ip, frame: Frame) -> Option<Specialization> {
    const INDEX: Plan = plan("index a sequence", "the exact type, and an int in range");
    let (container, key) = operands::<Stack, Stack>(site, frame);
    let object = container.object()?;
    if PyDict_CheckExact(object) {
        return find_plain_key(object, &key).and_then(|_| loading::<Dict>(DICT_LOOKUP, site));
    }
    key.int()?;
    match () {
        _ if PyList_CheckExact(object) => loading::<List>(INDEX, site),
        _ if PyTuple_CheckExact(object) => loading::<Tuple>(INDEX, site),
        _ if PyUnicode_CheckExact(object) && PyUnicode_KIND(object) > PyUnicode_1BYTE_KIND => {
            loading::<WideText>(INDEX, site)
        }
        _ if PyUnicode_CheckExact(object) => loading::<Text>(INDEX, site),
        _ if PyBytes_CheckExact(object) => loading::<Bytes>(INDEX, site),
        _ if PyByteArray_CheckExact(object) => loading::<ByteArray>(INDEX, site),
        _ => None,
    }
}

unsafe extern "C" fn store_list_item<A: Source, B: Source>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(A::LOADS + B::LOADS);
    let (container, key) = operands::<A, B>(site, frame);
    let Some(list) = container.exactly(&raw mut PyList_Type) else { return guard_failed::<A, B>(ip, frame) };
    let Some(index) = position(list, &key) else { return guard_failed::<A, B>(ip, frame) };
    let value = *container.place.sub(1);
    let old = (*list.cast::<PyListObject>()).ob_item.offset(index).replace(value);
    Done(site.add(1), [old, container.spent(), key.spent()]).go_after_storing(value, site, frame)
}

struct StoringInList;

impl Family for StoringInList {
    fn handler<A: Source, B: Source>() -> Handler {
        store_list_item::<A, B>
    }
}

pub(super) unsafe fn specialize_store(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    let (container, key) = operands::<Stack, Stack>(site, frame);
    if container.exactly(&raw mut PyList_Type).and(key.int()).is_none() {
        return specialize_on_slot::<true>(site, frame);
    }
    plan("replace an item of a list", "an exact list, and an int in range").fusing_two::<StoringInList>(site)
}

/// BUILD_SLICE and the subscript after it. The core sequences only read a slice, so it need not be allocated.
pub(super) unsafe extern "C" fn slice_of_sequence<const OPCODE: u8>(ip: Ip, frame: Frame) -> Step {
    let (count, reads) = (usize::from((*ip).arg), OPCODE == op::BINARY_SUBSCR);
    let place = stack(ip, frame, count + 1);
    let (sequence, start, stop, step) =
        (*place, *place.add(1), *place.add(2), if count == 3 { *place.add(3) } else { Py_None() });
    let others = [
        &raw mut PyUnicode_Type,
        &raw mut PyTuple_Type,
        &raw mut PyBytes_Type,
        &raw mut PyMemoryView_Type,
        &raw mut PyRange_Type,
    ];
    let is_core =
        PyList_CheckExact(sequence) || PyByteArray_CheckExact(sequence) || reads && others.contains(&Py_TYPE(sequence));
    if !is_core {
        return generic::run_generically(ip, frame);
    }
    let (site, value) = (ip.add(1), if OPCODE == op::STORE_SUBSCR { *place.sub(1) } else { null_mut() });
    publish_position(site, frame);
    let result = match (reads, PyList_CheckExact(sequence)) {
        (false, true) => assign_to_list_slice(sequence, start, stop, step, value),
        (false, false) => assign_to_borrowed_slice(sequence, start, stop, step, value),
        (true, true) => copy_list_slice(sequence, start, stop, step),
        (true, false) => with_borrowed_slice(sequence, start, stop, step),
    };
    Py_XDECREF(value);
    Py_DECREF(sequence);
    if count == 3 {
        Py_DECREF(step);
    }
    Py_DECREF(start);
    Py_DECREF(stop);
    match reads {
        true => generic::push_call_result(site, frame, result),
        false if result.is_null() => generic::raise_at(site, frame, stack(site.add(1), frame, 0)),
        false => generic::next_after_call(site, frame),
    }
}

type Object = *mut PyObject;

#[inline(never)]
unsafe extern "C" fn copy_list_slice(list: Object, start: Object, stop: Object, step: Object) -> Object {
    let Ok(bounds) = SliceBounds::from_parts([start, stop, step]) else { return null_mut() };
    read_list_slice(list.cast(), bounds).into_c()
}

/// A NULL `value` deletes. NULL after an exception.
#[inline(never)]
unsafe extern "C" fn assign_to_list_slice(
    list: Object,
    start: Object,
    stop: Object,
    step: Object,
    value: Object,
) -> Object {
    let Ok(bounds) = SliceBounds::from_parts([start, stop, step]) else { return null_mut() };
    write_list_slice(list.cast(), bounds, value).map_or(null_mut(), |()| list)
}

#[inline(never)]
unsafe extern "C" fn with_borrowed_slice(sequence: Object, start: Object, stop: Object, step: Object) -> Object {
    let mut slice = PySliceObject { ob_base: PyObject_HEAD_INIT(&raw mut PySlice_Type), start, stop, step };
    (*(*Py_TYPE(sequence)).tp_as_mapping).mp_subscript.unwrap_unchecked()(sequence, (&raw mut slice).cast())
}

/// A NULL `value` deletes. NULL after an exception.
#[inline(never)]
unsafe extern "C" fn assign_to_borrowed_slice(
    sequence: Object,
    start: Object,
    stop: Object,
    step: Object,
    value: Object,
) -> Object {
    let mut slice = PySliceObject { ob_base: PyObject_HEAD_INIT(&raw mut PySlice_Type), start, stop, step };
    let assign = (*(*Py_TYPE(sequence)).tp_as_mapping).mp_ass_subscript.unwrap_unchecked();
    if assign(sequence, (&raw mut slice).cast(), value) < 0 { null_mut() } else { sequence }
}
