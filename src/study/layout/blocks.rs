//! The memory of a live object: its own block and those it owns, cut into cells. Nothing here runs Python code.

use super::cells::{CType, Cell, cells_of, struct_named};
use crate::python::*;
use crate::study::summary::c_name_text;

/// One allocation, or one table.
pub struct Block {
    pub title: String,
    pub start: *mut u8,
    pub cells: Vec<Cell>,
    /// The cells should cover every byte up to here; what they miss is padding.
    pub size: usize,
    /// The stretches of arrays that were cut off or are not in use: a cell for each, and why.
    pub skipped: Vec<(Cell, String)>,
}

impl Block {
    fn new<T>(title: impl Into<String>, start: *mut T) -> Self {
        Block { title: title.into(), start: start.cast(), cells: Vec::new(), size: 0, skipped: Vec::new() }
    }

    fn of_struct<T>(title: impl Into<String>, name: &'static str, start: *mut T) -> Self {
        let size = struct_named(name).map_or(0, |layout| layout.size);
        Block { cells: cells_of(name, 0), size, ..Self::new(title, start) }
    }

    fn take(&mut self, name: &str) -> Option<Cell> {
        Some(self.cells.remove(self.cells.iter().position(|cell| cell.name == name)?))
    }

    /// Adds an array with room for `capacity` elements, of which the first `used` hold something.
    fn add_array(&mut self, array: Cell, used: isize, capacity: isize, limit: usize) {
        let (used, capacity) = (used.max(0) as usize, capacity.max(used).max(0) as usize);
        let shown = used.min(limit);
        self.cells.extend((0..shown).flat_map(|index| array.element(index)));
        let start_of = |index| array.element(index)[0].offset;
        for (from, to, why) in [(shown, used, "not shown"), (used, capacity, "not in use")] {
            if from < to {
                let (name, offset) = (format!("{}[{from}:{to}]", array.name), start_of(from));
                let stretch = Cell { name, offset, size: (start_of(to) - offset) as usize, ..array.clone() };
                self.skipped.push((stretch, format!("{} {why}", to - from)));
            }
        }
        self.size = self.size.max(start_of(capacity) as usize);
    }

    /// Replaces the declared array `name` by the elements that this object has.
    fn expand(&mut self, name: &str, used: isize, capacity: isize, limit: usize) {
        if let Some(array) = self.take(name) {
            if array.end() as usize + align_of::<usize>() > self.size {
                self.size = array.offset as usize;
            }
            self.add_array(array, used, capacity, limit);
        }
    }

    fn covers(&self, offset: isize) -> bool {
        let mut all = self.cells.iter().chain(self.skipped.iter().map(|(stretch, _)| stretch));
        all.any(|cell| (cell.offset..cell.end()).contains(&offset))
    }

    fn add_unless_covered(&mut self, cell: Cell) {
        if !self.covers(cell.offset) {
            self.size = self.size.max(cell.end() as usize);
            self.cells.push(cell);
        }
    }

    pub unsafe fn read<T>(&self, cell: &Cell) -> T {
        self.start.offset(cell.offset).cast::<T>().read_unaligned()
    }

    /// The live object that a cell points to.
    pub unsafe fn target(&self, cell: &Cell) -> Option<*mut PyObject> {
        // A released memoryview keeps a stale pointer, and a zombie frame is dead.
        let is_safe = cell.ty.points_to_object() && !matches!(&*cell.name, "view.obj" | "co_zombieframe");
        is_safe.then(|| self.read::<*mut PyObject>(cell)).filter(|target| !target.is_null())
    }
}

fn array_block<T>(
    name: &str,
    element: &'static str,
    start: *mut T,
    used: isize,
    capacity: isize,
    limit: usize,
) -> Block {
    let mut block = Block::new(format!("what {name} points to"), start);
    block.add_array(Cell::loose(name, 0, CType::parse(element)), used, capacity, limit);
    block
}

