"""Daemon threads at exit, and standard streams that are closed or full."""
import posix
import sys


def run(source, redirection=""):
    options = " -X nostdlib" if "nostdlib" in sys._xoptions else ""
    sys.stdout.flush()
    status = posix.system("'%s' -E%s -c '%s' %s" % (sys.executable, options, source, redirection))
    print("status", posix.WEXITSTATUS(status), "with", redirection or "threads")


run("""
import _thread, time
def spin():
    while True:
        [{}, str(1.5)]
for target, arguments in [(spin, ()), (time.sleep, (99,))] * 3:
    _thread.start_new_thread(target, arguments)
time.sleep(0.02)
print("main ends")
""")
run("import sys; print(sys.stdin)", "<&-")
run("import sys; print(1); sys.exit(3 + (sys.stdout is None))", ">&-")
run("import sys; print(sys.stderr); 1 / 0", "2>&-")
run("import sys; sys.exit(open(sys.executable).fileno() + 5)", "<&- >&- 2>&-")
run("print(1)", ">/dev/full 2>/dev/null")
run("print(1, flush=True)", ">/dev/full 2>/dev/null")
run("import posix; print(1); posix.close(1)", "2>/dev/null")
run("import sys; print(1); sys.stdout.close()", "</dev/null")
