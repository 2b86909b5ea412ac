/* Object headers, free lists, and objects that the runtime did not allocate. */

static int is_tracked(PyObject *object) {
    const Py_ssize_t untracked = -2;
    return Py_TYPE(object)->tp_flags & Py_TPFLAGS_HAVE_GC && ((PyGC_Head *)object - 1)->gc.gc_refs >> 1 != untracked;
}

static PyObject *header(PyObject *module, PyObject *object) {
    return Py_BuildValue("sni", Py_TYPE(object)->tp_name, Py_REFCNT(object), is_tracked(object));
}

static PyObject *method_fields(PyObject *module, PyObject *object) {
    PyMethodObject *method = (PyMethodObject *)object;
    return Py_BuildValue("nni", Py_REFCNT(method->im_func), Py_REFCNT(method->im_self), is_tracked(object));
}

static PyObject *new_method(PyObject *seed) { return PyMethod_New(seed, seed); }
static PyObject *new_function(PyObject *seed) { return PyCFunction_NewEx(conventions, seed, NULL); }
static PyObject *new_tuple(PyObject *seed) { return Py_BuildValue("OO", seed, seed); }
static PyObject *new_list(PyObject *seed) { return PyList_New(0); }
static PyObject *new_dict(PyObject *seed) { return PyDict_New(); }
static PyObject *new_float(PyObject *seed) { return PyFloat_FromDouble(0.5); }

static const struct {
    const char *name;
    PyObject *(*create)(PyObject *);
    int (*clear)(void);
} free_lists[] = {
    {"method", new_method, PyMethod_ClearFreeList}, {"function", new_function, PyCFunction_ClearFreeList},
    {"tuple", new_tuple, PyTuple_ClearFreeList},    {"list", new_list, PyList_ClearFreeList},
    {"dict", new_dict, PyDict_ClearFreeList},       {"float", new_float, PyFloat_ClearFreeList},
};

/* Makes and frees `count` objects, twice. Returns how many the free list keeps, which of the first batch comes back
 * first, how many then follow it in reverse order, and the references to `seed` at the peak and at the end. */
static PyObject *recycle(PyObject *module, PyObject *args) {
    const char *name;
    int count, kind = 0, first_back = -1, in_reverse = 0;
    PyObject *seed;
    if (!PyArg_ParseTuple(args, "siO", &name, &count, &seed))
        return NULL;
    while (strcmp(free_lists[kind].name, name) != 0)
        kind++;
    PyObject *batches[2][count];
    Py_ssize_t before = Py_REFCNT(seed), peak = 0;
    free_lists[kind].clear();
    for (int batch = 0; batch < 2; batch++) {
        for (int index = 0; index < count; index++)
            batches[batch][index] = free_lists[kind].create(seed);
        peak = Py_REFCNT(seed);
        for (int index = 0; index < count; index++)
            Py_DECREF(batches[batch][index]);
    }
    int kept = free_lists[kind].clear();
    for (int index = 0; index < count; index++)
        first_back = batches[0][index] == batches[1][0] ? index : first_back;
    while (in_reverse <= first_back && batches[0][first_back - in_reverse] == batches[1][in_reverse])
        in_reverse++;
    return Py_BuildValue("iiinn", kept, first_back, in_reverse, peak - before, Py_REFCNT(seed) - before);
}

/* An instance of `type`, a subclass of Fixed, and `function` bound to it; then an int, a float, a str and a tuple.
 * Each is a static struct, and keeps one reference that is never given up. */
static PyObject *laid_out_by_hand(PyObject *module, PyObject *args) {
    static struct { PyGC_Head head; FixedObject object; } instance = {{.gc.gc_refs = -4}};
    static struct { PyGC_Head head; PyMethodObject object; } method = {{.gc.gc_refs = -4}};
    static struct { PyVarObject head; digit digits[2]; } integer = {{{1, &PyLong_Type}, -2}, {5, 1}};
    static PyFloatObject real = {{1, &PyFloat_Type}, 2.5};
    static struct { PyASCIIObject head; char text[5]; } string = {
        {{1, &PyUnicode_Type}, 4, -1, {.kind = 1, .compact = 1, .ascii = 1, .ready = 1}}, "hand"};
    static struct { PyGC_Head gc; PyVarObject head; void *items[3]; } tuple = {
        {.gc.gc_refs = -4}, {{1, &PyTuple_Type}, 3}, {&integer, &real, &string}};

    PyObject *type, *dict, *function;
    if (!PyArg_ParseTuple(args, "OOO", &type, &dict, &function))
        return NULL;
    instance.object = (FixedObject){{2, (PyTypeObject *)new_reference(type)}, new_reference(dict)};
    method.object = (PyMethodObject){{1, &PyMethod_Type}, new_reference(function), (PyObject *)&instance.object};
    return Py_BuildValue("OOO", &instance.object, &method.object, &tuple.head);
}
