"""Run a module of CPython's regression suite several times, as its `-R` does, and fail if every run leaks.

Whether the cases pass is for regrtest.py to say.
"""

import contextlib
import copyreg
import importlib
import sys
import unittest
import warnings
from typing import Any

from totals import exit_if_leaking

support: Any = importlib.import_module("test.support")
refleak: Any = importlib.import_module("test.libregrtest.refleak")
support.use_resources, support.verbose = [], 0
support._run_suite = lambda suite: suite.run(unittest.TestResult())
tests = importlib.import_module(f"test.{sys.argv.pop()}")
refleak.warm_caches()
SETTINGS: Any = (list(warnings.filters), dict(copyreg.dispatch_table), dict(sys.path_importer_cache), {}, {})


def run() -> None:
    with contextlib.suppress(support.TestFailed):
        if hasattr(tests, "test_main"):
            tests.test_main()
        else:
            support._run_suite(unittest.TestLoader().loadTestsFromModule(tests))
    refleak.dash_R_cleanup(*SETTINGS)


exit_if_leaking(run)
