/* CPython 3.7's structs and constants, declared afresh so that cref/ builds where no Python is installed.
 * With REAL_HEADERS defined, CPython's own headers take their place. */
#pragma once

#ifdef REAL_HEADERS
#include <Python.h>
#include <accu.h>
#include <frameobject.h>
#include <opcode.h>
#include <pythread.h>
#include <structmember.h>
#else
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef ssize_t Py_ssize_t, Py_hash_t;
typedef uint32_t digit, Py_UCS4;
typedef void *PyThread_type_lock;

enum {
    Py_LT = 0, Py_LE = 1, Py_EQ = 2, Py_NE = 3, Py_GT = 4, Py_GE = 5, Py_PRINT_RAW = 1, PyTrash_UNWIND_LEVEL = 50,
    PyLong_SHIFT = 30, PyLong_BASE = 1073741824, PyLong_MASK = 1073741823, _PyHASH_MULTIPLIER = 1000003,
    _PyHASH_BITS = 61, _PyHASH_INF = 314159, _PyTime_ROUND_FLOOR = 0, _PyTime_ROUND_CEILING = 1,
    _PyTime_ROUND_HALF_EVEN = 2, _PyTime_ROUND_UP = 3, _PyTime_ROUND_TIMEOUT = 3, SSTATE_NOT_INTERNED = 0,
    SSTATE_INTERNED_MORTAL = 1, SSTATE_INTERNED_IMMORTAL = 2, PyUnicode_WCHAR_KIND = 0, PyUnicode_1BYTE_KIND = 1,
    PyUnicode_2BYTE_KIND = 2, PyUnicode_4BYTE_KIND = 4, PyBUF_MAX_NDIM = 64, PyBUF_SIMPLE = 0, PyBUF_WRITABLE = 1,
    PyBUF_FORMAT = 4, PyBUF_ND = 8, PyBUF_STRIDES = 24, PyBUF_C_CONTIGUOUS = 56, PyBUF_F_CONTIGUOUS = 88,
    PyBUF_ANY_CONTIGUOUS = 152, PyBUF_INDIRECT = 280, PyBUF_CONTIG_RO = 8, PyBUF_CONTIG = 9, PyBUF_FULL_RO = 284,
    PyBUF_FULL = 285, PyBUF_READ = 256, PyBUF_WRITE = 512, PySet_MINSIZE = 8, PyWrapperFlag_KEYWORDS = 1,
    T_SHORT = 0, T_INT = 1, T_LONG = 2, T_FLOAT = 3, T_DOUBLE = 4, T_STRING = 5, T_OBJECT = 6, T_CHAR = 7,
    T_BYTE = 8, T_UBYTE = 9, T_USHORT = 10, T_UINT = 11, T_ULONG = 12, T_STRING_INPLACE = 13, T_BOOL = 14,
    T_OBJECT_EX = 16, T_LONGLONG = 17, T_ULONGLONG = 18, T_PYSSIZET = 19, T_NONE = 20, READONLY = 1,
    CO_MAXBLOCKS = 20, CO_CELL_NOT_AN_ARG = -1, PyCF_MASK = 2088960, PyCF_MASK_OBSOLETE = 16,
    PyCF_SOURCE_IS_UTF8 = 256, PyCF_DONT_IMPLY_DEDENT = 512, PyCF_ONLY_AST = 1024, PyCF_IGNORE_COOKIE = 2048,
    Py_single_input = 256, Py_file_input = 257, Py_eval_input = 258, PYTHON_API_VERSION = 1013,
    PYTHON_ABI_VERSION = 3, Py_mod_create = 1, Py_mod_exec = 2, Py_CLEANUP_SUPPORTED = 131072,
    MAX_CO_EXTRA_USERS = 255, PyTrace_CALL = 0, PyTrace_EXCEPTION = 1, PyTrace_LINE = 2, PyTrace_RETURN = 3,
    PyTrace_C_CALL = 4, PyTrace_C_EXCEPTION = 5, PyTrace_C_RETURN = 6, PyTrace_OPCODE = 7, PyGILState_LOCKED = 0,
    PyGILState_UNLOCKED = 1, PY_LOCK_FAILURE = 0, PY_LOCK_ACQUIRED = 1, PY_LOCK_INTR = 2, WAIT_LOCK = 1,
    NOWAIT_LOCK = 0, PYTHREAD_INVALID_THREAD_ID = -1, PYMEM_DOMAIN_RAW = 0, PYMEM_DOMAIN_MEM = 1,
    PYMEM_DOMAIN_OBJ = 2, Py_TPFLAGS_HAVE_FINALIZE = 1, Py_TPFLAGS_HEAPTYPE = 512, Py_TPFLAGS_BASETYPE = 1024,
    Py_TPFLAGS_READY = 4096, Py_TPFLAGS_READYING = 8192, Py_TPFLAGS_HAVE_GC = 16384,
    Py_TPFLAGS_HAVE_VERSION_TAG = 262144, Py_TPFLAGS_VALID_VERSION_TAG = 524288, Py_TPFLAGS_IS_ABSTRACT = 1048576,
    Py_TPFLAGS_LONG_SUBCLASS = 16777216, Py_TPFLAGS_LIST_SUBCLASS = 33554432, Py_TPFLAGS_TUPLE_SUBCLASS = 67108864,
    Py_TPFLAGS_BYTES_SUBCLASS = 134217728, Py_TPFLAGS_UNICODE_SUBCLASS = 268435456,
    Py_TPFLAGS_DICT_SUBCLASS = 536870912, Py_TPFLAGS_BASE_EXC_SUBCLASS = 1073741824, Py_TPFLAGS_DEFAULT = 262144,
    CO_OPTIMIZED = 1, CO_NEWLOCALS = 2, CO_VARARGS = 4, CO_VARKEYWORDS = 8, CO_NESTED = 16, CO_GENERATOR = 32,
    CO_NOFREE = 64, CO_COROUTINE = 128, CO_ITERABLE_COROUTINE = 256, CO_ASYNC_GENERATOR = 512,
    CO_FUTURE_DIVISION = 8192, CO_FUTURE_ABSOLUTE_IMPORT = 16384, CO_FUTURE_WITH_STATEMENT = 32768,
    CO_FUTURE_PRINT_FUNCTION = 65536, CO_FUTURE_UNICODE_LITERALS = 131072, CO_FUTURE_BARRY_AS_BDFL = 262144,
    CO_FUTURE_GENERATOR_STOP = 524288, CO_FUTURE_ANNOTATIONS = 1048576, METH_VARARGS = 1, METH_KEYWORDS = 2,
    METH_NOARGS = 4, METH_O = 8, METH_CLASS = 16, METH_STATIC = 32, METH_COEXIST = 64, METH_FASTCALL = 128,
    POP_TOP = 1, ROT_TWO = 2, ROT_THREE = 3, DUP_TOP = 4, DUP_TOP_TWO = 5, NOP = 9, UNARY_POSITIVE = 10,
    UNARY_NEGATIVE = 11, UNARY_NOT = 12, UNARY_INVERT = 15, BINARY_MATRIX_MULTIPLY = 16,
    INPLACE_MATRIX_MULTIPLY = 17, BINARY_POWER = 19, BINARY_MULTIPLY = 20, BINARY_MODULO = 22, BINARY_ADD = 23,
    BINARY_SUBTRACT = 24, BINARY_SUBSCR = 25, BINARY_FLOOR_DIVIDE = 26, BINARY_TRUE_DIVIDE = 27,
    INPLACE_FLOOR_DIVIDE = 28, INPLACE_TRUE_DIVIDE = 29, GET_AITER = 50, GET_ANEXT = 51, BEFORE_ASYNC_WITH = 52,
    INPLACE_ADD = 55, INPLACE_SUBTRACT = 56, INPLACE_MULTIPLY = 57, INPLACE_MODULO = 59, STORE_SUBSCR = 60,
    DELETE_SUBSCR = 61, BINARY_LSHIFT = 62, BINARY_RSHIFT = 63, BINARY_AND = 64, BINARY_XOR = 65, BINARY_OR = 66,
    INPLACE_POWER = 67, GET_ITER = 68, GET_YIELD_FROM_ITER = 69, PRINT_EXPR = 70, LOAD_BUILD_CLASS = 71,
    YIELD_FROM = 72, GET_AWAITABLE = 73, INPLACE_LSHIFT = 75, INPLACE_RSHIFT = 76, INPLACE_AND = 77,
    INPLACE_XOR = 78, INPLACE_OR = 79, BREAK_LOOP = 80, WITH_CLEANUP_START = 81, WITH_CLEANUP_FINISH = 82,
    RETURN_VALUE = 83, IMPORT_STAR = 84, SETUP_ANNOTATIONS = 85, YIELD_VALUE = 86, POP_BLOCK = 87, END_FINALLY = 88,
    POP_EXCEPT = 89, STORE_NAME = 90, DELETE_NAME = 91, UNPACK_SEQUENCE = 92, FOR_ITER = 93, UNPACK_EX = 94,
    STORE_ATTR = 95, DELETE_ATTR = 96, STORE_GLOBAL = 97, DELETE_GLOBAL = 98, LOAD_CONST = 100, LOAD_NAME = 101,
    BUILD_TUPLE = 102, BUILD_LIST = 103, BUILD_SET = 104, BUILD_MAP = 105, LOAD_ATTR = 106, COMPARE_OP = 107,
    IMPORT_NAME = 108, IMPORT_FROM = 109, JUMP_FORWARD = 110, JUMP_IF_FALSE_OR_POP = 111, JUMP_IF_TRUE_OR_POP = 112,
    JUMP_ABSOLUTE = 113, POP_JUMP_IF_FALSE = 114, POP_JUMP_IF_TRUE = 115, LOAD_GLOBAL = 116, CONTINUE_LOOP = 119,
    SETUP_LOOP = 120, SETUP_EXCEPT = 121, SETUP_FINALLY = 122, LOAD_FAST = 124, STORE_FAST = 125, DELETE_FAST = 126,
    RAISE_VARARGS = 130, CALL_FUNCTION = 131, MAKE_FUNCTION = 132, BUILD_SLICE = 133, LOAD_CLOSURE = 135,
    LOAD_DEREF = 136, STORE_DEREF = 137, DELETE_DEREF = 138, CALL_FUNCTION_KW = 141, CALL_FUNCTION_EX = 142,
    SETUP_WITH = 143, EXTENDED_ARG = 144, LIST_APPEND = 145, SET_ADD = 146, MAP_ADD = 147, LOAD_CLASSDEREF = 148,
    BUILD_LIST_UNPACK = 149, BUILD_MAP_UNPACK = 150, BUILD_MAP_UNPACK_WITH_CALL = 151, BUILD_TUPLE_UNPACK = 152,
    BUILD_SET_UNPACK = 153, SETUP_ASYNC_WITH = 154, FORMAT_VALUE = 155, BUILD_CONST_KEY_MAP = 156,
    BUILD_STRING = 157, BUILD_TUPLE_UNPACK_WITH_CALL = 158, LOAD_METHOD = 160, CALL_METHOD = 161,
};
#define _PyHASH_MODULUS 2305843009213693951L
#define PY_TIMEOUT_MAX 9223372036854775L
#define Py_TPFLAGS_TYPE_SUBCLASS 2147483648L

