"""The C API of errors, modules, imports, running source, files, threads and the system."""

import _io
import _signal
import _thread
import _warnings
import posix
import sys

from foreign import *

sys.stderr = sys.stdout
_warnings.filters.insert(0, ('error', None, UserWarning, None, 0))
FILE_INPUT, EVAL_INPUT = 257, 258


def source(text):
    """A `FILE *` that reads this text."""
    kept_alive.append(text)
    return pointer.fmemopen(text, len(text), b'r')


def located(name, *args):
    error = with_error(SyntaxError('why'), name, *args)
    return error.filename, error.lineno, error.offset, error.text


def piped(text):
    reader, writer = posix.pipe()
    posix.write(writer, text)
    posix.close(writer)
    return reader


out, error, module, scope = Block(), ValueError('why'), new.PyModule_NewObject('made'), {}
check(new, '''
PyErr_FormatV(KeyError, b'%s %R %5d', va_list(b'a', [], 3))
PyErr_BadInternalCall()
caught(PyErr_SetFromErrnoWithFilenameObjects, OSError, 'a', 'b').filename2
vars(caught(PyErr_SetImportError, 'why', 'name', None)), caught(PyErr_SetImportErrorSubclass, ModuleNotFoundError, 'why', None, 'path').path
PyErr_SetImportErrorSubclass(KeyError, 'why', None, None)
PyErr_ProgramText(b'foreign.py', 6), PyErr_ProgramTextObject('foreign.py', 6), PyErr_ProgramText(b'missing', 1)
void.PyException_SetCause(error, Stolen(KeyError())), void.PyException_SetContext(error, None), PyException_GetCause(error), PyException_GetContext(error)
with_error(error, '_PyErr_FormatFromCause', KeyError, b'%d', 1).__cause__, with_error(ValueError('printed'), 'PyErr_PrintEx', 1), sys.last_value
with_error(KeyError(), 'PyTraceBack_Here', sys._getframe(2)).__traceback__.tb_frame.f_code.co_name
located('PyErr_SyntaxLocation', b'foreign.py', 6), located('PyErr_SyntaxLocationEx', b'a', 1, 2), located('PyErr_SyntaxLocationObject', 'a', 1, 2)
PyErr_Warn(UserWarning, b'a')
PyErr_WarnExplicit(UserWarning, b'b', b'file', 1, None, None)
PyErr_WarnExplicitObject(UserWarning, 'c', 'file', 1, 'module', {})
PyErr_WarnExplicitFormat(UserWarning, b'file', 1, b'module', None, b'%d', 4)
eval(Py_CompileString(b'1', b'file', EVAL_INPUT)), eval(Py_CompileStringFlags(b'2', b'file', EVAL_INPUT, None))
eval(Py_CompileStringExFlags(b'__debug__', b'file', EVAL_INPUT, None, 1)), Py_CompileStringObject(b'1', 'name', EVAL_INPUT, None, 0).co_filename
PyRun_String(b'a = 1', FILE_INPUT, scope, scope), PyRun_StringFlags(b'a', EVAL_INPUT, scope, scope, None)
PyRun_String(b'a =', FILE_INPUT, scope, scope)
PyRun_File(source(b'a'), b'file', EVAL_INPUT, scope, scope), PyRun_FileEx(source(b'a'), b'file', EVAL_INPUT, scope, scope, 1)
PyRun_FileFlags(source(b'a'), b'file', EVAL_INPUT, scope, scope, None), PyRun_FileExFlags(source(b'a'), b'file', EVAL_INPUT, scope, scope, 1, None)
PyMarshal_ReadObjectFromString(PyMarshal_WriteObjectToString([1.5], 2), 14)
PyFile_FromFd(piped(b'a\\r\\nb'), b'name', b'r', -1, b'ascii', None, None, 1).read(), PyFile_GetLine(_io.StringIO('a\\nb'), -1), PyFile_NewStdPrinter(2).fileno()
PyImport_ExecCodeModule(b'one', compile('a = 1', 'file', 'exec')).a, PyImport_ExecCodeModuleEx(b'two', compile('', 'file', 'exec'), b'path').__file__
PyImport_ExecCodeModuleObject('three', compile('', 'file', 'exec'), None, 'cache').__cached__
PyImport_ExecCodeModuleWithPathnames(b'four', compile('1 / 0', 'file', 'exec'), b'path', None)
PyImport_GetModule('one').a, PyImport_GetModule('four'), PyImport_GetImporter('/missing')
PyImport_ImportModuleLevel(b'posix', None, None, None, 0) is posix, PyImport_ImportModuleLevelObject('sys', None, None, ('path',), 0) is sys
PyModule_GetFilenameObject(sys.modules['two']), text.PyModule_GetFilename(sys.modules['two']), text.PyModule_GetName(module), PyInit__imp().__name__
PyModule_GetFilenameObject(module)
PyThread_GetInfo()[:2]
''')

