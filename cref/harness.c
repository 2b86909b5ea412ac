/* The `harness` module: C that knows only CPython 3.7, and reads its structs directly.
 * The programs in tests/harness/ drive it, and print the same on ferropy and on CPython. */

#include "api.h"

/* What the C code saw since Python last asked. */
static PyObject *journal;

/* Steals `entry`. */
static void record(PyObject *entry) {
    PyList_Append(journal, entry);
    Py_DECREF(entry);
}

static PyObject *take_journal(PyObject *module, PyObject *unused) {
    PyObject *taken = journal;
    journal = PyList_New(0);
    return taken;
}

static PyObject *new_reference(PyObject *object) {
    Py_INCREF(object);
    return object;
}

static PyObject *or_none(PyObject *object) {
    return object != NULL ? object : Py_None;
}

#include "harness/attributes.c"
#include "harness/calls.c"
#include "harness/foreign.c"
#include "harness/frames.c"
#include "harness/memory.c"
#include "harness/stacks.c"

#define FUNCTION(name, flags) {#name, name, flags}

static PyMethodDef functions[] = {
    FUNCTION(take_journal, METH_NOARGS),
    FUNCTION(lookup_in_c, METH_VARARGS),
    FUNCTION(instance_dict, METH_O),
    FUNCTION(bind, METH_VARARGS),
    FUNCTION(write_type_dict, METH_VARARGS),
    FUNCTION(foreign_call, METH_VARARGS),
    FUNCTION(call_with_error, METH_VARARGS),
    FUNCTION(object_at, METH_VARARGS),
    FUNCTION(memory_at, METH_VARARGS),
    FUNCTION(address_of, METH_VARARGS),
    FUNCTION(read_frames, METH_NOARGS),
    FUNCTION(with_evaluator, METH_VARARGS),
    FUNCTION(with_tracer, METH_VARARGS),
    FUNCTION(switch_thread_states, METH_NOARGS),
    FUNCTION(header, METH_O),
    FUNCTION(method_fields, METH_O),
    FUNCTION(recycle, METH_VARARGS),
    FUNCTION(laid_out_by_hand, METH_VARARGS),
    FUNCTION(on_own_stack, METH_VARARGS),
    {NULL},
};

static PyTypeObject *types[] = {
    &Legacy, &Watched, &Fixed, &Sized, &Bare, &GetOnly, &SetOnly, &GetAndSet, &Conventions, &Constructed, NULL,
};

PyObject *PyInit_harness(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "harness", NULL, -1, functions};
    PyObject *module = PyModule_Create2(&definition, PYTHON_API_VERSION);
    journal = PyList_New(0);
    for (PyTypeObject **type = types; module != NULL && *type != NULL; type++) {
        const char *name = strchr((*type)->tp_name, '.') + 1;
        if (PyType_Ready(*type) < 0 || PyModule_AddObject(module, name, new_reference((PyObject *)*type)) < 0)
            return NULL;
    }
    return module;
}
