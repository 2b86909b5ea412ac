/* The variadic functions of the C API. Stable Rust cannot define one, so each passes its `va_list` to Rust. */

#include <stdarg.h>

/* Every fixed parameter and every result here is a pointer or an integer, so it travels in one register. */
typedef void *word;

#define PARAMETERS_1 word last
#define PARAMETERS_2 word a, PARAMETERS_1
#define PARAMETERS_3 word b, PARAMETERS_2
#define PARAMETERS_4 word c, PARAMETERS_3
#define PARAMETERS_5 word d, PARAMETERS_4
#define PARAMETERS_6 word e, PARAMETERS_5
#define ARGUMENTS_1 last
#define ARGUMENTS_2 a, ARGUMENTS_1
#define ARGUMENTS_3 b, ARGUMENTS_2
#define ARGUMENTS_4 c, ARGUMENTS_3
#define ARGUMENTS_5 d, ARGUMENTS_4
#define ARGUMENTS_6 e, ARGUMENTS_5

#define VARIADIC(name, fixed, in_rust)                   \
    word in_rust(PARAMETERS_##fixed, va_list *rest);     \
    word name(PARAMETERS_##fixed, ...) {                 \
        va_list rest;                                    \
        va_start(rest, last);                            \
        word result = in_rust(ARGUMENTS_##fixed, &rest); \
        va_end(rest);                                    \
        return result;                                   \
    }

VARIADIC(PyBytes_FromFormat, 1, PyBytes_FromFormatV)
VARIADIC(PyUnicode_FromFormat, 1, PyUnicode_FromFormatV)
VARIADIC(PyOS_snprintf, 3, PyOS_vsnprintf)
VARIADIC(PyTuple_Pack, 1, _PyTuple_PackV)
VARIADIC(Py_BuildValue, 1, Py_VaBuildValue)
VARIADIC(_Py_BuildValue_SizeT, 1, _Py_VaBuildValue_SizeT)

VARIADIC(PyErr_Format, 2, PyErr_FormatV)
VARIADIC(_PyErr_FormatFromCause, 2, _PyErr_FormatVFromCause)
VARIADIC(PyErr_WarnFormat, 3, _PyErr_WarnFormatV)
VARIADIC(PyErr_ResourceWarning, 3, _PyErr_ResourceWarningV)
VARIADIC(PyErr_WarnExplicitFormat, 6, _PyErr_WarnExplicitFormatV)

VARIADIC(PySys_WriteStdout, 1, _PySys_WriteStdoutV)
VARIADIC(PySys_WriteStderr, 1, _PySys_WriteStderrV)
VARIADIC(PySys_FormatStdout, 1, _PySys_FormatStdoutV)
VARIADIC(PySys_FormatStderr, 1, _PySys_FormatStderrV)

VARIADIC(PyObject_CallFunction, 2, _PyObject_CallFunctionV)
VARIADIC(PyEval_CallFunction, 2, _PyObject_CallFunctionV)
VARIADIC(_PyObject_CallFunction_SizeT, 2, _PyObject_CallFunctionV_SizeT)
VARIADIC(PyObject_CallMethod, 3, _PyObject_CallMethodV)
VARIADIC(PyEval_CallMethod, 3, _PyObject_CallMethodV)
VARIADIC(_PyObject_CallMethod_SizeT, 3, _PyObject_CallMethodV_SizeT)
VARIADIC(_PyObject_CallMethodId, 3, _PyObject_CallMethodIdV)
VARIADIC(_PyObject_CallMethodId_SizeT, 3, _PyObject_CallMethodIdV_SizeT)
VARIADIC(PyObject_CallFunctionObjArgs, 1, _PyObject_CallFunctionObjArgsV)
VARIADIC(PyObject_CallMethodObjArgs, 2, _PyObject_CallMethodObjArgsV)
VARIADIC(_PyObject_CallMethodIdObjArgs, 2, _PyObject_CallMethodIdObjArgsV)

VARIADIC(PyArg_Parse, 2, _PyArg_VaParseSingle)
VARIADIC(_PyArg_Parse_SizeT, 2, _PyArg_VaParseSingle_SizeT)
VARIADIC(PyArg_ParseTuple, 2, PyArg_VaParse)
VARIADIC(_PyArg_ParseTuple_SizeT, 2, _PyArg_VaParse_SizeT)
VARIADIC(_PyArg_ParseStack, 3, _PyArg_VaParseStack)
VARIADIC(_PyArg_ParseStack_SizeT, 3, _PyArg_VaParseStack_SizeT)
VARIADIC(PyArg_ParseTupleAndKeywords, 4, PyArg_VaParseTupleAndKeywords)
VARIADIC(_PyArg_ParseTupleAndKeywords_SizeT, 4, _PyArg_VaParseTupleAndKeywords_SizeT)
VARIADIC(_PyArg_ParseTupleAndKeywordsFast, 3, _PyArg_VaParseTupleAndKeywordsFast)
VARIADIC(_PyArg_ParseTupleAndKeywordsFast_SizeT, 3, _PyArg_VaParseTupleAndKeywordsFast_SizeT)
VARIADIC(_PyArg_ParseStackAndKeywords, 4, _PyArg_VaParseStackAndKeywords)
VARIADIC(_PyArg_ParseStackAndKeywords_SizeT, 4, _PyArg_VaParseStackAndKeywords_SizeT)
VARIADIC(PyArg_UnpackTuple, 4, _PyArg_VaUnpackTuple)
VARIADIC(_PyArg_UnpackStack, 5, _PyArg_VaUnpackStack)