typedef struct PyObject PyObject; typedef struct PyVarObject PyVarObject;
typedef struct _Py_Identifier _Py_Identifier; typedef struct PyWeakReference PyWeakReference;
typedef struct PyTypeObject PyTypeObject; typedef struct PyHeapTypeObject PyHeapTypeObject;
typedef struct PyNumberMethods PyNumberMethods; typedef struct PySequenceMethods PySequenceMethods;
typedef struct PyMappingMethods PyMappingMethods; typedef struct PyAsyncMethods PyAsyncMethods;
typedef struct PyBufferProcs PyBufferProcs; typedef struct PyType_Slot PyType_Slot;
typedef struct PyType_Spec PyType_Spec; typedef struct PyLongObject PyLongObject;
typedef struct PyFloatObject PyFloatObject; typedef struct Py_complex Py_complex;
typedef struct PyComplexObject PyComplexObject; typedef struct PyHash_FuncDef PyHash_FuncDef;
typedef union _Py_HashSecret_t _Py_HashSecret_t; typedef struct _Py_clock_info_t _Py_clock_info_t;
typedef struct PyASCIIObject PyASCIIObject; typedef struct PyCompactUnicodeObject PyCompactUnicodeObject;
typedef struct PyUnicodeObject PyUnicodeObject; typedef struct _PyUnicodeWriter _PyUnicodeWriter;
typedef struct _PyAccu _PyAccu; typedef struct PyBytesObject PyBytesObject;
typedef struct _PyBytesWriter _PyBytesWriter; typedef struct PyByteArrayObject PyByteArrayObject;
typedef struct Py_buffer Py_buffer; typedef struct _PyManagedBufferObject _PyManagedBufferObject;
typedef struct PyMemoryViewObject PyMemoryViewObject; typedef struct PyTupleObject PyTupleObject;
typedef struct PyListObject PyListObject; typedef struct PyDictObject PyDictObject;
typedef struct PyDictKeysObject PyDictKeysObject; typedef struct PyDictKeyEntry PyDictKeyEntry;
typedef struct _PyDictViewObject _PyDictViewObject; typedef struct setentry setentry;
typedef struct PySetObject PySetObject; typedef struct PySliceObject PySliceObject;
typedef struct PyStructSequence_Field PyStructSequence_Field;
typedef struct PyStructSequence_Desc PyStructSequence_Desc; typedef struct PyMethodDef PyMethodDef;
typedef struct PyMemberDef PyMemberDef; typedef struct PyGetSetDef PyGetSetDef;
typedef struct PyDescrObject PyDescrObject; typedef struct PyMethodDescrObject PyMethodDescrObject;
typedef struct PyMemberDescrObject PyMemberDescrObject; typedef struct PyGetSetDescrObject PyGetSetDescrObject;
typedef struct PyWrapperDescrObject PyWrapperDescrObject; typedef struct PyCFunctionObject PyCFunctionObject;
typedef struct PyFunctionObject PyFunctionObject; typedef struct PyMethodObject PyMethodObject;
typedef struct PyInstanceMethodObject PyInstanceMethodObject; typedef struct PyCompilerFlags PyCompilerFlags;
typedef struct PyCodeObject PyCodeObject; typedef struct PyAddrPair PyAddrPair;
typedef struct PyTryBlock PyTryBlock; typedef struct PyFrameObject PyFrameObject;
typedef struct PyCellObject PyCellObject; typedef struct PyGenObject PyGenObject;
typedef struct PyCoroObject PyCoroObject; typedef struct PyAsyncGenObject PyAsyncGenObject;
typedef struct PyBaseExceptionObject PyBaseExceptionObject; typedef struct PySyntaxErrorObject PySyntaxErrorObject;
typedef struct PyImportErrorObject PyImportErrorObject; typedef struct PyUnicodeErrorObject PyUnicodeErrorObject;
typedef struct PySystemExitObject PySystemExitObject; typedef struct PyOSErrorObject PyOSErrorObject;
typedef struct PyStopIterationObject PyStopIterationObject; typedef struct PyTracebackObject PyTracebackObject;
typedef struct PyModuleObject PyModuleObject; typedef struct PyModuleDef_Base PyModuleDef_Base;
typedef struct PyModuleDef_Slot PyModuleDef_Slot; typedef struct PyModuleDef PyModuleDef;
typedef struct _PyErr_StackItem _PyErr_StackItem; typedef struct PyThreadState PyThreadState;
typedef struct PyInterpreterState PyInterpreterState; typedef struct _PyCoreConfig _PyCoreConfig;
typedef struct _PyMainInterpreterConfig _PyMainInterpreterConfig; typedef struct Py_tss_t Py_tss_t;
typedef union PyGC_Head PyGC_Head; typedef struct PyMemAllocatorEx PyMemAllocatorEx;
typedef struct PyObjectArenaAllocator PyObjectArenaAllocator;

