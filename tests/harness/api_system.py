"""The C API of the exception state, modules, memory, locks, signals and descriptors."""

import _signal
import _thread
import _warnings
import posix
import sys

from foreign import *

sys.stderr = sys.stdout
_warnings.filters[:0] = [('error', None, category, None, 0) for category in (UserWarning, ResourceWarning)]


def handled():
    """Sets and reads the exception that is being handled."""
    try:
        raise KeyError
    except KeyError:
        void.PyErr_SetExcInfo(Stolen(ValueError), Stolen(ValueError('handled')), None)
        void.PyErr_GetExcInfo(out, out.address + 8, out.address + 16)
        return out.object(), sys.exc_info()[1]


def round_trip(prefix, allocate, reallocate, free, *sizes):
    block = allocate(*sizes)
    harness.memory_at(block, len(prefix))[:] = prefix
    block = reallocate(block, 4000)
    kept = bytes(harness.memory_at(block, 3))
    free(block)
    return kept


def profiled():
    """The profile function is called with its object first, and `PyList_Append` takes the frame for an item."""
    frames = []
    void.PyEval_SetProfile(harness.address_of('PyList_Append'), frames)
    sys.setprofile(None)
    return frames[-1].f_code.co_name


out, raised = Block(), caught(eval, '1 / 0')
traceback = raised.__traceback__.tb_next
check(void, '''
caught(PyErr_BadArgument), caught(PyErr_NoMemory), caught(PyErr_SetNone, KeyError), caught(PyErr_SetString, KeyError, b'why')
caught(PyErr_SetObject, KeyError, (1, 2)), caught(_PyErr_SetKeyError, (1, 2)), caught(_PyErr_BadInternalCall, b'file', 7)
isinstance(caught(PyErr_SetFromErrno, OSError), OSError), caught(PyErr_SetFromErrnoWithFilename, OSError, b'a').filename, caught(PyErr_SetFromErrnoWithFilenameObject, OSError, 'b').filename
with_error(KeyError(), 'PyErr_Clear'), with_error(KeyError(), 'PyErr_Occurred'), pointer.PyErr_Occurred(), integer.PyErr_ExceptionMatches(KeyError)
integer.PyErr_GivenExceptionMatches(KeyError(), (OSError, LookupError)), handled(), new.PyException_GetTraceback(raised) is raised.__traceback__
with_error(KeyError('printed'), 'PyErr_Print'), with_error(KeyError('ignored'), 'PyErr_WriteUnraisable', []), PyErr_Display(KeyError, KeyError('shown'), None)
with_error(KeyError(), '_PyErr_ChainExceptions', Stolen(OSError), Stolen(OSError('first')), None).__context__
with_error(KeyError(), '_PyTraceback_Add', b'name', b'file', 7).__traceback__.tb_lineno, integer.PyTraceBack_Print(traceback, sys.stdout)
caught(PyErr_WarnEx, UserWarning, b'a', 1), caught(PyErr_WarnFormat, UserWarning, 1, b'%d', 2), caught(PyErr_ResourceWarning, None, 1, b'%d', 3)
new.PyErr_NewException(b'module.Error', None, None).__mro__, new.PyErr_NewExceptionWithDoc(b'module.Error', b'Why.', KeyError, None).__doc__
''')

definition = Block(1, 0, 0, 0, 0, b'defined', None, 8)
module, plain = new.PyModule_Create2(definition, 1013), new.PyModule_New(b'plain')
check(integer, '''
PyModule_AddIntConstant(plain, b'a', -1), PyModule_AddStringConstant(plain, b'b', b'text'), plain.a, shared.PyModule_GetDict(plain)['b'], new.PyModule_GetNameObject(plain)
pointer.PyModule_GetDef(module) == pointer.PyModuleDef_Init(definition) == definition.address, pointer.PyModule_GetState(module) != 0, pointer.PyModule_GetState(plain)
PyState_AddModule(module, definition), borrowed.PyState_FindModule(definition), PyState_RemoveModule(definition), borrowed.PyState_FindModule(definition)
_PyImport_SetModule('plain', plain), new.PyImport_Import('plain'), new.PyImport_ImportModule(b'plain'), new.PyImport_ImportModuleNoBlock(b'plain')
shared.PySys_GetObject(b'maxsize'), shared._PySys_GetObjectId(identifier(b'maxunicode')), new._PyEval_GetBuiltinId(identifier(b'len')), _Py_IsFinalizing()
new._Py_GetGlobalVariablesAsDict()['Py_DebugFlag'], new._PyCoreConfig_AsDict(Block())['argv'], new._PyMainInterpreterConfig_AsDict(Block())['argv']
''')