unsafe fn struct_of_type(ty: *mut PyTypeObject) -> Option<&'static str> {
    macro_rules! table {
        ($($name:literal: $($types:expr),+;)*) => {
            $(if [$($types.cast::<PyTypeObject>()),+].contains(&ty) { return Some($name) })*
        };
    }
    table! {
        "PyLongObject": &raw mut PyLong_Type;
        "PyFloatObject": &raw mut PyFloat_Type;
        "PyComplexObject": &raw mut PyComplex_Type;
        "PyBytesObject": &raw mut PyBytes_Type;
        "PyByteArrayObject": &raw mut PyByteArray_Type;
        "PyMemoryViewObject": &raw mut PyMemoryView_Type;
        "PyTupleObject": &raw mut PyTuple_Type;
        "PyListObject": &raw mut PyList_Type;
        "PyDictObject": &raw mut PyDict_Type;
        "_PyDictViewObject": &raw mut PyDictKeys_Type, &raw mut PyDictValues_Type, &raw mut PyDictItems_Type;
        "PySetObject": &raw mut PySet_Type, &raw mut PyFrozenSet_Type;
        "PySliceObject": &raw mut PySlice_Type;
        "PyFunctionObject": &raw mut PyFunction_Type;
        "PyMethodObject": &raw mut PyMethod_Type;
        "PyInstanceMethodObject": &raw mut PyInstanceMethod_Type;
        "PyCFunctionObject": &raw mut PyCFunction_Type;
        "PyMethodDescrObject": &raw mut PyMethodDescr_Type, &raw mut PyClassMethodDescr_Type;
        "PyMemberDescrObject": &raw mut PyMemberDescr_Type;
        "PyGetSetDescrObject": &raw mut PyGetSetDescr_Type;
        "PyWrapperDescrObject": &raw mut PyWrapperDescr_Type;
        "PyCodeObject": &raw mut PyCode_Type;
        "PyFrameObject": &raw mut PyFrame_Type;
        "PyCellObject": &raw mut PyCell_Type;
        "PyGenObject": &raw mut PyGen_Type;
        "PyCoroObject": &raw mut PyCoro_Type;
        "PyAsyncGenObject": &raw mut PyAsyncGen_Type;
        "PyTracebackObject": &raw mut PyTraceBack_Type;
        "PyModuleObject": &raw mut PyModule_Type;
        "PyWeakReference": &raw mut _PyWeakref_RefType, &raw mut _PyWeakref_ProxyType,
            &raw mut _PyWeakref_CallableProxyType;
        "PyBaseExceptionObject": PyExc_BaseException;
        "PySyntaxErrorObject": PyExc_SyntaxError;
        "PyImportErrorObject": PyExc_ImportError;
        "PyUnicodeErrorObject": PyExc_UnicodeEncodeError, PyExc_UnicodeDecodeError, PyExc_UnicodeTranslateError;
        "PySystemExitObject": PyExc_SystemExit;
        "PyOSErrorObject": PyExc_OSError;
        "PyStopIterationObject": PyExc_StopIteration;
        "rangeobject": &raw mut PyRange_Type;
        "rangeiterobject": &raw mut PyRangeIter_Type;
        "listiterobject": &raw mut PyListIter_Type;
        "tupleiterobject": &raw mut PyTupleIter_Type;
        "propertyobject": &raw mut PyProperty_Type;
        "superobject": &raw mut PySuper_Type;
        "enumobject": &raw mut PyEnum_Type;
    }
    None
}

/// A type, its base, that one's base, and so on: the types whose fields an instance has.
pub unsafe fn base_chain(ty: *mut PyTypeObject) -> impl Iterator<Item = *mut PyTypeObject> {
    std::iter::successors(Some(ty), |&ty| (*ty).tp_base.check().ok())
}

/// The struct that an object starts with.
pub unsafe fn struct_name(object: *mut PyObject) -> &'static str {
    if PyType_Check(object) {
        if PyType_HasFeature(object.cast(), TypeFlags::HEAPTYPE) { "PyHeapTypeObject" } else { "PyTypeObject" }
    } else if !PyUnicode_Check(object) {
        let header = if (*Py_TYPE(object)).tp_itemsize == 0 { "PyObject" } else { "PyVarObject" };
        base_chain(Py_TYPE(object)).find_map(|ty| struct_of_type(ty)).unwrap_or(header)
    } else if PyUnicode_IS_COMPACT_ASCII(object) {
        "PyASCIIObject"
    } else if PyUnicode_IS_COMPACT(object) {
        "PyCompactUnicodeObject"
    } else {
        "PyUnicodeObject"
    }
}

