"""The C API of functions, code, frames, types, descriptors and contexts."""

import gc
import sys

from foreign import *


class Thing:
    def __repr__(self): return 'thing'
    def method(self, *args): return args


def function(a, b=2, *, c=3):
    return a, b, c


def numbers():
    yield 1


async def coroutine():
    return 2


async def stream():
    yield 3


def enclosing(cell):
    return lambda: cell


def frame_of(source):
    return new.PyFrame_New(pointer.PyThreadState_Get(), source.__code__, {'__builtins__': {}}, None)


def first_value(awaitable):
    try:
        awaitable.send(None)
    except StopIteration as stop:
        return stop.value


def rewriting(local):
    frame = sys._getframe()
    void.PyFrame_FastToLocals(frame)
    integer.PyFrame_FastToLocalsWithError(frame)
    frame.f_locals['local'] = 'rewritten'
    void.PyFrame_LocalsToFast(frame, 0)
    return local


def frozen(address):
    """CPython 3.7's collector aborts on the type that `PyStructSequence_NewType` makes."""
    gc.freeze()
    return harness.object_at(address, False)


def type_from_spec():
    """Its `tp_repr` and `tp_iter` are functions of the API."""
    slots = Block(66, harness.address_of('PyObject_Dir'), 62, harness.address_of('PyObject_SelfIter'), 0, 0)
    return new.PyType_FromSpecWithBases(Block(b'module.Made', 0, 1 << 18 | 1 << 10, slots), (ValueError,))


thing, out, code = Thing(), Block(), function.__code__
made = new.PyFunction_NewWithQualName(enclosing(1).__code__, {'__name__': 'module'}, 'qualified')
definition = Block(b'length', harness.address_of('PyNumber_Add'), 8, None)
member = Block(b'size', 19, 16, 0, None)
description = Block(b'module.Record', None, Block(b'x', None, b'y', None, None, None), 1)
record_type, frame = Block(1), frame_of(numbers)
check(integer, '''
PyFunction_SetClosure(made, enclosing(thing).__closure__), made(), PyFunction_SetDefaults(made, (thing,))
PyFunction_SetKwDefaults(made, {'c': thing}), PyFunction_SetAnnotations(made, {'a': thing})
PyFunction_SetDefaults(made, [])
PyCFunction_GetFlags(len), PyCode_Addr2Line(code, 2) - code.co_firstlineno, PyFrame_GetLineNumber(frame) - numbers.__code__.co_firstlineno
PyGen_NeedsFinalizing(numbers()), PyEval_MergeCompilerFlags(out), out.ints[0], rewriting(1)
PyMember_SetOne(out, member, O(7)), new.PyMember_GetOne(out, member)
PyMember_SetOne(out, member, None)
''')
check(borrowed, '''
PyFunction_GetClosure(made)[0].cell_contents, PyFunction_GetDefaults(made), PyFunction_GetKwDefaults(made), PyFunction_GetAnnotations(made)
PyFunction_GetCode(function) is code, PyFunction_GetGlobals(made), PyFunction_GetModule(made), PyFunction_GetClosure(function)
PyFunction_GetCode(thing)
PyMethod_Function(thing.method), PyMethod_Self(thing.method), PyCFunction_GetSelf([].pop), PyInstanceMethod_Function(new.PyInstanceMethod_New(thing))
PyEval_GetFrame().f_code.co_name, shared.PyEval_GetGlobals()['__name__'], sorted(PyEval_GetLocals())[:2], shared.PyEval_GetBuiltins()['len']
''')
check(new, r'''
PyMethod_New(function, thing)(), PyClassMethod_New(function).__get__(thing)(), PyStaticMethod_New(function).__get__(thing)(1)
PyMethod_New(function, None)
PyFunction_New(code, {})(1, 2, c=thing), PyCFunction_New(definition, O(1))(2), PyCFunction_Call(max, (1, 2), {'key': abs})
PyDescr_NewMethod(int, definition)(1, 2), PyDescr_NewMember(list, member).__get__([1, 2]), PyWrapper_New(list.__len__, [1])()
PyDescr_NewWrapper(list, *harness.memory_at(id(list.__len__) + 40, 16).cast('q'))([1, 2])
_PyCFunction_FastCallKeywords(sorted, Block([1, 2], True), 1, ('reverse',)), _PyMethodDescr_FastCallKeywords(list.count, Block([thing], thing), 2, None)
PyEval_CallFunction(function, b'(iO)', 1, thing), PyEval_CallMethod(thing, b'method', b'O', []), PyObject_CallMethodObjArgs(thing, 'method', *[[]] * 9, None)
PyEval_CallMethod(thing, b'__module__', None)
PyEval_EvalCode(compile('a, b', '', 'eval'), {'a': 1}, {'b': thing})
PyEval_EvalCodeEx(code, {}, None, Block(thing), 1, Block('c', O(4)), 1, Block(O(5)), 1, None, None)
PyEval_EvalFrame(frame_of(lambda: 1)), PyEval_EvalFrameEx(frame_of(lambda: 2), 0)
PyCode_New(0, 0, 0, 1, 0, O(b'd\0S\0'), (thing,), (), (), (), (), 'file', 'name', 1, O(b'')).co_flags
PyCode_Optimize(O(b'd\0S\0d\0S\0'), [None], (), O(bytes(2)))
list(PyGen_New(Stolen(frame_of(numbers)))), PyGen_NewWithQualName(Stolen(frame_of(numbers)), 'a', 'b')
first_value(PyCoro_New(Stolen(frame_of(coroutine)), None, None)), first_value(PyAsyncGen_New(Stolen(frame_of(stream)), None, None).asend(None))
type_from_spec().__mro__, type_from_spec()().__repr__()[:2], pointer.PyType_GetSlot(type_from_spec(), 62) == harness.address_of('PyObject_SelfIter')
PyObject_InitVar(pointer.PyObject_Calloc(1, 32), int, 0)
frozen(pointer.PyStructSequence_NewType(description)).n_fields
''')

void.PyStructSequence_InitType(record_type, description)
record, variable, context = new.PyStructSequence_New(record_type), new.PyContextVar_New(b'name', None), new.PyContext_New()
check(void, '''
PyStructSequence_SetItem(record, 0, Stolen(thing)), PyStructSequence_SetItem(record, 1, Stolen(2)), record, borrowed.PyStructSequence_GetItem(record, 1)
PyFrame_BlockSetup(frame, 120, 6, 1), harness.memory_at(pointer.PyFrame_BlockPop(frame), 12).cast('i').tolist()
PyType_ClearCache(), thing.method(1), text.PyEval_GetFuncName(function), text.PyEval_GetFuncDesc(function), text.PyEval_GetFuncDesc(thing)
''')
check(integer, '''
PyContext_Enter(context), PyContextVar_Reset(variable, variable.set(1)), variable.set(thing).var.name
PyContext_Enter(context)
PyContext_Exit(context), new.PyContext_Copy(context)[variable], variable.get('unset')
PyContext_Exit(context)
''')