methods = Block(b'names', harness.address_of('PyObject_Dir'), 4, None)
definition = Block(1, 0, 0, 0, 0, b'defined', b'Its documentation.', 8, methods, Block(2, harness.address_of('PyObject_Not')))
defined = new.PyModule_FromDefAndSpec2(definition, type('Spec', (), {'name': 'named'}), 1013)
key, allocator = integer.PyThread_create_key(), Block()
check(integer, r'''
PyModule_ExecDef(defined, definition), defined.names(), defined.__doc__
PyModule_AddFunctions(module, methods), PyModule_SetDocString(module, b'Set.'), module.names.__module__, module.__doc__
PyImport_ImportFrozenModule(b'__hello__'), PyImport_ImportFrozenModuleObject('missing'), PyImport_GetMagicNumber(), text.PyImport_GetMagicTag()
borrowed.PyImport_AddModule(b'added') is borrowed.PyImport_AddModuleObject('added') is shared.PyImport_GetModuleDict()['added']
PyRun_SimpleString(b'print(1)'), PyRun_SimpleFile(source(b'print(2)'), b'file'), PyRun_SimpleFileEx(source(b'print(3)'), b'file', 1)
PyRun_SimpleFileExFlags(source(b'1 / 0'), b'file', 1, None), PyRun_AnyFile(source(b'print(4)'), b'file'), PyRun_AnyFileEx(source(b'print(5)'), b'file', 1)
PyRun_AnyFileFlags(source(b'print(6)'), b'file', None), PyRun_AnyFileExFlags(source(b'print(7)'), b'file', 1, None)
PySys_SetObject(b'ps1', ''), PySys_SetObject(b'ps2', ''), Py_FdIsInteractive(source(b' '), b'file')
PyFile_WriteObject('a', sys.stdout, 0), PyFile_WriteObject('a', sys.stdout, 1), text.Py_UniversalNewlineFgets(out, 9, source(b'a\r\nb'), None)
PyThread_set_key_value(key, 5), PyThread_get_key_value(key), void.PyThread_delete_key_value(key), PyThread_get_key_value(key)
PyThread_set_stacksize(1), PyThread_set_stacksize(1 << 20), PyThread_get_stacksize(), PyEval_ThreadsInitialized()
PyThreadState_SetAsyncExc(_thread.get_ident(), None), PyThreadState_SetAsyncExc(1, KeyError)
pointer.PyInterpreterState_Head() == pointer.PyInterpreterState_Main(), pointer.PyInterpreterState_Next(pointer.PyInterpreterState_Head())
PySignal_SetWakeupFd(-1), PyOS_InterruptOccurred(), PyOS_getsig(_signal.SIGPIPE), PyGC_Collect() >= 0
void.Py_SetRecursionLimit(500), Py_GetRecursionLimit()
''')
check(void, '''
PySys_WriteStdout(b'%d %.1f ', 1, 1.5), PySys_WriteStderr(b'%s ', b'a'), PySys_FormatStdout(b'%R ', []), PySys_FormatStderr(b'%U ', 'b')
PySys_ResetWarnOptions(), integer.PySys_HasWarnOptions(), PySys_AddWarnOption(W('a')), PySys_AddWarnOptionUnicode('b'), sys.warnoptions
Py_GetArgcArgv(out, out.address + 8), wide.wcsdup(harness.memory_at(out.words[1], 8 * out.ints[0]).cast('q')[-1])
PySys_AddXOption(W('key=value')), shared.PySys_GetXOptions()['key']
PySys_SetArgvEx(1, Block(W('a')), 0), sys.argv[:], PySys_SetPath(W('b:c')), PySys_SetArgv(1, Block(W('-c'))), sys.path
PyThread_init_thread(), PyThread_delete_key(key), PyThread_ReInitTLS(), PyEval_ReInitThreads(), PyOS_AfterFork(), PyOS_InitInterrupts()
PyObject_GetArenaAllocator(allocator), PyObject_SetArenaAllocator(allocator), allocator.words[1] != 0
_signal.signal(_signal.SIGINT, _signal.default_int_handler) and None, caught(PyErr_SetInterrupt)
''')
check(text, '''
Py_GetPlatform(), Py_GetVersion().decode() == sys.version, Py_GetCopyright().decode() == sys.copyright
Py_GetBuildInfo() in Py_GetVersion(), Py_GetCompiler() in Py_GetVersion()
''')
check(wide, '''
Py_GetPrefix() == sys.base_prefix, Py_GetExecPrefix() == sys.base_exec_prefix, Py_GetProgramFullPath() == sys.executable
''')
