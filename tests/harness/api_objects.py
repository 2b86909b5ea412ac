"""The C API of objects, numbers and containers."""

from foreign import *


class Thing:
    def __repr__(self): return 'thing'
    def __matmul__(self, other): return 'product'
    def __bytes__(self): return b'bytes'
    def __fspath__(self): return 'path'
    def __del__(self): self.finalized = True


thing, six, three, out = Thing(), O(6), O(3), Block()
for operator in 'Add And FloorDivide Lshift Multiply Or Remainder Rshift Subtract TrueDivide Xor'.split():
    print(operator, getattr(new, 'PyNumber_' + operator)(six, three))

check(new, r'''
PyNumber_InPlaceAdd([1], (thing,)), PyNumber_InPlaceAnd({1, 2}, {2}), PyNumber_InPlaceFloorDivide(six, three)
PyNumber_InPlaceLshift(six, three), PyNumber_InPlaceMultiply([thing], three), PyNumber_InPlaceOr(six, three)
PyNumber_InPlaceRemainder('%s', thing), PyNumber_InPlaceRshift(six, O(1)), PyNumber_InPlaceSubtract(six, three)
PyNumber_InPlaceTrueDivide(six, three), PyNumber_InPlaceXor(six, three), PyNumber_InPlacePower(six, three, O(5))
PyNumber_InPlaceMatrixMultiply(thing, six), PyNumber_MatrixMultiply(thing, six), PyNumber_Power(six, three, O(None))
PyNumber_Absolute(O(-6)), PyNumber_Invert(six), PyNumber_Positive(six), PyNumber_Or(six, three), PyNumber_Xor(six, three)
PyNumber_Invert(thing)
PyLong_FromUnicode(W(' 0x1f '), 6, 0), PyLong_GetInfo(), PyFloat_GetInfo().mant_dig, _PyLong_Copy(O(2 ** 70))
PyObject_ASCII(['\xe9']), PyObject_Bytes(thing), PyObject_Dir(thing)[:2], PyObject_Format(six, '>3'), PyObject_Format(thing, None)
PyObject_Type(thing), PyObject_GenericGetDict(thing, None), PyOS_FSPath(thing)
_PyObject_GenericGetAttrWithDict(thing, 'x', {'x': 1}, 0), _PyObject_GenericGetAttrWithDict(thing, 'x', None, 1)
PySequence_Concat([thing], [1]), PySequence_InPlaceConcat([thing], (1,)), PySequence_GetSlice([1, thing, 3], 1, -1)
PySequence_Repeat([thing], 2), PySequence_InPlaceRepeat([thing], 2), PyList_GetSlice([1, thing], -5, 9)
PySequence_Concat(thing, [])
list(PySeqIter_New([thing])), list(PyCallIter_New([1, thing, 3].pop, thing)), PySlice_New(thing, None, None)
PyDictProxy_New({1: thing}), PyDict_Values({1: thing}), _PyDict_NewPresized(100).__sizeof__(), _PyDict_Pop({1: thing}, O(1), None)
_PyDictView_New({1: thing}, type({}.items()))
PyDictProxy_New([])
_PyDict_Pop({}, thing, None)
_PyStack_AsDict(Block(thing), ('key',)), _PyList_Extend([], (thing,)), PySet_Pop({thing})
PySet_Pop(set())
PyCell_Get(PyCell_New(thing)), PyCell_Get(PyCell_New(None))
PyCell_Get(thing)
PyByteArray_Concat(bytearray(b'a'), O(b'b')), PyByteArray_FromObject([1]), PyBytes_FromObject([1]), _PyBytes_Join(O(b','), [b'a', b'b'])
PyBytes_Repr(O(b"'"), 0), PyBytes_Repr(O(b"'"), 1), PyBytes_FromFormatV(b'%zd %lu', va_list(-1, -1))
PyBytes_FromFormat(b'%c%d%i%u%x %.2s %5s %p %% %y %d', 65, -1, 2, -1, 255, b'abc', b'abc', 16)
Py_VaBuildValue(b'{s:[iI],y#:(zO)}', va_list(b'a', -1, -1, b'bc', 1, None, thing))
Py_BuildValue(b'bhlkKn, cC d u#', -1, 2, -3, -1, -1, 4, 97, 0x20ac, 1.5, W('abc'), 2), Py_BuildValue(b''), Py_BuildValue(b'N', Stolen([]))
Py_BuildValue(b'(ON)', None, Stolen([]))
Py_BuildValue(b'{O}', thing)
Py_BuildValue(b'(i', 1)
Py_BuildValue(b'!')
''')
check(borrowed, '''
PyDict_SetDefault({}, 'key', thing), PyDict_SetDefault({'key': 1}, 'key', thing)
PyDict_SetDefault({}, [], thing)
''')

