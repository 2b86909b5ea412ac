//! What the bytes of a cell mean, and where a type's slots came from.

use std::mem::{offset_of, zeroed};

use super::blocks::Block;
use super::cells::{CType, Cell, struct_named};
use crate::python::*;
use crate::study::output::{clip, printable_codes};
use crate::study::source;
use crate::study::summary::{c_name_text, summary};

/// A field's name, perhaps after its struct's, then a tab and what it is for.
const MEANINGS: &str = include_str!("meanings.txt");
const MAX_C_STRING: usize = 40;
/// Where a heap type keeps each table of slots.
const SLOT_TABLES: [(&str, usize); 6] = [
    ("PyTypeObject", 0),
    ("PyAsyncMethods", offset_of!(PyHeapTypeObject, as_async)),
    ("PyNumberMethods", offset_of!(PyHeapTypeObject, as_number)),
    ("PyMappingMethods", offset_of!(PyHeapTypeObject, as_mapping)),
    ("PySequenceMethods", offset_of!(PyHeapTypeObject, as_sequence)),
    ("PyBufferProcs", offset_of!(PyHeapTypeObject, as_buffer)),
];

fn is_function(ty: &CType) -> bool {
    const ENDINGS: [&str; 6] = ["func", "proc", "function", "Function", "destructor", "inquiry"];
    matches!(ty, CType::Named(name) if ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

/// Where a heap type keeps the slot that this cell is, if it is one.
fn slot_offset(cell: &Cell) -> Option<c_int> {
    let (table, name) = cell.declaration;
    let (_, start) = SLOT_TABLES.into_iter().find(|&(candidate, _)| candidate == table && is_function(&cell.ty))?;
    Some((start + struct_named(table)?.fields.iter().find(|field| field.name == name)?.offset) as c_int)
}

/// What a field is for, in any object.
pub unsafe fn purpose(cell: &Cell) -> String {
    let (table, name) = cell.declaration;
    // Coroutines and async generators repeat the fields of generators.
    let name = name.strip_prefix("cr_").or(name.strip_prefix("ag_")).map_or(name.into(), |rest| format!("gi_{rest}"));
    let written = |key: &str| MEANINGS.lines().find_map(|row| row.strip_prefix(key)?.strip_prefix('\t'));
    if let Some(meaning) = written(&format!("{table}.{name}")).or_else(|| written(&name)) {
        return meaning.into();
    }
    let methods = slotdefs().iter().filter(|row| Some(row.offset) == slot_offset(cell));
    methods.map(|row| CText(row.name).to_string()).collect::<Vec<_>>().join(", ")
}

/// The exported name of exactly this address.
unsafe fn symbol_at<T>(address: *mut T) -> Option<String> {
    let mut info: libc::Dl_info = zeroed();
    let found =
        libc::dladdr(address.cast(), &mut info) != 0 && info.dli_saddr == address.cast() && !info.dli_sname.is_null();
    // Some builds export Rust's mangled names too.
    found.then(|| CText(info.dli_sname).to_string()).filter(|name| !name.starts_with("_ZN") && !name.starts_with("_R"))
}

unsafe fn defines(class: *mut PyTypeObject, method: *const c_char) -> bool {
    let name = CStr::from_ptr(method).to_str().ok();
    let dict = (*class).tp_dict.check().into_iter();
    dict.flat_map(|dict| dict_pairs(dict)).any(|(key, _)| PyUnicode_Check(key) && ascii_str(key) == name)
}

/// The function in a slot that is not NULL, and the class that put it there.
unsafe fn slot_origin(ty: *mut PyTypeObject, slot: &str, offset: c_int) -> String {
    let function_in = |class| slotptr(class, offset).as_ref().copied();
    let function = function_in(ty).unwrap_or_default();
    let mro =
        (*ty).tp_mro.check().map_or(&[][..], |mro| tuple_items(mro)).iter().map(|class| class.cast::<PyTypeObject>());
    let rows = || slotdefs().iter().filter(|row| row.offset == offset);
    let by_method = mro.clone().find_map(|class| Some((class, rows().find(|row| defines(class, row.name))?)));
    let whose = |class: *mut PyTypeObject| {
        if class == ty { "its own".into() } else { format!("inherited from {}", c_name_text((*class).tp_name)) }
    };
    let calls_python = function == slot_tp_getattro as *mut c_void || rows().any(|row| row.function == function);
    if let Some((class, row)) = by_method.filter(|_| calls_python) {
        return format!("calls {}, {}", CText(row.name), whose(class));
    }
    let shares_it = |&class: &*mut PyTypeObject| function_in(class) == Some(function);
    let origin =
        by_method.map(|(class, _)| class).filter(shares_it).or_else(|| mro.rev().find(shares_it)).unwrap_or(ty);
    let name = symbol_at(origin)
        .and_then(|type_object| source::slot_function(&type_object, slot))
        .or_else(|| symbol_at(function));
    name.map_or_else(|| whose(origin), |name| format!("{name}, {}", whose(origin)))
}

fn flag_names<F: bitflags::Flags>(flags: F) -> String {
    flags.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" | ")
}

fn string_state(state: c_uint) -> String {
    let interned = if state & STATE_INTERNED == 0 { "not interned" } else { "interned" };
    let bits = [(STATE_COMPACT, "compact"), (STATE_ASCII, "ascii"), (STATE_READY, "ready")];
    let set: String = bits.iter().filter(|(bit, _)| state & bit != 0).map(|(_, name)| format!(", {name}")).collect();
    format!("kind {} (bytes a character), {interned}{set}", (state & STATE_KIND) >> STATE_KIND_SHIFT)
}

unsafe fn integer(block: &Block, cell: &Cell) -> i64 {
    let is_unsigned =
        matches!(cell.ty, CType::Named(name) if name.starts_with("unsigned") || name.starts_with("Py_UCS"));
    let mut bytes = [0; 8];
    bytes[8 - cell.size..].copy_from_slice(c_slice(block.start.offset(cell.offset), cell.size as isize));
    let unused_bits = 64 - 8 * cell.size;
    if is_unsigned {
        (u64::from_le_bytes(bytes) >> unused_bits) as i64
    } else {
        i64::from_le_bytes(bytes) >> unused_bits
    }
}

unsafe fn pointer(object: *mut PyObject, block: &Block, cell: &Cell) -> String {
    let address: *mut u8 = block.read(cell);
    if address.is_null() {
        "NULL".into()
    } else if let Some(target) = block.target(cell) {
        summary(target)
    } else if let Some(offset) = slot_offset(cell) {
        slot_origin(object.cast(), cell.declaration.1, offset)
    } else if cell.ty == CType::parse("*const c_char") {
        format!("\"{}\"", clip(&c_name_text(address.cast()), MAX_C_STRING))
    } else if cell.name == "dk_lookup" {
        lookup_function_name(block.start.cast()).into()
    } else if (0..block.size as isize).contains(&(address as isize - block.start as isize)) {
        format!("offset {} of this block", address.offset_from(block.start))
    } else {
        format!("{address:p}")
    }
}

/// What a cell of `object` holds now.
pub unsafe fn value(object: *mut PyObject, block: &Block, cell: &Cell) -> String {
    if matches!(cell.ty, CType::Pointer { .. }) || is_function(&cell.ty) {
        return pointer(object, block, cell);
    }
    let number = integer(block, cell);
    match (cell.declaration.1, &cell.ty) {
        (_, CType::Named("double")) => format!("{:?}", block.read::<f64>(cell)),
        (_, CType::Named("bytes")) => format!("{number:#x}"),
        (_, CType::Named("Py_UCS1" | "Py_UCS2" | "Py_UCS4")) => format!("'{}'", printable_codes([number as u32])),
        ("ob_sval", _) | ("", CType::Named("unsigned char")) => format!("b'{}'", (number as u8).escape_ascii()),
        ("ob_digit", _) => match (cell.offset as usize - offset_of!(PyLongObject, ob_digit)) / size_of::<digit>() {
            0 => number.to_string(),
            place => format!("{number} * 2**{}", place * PyLong_SHIFT as usize),
        },
        ("gc_refs", _) => crate::study::graph::tracking(object),
        ("state", _) => string_state(number as c_uint),
        ("tp_flags", _) => flag_names(block.read::<TypeFlags>(cell)),
        ("co_flags", _) => flag_names(block.read::<CodeFlags>(cell)),
        ("b_type", _) => u8::try_from(number).ok().and_then(opcode::opcode_name).unwrap_or("EXCEPT_HANDLER").into(),
        ("dk_indices", _) => match number as isize {
            DKIX_EMPTY => "empty".into(),
            DKIX_DUMMY => "deleted".into(),
            entry => format!("entry {entry}"),
        },
        _ => number.to_string(),
    }
}