typedef PyObject *(*unaryfunc)(PyObject *);
typedef PyObject *(*binaryfunc)(PyObject *, PyObject *);
typedef PyObject *(*ternaryfunc)(PyObject *, PyObject *, PyObject *);
typedef int (*inquiry)(PyObject *);
typedef Py_ssize_t (*lenfunc)(PyObject *);
typedef PyObject *(*ssizeargfunc)(PyObject *, Py_ssize_t);
typedef int (*ssizeobjargproc)(PyObject *, Py_ssize_t, PyObject *);
typedef int (*objobjproc)(PyObject *, PyObject *);
typedef int (*objobjargproc)(PyObject *, PyObject *, PyObject *);
typedef int (*visitproc)(PyObject *, void *);
typedef int (*traverseproc)(PyObject *, visitproc, void *);
typedef void (*freefunc)(void *);
typedef void (*destructor)(PyObject *);
typedef int (*printfunc)(PyObject *, FILE *, int);
typedef PyObject *(*getattrfunc)(PyObject *, char *);
typedef int (*setattrfunc)(PyObject *, char *, PyObject *);
typedef PyObject *(*richcmpfunc)(PyObject *, PyObject *, int);
typedef PyObject *(*allocfunc)(PyTypeObject *, Py_ssize_t);
typedef PyObject *(*newfunc)(PyTypeObject *, PyObject *, PyObject *);
typedef int (*getbufferproc)(PyObject *, Py_buffer *, int);
typedef void (*releasebufferproc)(PyObject *, Py_buffer *);
typedef Py_ssize_t (*dict_lookup_func)(PyDictObject *, PyObject *, Py_hash_t, PyObject **);
typedef PyObject *(*_PyCFunctionFast)(PyObject *, PyObject *const *, Py_ssize_t);
typedef PyObject *(*_PyCFunctionFastWithKeywords)(PyObject *, PyObject *const *, Py_ssize_t, PyObject *);
typedef PyObject *(*getter)(PyObject *, void *);
typedef int (*setter)(PyObject *, PyObject *, void *);
typedef PyObject *(*wrapperfunc)(PyObject *, PyObject *, void *);
typedef PyObject *(*wrapperfunc_kwds)(PyObject *, PyObject *, void *, PyObject *);
typedef PyObject *(*ModuleInit)(void);
typedef int (*Py_tracefunc)(PyObject *, PyFrameObject *, int, PyObject *);
typedef PyObject *(*_PyFrameEvalFunction)(PyFrameObject *, int);
typedef unaryfunc reprfunc; typedef unaryfunc getiterfunc; typedef unaryfunc iternextfunc;
typedef binaryfunc getattrofunc; typedef ternaryfunc descrgetfunc; typedef objobjargproc setattrofunc;
typedef objobjargproc descrsetfunc; typedef objobjargproc initproc; typedef lenfunc hashfunc;
typedef binaryfunc PyCFunction; typedef ternaryfunc PyCFunctionWithKeywords;
typedef destructor PyCapsule_Destructor;