/// Where an instance keeps its dict, by the rule of `_PyObject_GetDictPtr`.
pub unsafe fn dict_offset(object: *mut PyObject) -> Option<isize> {
    match (*Py_TYPE(object)).tp_dictoffset {
        0 => None,
        from_end @ ..0 => Some(_PyObject_VAR_SIZE(Py_TYPE(object), Py_SIZE(object).abs()) as isize + from_end),
        from_start => Some(from_start),
    }
}

/// Adds what the type knows and no struct says: the dict, the weak references, `__slots__` and other members.
unsafe fn add_instance_fields(block: &mut Block, object: *mut PyObject) {
    let ty = Py_TYPE(object);
    let mut extras = Vec::new();
    extras.extend(dict_offset(object).map(|offset| Cell::loose("__dict__", offset, CType::object())));
    extras.extend(
        PyType_SUPPORTS_WEAKREFS(ty).then(|| Cell::loose("__weakref__", (*ty).tp_weaklistoffset, CType::object())),
    );
    for member in base_chain(ty).flat_map(|ty| named_entries((*ty).tp_members)) {
        let member_type = match (*member).r#type {
            T_OBJECT | T_OBJECT_EX => "*mut PyObject",
            T_INT => "c_int",
            T_LONG => "c_long",
            T_PYSSIZET => "Py_ssize_t",
            T_DOUBLE => "c_double",
            T_BOOL => "c_char",
            _ => continue,
        };
        extras.push(Cell::loose(CText((*member).name).to_string(), (*member).offset, CType::parse(member_type)));
    }
    let declared_size = block.size as isize;
    extras.into_iter().for_each(|cell| block.add_unless_covered(cell));
    // Whatever is left, in pieces of at most a word.
    let private_end = if (*ty).tp_itemsize == 0 { (*ty).tp_basicsize } else { 0 };
    for start in declared_size..private_end {
        let word_end = private_end.min((start | 7) + 1);
        let size = (start..word_end).take_while(|&offset| !block.covers(offset)).count();
        block.add_unless_covered(Cell { size, ..Cell::loose("(private)", start, CType::Named("bytes")) });
    }
    if block.size as isize > declared_size {
        block.title = format!("{} and what {} adds", block.title, c_name_text((*ty).tp_name));
    }
}

unsafe fn dict_blocks(dict: *mut PyDictObject, limit: usize) -> Vec<Block> {
    let keys = (*dict).ma_keys;
    let mut table = Block::of_struct("PyDictKeysObject, which ma_keys points to", "PyDictKeysObject", keys);
    let (slots, entries) = ((*keys).dk_size, (*keys).dk_nentries);
    if let Some(indices) = table.take("dk_indices") {
        let ty = CType::Named(["int8_t", "int16_t", "int32_t", "int64_t"][DK_IXSIZE(keys).ilog2() as usize]);
        table.add_array(Cell { ty, ..indices }, slots, slots, limit);
    }
    let (first_entry, room) = (DK_ENTRIES(keys).byte_offset_from(keys), (slots << 1) / 3);
    table.add_array(Cell::loose("dk_entries", first_entry, CType::Named("PyDictKeyEntry")), entries, room, limit);
    let values = (*dict).ma_values.check().ok().filter(|_| entries > 0);
    [table]
        .into_iter()
        .chain(values.map(|values| array_block("ma_values", "*mut PyObject", values, entries, entries, limit)))
        .collect()
}

unsafe fn string_block(own: &mut Block, string: *mut PyObject, limit: usize) -> Option<Block> {
    if !PyUnicode_IS_READY(string) {
        return None;
    }
    let unit = ["Py_UCS1", "Py_UCS2", "Py_UCS4"][PyUnicode_KIND(string).ilog2() as usize];
    let (data, length) = (PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string) + 1);
    if !PyUnicode_IS_COMPACT(string) {
        return Some(array_block("data", unit, data, length, length, limit));
    }
    own.add_array(Cell::loose("data", data.byte_offset_from(string), CType::Named(unit)), length, length, limit);
    None
}

