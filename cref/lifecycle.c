/* Starts and stops the runtime as an embedding program would. Loaded with LD_PRELOAD, it takes the place of `main` in
 * an executable that has the C API, so the same check runs on ferropy and on CPython with no library to link. */

#include "api.h"

#ifndef REAL_HEADERS
void Py_Initialize(void), Py_Finalize(void), Py_Exit(int), PyImport_Cleanup(void), PyMem_SetupDebugHooks(void);
void Py_SetPath(const wchar_t *), Py_SetPythonHome(const wchar_t *), PyOS_FiniInterrupts(void);
void PyAsyncGen_Fini(void), PyByteArray_Fini(void), PyBytes_Fini(void), PyCFunction_Fini(void), PyDict_Fini(void);
void PyFloat_Fini(void), PyFrame_Fini(void), PyList_Fini(void), PyMethod_Fini(void), PySet_Fini(void);
void PySlice_Fini(void), PyTuple_Fini(void);
int Py_FinalizeEx(void), Py_IsInitialized(void), Py_Main(int, wchar_t **), Py_AtExit(void (*)(void));
int PyImport_AppendInittab(const char *, ModuleInit), PyImport_ExtendInittab(struct _inittab *);
int Py_SetStandardStreamEncoding(const char *, const char *), PyFrame_ClearFreeList(void), PySet_ClearFreeList(void);
int PyContext_ClearFreeList(void), PyRun_InteractiveOneObject(FILE *, PyObject *, PyCompilerFlags *);
int PyRun_InteractiveOneFlags(FILE *, const char *, PyCompilerFlags *);
int PyRun_InteractiveLoopFlags(FILE *, const char *, PyCompilerFlags *);
wchar_t *Py_GetPath(void), *Py_GetPythonHome(void), *Py_GetProgramName(void);
void Py_InitializeEx(int), Py_SetProgramName(const wchar_t *), Py_EndInterpreter(PyThreadState *);
void PyEval_RestoreThread(PyThreadState *);
PyThreadState *Py_NewInterpreter(void), *PyEval_SaveThread(void), *PyThreadState_Swap(PyThreadState *);
char *PyOS_Readline(FILE *, FILE *, const char *);
#endif
#include <wchar.h>

/* In the headers these are missing, or macros. */
int PyAsyncGen_ClearFreeLists(void);
int(PyRun_InteractiveOne)(FILE *, const char *), (PyRun_InteractiveLoop)(FILE *, const char *);

#define SHOW(expression) printf("%s -> %d\n", #expression, (int)(expression))

static int run(const char *source) {
    return PyRun_SimpleStringFlags(source, NULL);
}

static PyObject *init_embedded(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "embedded", "From the host.", -1};
    return PyModule_Create2(&definition, PYTHON_API_VERSION);
}

static void say_goodbye(void) {
    puts("at exit");
}

static void visit_another_interpreter(void) {
    PyThreadState *first = PyEval_SaveThread();
    PyEval_RestoreThread(first);
    run("mine = 1");
    PyThreadState *second = Py_NewInterpreter();
    SHOW(run("print('mine' in globals(), flush=True)"));
    Py_EndInterpreter(second);
    SHOW(PyThreadState_Swap(first) == NULL);
    SHOW(run("print('mine' in globals(), flush=True)"));
}

static void restart(void) {
    static struct _inittab more[] = {{"also_embedded", init_embedded}, {NULL}};
    PyMem_SetupDebugHooks();
    SHOW(PyImport_AppendInittab("embedded", init_embedded) + PyImport_ExtendInittab(more));
    SHOW(Py_SetStandardStreamEncoding("ascii", "backslashreplace"));
    Py_Initialize();
    SHOW(Py_SetStandardStreamEncoding("utf-8", NULL));
    SHOW(Py_AtExit(say_goodbye));
    SHOW(run("import embedded, also_embedded; left = 1; print(embedded.__doc__, '\\xe9', flush=True)"));
    SHOW(Py_FinalizeEx());
    SHOW(Py_IsInitialized());
    Py_InitializeEx(0);
    SHOW(run("print('left' in globals(), [number ** 30 for number in (1.0, 2)], flush=True)"));
    visit_another_interpreter();
    Py_Finalize();
}

static void interact(void) {
    Py_Initialize();
    printf("%s", PyOS_Readline(stdin, stdout, ""));
    SHOW(PyRun_InteractiveOneObject(stdin, Py_BuildValue("s", "<stdin>"), NULL));
    SHOW((PyRun_InteractiveOne)(stdin, "<stdin>"));
    SHOW(PyRun_InteractiveOneFlags(stdin, "<stdin>", NULL));
    SHOW((PyRun_InteractiveLoop)(stdin, "<stdin>"));
    SHOW(PyRun_InteractiveLoopFlags(stdin, "<stdin>", NULL));
    Py_Exit(0);
}

/* What `Py_Finalize` does, a piece at a time. */
static void dismantle(void) {
    Py_Initialize();
    run("class Last:\n def __del__(self, write=__import__('posix').write): write(1, b'finalized\\n')\nlast = Last()");
    PyOS_FiniInterrupts();
    PyImport_Cleanup();
    PyAsyncGen_Fini(), PyByteArray_Fini(), PyBytes_Fini(), PyCFunction_Fini(), PyDict_Fini(), PyFloat_Fini();
    PyFrame_Fini(), PyList_Fini(), PyMethod_Fini(), PySet_Fini(), PySlice_Fini(), PyTuple_Fini();
    SHOW(PyFrame_ClearFreeList() + PyList_ClearFreeList() + PyMethod_ClearFreeList() + PyTuple_ClearFreeList());
    SHOW(PyAsyncGen_ClearFreeLists() + PyContext_ClearFreeList() + PySet_ClearFreeList());
}

static void configure(void) {
    Py_SetPath(L"/one:/two");
    SHOW(wcscmp(Py_GetPath(), L"/one:/two"));
    Py_SetPythonHome(L"/home");
    SHOW(wcscmp(Py_GetPythonHome(), L"/home"));
    Py_SetProgramName(L"host");
    SHOW(wcscmp(Py_GetProgramName(), L"host"));
}

static void command(void) {
    wchar_t *arguments[] = {L"python", L"-c", L"import sys; print(sys.argv)", L"argument"};
    SHOW(Py_Main(4, arguments));
}

__attribute__((constructor)) static void in_place_of_main(int count, char **arguments) {
    static const struct { const char *name; void (*play)(void); } scenes[] = {
        {"restart", restart}, {"interact", interact}, {"dismantle", dismantle}, {"configure", configure}, {"command", command},
    };
    setvbuf(stdout, NULL, _IONBF, 0);
    for (size_t index = 0; index < sizeof scenes / sizeof *scenes; index++)
        if (strcmp(arguments[count - 1], scenes[index].name) == 0)
            scenes[index].play();
    exit(0);
}
