/* Each calling convention, and construction. They return what they were given, and the counts at that moment. */

static PyObject *describe_call(const char *convention, PyObject *self, PyObject *const *args, Py_ssize_t count,
                               PyObject *keywords) {
    const char *receiver = self == NULL ? NULL : Py_TYPE(self)->tp_name;
    Py_ssize_t self_count = self != NULL && Py_TYPE(self) != &PyType_Type ? Py_REFCNT(self) : 0;
    Py_ssize_t first_count = count > 0 ? Py_REFCNT(args[0]) : 0;
    return Py_BuildValue("ssnnnO", convention, receiver, self_count, count, first_count, or_none(keywords));
}

static PyObject *no_arguments(PyObject *self, PyObject *null) {
    return describe_call("NOARGS", self, NULL, 0, null);
}

static PyObject *one_argument(PyObject *self, PyObject *argument) {
    return describe_call("O", self, &argument, 1, NULL);
}

static PyObject *with_tuple(PyObject *self, PyObject *args) {
    return describe_call("VARARGS", self, &PyTuple_GET_ITEM(args, 0), Py_SIZE(args), NULL);
}

static PyObject *with_dict(PyObject *self, PyObject *args, PyObject *kwargs) {
    return describe_call("VARARGS | KEYWORDS", self, &PyTuple_GET_ITEM(args, 0), Py_SIZE(args), kwargs);
}

static PyObject *with_array(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    return describe_call("FASTCALL", self, args, count, NULL);
}

static PyObject *with_names(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    return describe_call("FASTCALL | KEYWORDS", self, args, count, names);
}

static PyObject *fails_silently(PyObject *self, PyObject *null) {
    return NULL;
}

static PyObject *succeeds_with_an_error(PyObject *self, PyObject *null) {
    PyErr_Format(PyExc_ValueError, "left set");
    Py_RETURN_NONE;
}

static PyMethodDef conventions[] = {
    {"no_arguments", no_arguments, METH_NOARGS},
    {"one_argument", one_argument, METH_O},
    {"with_tuple", with_tuple, METH_VARARGS},
    {"with_dict", (PyCFunction)with_dict, METH_VARARGS | METH_KEYWORDS},
    {"with_array", (PyCFunction)with_array, METH_FASTCALL},
    {"with_names", (PyCFunction)with_names, METH_FASTCALL | METH_KEYWORDS},
    {"on_class", with_tuple, METH_VARARGS | METH_CLASS},
    {"on_nothing", with_tuple, METH_VARARGS | METH_STATIC},
    {"__call__", with_tuple, METH_VARARGS | METH_COEXIST},
    {"fails_silently", fails_silently, METH_NOARGS},
    {"succeeds_with_an_error", succeeds_with_an_error, METH_NOARGS},
    {NULL},
};

TYPE(Conventions, PyObject, 0, .tp_new = PyType_GenericNew, .tp_methods = conventions, .tp_call = with_dict);

/* Given an argument, `tp_new` returns that in place of a new instance. */
static PyObject *constructed_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    record(Py_BuildValue("ssnO", "tp_new", type->tp_name, Py_SIZE(args), or_none(kwargs)));
    return Py_SIZE(args) > 0 ? new_reference(PyTuple_GET_ITEM(args, 0)) : type->tp_alloc(type, 0);
}

/* Given keywords, `tp_init` fails. */
static int constructed_init(PyObject *self, PyObject *args, PyObject *kwargs) {
    record(Py_BuildValue("ssn", "tp_init", Py_TYPE(self)->tp_name, Py_REFCNT(self)));
    return kwargs == NULL ? 0 : (PyErr_Format(PyExc_ValueError, "refused"), -1);
}

static void constructed_dealloc(PyObject *self) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    record(Py_BuildValue("ss", "tp_dealloc", Py_TYPE(self)->tp_name));
    PyErr_Restore(type, value, traceback);
    Py_TYPE(self)->tp_free(self);
}

TYPE(Constructed, PyObject, 0, .tp_new = constructed_new, .tp_init = constructed_init, .tp_dealloc = constructed_dealloc);
