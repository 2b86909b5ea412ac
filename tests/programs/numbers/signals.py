"""Signal handlers, masks and timers."""

import _signal as signal
import _thread
import time


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


received = []
USR1, USR2 = signal.SIGUSR1, signal.SIGUSR2


def note(number, frame):
    received.append((number, frame.f_code.co_name))


def send(number):
    signal.pthread_kill(_thread.get_ident(), number)


def interrupt(wait):
    """A repeating timer, so that the wait is cut short however late it starts."""
    def handler(number, frame):
        if frame.f_code.co_name == "interrupt":
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise TimeoutError("woken")

    signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    wait[0](*wait[1:])


def press_control_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _thread.interrupt_main()
    while True:
        pass


lock = _thread.allocate_lock()
lock.acquire()
show(r"""
signal.signal(USR1, note), send(USR1), received, signal.getsignal(USR1) is note, signal.siginterrupt(USR1, True)
signal.signal(USR1, signal.SIG_IGN) is note, send(USR1), len(received)
signal.signal(0, note)
signal.signal(USR1, 3)
signal.signal(signal.SIGKILL, note)
signal.getsignal(signal.NSIG)
USR2 in signal.pthread_sigmask(signal.SIG_BLOCK, [USR2]), send(USR2), signal.sigpending(), signal.sigwait([USR2])
send(USR2), signal.sigwaitinfo([USR2]).si_signo, signal.sigtimedwait([USR2], 0), send(USR2), len(signal.sigtimedwait([USR2], 1))
signal.sigtimedwait([], -1)
signal.pthread_sigmask(signal.SIG_BLOCK, [0])
signal.pthread_sigmask(99, [])
signal.alarm(1000), signal.getitimer(signal.ITIMER_REAL)[0] > 900, signal.alarm(0) > 900
signal.setitimer(-1, 0)
interrupt([time.sleep, 1000])
interrupt([lock.acquire])
interrupt([signal.pause])
press_control_c()
signal.set_wakeup_fd(-1, warn_on_full_buffer=False)
signal.set_wakeup_fd(999)
""")