mapping, items, members, cell, ordered = {'a': 1}, [1, 2, thing, 4], {1, thing}, new.PyCell_New(None), new.PyODict_New()
array, joined = bytearray(b'abc'), Block(Stolen(b'a'))
check(integer, '''
PyDict_Merge(mapping, {'a': 2, 'b': thing}, 0), PyDict_MergeFromSeq2(mapping, [('a', 3)], 1), mapping
PyDict_MergeFromSeq2(mapping, [(1,)], 1)
PyMapping_HasKey(mapping, 'a'), PyMapping_HasKey(mapping, []), PyMapping_HasKeyString(mapping, b'z')
PyMapping_SetItemString(mapping, b'c', thing), PyObject_DelItem(mapping, 'a'), PyObject_DelItemString(mapping, b'b'), mapping
PyMapping_Size(mapping), PyMapping_Length(mapping), PyObject_Size(items), PyObject_Length(items), PySequence_Length(items)
PySequence_Length(mapping)
PyObject_LengthHint(iter(items), 9), PyObject_LengthHint(thing, 9), PyObject_Not(items), PyObject_HasAttr(thing, 'x')
PySequence_Contains(items, thing), PySequence_In(items, six), PySequence_Count(items, thing), PySequence_Index(items, thing)
PySequence_DelItem(items, -1), PySequence_DelSlice(items, 0, 1), PySequence_SetSlice(items, 0, 1, (thing, 5)), items
PySet_Discard(members, thing), PySet_Discard(members, thing), PySet_Size(members), PySet_Clear(members), members
PyODict_SetItem(ordered, 'a', thing), PyODict_SetItem(ordered, 'b', six), PyODict_DelItem(ordered, 'a'), ordered
PyCell_Set(cell, thing), cell.cell_contents, PyObject_GenericSetDict(thing, {'x': 1}, None), thing.x
PySlice_GetIndices(slice(-2, None), 5, out, out.address + 8, out.address + 16), out.words[:3].tolist()
PySlice_GetIndicesEx(slice(None, None, -2), 5, out, out.address + 8, out.address + 16, out.address + 24), out.words[:4].tolist()
_PySlice_GetLongIndices(slice(-1, 0, -1), O(2 ** 70), out, out.address + 8, out.address + 16), out.object()
_PyEval_SliceIndex(O(2 ** 70), out), out.words[0]
PyByteArray_Resize(array, 2), array, PyObject_CheckReadBuffer(array), PyObject_CheckReadBuffer(thing), PyByteArray_Init()
PyObject_AsCharBuffer(array, out, out.address + 8), PyObject_AsReadBuffer(array, out, out.address + 8), out.words[1]
PyObject_AsWriteBuffer(array, out, out.address + 8), PyObject_CopyData(array, O(b'z')), array
PyObject_AsWriteBuffer(O(b''), out, out.address + 8)
PyObject_CopyData(array, O(b'xyz'))
PyArg_VaParse((1, ('a', thing)), b'i(CO)', va_list(out, out.address + 4, out.address + 8)), out.ints[:2].tolist()
PyArg_VaParse((1, ('ab', 1)), b'i(CO):name', va_list(out, out, out))
PyArg_VaParseTupleAndKeywords((), {'b': 7}, b'|ii', Block(b'a', b'b'), va_list(None, out)), out.ints[0]
_PyArg_VaParseTupleAndKeywords_SizeT(('abc',), None, b's#', Block(b'a'), va_list(out, out.address + 8)), out.words[1]
PyArg_ValidateKeywordArguments({1: 2})
''')
check(void, '''
PyBytes_Concat(joined, array), PyBytes_ConcatAndDel(joined, Stolen(array)), joined.object()
PyBuffer_FillContiguousStrides(3, Block(2, 3, 4), out, 8, ord('F')), out.words[:3].tolist()
PyObject_CallFinalizer(thing), thing.finalized
''')
check(real, '''
PyComplex_RealAsDouble(1 + 2j), PyComplex_ImagAsDouble(1 + 2j), PyComplex_ImagAsDouble(six), PyFloat_GetMax(), PyFloat_GetMin()
''')
check(size, '''
_Py_HashDouble(1.5), _Py_HashPointer(0x1230), PyOS_strtol(b' -0x1fz', None, 0), PyOS_strtoul(b'0b11', out, 0)
text.strdup(harness.memory_at(PyHash_GetFuncDef(), 16).cast('q')[1])
''')
