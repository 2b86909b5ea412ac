"""_warnings on its own: filters, registries and the text on sys.stderr."""
import sys

import _warnings

sys.modules["warnings"] = None
sys.stderr = sys.stdout


def attempt(*args, **kwargs):
    try:
        _warnings.warn_explicit(*args, **kwargs)
    except Exception as error:
        print("raised", repr(error))


for action in "error", "ignore", "always", "default", "module", "once", "unknown":
    _warnings.filters.insert(0, (action, None, UserWarning, None, 0))
    _warnings._filters_mutated()
    registry = {}
    for line in 1, 1, 2:
        attempt(action, UserWarning, "absent.py", line, registry=registry)
    print(sorted(key[2:] for key in registry if key != "version"))
    del _warnings.filters[0]

attempt("hidden by default", DeprecationWarning, "absent.py", 1)
attempt("shown in __main__", DeprecationWarning, "absent.py", 1, "__main__")
attempt(FutureWarning("an instance"), None, "absent.py", 3)
attempt("bad registry", UserWarning, "absent.py", 1, registry=1)
attempt("bad globals", UserWarning, "absent.py", 1, module_globals=1)


class Loader:
    def get_source(self, name):
        return "first\n    second\n"


attempt("with source", UserWarning, "absent.py", 2, module_globals={"__loader__": Loader(), "__name__": "absent"})

scope = {"__name__": "other", "__file__": "absent.pyc", "warn": _warnings.warn}
exec("def f(level):\n    warn('level %d' % level, stacklevel=level)\nf(1)\nf(2)\nf(2)", scope)
try:
    _warnings.warn("text", int)
except TypeError as error:
    print(error)
