/* Loops over the C API, as an extension module that CPython 3.7 and ferropy both load. Each takes the number of
 * rounds first. The same machine code runs on both, so only the runtime under it differs. */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>

#include "../cref/python37.h"

typedef PyObject *Object;
Object PyModule_Create2(PyModuleDef *, int), PyLong_FromSsize_t(Py_ssize_t), PyFloat_FromDouble(double);
Py_ssize_t PyLong_AsSsize_t(Object), PyGC_Collect(void), PyObject_Hash(Object);
Object PyMethod_New(Object, Object), PyObject_GetAttr(Object, Object), _PyType_Lookup(PyTypeObject *, Object);
int PyObject_SetAttr(Object, Object, Object), PyMethod_ClearFreeList(void), PyObject_RichCompareBool(Object, Object, int);
void PyType_Modified(PyTypeObject *);
Object _PyCFunction_FastCallKeywords(Object, const Object *, Py_ssize_t, Object);
Object _PyMethodDescr_FastCallKeywords(Object, const Object *, Py_ssize_t, Object);
Object _PyFunction_FastCallKeywords(Object, const Object *, Py_ssize_t, Object);
Object _PyObject_FastCallKeywords(Object, const Object *, Py_ssize_t, Object);
PyFrameObject *PyFrame_New(PyThreadState *, PyCodeObject *, Object, Object);
PyThreadState *PyThreadState_Get(void), *PyEval_SaveThread(void);
void PyEval_RestoreThread(PyThreadState *), PyEval_InitThreads(void), PyGILState_Release(int);
int PyGILState_Ensure(void);
Object PyDict_New(void), PyDict_GetItem(Object, Object), PyList_New(Py_ssize_t), PyTuple_New(Py_ssize_t);
int PyDict_SetItem(Object, Object, Object), PyDict_DelItem(Object, Object), PyList_Append(Object, Object);
Object PyObject_GetItem(Object, Object), PyNumber_Add(Object, Object), PyErr_NoMemory(void);
Object PyUnicode_FromString(const char *), PyUnicode_Concat(Object, Object), Py_BuildValue(const char *, ...);
int PyArg_ParseTuple(Object, const char *, ...);
void PyErr_SetObject(Object, Object), PyErr_Clear(void);

/* Releases a new reference; false if there is an exception instead. */
static inline int consume(void *result) {
    Object object = result;
    if (object && --object->ob_refcnt == 0) object->ob_type->tp_dealloc(object);
    return object != 0;
}

static inline int count_up_and_down(Object object) {
    object->ob_refcnt++;
    __asm__ volatile("" ::: "memory");
    return consume(object);
}

static inline int fill_list(Object item) {
    Object list = PyList_New(0);
    for (int count = 0; list && count < 100; count++) {
        if (PyList_Append(list, item) < 0) return consume(list) && 0;
    }
    return consume(list);
}

static inline int parse_two(Object arguments) {
    int number;
    const char *text;
    return PyArg_ParseTuple(arguments, "is", &number, &text);
}

static inline int new_frame(PyFunctionObject *function) {
    return consume(PyFrame_New(PyThreadState_Get(), (PyCodeObject *)function->func_code, function->func_globals, 0));
}

