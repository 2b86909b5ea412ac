/* Calling any exported function by name, so that a test of one is a line of Python. */

#include <dlfcn.h>

static PyObject *address_of(PyObject *module, PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    void *address = dlsym(RTLD_DEFAULT, name);
    return address != NULL ? Py_BuildValue("n", address) : PyErr_Format(PyExc_ValueError, "%s is not exported", name);
}

static PyObject *take_exception(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback != NULL)
        PyException_SetTraceback(value, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return value != NULL ? value : new_reference(Py_None);
}

/* x86-64 returns this in the integer register and the floating-point one, so it catches either kind of result. */
typedef struct {
    long word;
    double real;
} Registers;

/* Takes an address, four doubles and up to 16 words. Returns both registers, and any exception. */
static PyObject *foreign_call(PyObject *module, PyObject *args) {
    Registers (*function)(long, ...);
    double d[4];
    long w[16] = {0};
    if (!PyArg_ParseTuple(args, "ndddd|KKKKKKKKKKKKKKKK", &function, d, d + 1, d + 2, d + 3, w, w + 1, w + 2, w + 3, w + 4,
                          w + 5, w + 6, w + 7, w + 8, w + 9, w + 10, w + 11, w + 12, w + 13, w + 14, w + 15))
        return NULL;
    Registers result = function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14],
                                w[15], d[0], d[1], d[2], d[3]);
    return Py_BuildValue("ldN", result.word, result.real, take_exception());
}

/* Takes an exception to set first, an address and up to 3 words. Returns the exception that is set afterwards. */
static PyObject *call_with_error(PyObject *module, PyObject *args) {
    PyObject *error;
    void (*function)(long, ...);
    long w[3] = {0};
    if (!PyArg_ParseTuple(args, "On|KKK", &error, &function, w, w + 1, w + 2))
        return NULL;
    PyErr_Restore(new_reference((PyObject *)Py_TYPE(error)), new_reference(error), NULL);
    function(w[0], w[1], w[2]);
    return take_exception();
}

static PyObject *object_at(PyObject *module, PyObject *args) {
    PyObject *object;
    int steal;
    return !PyArg_ParseTuple(args, "np", &object, &steal) ? NULL : steal ? object : new_reference(object);
}

static PyObject *memory_at(PyObject *module, PyObject *args) {
    char *start;
    Py_ssize_t size;
    return PyArg_ParseTuple(args, "nn", &start, &size) ? PyMemoryView_FromMemory(start, size, PyBUF_WRITE) : NULL;
}