allocator, lock, key = Block(), pointer.PyThread_allocate_lock(), pointer.PyThread_tss_alloc()
queued = [1, 2]
check(pointer, '''
round_trip(b'abc', PyMem_Malloc, PyMem_Realloc, PyMem_Free, 3), round_trip(b'a', PyMem_Calloc, PyMem_Realloc, PyMem_Free, 3, 1)
round_trip(b'abc', PyMem_RawMalloc, PyMem_RawRealloc, PyMem_RawFree, 3), round_trip(b'a', PyMem_RawCalloc, PyMem_RawRealloc, PyMem_RawFree, 3, 1)
round_trip(b'abc', PyObject_Malloc, PyObject_Realloc, PyObject_Free, 3), PyMem_Malloc(-1), PyMem_Calloc(2 ** 62, 4)
void.PyMem_GetAllocator(1, allocator), void.PyMem_SetAllocator(1, allocator), text._PyMem_GetAllocatorsName()
integer.PyTraceMalloc_Track(1, 8, 8), integer.PyTraceMalloc_Untrack(1, 8), new._PyTraceMalloc_GetTraceback(1, 8)
PyThread_get_thread_ident() == _thread.get_ident(), PyThreadState_Swap(PyThreadState_Get()) == PyThreadState_Get(), type(shared.PyThreadState_GetDict())
''')
check(integer, '''
PyThread_acquire_lock(lock, 0), PyThread_acquire_lock(lock, 0), PyThread_acquire_lock_timed(lock, 10, 0), void.PyThread_release_lock(lock), PyThread_acquire_lock(lock, 0)
size.PyThread_start_new_thread(harness.address_of('PyThread_release_lock'), lock) != -1, PyThread_acquire_lock(lock, 1), void.PyThread_free_lock(pointer.PyThread_allocate_lock())
PyThread_tss_is_created(key), PyThread_tss_create(key), PyThread_tss_set(key, 5), PyThread_tss_get(key), void.PyThread_tss_delete(key), PyThread_tss_is_created(key), void.PyThread_tss_free(key)
PyGILState_Ensure(), void.PyGILState_Release(0), profiled()
Py_AddPendingCall(harness.address_of('PyList_Reverse'), queued), Py_MakePendingCalls(), queued, PyErr_CheckSignals()
PyOS_setsig(_signal.SIGPIPE, 1), void._Py_RestoreSignals(), PyOS_getsig(_signal.SIGPIPE)
posix.register_at_fork(before=lambda: print('before'), after_in_parent=lambda: print('parent'), after_in_child=lambda: print('child'))
void.PyOS_BeforeFork(), void.PyOS_AfterFork_Parent(), void.PyOS_BeforeFork(), void.PyOS_AfterFork_Child()
''')

(reader, writer), stream, printed = posix.pipe(), pointer.tmpfile(), Block()
printer = pointer.fmemopen(printed, 64, b'w')
check(integer, '''
_Py_write(writer, b'ab', 2), _Py_write_noraise(writer, b'c', 1), _Py_read(_Py_dup(reader), out, 9), bytes(out.bytes[:3]), _Py_write_noraise(-1, b'c', 1)
_Py_read(-1, out, 9)
_Py_fstat(reader, out), oct(out.ints[6]), _Py_fstat_noraise(-1, out), PyObject_AsFileDescriptor(sys.stdout)
_Py_set_inheritable(reader, 1, None), posix.get_inheritable(reader), _Py_set_inheritable_async_safe(reader, 0, None), posix.get_inheritable(reader)
posix.read(_Py_open(b'support.py', 0), 8), _Py_open_noraise(b'missing', 0), chr(integer.fgetc(pointer._Py_fopen_obj('support.py', b'r')))
_Py_open(b'missing', 0)
_PyOS_URandomNonblock(out.address + 512, 32), any(out.bytes[512:544]), PyFile_WriteString(b'written ', sys.stdout)
PyObject_Print('a', printer, 0), PyObject_Print('a', printer, 1), integer.fflush(printer), bytes(printed.bytes[:5])
void.PyMarshal_WriteLongToFile(-2, stream, 2), void.PyMarshal_WriteLongToFile(0x30004, stream, 2), void.PyMarshal_WriteObjectToFile([1], stream, 2), void.PyMarshal_WriteObjectToFile('last', stream, 2)
void.rewind(stream), PyMarshal_ReadLongFromFile(stream), PyMarshal_ReadShortFromFile(stream), PyMarshal_ReadShortFromFile(stream), new.PyMarshal_ReadObjectFromFile(stream), new.PyMarshal_ReadLastObjectFromFile(stream)
''')
