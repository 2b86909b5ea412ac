"""The functions of posix that concern processes and the machine."""
import posix
import sys
from posix import *


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


def child(action, start=fork):
    sys.stdout.flush()
    pid = start()
    if pid == 0:
        try:
            action()
        finally:
            sys.stdout.flush()
            posix._exit(7)
    return pid


def ending(status):
    return (WIFEXITED(status), WEXITSTATUS(status), WIFSIGNALED(status), WTERMSIG(status), WIFSTOPPED(status),
            WSTOPSIG(status), WIFCONTINUED(status))


def result_of(action):
    return ending(waitpid(child(action), 0)[1])


putenv("FERROPY_TEST", "set")
run("result_of(lambda: None)", "result_of(lambda: kill(getpid(), 9))", "result_of(lambda: (setpgrp(), killpg(getpgrp(), 15)))",
    "result_of(lambda: (setsid(), print(getsid(0) == getpgid(0) == getpid() != getppid())))",
    "result_of(lambda: execv('/bin/sh', ['sh', '-c', 'echo $FERROPY_TEST; exit 3']))",
    "result_of(lambda: execve('/bin/sh', ('sh', '-c', 'echo $A'), {'A': b'given'}))",
    "result_of(lambda: print(nice(1) == getpriority(PRIO_PROCESS, 0), setpriority(PRIO_PROCESS, 0, 19)))",
    "child(lambda: None) == wait()[0]", "waitid(P_PID, child(lambda: None), WEXITED)[2:]",
    "ending(waitpid(child(lambda: None, lambda: forkpty()[0]), 0)[1])[4]", "wait()", "wait3(0)", "wait4(1, 0)",
    "WCOREDUMP(0x8b)", "unsetenv('FERROPY_TEST'), system('test -z \"$FERROPY_TEST\"')", "putenv('a=b', '')",
    "execv('/none', ['a'])", "execv('a', [])", "execv('a', 1)", "execv('a', [''])", "execve('/none', ['a'], {})",
    "execve('a', ['a'], 1)", "execve('a', ['a'], {'a=b': ''})", "setpgid(-1, 0)")

events = []
for n in 1, 2:
    register_at_fork(before=lambda n=n: events.append(-n), after_in_parent=lambda n=n: events.append(n),
                     after_in_child=lambda n=n: events.append(10 * n))
run("result_of(lambda: print(events)), events", "register_at_fork()", "register_at_fork(before=None)")

run("getresuid()[:2] == (getuid(), geteuid())", "getresgid()[:2] == (getgid(), getegid())",
    "setuid(getuid()), seteuid(geteuid()), setreuid(-1, -1), setresuid(-1, -1, -1)",
    "setgid(getgid()), setegid(getegid()), setregid(-1, -1), setresgid(-1, -1, -1)", "type(getgroups())",
    "getgrouplist('no such user', 12345)", "setgroups(1)", "setgroups(['a'])", "initgroups(None, 0)",
    "sched_get_priority_min(SCHED_FIFO), sched_get_priority_max(SCHED_FIFO)", "sched_get_priority_max(-1)",
    "sched_getparam(0), sched_setparam(0, sched_param(0)), sched_yield()", "sched_setparam(0, 1)",
    "sched_setscheduler(0, sched_getscheduler(0), sched_param(sched_priority=0))", "sched_setparam(0, sched_param(2 ** 40))",
    "sched_rr_get_interval(0) >= 0", "sched_setaffinity(0, sched_getaffinity(0))", "sched_setaffinity(0, [-1])",
    "sched_setaffinity(0, ['a'])", "sched_setaffinity(0, [])", "uname().sysname, len(times()), len(getloadavg())",
    "cpu_count() == sysconf('SC_NPROCESSORS_ONLN')", "sysconf('none')", "sysconf(None)", "confstr('CS_PATH')[0]",
    "confstr(-1)", "len(sysconf_names), len(confstr_names), len(pathconf_names)", "strerror(2)",
    "len(urandom(5)), len(getrandom(6))", "urandom(-1)", "{type(item) for pair in environ.items() for item in pair}")
