"""Run one module of the regression suite for regrtest.py, on the Python under test.

The verdicts file gets an empty line as each case passes, and at the end the names of the others.
"""

import importlib
import os
import sys
import unittest
from typing import Any

support: Any = importlib.import_module("test.support")
module_name, verdicts_path = sys.argv[1:]
del sys.argv[1:]
verdicts = os.open(verdicts_path, os.O_WRONLY | os.O_APPEND)
# Some cases replace these functions, and some fork.
write, getpid, first_pid = os.write, os.getpid, os.getpid()
plain_run_doctest = support.run_doctest


def record(line: str) -> None:
    if getpid() == first_pid:
        write(verdicts, f"{line}\n".encode())


class Result(unittest.TextTestResult):
    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        record("")

    def stopTestRun(self) -> None:
        for test, _why in self.failures + self.errors + self.skipped:
            record(getattr(test, "test_case", test).id())


def run_suite(suite: unittest.TestSuite) -> None:
    result_class: Any = Result
    unittest.TextTestRunner(sys.stdout, verbosity=2, resultclass=result_class).run(suite)


def run_doctest(module: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        counts = plain_run_doctest(module, *args, **kwargs)
    except support.TestFailed:
        return record(f"{module.__name__} (doctests)")
    record("")
    return counts


support.run_doctest, support._run_suite, support.use_resources, support.verbose = run_doctest, run_suite, [], 0
tests = importlib.import_module(f"test.{module_name}")
if hasattr(tests, "test_main"):
    tests.test_main()
else:
    run_suite(unittest.defaultTestLoader.loadTestsFromModule(tests))
