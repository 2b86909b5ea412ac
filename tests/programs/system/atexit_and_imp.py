"""atexit, _imp and the checks that __import__ makes."""
import _imp
import atexit
import sys


def attempt(function, *args):
    try:
        print(function(*args))
    except BaseException as error:
        print(type(error).__name__, error)


attempt(atexit.register)
attempt(atexit.register, 1)
atexit.register(len, 1)
atexit._clear()
atexit.register(print, "second", end="!\n")
atexit.register(sys.exit, 4)
atexit.register(abs)
atexit.register(print, "first")
atexit.unregister(abs)
print(atexit._ncallbacks())
attempt(atexit._run_exitfuncs)
print(atexit._ncallbacks())
atexit.register(print, "at the end")

print(_imp.extension_suffixes(), _imp.check_hash_based_pycs, _imp.source_hash(1, b"x = 1"))
print([_imp.is_builtin(name) for name in ("sys", "gc", "json")], _imp.exec_builtin(sys), _imp.exec_dynamic(1))
_imp.acquire_lock()
_imp.acquire_lock()
for _ in range(3):
    print(_imp.lock_held())
    attempt(_imp.release_lock)
for name in ["__hello__", "__phello__", "absent"]:
    print(_imp.is_frozen(name), getattr(_imp.init_frozen(name), "initialized", None))
    attempt(_imp.is_frozen_package, name)
    attempt(lambda: _imp.get_frozen_object(name).co_names)
code = compile("lambda: 0", "before", "eval")
_imp._fix_co_filename(code, "after")
print(code.co_filename, code.co_consts[0].co_filename)

sys.modules["blocked"] = None
for args in [
    (1,),
    ("",),
    ("blocked",),
    ("sys.child",),
    ("no_such_module",),
    ("sys", {}, {}, (), -1),
    ("sys", 1, {}, (), 1),
    ("sys", {"__package__": 1}, {}, (), 1),
    ("sys", {"__package__": ""}, {}, (), 1),
    ("sys", {"__package__": "a"}, {}, (), 2),
    ("sys", {}, {}, (), 1),
]:
    attempt(__import__, *args)
print(__import__("", {"__package__": "sys.inner"}, {}, (), 2) is sys)
