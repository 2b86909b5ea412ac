/* Running Python on a stack of our own, as coroutine libraries do. */

#include <sys/mman.h>
#include <ucontext.h>

static PyObject *pending_function, *pending_result;

static void call_pending(void) {
    pending_result = PyObject_CallObject(pending_function, NULL);
}

/* Takes a function, the size of a stack, and whether the page below that stack is a guard. */
static PyObject *on_own_stack(PyObject *module, PyObject *args) {
    const size_t page = 4096;
    Py_ssize_t size;
    int has_guard;
    if (!PyArg_ParseTuple(args, "Onp", &pending_function, &size, &has_guard))
        return NULL;
    char *block = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (has_guard)
        mprotect(block, page, PROT_NONE);
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = block + page, .ss_size = size};
    there.uc_link = &here;
    makecontext(&there, call_pending, 0);
    swapcontext(&here, &there);
    munmap(block, page + size);
    return pending_result;
}
