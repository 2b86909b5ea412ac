"""Run a program several times, and fail if every run leaves more references or memory behind."""

import sys

from totals import exit_if_leaking

with open(sys.argv[1], "rb") as file:
    SOURCE = file.read()
sys.path[0] = ""
MODULES = dict(sys.modules)


def run() -> None:
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = sys.argv[0]
    exec(compile(SOURCE, sys.argv[0], "exec"), vars(main))  # noqa: S102
    sys.modules["__main__"] = MODULES["__main__"]
    sys.stdout.flush()


del sys.argv[0]
exit_if_leaking(run)
