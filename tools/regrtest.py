#!/usr/bin/env python3
"""Run CPython 3.7's regression suite on ferropy, and fail if a case is lost.

tests/data/regrtest-core.tsv and regrtest-library.tsv give, for each module, how many cases pass on
CPython 3.7.16. A skipped case does not pass, and a module's doctests are one case. The only cases that may fail
are those in regrtest-known.tsv. The suite comes from the prefix $CPYTHON37, or else from pyenv.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
DATA = TOOLS.parent / "tests" / "data"
LISTS = ("core", "library")


@dataclass
class Outcome:
    module: str
    passed: int
    failed: list[str]
    ending: str
    seconds: float


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / f"regrtest-{name}.tsv").read_text().splitlines()]


def reference_prefix() -> str:
    return os.environ.get("CPYTHON37") or subprocess.check_output(["pyenv", "prefix", "3.7.16"], text=True).strip()


def run_module(python: Path, module: str, home: str, logs: Path, timeout: int) -> Outcome:
    verdicts = logs / f"{module}.verdicts"
    verdicts.touch()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, open(logs / f"{module}.log", "wb") as log:
        child = subprocess.Popen(
            [python, TOOLS / "regrtest_child.py", module, verdicts],
            cwd=folder,
            env={**os.environ, "PYTHONHOME": home, "LC_ALL": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = child.wait(timeout)
            ending = f"status {status}" if status else ""
        except subprocess.TimeoutExpired:
            ending = "timeout"
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
    lines = verdicts.read_text().splitlines()
    return Outcome(module, lines.count(""), [line for line in lines if line], ending, time.monotonic() - start)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ferropy", type=Path)
    parser.add_argument("names", nargs="*", default=LISTS, help="'core', 'library', or modules such as test_dict")
    parser.add_argument("--quick", action="store_true", help="leave out the modules in regrtest-slow.tsv")
    parser.add_argument("--verbose", action="store_true", help="report every module, with its time")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=int, default=600, help="seconds for each module")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    # A background job starts with these ignored, and the cases that raise them would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    lists = {name: {module: int(count) for module, count in rows(name)} for name in LISTS}
    expected = lists["core"] | lists["library"]
    known = {case for case, _reason in rows("known")}
    slow = {module for (module,) in rows("slow")} if arguments.quick else set()
    modules = [module for name in arguments.names for module in lists.get(name, [name]) if module not in slow]
    if unlisted := set(modules) - set(expected):
        sys.exit(f"not in the lists: {', '.join(sorted(unlisted))}")

    python, home, logs = arguments.ferropy.resolve(), reference_prefix(), Path(tempfile.mkdtemp(prefix="regrtest-"))
    print("logs:", logs, flush=True)
    passed = faulty = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for outcome in pool.map(lambda module: run_module(python, module, home, logs, arguments.timeout), modules):
            wanted = expected[outcome.module]
            passed += min(outcome.passed, wanted)
            is_faulty = bool(outcome.ending) or outcome.passed + len(known.intersection(outcome.failed)) < wanted
            faulty += is_faulty
            if is_faulty or arguments.verbose:
                print(f"{outcome.module}: {outcome.passed}/{wanted} in {outcome.seconds:.1f} s {outcome.ending}")
            if is_faulty:
                print("".join(f"    {case}\n" for case in outcome.failed if case not in known), end="", flush=True)
    total = sum(expected[module] for module in modules)
    print(f"{passed}/{total} cases ({passed / total:.2%}) in {len(modules)} modules; {faulty} modules lost a case")
    return int(faulty > 0)


if __name__ == "__main__":
    sys.exit(main())
