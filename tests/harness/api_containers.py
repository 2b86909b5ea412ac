"""The C API of lists, tuples, dicts, sets, bytes and buffers."""

from foreign import *


class Thing:
    def __repr__(self): return 'thing'


thing, out, view, FULL_READ_ONLY, READ = Thing(), Block(), Block(), 0x11c, 0x100
items, mapping, members, key = [3, 1, 2], {'a': thing}, {1}, identifier(b'key')
check(integer, '''
PyList_Sort(items), PyList_Reverse(items), PyList_Insert(items, -9, thing), PyList_Size(items), items
PyList_SetItem(items, 1, Stolen(thing)), PyList_SetSlice(items, 2, 9, (5,)), PySequence_SetItem(items, -1, 'last'), items
PyList_SetItem(items, 9, Stolen(thing))
PySequence_Check(items), PySequence_Check(mapping), PyMapping_Check(mapping), PySequence_Size(items), PyTuple_Size((1, 2))
PyDict_SetItemString(mapping, b'b', thing), _PyDict_SetItemId(mapping, key, thing), _PyDict_SetItem_KnownHash(mapping, O(1), thing, 1), mapping
PyDict_Update(mapping, {'c': 2}), PyObject_SetItem(mapping, 'd', thing), PyDict_Size(mapping), PyDict_Contains(mapping, 'c'), _PyDict_SizeOf(mapping)
PyDict_DelItem(mapping, 'c'), PyDict_DelItemString(mapping, b'd'), _PyDict_DelItem_KnownHash(mapping, O(1), 1), mapping
PyDict_DelItem(mapping, 'c')
PyDict_Contains(mapping, [])
PyDict_Next(mapping, Block(), out, None), out.object(), PyDict_Next({}, Block(), None, None)
_PySet_NextEntry(members, Block(), out, out.address + 8), out.object(), out.words[1]
PySet_Add(members, thing), PySet_Contains(members, thing), _PySet_Update(members, [1, 2]), len(members)
PySlice_Unpack(slice(-2, None, -1), out, out.address + 8, out.address + 16), PySlice_AdjustIndices(5, out, out.address + 8, -1), out.words[:3].tolist()
''')
check(borrowed, '''
PyList_GetItem(items, 0), PyTuple_GetItem((thing,), 0), PyDict_GetItemString(mapping, b'a'), PyDict_GetItemWithError(mapping, 'missing')
_PyDict_GetItemIdWithError(mapping, key), _PyDict_GetItem_KnownHash({1: thing}, O(1), 1)
PyList_GetItem(items, -1)
PyDict_GetItemWithError(mapping, [])
''')
check(new, '''
PyList_AsTuple(items), PyTuple_GetSlice((1, thing), 1, 9), PyTuple_Pack(2, thing, items), PyTuple_New(0)
PySequence_Fast(items, b'why'), PySequence_Fast('ab', b'why'), PySequence_GetItem(items, -1), PySequence_List('ab'), PySequence_Tuple(items)
PySequence_Fast(thing, b'why')
PyDict_Copy(mapping), PyDict_Items(mapping), PyDict_Keys(mapping), PyObject_GetItem(mapping, 'a'), PyMapping_GetItemString(mapping, b'a')
PyMapping_Items(mapping), PyMapping_Keys(mapping), PyMapping_Values(mapping), void.PyDict_Clear(mapping), len(mapping)
PySet_New([thing]), PyFrozenSet_New(None), PyIter_Next(PyObject_GetIter(items)), PyIter_Next(iter(()))
PyByteArray_FromStringAndSize(b'abc', 2), PyBytes_FromString(b'abc'), PyBytes_FromStringAndSize(b'abc', 2), PyBytes_DecodeEscape(b'a\\\\x41', 5, None, 0, None)
PyBytes_FromStringAndSize(None, -1)
_Py_strhex(b'az', 2), _Py_strhex_bytes(b'az', 2)
''')

pair, grown, array = Block(pointer.PyTuple_New(3)), Block(pointer.PyBytes_FromString(b'abc')), bytearray(b'abcdef')
writer, arguments = Block(), pointer._PySequence_BytesToCharpArray([b'one', b'two'])
check(integer, '''
PyTuple_SetItem(pair.words[0], 0, Stolen(thing)), _PyTuple_Resize(pair, 1), pair.object(), _PyBytes_Resize(grown, 2), grown.object()
PyByteArray_Size(array), text.PyByteArray_AsString(array), PyBytes_Size(O(b'abc')), text.PyBytes_AsString(O(b'abc'))
PyBytes_AsStringAndSize(O(b'a\\0b'), out, out.address + 8), out.words[1]
PyBytes_AsStringAndSize(O(b'a\\0b'), out, None)
PyObject_GetBuffer(memoryview(array)[::2], view, FULL_READ_ONLY), PyBuffer_IsContiguous(view, ord('C')), text.PyBuffer_GetPointer(view, Block(1))
PyBuffer_ToContiguous(out, view, 3, ord('C')), bytes(out.bytes[:3]), PyBuffer_FromContiguous(view, b'XYZ', 3, ord('C')), void.PyBuffer_Release(view), array
PyBuffer_FillInfo(view, None, b'abc', 3, 1, FULL_READ_ONLY), new.PyMemoryView_FromBuffer(view).tobytes()
PyBuffer_FillInfo(view, None, b'abc', 3, 1, 1)
new.PyMemoryView_FromObject(array).tolist(), new.PyMemoryView_GetContiguous(memoryview(array)[::2], READ, ord('C')).obj
text.strdup(harness.memory_at(arguments, 16).cast('q')[1]), void._Py_FreeCharPArray(arguments), size._Py_HashBytes(b'abc', 3) == hash(b'abc')
''')
check(pointer, '''
void._PyBytesWriter_Init(writer), new._PyBytesWriter_Finish(writer, pointer.stpcpy(_PyBytesWriter_Prepare(writer, _PyBytesWriter_Alloc(writer, 2), 900), b'abc'))
void._PyBytesWriter_Init(writer), _PyBytesWriter_Alloc(writer, 900) != 0, void._PyBytesWriter_Dealloc(writer), writer.words[0]
''')