struct PyObject {
    Py_ssize_t ob_refcnt; PyTypeObject *ob_type;
};
struct PyVarObject {
    PyObject ob_base; Py_ssize_t ob_size;
};
struct _Py_Identifier {
    _Py_Identifier *next; const char *string; PyObject *object;
};
struct PyWeakReference {
    PyObject ob_base; PyObject *wr_object; PyObject *wr_callback; Py_hash_t hash; PyWeakReference *wr_prev;
    PyWeakReference *wr_next;
};
struct PyTypeObject {
    PyVarObject ob_base; const char *tp_name; Py_ssize_t tp_basicsize; Py_ssize_t tp_itemsize; destructor tp_dealloc;
    printfunc tp_print; getattrfunc tp_getattr; setattrfunc tp_setattr; PyAsyncMethods *tp_as_async; reprfunc tp_repr;
    PyNumberMethods *tp_as_number; PySequenceMethods *tp_as_sequence; PyMappingMethods *tp_as_mapping;
    hashfunc tp_hash; ternaryfunc tp_call; reprfunc tp_str; getattrofunc tp_getattro; setattrofunc tp_setattro;
    PyBufferProcs *tp_as_buffer; unsigned long tp_flags; const char *tp_doc; traverseproc tp_traverse;
    inquiry tp_clear; richcmpfunc tp_richcompare; Py_ssize_t tp_weaklistoffset; getiterfunc tp_iter;
    iternextfunc tp_iternext; PyMethodDef *tp_methods; PyMemberDef *tp_members; PyGetSetDef *tp_getset;
    PyTypeObject *tp_base; PyObject *tp_dict; descrgetfunc tp_descr_get; descrsetfunc tp_descr_set;
    Py_ssize_t tp_dictoffset; initproc tp_init; allocfunc tp_alloc; newfunc tp_new; freefunc tp_free;
    inquiry tp_is_gc; PyObject *tp_bases; PyObject *tp_mro; PyObject *tp_cache; PyObject *tp_subclasses;
    PyObject *tp_weaklist; destructor tp_del; unsigned int tp_version_tag; destructor tp_finalize;
};
struct PyAsyncMethods {
    unaryfunc am_await; unaryfunc am_aiter; unaryfunc am_anext;
};
struct PyNumberMethods {
    binaryfunc nb_add; binaryfunc nb_subtract; binaryfunc nb_multiply; binaryfunc nb_remainder; binaryfunc nb_divmod;
    ternaryfunc nb_power; unaryfunc nb_negative; unaryfunc nb_positive; unaryfunc nb_absolute; inquiry nb_bool;
    unaryfunc nb_invert; binaryfunc nb_lshift; binaryfunc nb_rshift; binaryfunc nb_and; binaryfunc nb_xor;
    binaryfunc nb_or; unaryfunc nb_int; void *nb_reserved; unaryfunc nb_float; binaryfunc nb_inplace_add;
    binaryfunc nb_inplace_subtract; binaryfunc nb_inplace_multiply; binaryfunc nb_inplace_remainder;
    ternaryfunc nb_inplace_power; binaryfunc nb_inplace_lshift; binaryfunc nb_inplace_rshift;
    binaryfunc nb_inplace_and; binaryfunc nb_inplace_xor; binaryfunc nb_inplace_or; binaryfunc nb_floor_divide;
    binaryfunc nb_true_divide; binaryfunc nb_inplace_floor_divide; binaryfunc nb_inplace_true_divide;
    unaryfunc nb_index; binaryfunc nb_matrix_multiply; binaryfunc nb_inplace_matrix_multiply;
};
struct PyMappingMethods {
    lenfunc mp_length; binaryfunc mp_subscript; objobjargproc mp_ass_subscript;
};
struct PySequenceMethods {
    lenfunc sq_length; binaryfunc sq_concat; ssizeargfunc sq_repeat; ssizeargfunc sq_item; void *was_sq_slice;
    ssizeobjargproc sq_ass_item; void *was_sq_ass_slice; objobjproc sq_contains; binaryfunc sq_inplace_concat;
    ssizeargfunc sq_inplace_repeat;
};
struct PyBufferProcs {
    getbufferproc bf_getbuffer; releasebufferproc bf_releasebuffer;
};
struct PyHeapTypeObject {
    PyTypeObject ht_type; PyAsyncMethods as_async; PyNumberMethods as_number; PyMappingMethods as_mapping;
    PySequenceMethods as_sequence; PyBufferProcs as_buffer; PyObject *ht_name; PyObject *ht_slots;
    PyObject *ht_qualname; PyDictKeysObject *ht_cached_keys;
};
struct PyType_Slot {
    int slot; void *pfunc;
};
struct PyType_Spec {
    const char *name; int basicsize; int itemsize; unsigned int flags; PyType_Slot *slots;
};
struct PyLongObject {
    PyVarObject ob_base; digit ob_digit[1];
};
struct PyFloatObject {
    PyObject ob_base; double ob_fval;
};
struct Py_complex {
    double real; double imag;
};
struct PyComplexObject {
    PyObject ob_base; Py_complex cval;
};
struct PyHash_FuncDef {
    Py_hash_t (*hash)(const void *, Py_ssize_t); const char *name; int hash_bits; int seed_bits;
};
union _Py_HashSecret_t {
    unsigned char uc[24];
    uint64_t alignment;
};
struct _Py_clock_info_t {
    const char *implementation; int monotonic; int adjustable; double resolution;
};
struct PyASCIIObject {
    PyObject ob_base; Py_ssize_t length; Py_hash_t hash;
    struct { unsigned interned : 2, kind : 3, compact : 1, ascii : 1, ready : 1, : 24; } state; wchar_t *wstr;
};
struct PyCompactUnicodeObject {
    PyASCIIObject _base; Py_ssize_t utf8_length; char *utf8; Py_ssize_t wstr_length;
};
struct PyUnicodeObject {
    PyCompactUnicodeObject _base; void *data;
};
struct _PyUnicodeWriter {
    PyObject *buffer; void *data; unsigned int kind; Py_UCS4 maxchar; Py_ssize_t size; Py_ssize_t pos;
    Py_ssize_t min_length; Py_UCS4 min_char; unsigned char overallocate; unsigned char readonly;
};
struct _PyAccu {
    PyObject *large; PyObject *small;
};
struct PyBytesObject {
    PyVarObject ob_base; Py_hash_t ob_shash; char ob_sval[1];
};
struct _PyBytesWriter {
    PyObject *buffer; Py_ssize_t allocated; Py_ssize_t min_size; int use_bytearray; int overallocate;
    int use_small_buffer; char small_buffer[512];
};
struct PyByteArrayObject {
    PyVarObject ob_base; Py_ssize_t ob_alloc; char *ob_bytes; char *ob_start; int ob_exports;
};
struct Py_buffer {
    void *buf; PyObject *obj; Py_ssize_t len; Py_ssize_t itemsize; int readonly; int ndim; char *format;
    Py_ssize_t *shape; Py_ssize_t *strides; Py_ssize_t *suboffsets; void *internal;
};
struct _PyManagedBufferObject {
    PyObject ob_base; int flags; Py_ssize_t exports; Py_buffer master;
};
struct PyMemoryViewObject {
    PyVarObject ob_base; _PyManagedBufferObject *mbuf; Py_hash_t hash; int flags; Py_ssize_t exports; Py_buffer view;
    PyObject *weakreflist; Py_ssize_t ob_array[1];
};
struct PyTupleObject {
    PyVarObject ob_base; PyObject *ob_item[1];
};
struct PyListObject {
    PyVarObject ob_base; PyObject **ob_item; Py_ssize_t allocated;
};
struct PyDictObject {
    PyObject ob_base; Py_ssize_t ma_used; uint64_t ma_version_tag; PyDictKeysObject *ma_keys; PyObject **ma_values;
};
struct _PyDictViewObject {
    PyObject ob_base; PyDictObject *dv_dict;
};
struct setentry {
    PyObject *key; Py_hash_t hash;
};
struct PySetObject {
    PyObject ob_base; Py_ssize_t fill; Py_ssize_t used; Py_ssize_t mask; setentry *table; Py_hash_t hash;
    Py_ssize_t finger; setentry smalltable[PySet_MINSIZE]; PyObject *weakreflist;
};
struct PySliceObject {
    PyObject ob_base; PyObject *start; PyObject *stop; PyObject *step;
};
struct PyStructSequence_Field {
    const char *name; const char *doc;
};
struct PyStructSequence_Desc {
    const char *name; const char *doc; PyStructSequence_Field *fields; int n_in_sequence;
};
struct PyMethodDef {
    const char *ml_name; PyCFunction ml_meth; int ml_flags; const char *ml_doc;
};
struct PyMemberDef {
    const char *name; int type; Py_ssize_t offset; int flags; const char *doc;
};
struct PyGetSetDef {
    const char *name; getter get; setter set; const char *doc; void *closure;
};
struct wrapperbase {
    const char *name; int offset; void *function; wrapperfunc wrapper; const char *doc; int flags;
    PyObject *name_strobj;
};
struct PyDescrObject {
    PyObject ob_base; PyTypeObject *d_type; PyObject *d_name; PyObject *d_qualname;
};
struct PyMethodDescrObject {
    PyDescrObject d_common; PyMethodDef *d_method;
};
struct PyMemberDescrObject {
    PyDescrObject d_common; PyMemberDef *d_member;
};
struct PyGetSetDescrObject {
    PyDescrObject d_common; PyGetSetDef *d_getset;
};
struct PyWrapperDescrObject {
    PyDescrObject d_common; struct wrapperbase *d_base; void *d_wrapped;
};
struct PyCFunctionObject {
    PyObject ob_base; PyMethodDef *m_ml; PyObject *m_self; PyObject *m_module; PyObject *m_weakreflist;
};
struct PyFunctionObject {
    PyObject ob_base; PyObject *func_code; PyObject *func_globals; PyObject *func_defaults; PyObject *func_kwdefaults;
    PyObject *func_closure; PyObject *func_doc; PyObject *func_name; PyObject *func_dict; PyObject *func_weakreflist;
    PyObject *func_module; PyObject *func_annotations; PyObject *func_qualname;
};
struct PyMethodObject {
    PyObject ob_base; PyObject *im_func; PyObject *im_self; PyObject *im_weakreflist;
};
struct PyInstanceMethodObject {
    PyObject ob_base; PyObject *func;
};
struct PyCompilerFlags {
    int cf_flags;
};
struct PyCodeObject {
    PyObject ob_base; int co_argcount; int co_kwonlyargcount; int co_nlocals; int co_stacksize; int co_flags;
    int co_firstlineno; PyObject *co_code; PyObject *co_consts; PyObject *co_names; PyObject *co_varnames;
    PyObject *co_freevars; PyObject *co_cellvars; Py_ssize_t *co_cell2arg; PyObject *co_filename; PyObject *co_name;
    PyObject *co_lnotab; PyFrameObject *co_zombieframe; PyObject *co_weakreflist; void *co_extra;
};
struct PyAddrPair {
    int ap_lower; int ap_upper;
};
struct PyTryBlock {
    int b_type; int b_handler; int b_level;
};
struct PyFrameObject {
    PyVarObject ob_base; PyFrameObject *f_back; PyCodeObject *f_code; PyObject *f_builtins; PyObject *f_globals;
    PyObject *f_locals; PyObject **f_valuestack; PyObject **f_stacktop; PyObject *f_trace; char f_trace_lines;
    char f_trace_opcodes; PyObject *f_gen; int f_lasti; int f_lineno; int f_iblock; char f_executing;
    PyTryBlock f_blockstack[CO_MAXBLOCKS]; PyObject *f_localsplus[1];
};
struct PyCellObject {
    PyObject ob_base; PyObject *ob_ref;
};
struct _PyErr_StackItem {
    PyObject *exc_type; PyObject *exc_value; PyObject *exc_traceback; _PyErr_StackItem *previous_item;
};
struct PyGenObject {
    PyObject ob_base; PyFrameObject *gi_frame; char gi_running; PyObject *gi_code; PyObject *gi_weakreflist;
    PyObject *gi_name; PyObject *gi_qualname; _PyErr_StackItem gi_exc_state;
};
struct PyCoroObject {
    PyObject ob_base; PyFrameObject *cr_frame; char cr_running; PyObject *cr_code; PyObject *cr_weakreflist;
    PyObject *cr_name; PyObject *cr_qualname; _PyErr_StackItem cr_exc_state; PyObject *cr_origin;
};
struct PyAsyncGenObject {
    PyObject ob_base; PyFrameObject *ag_frame; char ag_running; PyObject *ag_code; PyObject *ag_weakreflist;
    PyObject *ag_name; PyObject *ag_qualname; _PyErr_StackItem ag_exc_state; PyObject *ag_finalizer;
    int ag_hooks_inited; int ag_closed;
};
struct PyBaseExceptionObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context;
};
struct PySyntaxErrorObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *msg; PyObject *filename; PyObject *lineno; PyObject *offset; PyObject *text;
    PyObject *print_file_and_line;
};
struct PyImportErrorObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *msg; PyObject *name; PyObject *path;
};
struct PyUnicodeErrorObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *encoding; PyObject *object; Py_ssize_t start; Py_ssize_t end; PyObject *reason;
};
struct PySystemExitObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *code;
};
struct PyOSErrorObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *myerrno; PyObject *strerror; PyObject *filename; PyObject *filename2;
    Py_ssize_t written;
};
struct PyStopIterationObject {
    PyObject ob_base; PyObject *dict; PyObject *args; PyObject *traceback; PyObject *context; PyObject *cause;
    char suppress_context; PyObject *value;
};
struct PyTracebackObject {
    PyObject ob_base; PyTracebackObject *tb_next; PyFrameObject *tb_frame; int tb_lasti; int tb_lineno;
};
struct PyModuleDef_Base {
    PyObject ob_base; ModuleInit m_init; Py_ssize_t m_index; PyObject *m_copy;
};
struct PyModuleDef_Slot {
    int slot; void *value;
};
struct PyModuleDef {
    PyModuleDef_Base m_base; const char *m_name; const char *m_doc; Py_ssize_t m_size; PyMethodDef *m_methods;
    PyModuleDef_Slot *m_slots; traverseproc m_traverse; inquiry m_clear; freefunc m_free;
};
struct _inittab {
    const char *name; ModuleInit initfunc;
};
struct _frozen {
    const char *name; const unsigned char *code; int size;
};
struct _PyArg_Parser {
    const char *format; const char *const *keywords; const char *fname; const char *custom_msg; int pos; int min;
    int max; PyObject *kwtuple; struct _PyArg_Parser *next;
};
struct PyThreadState {
    PyThreadState *prev; PyThreadState *next; PyInterpreterState *interp; PyFrameObject *frame; int recursion_depth;
    char overflowed; char recursion_critical; int stackcheck_counter; int tracing; int use_tracing;
    Py_tracefunc c_profilefunc; Py_tracefunc c_tracefunc; PyObject *c_profileobj; PyObject *c_traceobj;
    PyObject *curexc_type; PyObject *curexc_value; PyObject *curexc_traceback; _PyErr_StackItem exc_state;
    _PyErr_StackItem *exc_info; PyObject *dict; int gilstate_counter; PyObject *async_exc; unsigned long thread_id;
    int trash_delete_nesting; PyObject *trash_delete_later; freefunc on_delete; void *on_delete_data;
    int coroutine_origin_tracking_depth; PyObject *coroutine_wrapper; int in_coroutine_wrapper;
    PyObject *async_gen_firstiter; PyObject *async_gen_finalizer; PyObject *context; uint64_t context_ver;
    uint64_t id;
};
struct _PyCoreConfig {
    int install_signal_handlers; int ignore_environment; int use_hash_seed; unsigned long hash_seed;
    const char *allocator; int dev_mode; int faulthandler; int tracemalloc; int import_time; int show_ref_count;
    int show_alloc_count; int dump_refs; int malloc_stats; int coerce_c_locale; int coerce_c_locale_warn;
    int utf8_mode; wchar_t *program_name; int argc; wchar_t **argv; wchar_t *program; int nxoption;
    wchar_t **xoptions; int nwarnoption; wchar_t **warnoptions; wchar_t *module_search_path_env; wchar_t *home;
    int nmodule_search_path; wchar_t **module_search_paths; wchar_t *executable; wchar_t *prefix;
    wchar_t *base_prefix; wchar_t *exec_prefix; wchar_t *base_exec_prefix; int _disable_importlib;
};
struct _PyMainInterpreterConfig {
    int install_signal_handlers; PyObject *argv; PyObject *executable; PyObject *prefix; PyObject *base_prefix;
    PyObject *exec_prefix; PyObject *base_exec_prefix; PyObject *warnoptions; PyObject *xoptions;
    PyObject *module_search_path;
};
struct PyInterpreterState {
    PyInterpreterState *next; PyThreadState *tstate_head; int64_t id; int64_t id_refcount;
    PyThread_type_lock id_mutex; PyObject *modules; PyObject *modules_by_index; PyObject *sysdict; PyObject *builtins;
    PyObject *importlib; int check_interval; long num_threads; size_t pythread_stacksize; PyObject *codec_search_path;
    PyObject *codec_search_cache; PyObject *codec_error_registry; int codecs_initialized; int fscodec_initialized;
    _PyCoreConfig core_config; _PyMainInterpreterConfig config; int dlopenflags; PyObject *builtins_copy;
    PyObject *import_func; _PyFrameEvalFunction eval_frame; Py_ssize_t co_extra_user_count;
    freefunc co_extra_freefuncs[MAX_CO_EXTRA_USERS]; PyObject *before_forkers; PyObject *after_forkers_parent;
    PyObject *after_forkers_child; destructor pyexitfunc; PyObject *pyexitmodule; uint64_t tstate_next_unique_id;
};
struct Py_tss_t {
    int _is_initialized; unsigned int _key;
};
union PyGC_Head {
    struct { PyGC_Head *gc_next, *gc_prev; Py_ssize_t gc_refs; } gc;
    long double alignment;
};
struct PyMemAllocatorEx {
    void *ctx; void *(*malloc)(void *, size_t); void *(*calloc)(void *, size_t, size_t);
    void *(*realloc)(void *, void *, size_t); void (*free)(void *, void *);
};
struct PyObjectArenaAllocator {
    void *ctx; void *(*alloc)(void *, size_t); void (*free)(void *, void *, size_t);
};
#endif

/* CPython keeps these out of its public headers. */
#ifdef REAL_HEADERS
typedef struct PyDictKeyEntry PyDictKeyEntry;
typedef struct PyModuleObject PyModuleObject;
typedef Py_ssize_t (*dict_lookup_func)(PyDictObject *, PyObject *, Py_hash_t, PyObject **);
#else
#define _dictkeysobject PyDictKeysObject
#endif
struct _dictkeysobject {
    Py_ssize_t dk_refcnt; Py_ssize_t dk_size; dict_lookup_func dk_lookup; Py_ssize_t dk_usable;
    Py_ssize_t dk_nentries; char dk_indices[0];
};
struct PyDictKeyEntry {
    Py_hash_t me_hash; PyObject *me_key; PyObject *me_value;
};
struct PyModuleObject {
    PyObject ob_base; PyObject *md_dict; PyModuleDef *md_def; void *md_state; PyObject *md_weaklist;
    PyObject *md_name;
};
