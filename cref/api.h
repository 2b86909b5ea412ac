/* The macros and functions of CPython 3.7 that cref/ uses. With REAL_HEADERS, CPython's own take their place. */
#pragma once
#define _GNU_SOURCE 1
#define PY_SSIZE_T_CLEAN
#include "python37.h"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#ifndef REAL_HEADERS
#include <stdlib.h>
#include <string.h>

#define Py_TYPE(op) (((PyObject *)(op))->ob_type)
#define Py_REFCNT(op) (((PyObject *)(op))->ob_refcnt)
#define Py_SIZE(op) (((PyVarObject *)(op))->ob_size)
#define Py_INCREF(op) (Py_REFCNT(op)++)
#define Py_None (&_Py_NoneStruct)
#define Py_RETURN_NONE return Py_INCREF(Py_None), Py_None
#define PyTuple_GET_ITEM(op, index) (((PyTupleObject *)(op))->ob_item[index])
#define PyObject_HEAD PyObject ob_base;
#define PyObject_VAR_HEAD PyVarObject ob_base;
#define PyVarObject_HEAD_INIT(type, size) {{1, type}, size},
#define PyModuleDef_HEAD_INIT {{1, NULL}}
#define PyArg_ParseTuple _PyArg_ParseTuple_SizeT
#define Py_BuildValue _Py_BuildValue_SizeT

static inline void Py_DECREF(void *op) {
    if (--Py_REFCNT(op) == 0)
        Py_TYPE(op)->tp_dealloc(op);
}

static inline void Py_XDECREF(void *op) {
    if (op != NULL)
        Py_DECREF(op);
}

extern PyObject _Py_NoneStruct, *PyExc_AttributeError, *PyExc_ValueError;
extern PyTypeObject PyFloat_Type, PyLong_Type, PyMethod_Type, PyTuple_Type, PyType_Type, PyUnicode_Type;

/* Objects. */
PyObject *Py_BuildValue(const char *, ...), *PyDict_New(void), *PyFloat_FromDouble(double), *PyList_New(Py_ssize_t);
PyObject *PyMemoryView_FromMemory(char *, Py_ssize_t, int), *PyMethod_New(PyObject *, PyObject *);
PyObject *PyCFunction_NewEx(PyMethodDef *, PyObject *, PyObject *), *PyTuple_New(Py_ssize_t);
PyObject *PyDict_GetItem(PyObject *, PyObject *), *PyModule_Create2(PyModuleDef *, int);
int PyArg_ParseTuple(PyObject *, const char *, ...), PyList_Append(PyObject *, PyObject *);
int PyDict_SetItem(PyObject *, PyObject *, PyObject *), PyModule_AddObject(PyObject *, const char *, PyObject *);
int PyCFunction_ClearFreeList(void), PyDict_ClearFreeList(void), PyFloat_ClearFreeList(void);
int PyList_ClearFreeList(void), PyMethod_ClearFreeList(void), PyTuple_ClearFreeList(void);

/* Types and attributes. */
PyObject *PyObject_GenericGetAttr(PyObject *, PyObject *), *PyObject_Call(PyObject *, PyObject *, PyObject *);
PyObject *PyObject_CallObject(PyObject *, PyObject *);
PyObject *PyType_GenericNew(PyTypeObject *, PyObject *, PyObject *);
int PyObject_GenericSetAttr(PyObject *, PyObject *, PyObject *), PyType_Ready(PyTypeObject *);
void PyObject_ClearWeakRefs(PyObject *), PyObject_GC_UnTrack(void *), PyType_Modified(PyTypeObject *);

/* Errors and frames. */
PyObject *PyErr_Format(PyObject *, const char *, ...), *_PyEval_EvalFrameDefault(PyFrameObject *, int);
void PyErr_Fetch(PyObject **, PyObject **, PyObject **), PyErr_NormalizeException(PyObject **, PyObject **, PyObject **);
void PyErr_Restore(PyObject *, PyObject *, PyObject *), PyEval_SetTrace(Py_tracefunc, PyObject *);
int PyFrame_GetLineNumber(PyFrameObject *), PyException_SetTraceback(PyObject *, PyObject *);

/* Threads and interpreters. */
PyThreadState *PyThreadState_Get(void), *PyThreadState_New(PyInterpreterState *), *PyThreadState_Next(PyThreadState *);
PyThreadState *PyEval_SaveThread(void), *PyThreadState_Swap(PyThreadState *), *_PyThreadState_UncheckedGet(void);
PyThreadState *PyInterpreterState_ThreadHead(PyInterpreterState *), *PyGILState_GetThisThreadState(void);
PyInterpreterState *PyInterpreterState_New(void);
void PyEval_AcquireThread(PyThreadState *), PyEval_ReleaseThread(PyThreadState *), PyEval_RestoreThread(PyThreadState *);
void PyEval_AcquireLock(void), PyEval_ReleaseLock(void), PyEval_InitThreads(void), PyThreadState_DeleteCurrent(void);
void PyThreadState_Clear(PyThreadState *), PyThreadState_Delete(PyThreadState *);
void PyInterpreterState_Clear(PyInterpreterState *), PyInterpreterState_Delete(PyInterpreterState *);
int PyGILState_Check(void), PyRun_SimpleStringFlags(const char *, PyCompilerFlags *);
int64_t PyInterpreterState_GetID(PyInterpreterState *);
#endif
