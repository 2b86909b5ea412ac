/* Frames and thread states, as debuggers, profilers and coroutine libraries use them. */

/* The frames of the running functions, innermost first. */
static PyObject *read_frames(PyObject *module, PyObject *unused) {
    PyObject *frames = PyList_New(0);
    for (PyFrameObject *frame = PyThreadState_Get()->frame; frame->f_locals != frame->f_globals; frame = frame->f_back) {
        PyCodeObject *code = frame->f_code;
        int line = PyFrame_GetLineNumber(frame) - code->co_firstlineno;
        PyObject *first = code->co_nlocals > 0 ? frame->f_localsplus[0] : NULL;
        PyObject *fields = Py_BuildValue("Oniiiinis", code->co_name, Py_REFCNT(frame), frame->f_lasti, line, frame->f_iblock,
                                         frame->f_executing, frame->f_valuestack - frame->f_localsplus, frame->f_gen != NULL,
                                         first != NULL ? Py_TYPE(first)->tp_name : NULL);
        PyList_Append(frames, fields);
        Py_DECREF(fields);
    }
    return frames;
}

static PyObject *recording_evaluator(PyFrameObject *frame, int throwing) {
    record(Py_BuildValue("Oi", frame->f_code->co_name, frame->f_lasti));
    return _PyEval_EvalFrameDefault(frame, throwing);
}

static PyObject *with_evaluator(PyObject *module, PyObject *args) {
    PyObject *function, *arguments;
    if (!PyArg_ParseTuple(args, "OO", &function, &arguments))
        return NULL;
    PyInterpreterState *interpreter = PyThreadState_Get()->interp;
    interpreter->eval_frame = recording_evaluator;
    PyObject *result = PyObject_Call(function, arguments, NULL);
    interpreter->eval_frame = _PyEval_EvalFrameDefault;
    return result;
}

static int recording_tracer(PyObject *unused, PyFrameObject *frame, int event, PyObject *argument) {
    record(Py_BuildValue("Oii", frame->f_code->co_name, event, frame->f_lineno - frame->f_code->co_firstlineno));
    return 0;
}

static PyObject *with_tracer(PyObject *module, PyObject *args) {
    PyObject *function, *arguments;
    if (!PyArg_ParseTuple(args, "OO", &function, &arguments))
        return NULL;
    PyEval_SetTrace(recording_tracer, NULL);
    PyObject *result = PyObject_Call(function, arguments, NULL);
    PyEval_SetTrace(NULL, NULL);
    return result;
}

static PyObject *switch_thread_states(PyObject *module, PyObject *unused) {
    PyEval_InitThreads();
    PyThreadState *own = PyThreadState_Get(), *other = PyThreadState_New(own->interp);
    int is_listed = PyInterpreterState_ThreadHead(own->interp) == other && PyThreadState_Next(other) == own;

    PyEval_ReleaseThread(own);
    int is_released = _PyThreadState_UncheckedGet() == NULL && !PyGILState_Check();
    PyEval_AcquireThread(other);
    int has_run = PyRun_SimpleStringFlags("import sys; assert sys._getframe().f_back is None", NULL) == 0;
    PyThreadState_Clear(other);
    PyThreadState_DeleteCurrent();
    PyEval_RestoreThread(own);

    PyEval_ReleaseLock();
    PyEval_AcquireLock();

    PyInterpreterState *interpreter = PyInterpreterState_New();
    PyThreadState *idle = PyThreadState_New(interpreter);
    int is_newer = PyInterpreterState_GetID(interpreter) > PyInterpreterState_GetID(own->interp);
    PyThreadState_Delete(idle);
    PyInterpreterState_Clear(interpreter);
    PyInterpreterState_Delete(interpreter);
    return Py_BuildValue("iiiii", is_listed, is_released, has_run, is_newer, PyGILState_GetThisThreadState() == own);
}