/// While a frame runs, only the evaluator knows how deep its value stack is.
unsafe fn expand_frame(own: &mut Block, frame: *mut PyFrameObject, limit: usize) {
    let top = if (*frame).f_stacktop.is_null() { (*frame).f_valuestack } else { (*frame).f_stacktop };
    own.expand("f_blockstack", (*frame).f_iblock as isize, CO_MAXBLOCKS as isize, limit);
    own.expand("f_localsplus", top.offset_from(frame_fast_locals(frame)), Py_SIZE(frame), limit);
}

/// The slot tables that a type points to, unless they are inside it.
unsafe fn slot_tables(ty: *mut PyTypeObject) -> Vec<Block> {
    let tables: [(_, _, *mut u8); 5] = [
        ("tp_as_async", "PyAsyncMethods", (*ty).tp_as_async.cast()),
        ("tp_as_number", "PyNumberMethods", (*ty).tp_as_number.cast()),
        ("tp_as_sequence", "PySequenceMethods", (*ty).tp_as_sequence.cast()),
        ("tp_as_mapping", "PyMappingMethods", (*ty).tp_as_mapping.cast()),
        ("tp_as_buffer", "PyBufferProcs", (*ty).tp_as_buffer.cast()),
    ];
    let separate = tables.into_iter().filter(|table| !table.2.is_null() && !PyType_HasFeature(ty, TypeFlags::HEAPTYPE));
    separate
        .map(|(field, name, start)| Block::of_struct(format!("{name}, which {field} points to"), name, start))
        .collect()
}

/// The object's own block first. Each array is cut off after `limit` elements.
pub unsafe fn blocks_of(object: *mut PyObject, limit: usize) -> Vec<Block> {
    let name = struct_name(object);
    let mut own = Block::of_struct(name, name, object);
    let mut others = Vec::new();
    match name {
        "PyLongObject" => own.expand("ob_digit", Py_SIZE(object).abs(), 0, limit),
        "PyTupleObject" => own.expand("ob_item", Py_SIZE(object), 0, limit),
        "PyBytesObject" => own.expand("ob_sval", Py_SIZE(object) + 1, 0, limit),
        "PyMemoryViewObject" => own.expand("ob_array", Py_SIZE(object), 0, limit),
        "PyFrameObject" => expand_frame(&mut own, object.cast(), limit),
        "PyASCIIObject" | "PyCompactUnicodeObject" | "PyUnicodeObject" => {
            others.extend(string_block(&mut own, object, limit))
        }
        "PyTypeObject" | "PyHeapTypeObject" => others = slot_tables(object.cast()),
        "PyDictObject" => others = dict_blocks(object.cast(), limit),
        "PyListObject" => {
            let PyListObject { ob_item, allocated, .. } = *object.cast();
            others.push(array_block("ob_item", "*mut PyObject", ob_item, Py_SIZE(object), allocated, limit));
        }
        "PyByteArrayObject" => {
            let PyByteArrayObject { ob_start, .. } = *object.cast();
            others.push(array_block("ob_start", "u8", ob_start, Py_SIZE(object), 0, limit));
        }
        "PySetObject" => {
            let PySetObject { table, mask, .. } = *object.cast();
            let is_small = table == (&raw mut (*object.cast::<PySetObject>()).smalltable).cast();
            own.expand("smalltable", if is_small { mask + 1 } else { 0 }, PySet_MINSIZE as isize, limit);
            others.extend((!is_small).then(|| array_block("table", "setentry", table, mask + 1, 0, limit)));
        }
        _ => {}
    }
    if !(PyType_Check(object) || PyUnicode_Check(object) && PyUnicode_IS_COMPACT(object)) {
        add_instance_fields(&mut own, object);
    }
    if PyObject_IS_GC(object) {
        own.cells.extend(cells_of("PyGC_Head", -(size_of::<PyGC_Head>() as isize)));
    }
    own.cells.sort_by_key(|cell| cell.offset);
    [own].into_iter().chain(others.into_iter().filter(|block| !block.start.is_null())).collect()
}
