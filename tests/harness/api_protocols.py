"""The C API of attributes, calls, arguments, capsules, weak references and the making and freeing of objects."""

import gc
import sys

from foreign import *


class Thing:
    def __repr__(self): return 'thing'
    def method(self, *args, **named): return args, named


class Mortal:
    def __del__(self): print('finalized')


def numbers():
    return (yield 1)


def unreferenced(address):
    """As a deallocator finds an object."""
    void.PyObject_GC_UnTrack(address)
    harness.memory_at(address, 8).cast('q')[0] = 0
    return address


def tracking(address):
    made = harness.object_at(address, True)
    before = gc.is_tracked(made)
    void.PyObject_GC_Track(address)
    return made, before, gc.is_tracked(made)


def parser():
    return Block(b'i|s#:name', Block(b'a', b'b'))


def parsed(name, *args):
    """For the format `i|s#`."""
    found = Block()
    return getattr(integer, name)(*args, found, found.address + 8, found.address + 16), found.words[0], found.words[2]


thing, out, method, label, generator = Thing(), Block(), identifier(b'method'), identifier(b'label'), numbers()
check(integer, '''
PyObject_SetAttr(thing, 'a', []), PyObject_SetAttrString(thing, b'b', O(2)), _PyObject_SetAttrId(thing, label, O(3)), PyObject_HasAttrString(thing, b'b')
_PyObject_LookupAttr(thing, 'missing', out), out.words[0], _PyObject_LookupAttrId(thing, label, out), out.object()
PyCallable_Check(thing), PyObject_IsInstance(thing, (int, Thing)), PyObject_IsSubclass(bool, int), PyType_IsSubtype(int, bool), PyObject_IsTrue([])
PyObject_Hash(O(-1)), PyObject_RichCompareBool(thing, thing, 2), _PyObject_IsFreed(thing), PyType_GetFlags(bool) >> 24, text._PyType_Name(type(sys.flags))
PyObject_HashNotImplemented(thing)
Py_ReprEnter(thing), Py_ReprEnter(thing), void.Py_ReprLeave(thing), Py_ReprEnter(thing), void.Py_ReprLeave(thing), _Py_CheckRecursiveCall(b'')
void.Py_IncRef(thing), void.Py_DecRef(thing), _PySys_GetSizeOf([1]), pointer._PyObject_GetDictPtr(thing) - id(thing), pointer._PyObject_GetDictPtr([])
PyArg_Parse(O(5), b'i', out), out.ints[0], PyArg_UnpackTuple((thing,), b'name', 1, 2, out, None), out.object(), _PyArg_UnpackStack(Block([]), 1, b'name', 0, 1, out), out.object()
PyArg_UnpackTuple((), b'name', 1, 2)
_PyArg_NoKeywords(b'name', {}), _PyArg_NoPositional(b'name', ())
_PyArg_NoKeywords(b'name', {'a': 1})
parsed('_PyArg_Parse_SizeT', (1, 'ab'), b'(is#)'), parsed('_PyArg_ParseTuple_SizeT', (1, 'ab'), b'i|s#'), parsed('PyArg_ParseTuple', (1, 'ab'), b'i|s#')
parsed('PyArg_ParseTupleAndKeywords', (1,), {'b': 'ab'}, b'i|s#', Block(b'a', b'b')), parsed('_PyArg_ParseTupleAndKeywords_SizeT', (), {'a': 1}, b'i|s#', Block(b'a', b'b'))
parsed('_PyArg_ParseTupleAndKeywordsFast', (1,), {'b': 'ab'}, parser()), parsed('_PyArg_ParseTupleAndKeywordsFast_SizeT', (1, 'abc'), None, parser())
parsed('_PyArg_ParseStack', Block(O(1), 'ab'), 2, b'i|s#'), parsed('_PyArg_ParseStack_SizeT', Block(O(1)), 1, b'i|s#')
parsed('_PyArg_ParseStackAndKeywords', Block(O(1), 'ab'), 1, ('b',), parser())
parsed('_PyArg_ParseStackAndKeywords_SizeT', Block(O(1), 'ab'), 1, ('c',), parser())
pointer.PyCFunction_GetFunction(new.PyCFunction_New(Block(b'name', 1234, 8), None)), PyCompile_OpcodeStackEffect(102, 3)
with_error(StopIteration(thing), '_PyGen_FetchStopIterationValue', out), out.object(), caught(_PyGen_SetStopIterationValue, (1, 2)).value
''')
check(new, '''
PyObject_GetAttr(thing, 'a'), PyObject_GetAttrString(thing, b'b'), _PyObject_GetAttrId(thing, label), _PyObject_LookupSpecial(thing, label), _PyObject_LookupSpecial(thing, method)()
PyObject_Repr([thing]), PyObject_Str(None), PyObject_RichCompare([1], [2], 0), shared._PyType_Lookup(bool, 'real'), _PyObject_GetBuiltin(b'len')
PyObject_SelfIter(thing)
_PyObject_NextNotImplemented(thing)
PyObject_CallFunction(thing.method, b'iO', 1, thing), _PyObject_CallFunction_SizeT(thing.method, b's#', b'abc', 2), PyObject_CallFunctionObjArgs(thing.method, [], None)
PyObject_CallMethod(thing, b'method', b'O', (1, 2)), _PyObject_CallMethod_SizeT(thing, b'method', b'y#', b'abc', 2), PyObject_CallObject(thing.method, None)
_PyObject_CallMethodId(thing, method, None), _PyObject_CallMethodId_SizeT(thing, method, b's#', b'abc', 1), _PyObject_CallMethodIdObjArgs(thing, method, [], None)
_PyObject_FastCallDict(thing.method, Block(thing), 1, {'a': 1}), _PyObject_FastCallKeywords(thing.method, Block(thing, []), 1, ('a',))
PyEval_CallObjectWithKeywords(thing.method, (1,), {'a': thing}), _Py_BuildValue_SizeT(b's#', b'abc', 2), _PyNamespace_New({'a': thing})
PyEval_CallObjectWithKeywords(thing.method, [], None)
PyDescr_NewClassMethod(Thing, Block(b'name', harness.address_of('PyObject_GetAttr'), 8 | 16)).__get__(thing)('__name__')
PyDescr_NewGetSet(Thing, Block(b'name', harness.address_of('PyObject_Repr'))).__get__(thing)
_PyGen_Send(generator, O(None)), caught(_PyGen_Send, generator, thing), PyCode_NewEmpty(b'file', b'name', 7)
PyWeakref_NewRef(thing, None)(), PyWeakref_NewProxy(thing, None).b, borrowed.PyWeakref_GetObject(PyWeakref_NewRef(thing, None))
PyWeakref_NewRef([], None)
PyType_FromSpec(Block(b'module.Made', 16, 1 << 18, Block())), PyType_GenericAlloc(list, 0), PyObject_Init(pointer.PyObject_Malloc(16), object), _PyObject_New(object)
len(_PyContext_NewHamtForTests().set(1, 2)), tracking(pointer._PyObject_GC_NewVar(tuple, 0))
''')

