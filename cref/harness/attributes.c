/* Types with each way of finding attributes, and attribute lookup written afresh from its documented rules. */

#define TYPE(name, instance, flags, ...)                                                                  \
    static PyTypeObject name = {                                                                          \
        PyVarObject_HEAD_INIT(NULL, 0) .tp_name = "harness." #name, .tp_basicsize = sizeof(instance),     \
        .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | (flags), __VA_ARGS__}

/* The slots from before attribute names were objects. */

static PyObject *legacy_getattr(PyObject *self, char *name) {
    if (strcmp(name, "missing") == 0)
        return PyErr_Format(PyExc_AttributeError, "%s", name);
    return Py_BuildValue("ss", "tp_getattr", name);
}

static int legacy_setattr(PyObject *self, char *name, PyObject *value) {
    record(Py_BuildValue("ssO", "tp_setattr", name, or_none(value)));
    return 0;
}

TYPE(Legacy, PyObject, 0, .tp_new = PyType_GenericNew, .tp_getattr = legacy_getattr, .tp_setattr = legacy_setattr);

static PyObject *watched_getattro(PyObject *self, PyObject *name) {
    record(Py_BuildValue("sOn", "tp_getattro", name, Py_REFCNT(self)));
    return PyObject_GenericGetAttr(self, name);
}

static int watched_setattro(PyObject *self, PyObject *name, PyObject *value) {
    record(Py_BuildValue("sOn", "tp_setattro", name, Py_REFCNT(self)));
    return PyObject_GenericSetAttr(self, name, value);
}

/* With both kinds of slot, the newer one wins. */
TYPE(Watched, PyObject, 0, .tp_new = PyType_GenericNew, .tp_getattr = legacy_getattr, .tp_getattro = watched_getattro,
     .tp_setattro = watched_setattro);

/* Where an instance keeps its dict: at a positive offset, a negative one, or nowhere. */

static PyObject **dict_place(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    Py_ssize_t offset = type->tp_dictoffset;
    if (offset < 0)
        offset += (type->tp_basicsize + labs(Py_SIZE(object)) * type->tp_itemsize + 7) / 8 * 8;
    return offset == 0 ? NULL : (PyObject **)((char *)object + offset);
}

static PyObject *instance_dict(PyObject *module, PyObject *object) {
    PyObject **place = dict_place(object);
    return Py_BuildValue("nO", Py_TYPE(object)->tp_dictoffset, place == NULL ? Py_None : or_none(*place));
}

typedef struct {
    PyObject_HEAD
    PyObject *dict, *weak_references, *member;
} FixedObject;

static int fixed_traverse(PyObject *self, visitproc visit, void *argument) {
    PyObject *dict = ((FixedObject *)self)->dict, *member = ((FixedObject *)self)->member;
    return (dict != NULL && visit(dict, argument)) || (member != NULL && visit(member, argument));
}

static int fixed_clear(PyObject *self) {
    FixedObject *fields = (FixedObject *)self, old = *fields;
    fields->dict = fields->member = NULL;
    Py_XDECREF(old.dict);
    Py_XDECREF(old.member);
    return 0;
}

static void fixed_dealloc(PyObject *self) {
    PyObject_GC_UnTrack(self);
    if (((FixedObject *)self)->weak_references != NULL)
        PyObject_ClearWeakRefs(self);
    fixed_clear(self);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *get_computed(PyObject *self, void *closure) {
    return Py_BuildValue("s", closure);
}

static PyMemberDef fixed_members[] = {{"member", T_OBJECT_EX, offsetof(FixedObject, member)}, {NULL}};
static PyGetSetDef fixed_getsets[] = {{"computed", get_computed, NULL, NULL, "from the closure"}, {NULL}};

TYPE(Fixed, FixedObject, Py_TPFLAGS_HAVE_GC, .tp_new = PyType_GenericNew, .tp_dealloc = fixed_dealloc,
     .tp_traverse = fixed_traverse, .tp_clear = fixed_clear, .tp_members = fixed_members, .tp_getset = fixed_getsets,
     .tp_dictoffset = offsetof(FixedObject, dict), .tp_weaklistoffset = offsetof(FixedObject, weak_references));

typedef struct {
    PyObject_VAR_HEAD
    PyObject *room_for_the_dict;
} SizedObject;

static PyObject *sized_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    Py_ssize_t size = 5;
    return PyArg_ParseTuple(args, "|n", &size) ? type->tp_alloc(type, size) : NULL;
}

