"""Every function of sys, and the facts that it states."""
import sys
import _thread
import _warnings


def attempt(function, *args, **kwargs):
    try:
        print(function(*args, **kwargs))
    except BaseException as error:
        print(type(error).__name__, error)


print(sys.version_info, sys.hexversion, sys.implementation, sys.api_version, sys.abiflags, sys.platform)
print(sys.hash_info, sys.int_info, sys.maxsize, sys.maxunicode, sys.byteorder, sys.float_repr_style)
print(len(sys.flags), sys.getdefaultencoding(), sys.getfilesystemencodeerrors(), sys.is_finalizing())
print(sys.getfilesystemencoding(), sys.stderr.errors, sys.stdout.name, sys.stdin.mode)
print([name for name in dir(sys) if name != "__interactivehook__" and name != "_home"])
attempt(type(sys.flags))
attempt(type(sys.version_info))

for args in [(), (3,), ((1, 2),), (1, 2)]:
    attempt(sys.exit, *args)
print(sys.exc_info())
try:
    1 / 0
except ZeroDivisionError:
    print(next(sys.exc_info()[0] for _ in [1]))

print(sys.intern("".join(["a ", "b"])) is sys.intern("a b"))
attempt(sys.intern, 1)
attempt(sys.intern, type("Text", (str,), {})())
fresh = []
print(sys.getrefcount(fresh), sys.getallocatedblocks() > 0, sys._clear_type_cache())
for size in [-1, "big", 8]:
    sized = type("Sized", (), {"__sizeof__": lambda self: size})()
    attempt(sys.getsizeof, sized)
    attempt(sys.getsizeof, sized, default="unknown")
print(sys._getframe().f_code.co_name, (lambda: sys._getframe(1))() is sys._getframe())
attempt(sys._getframe, 50)
print(sys._current_frames()[_thread.get_ident()] is sys._getframe())

for name, values in [
    ("recursionlimit", [0, 2, 1.5, 500]),
    ("switchinterval", [0, "x", 0.25]),
    ("dlopenflags", [1, 2]),
    ("_int_max_str_digits", [5, 0, 700]),
    ("_coroutine_origin_tracking_depth", [-1, 2, 0]),
]:
    for value in values:
        attempt(getattr(sys, "set" + name), value)
        print(getattr(sys, "get" + name)())

attempt(sys.set_asyncgen_hooks, 1)
attempt(sys.set_asyncgen_hooks, finalizer=1)
sys.set_asyncgen_hooks(len, abs)
sys.set_asyncgen_hooks(finalizer=None)
print(sys.get_asyncgen_hooks())

for action in ["error", "ignore"]:
    _warnings.filters.insert(0, (action, None, DeprecationWarning, None, 0))
    _warnings._filters_mutated()
    attempt(sys.callstats)
    attempt(sys.setcheckinterval, 7)
    attempt(sys.getcheckinterval)
    attempt(sys.set_coroutine_wrapper, 1)
    attempt(sys.set_coroutine_wrapper, None)
    attempt(sys.get_coroutine_wrapper)

sys.displayhook(None)
sys.displayhook("shown")
print(_)
sys.stderr = sys.stdout
sys.excepthook(ValueError, ValueError("told"), None)


def tracer(frame, event, arg):
    print(event, frame.f_code.co_name, arg)
    return tracer


def traced(value):
    return abs(value)


for install, installed in [(sys.settrace, sys.gettrace), (sys.setprofile, sys.getprofile)]:
    install(tracer)
    traced(-1)
    print(installed() is tracer)
    install(lambda *args: 1 / 0 if args[1] == "call" else None)
    try:
        traced(2)
    except ZeroDivisionError:
        print(installed())
attempt(sys.call_tracing, traced, (-3,))
attempt(sys.call_tracing, traced, 3)