/* One round of each loop, which is true if it succeeded. `a` holds the `count` arguments after the rounds. */
#define LOOPS(X)                                                                                      \
    X(incref_decref, count_up_and_down(a[0]))                                                         \
    X(method_new, consume(PyMethod_New(a[0], a[1])))                                                  \
    X(method_new_unrecycled, consume(PyMethod_New(a[0], a[1])) && PyMethod_ClearFreeList() >= 0)      \
    X(getattr, consume(PyObject_GetAttr(a[0], a[1])))                                                 \
    X(setattr, PyObject_SetAttr(a[0], a[1], a[2]) == 0)                                               \
    X(type_lookup, (_PyType_Lookup((PyTypeObject *)a[0], a[1]), 1))                                   \
    X(type_lookup_miss, (PyType_Modified((PyTypeObject *)a[0]), _PyType_Lookup((PyTypeObject *)a[0], a[1]), 1)) \
    X(call_c_function, consume(_PyCFunction_FastCallKeywords(a[0], a + 1, count - 1, 0)))             \
    X(call_method_descriptor, consume(_PyMethodDescr_FastCallKeywords(a[0], a + 1, count - 1, 0)))    \
    X(call_python_function, consume(_PyFunction_FastCallKeywords(a[0], a + 1, count - 1, 0)))         \
    X(call_object, consume(_PyObject_FastCallKeywords(a[0], a + 1, count - 1, 0)))                    \
    X(frame_new, new_frame((PyFunctionObject *)a[0]))                                                 \
    X(long_new, consume(PyLong_FromSsize_t(round + 1000)))                                            \
    X(float_new, consume(PyFloat_FromDouble(round)))                                                  \
    X(add, consume(PyNumber_Add(a[0], a[1])))                                                         \
    X(tuple_new, consume(PyTuple_New(3)))                                                             \
    X(dict_new, consume(PyDict_New()))                                                                \
    X(dict_get, (PyDict_GetItem(a[0], a[1]), 1))                                                      \
    X(dict_set, PyDict_SetItem(a[0], a[1], a[1]) == 0)                                                \
    X(dict_set_and_delete, PyDict_SetItem(a[0], a[1], a[1]) == 0 && PyDict_DelItem(a[0], a[1]) == 0)  \
    X(list_fill, fill_list(a[0]))                                                                     \
    X(getitem, consume(PyObject_GetItem(a[0], a[1])))                                                 \
    X(str_new, consume(PyUnicode_FromString("a short string")))                                       \
    X(str_concat, consume(PyUnicode_Concat(a[0], a[1])))                                              \
    X(equal, PyObject_RichCompareBool(a[0], a[1], 2) >= 0)                                            \
    X(hash, PyObject_Hash(a[0]) != -1)                                                                \
    X(parse_tuple, parse_two(a[0]))                                                                   \
    X(build_value, consume(Py_BuildValue("(iO)", 1000, a[0])))                                        \
    X(set_and_clear_error, (PyErr_SetObject(a[0], a[1]), PyErr_Clear(), 1))                           \
    X(collect, PyGC_Collect() >= 0)                                                                   \
    X(gil_release, (PyEval_RestoreThread(PyEval_SaveThread()), 1))

#define DEFINE(name, step)                                                              \
    static Object loop_##name(Object module, const Object *arguments, Py_ssize_t given) { \
        const Object *a = arguments + 1;                                                \
        Py_ssize_t rounds = PyLong_AsSsize_t(arguments[0]), count = given - 1;          \
        (void)module, (void)a, (void)count;                                             \
        for (Py_ssize_t round = 0; round < rounds; round++) {                           \
            if (!(step)) return 0;                                                      \
        }                                                                               \
        return PyLong_FromSsize_t(rounds);                                              \
    }
LOOPS(DEFINE)

/* Guarded by the GIL. One thread takes the even values and the other the odd. */
static volatile Py_ssize_t turns_left;

static void *take_turns(void *parity) {
    int state = PyGILState_Ensure();
    while (turns_left > 0) {
        if (turns_left % 2 == (intptr_t)parity) turns_left--;
        PyThreadState *thread = PyEval_SaveThread();
        sched_yield();
        PyEval_RestoreThread(thread);
    }
    PyGILState_Release(state);
    return 0;
}

static Object loop_gil_hand_over(Object module, const Object *arguments, Py_ssize_t given) {
    pthread_t other;
    (void)module, (void)given;
    PyEval_InitThreads();
    turns_left = PyLong_AsSsize_t(arguments[0]);
    if (pthread_create(&other, 0, take_turns, (void *)1) != 0) return PyErr_NoMemory();
    take_turns(0);
    PyThreadState *thread = PyEval_SaveThread();
    pthread_join(other, 0);
    PyEval_RestoreThread(thread);
    return PyLong_FromSsize_t(0);
}

enum { FASTCALL = 0x80, API_VERSION = 1013 };
#define ENTRY(name, step) {#name, (void *)loop_##name, FASTCALL, 0},
static PyMethodDef methods[] = {LOOPS(ENTRY) ENTRY(gil_hand_over, ){0, 0, 0, 0}};
static PyModuleDef module = {.m_base = {.ob_base = {1, 0}}, .m_name = "loops", .m_size = -1, .m_methods = methods};

Object PyInit_loops(void) { return PyModule_Create2(&module, API_VERSION); }

/* The small machine of dispatch.rs, with C's computed goto. */
uint64_t run_with_computed_goto(const uint8_t *code, uint64_t counter) {
    static const void *const targets[] = {&&constant, &&push_counter, &&add, &&multiply, &&xor, &&repeat, &&halt};
    uint64_t stack[8] = {0}, *top = stack;
#define NEXT code += 2; goto *targets[code[0]]
    goto *targets[code[0]];
constant: *++top = code[1]; NEXT;
push_counter: *++top = counter; NEXT;
add: top--; top[0] += top[1]; NEXT;
multiply: top--; top[0] *= top[1]; NEXT;
xor: top--; top[0] ^= top[1]; NEXT;
repeat:
    if (--counter) { code -= 2 * code[1]; goto *targets[code[0]]; }
    NEXT;
halt: return *top;
}