static void sized_dealloc(PyObject *self) {
    Py_XDECREF(*dict_place(self));
    Py_TYPE(self)->tp_free(self);
}

TYPE(Sized, SizedObject, 0, .tp_itemsize = 3, .tp_new = sized_new, .tp_dealloc = sized_dealloc,
     .tp_dictoffset = -(Py_ssize_t)sizeof(PyObject *));

TYPE(Bare, PyObject, 0, .tp_new = PyType_GenericNew);

/* The kinds of descriptor. */

static PyObject *descriptor_get(PyObject *self, PyObject *object, PyObject *type) {
    return Py_BuildValue("sin", "tp_descr_get", object != NULL, Py_REFCNT(self));
}

static int descriptor_set(PyObject *self, PyObject *object, PyObject *value) {
    record(Py_BuildValue("sOn", "tp_descr_set", or_none(value), Py_REFCNT(self)));
    return 0;
}

TYPE(GetOnly, PyObject, 0, .tp_new = PyType_GenericNew, .tp_descr_get = descriptor_get);
TYPE(SetOnly, PyObject, 0, .tp_new = PyType_GenericNew, .tp_descr_set = descriptor_set);
TYPE(GetAndSet, PyObject, 0, .tp_new = PyType_GenericNew, .tp_descr_get = descriptor_get, .tp_descr_set = descriptor_set);

/* A data descriptor, then the instance's dict, then any other descriptor or plain value of the class. */
static PyObject *lookup_in_c(PyObject *module, PyObject *args) {
    PyObject *object, *name, *in_class = NULL;
    if (!PyArg_ParseTuple(args, "OU", &object, &name))
        return NULL;
    PyTypeObject *type = Py_TYPE(object);
    for (Py_ssize_t index = 0; in_class == NULL && index < Py_SIZE(type->tp_mro); index++)
        in_class = PyDict_GetItem(((PyTypeObject *)PyTuple_GET_ITEM(type->tp_mro, index))->tp_dict, name);

    PyObject **place = dict_place(object);
    PyObject *in_instance = place != NULL && *place != NULL ? PyDict_GetItem(*place, name) : NULL;
    descrgetfunc get = in_class != NULL ? Py_TYPE(in_class)->tp_descr_get : NULL;
    if (get != NULL && (in_instance == NULL || Py_TYPE(in_class)->tp_descr_set != NULL)) {
        PyObject *result = get(new_reference(in_class), object, (PyObject *)type);
        Py_DECREF(in_class);
        return result;
    }
    if (in_instance != NULL || in_class != NULL)
        return new_reference(in_instance != NULL ? in_instance : in_class);
    return PyErr_Format(PyExc_AttributeError, "'%s' object has no attribute '%U'", type->tp_name, name);
}

/* Calls `tp_descr_get`; an instance that is left out is NULL. */
static PyObject *bind(PyObject *module, PyObject *args) {
    PyObject *descriptor, *type, *object = NULL;
    return PyArg_ParseTuple(args, "OO|O", &descriptor, &type, &object)
        ? Py_TYPE(descriptor)->tp_descr_get(descriptor, object, type) : NULL;
}

/* As Cython and pybind11 change a class. */
static PyObject *write_type_dict(PyObject *module, PyObject *args) {
    PyTypeObject *type;
    PyObject *name, *value;
    if (!PyArg_ParseTuple(args, "O!UO", &PyType_Type, &type, &name, &value) || PyDict_SetItem(type->tp_dict, name, value) < 0)
        return NULL;
    PyType_Modified(type);
    Py_RETURN_NONE;
}