record_type, variable, harness.capsule = Block(1), new.PyContextVar_New(b'name', None), new.PyCapsule_New(8, b'first', None)
capsule, capsule_name, destructor = harness.capsule, b'harness.capsule', harness.address_of('PyObject_Not')
check(integer, '''
PyStructSequence_InitType2(record_type, Block(b'module.Record', None, Block(b'x', None, None, None), 1)), harness.object_at(record_type.address, False)([1])
new.PyContextVar_Set(variable, thing).var.name, PyContextVar_Get(variable, None, out), out.object(), new.PyContext_CopyCurrent()[variable]
PyCapsule_SetName(capsule, capsule_name), PyCapsule_SetPointer(capsule, 16), PyCapsule_SetContext(capsule, 24), PyCapsule_SetDestructor(capsule, destructor)
text.PyCapsule_GetName(capsule), PyCapsule_GetPointer(capsule, capsule_name), PyCapsule_GetContext(capsule), pointer.PyCapsule_GetDestructor(capsule) == destructor
PyCapsule_IsValid(capsule, capsule_name), PyCapsule_IsValid(capsule, b'first'), PyCapsule_Import(capsule_name, 0)
PyCapsule_GetPointer(capsule, b'first')
''')
check(void, '''
_Py_Dealloc(unreferenced(pointer.PySequence_List([Mortal()])))
_PyTrash_thread_deposit_object(unreferenced(pointer.PySequence_List([Mortal()]))), _PyTrash_thread_destroy_chain()
integer.PyObject_CallFinalizerFromDealloc(unreferenced(pointer.PyObject_CallObject(Mortal, None)))
PyObject_GC_Del(pointer._PyObject_GC_New(list))
''')
