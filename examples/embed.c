/* A C program that embeds ferropy. docs/c-api.md has the command that builds it.
 * With CPython 3.7's headers installed, `#include <Python.h>` replaces these three declarations. */

void Py_Initialize(void);
int PyRun_SimpleString(const char *source);
int Py_FinalizeEx(void);

int main(void) {
    Py_Initialize();
    int failed = PyRun_SimpleString("import sys\nprint('Hello from Python', *sys.version_info[:2])");
    return Py_FinalizeEx() < 0 || failed;
}
