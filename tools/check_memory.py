#!/usr/bin/env python3
"""Look for leaks, bad memory accesses and mishandled allocation failures. See docs/checking.md."""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from regrtest import reference_prefix, rows

PROJECT = Path(__file__).resolve().parent.parent
DRIVERS = PROJECT / "tools" / "memory_checks"
PLANTED = PROJECT / "tests" / "planted"
TIERS = ["reference", "eager"]

VALGRIND = ["valgrind", "-q", "--error-exitcode=99", "--exit-on-first-error=yes", "--child-silent-after-fork=yes"]
VALGRIND += ["--leak-check=full", "--show-leak-kinds=definite", "--errors-for-leak-kinds=definite"]
# A longer move of the stack pointer is the harness switching stacks.
VALGRIND += ["--fair-sched=yes", "--max-stackframe=100000", f"--suppressions={DRIVERS / 'valgrind.supp'}"]
# Optimised Rust may test the payload of a `None` before its tag, which valgrind takes for a bug.
VALGRIND_OPTS = os.environ.get("VALGRIND_OPTS", "--undef-value-errors=no")
COLLECT_ALWAYS = (
    "import gc, sys; gc.set_threshold(-1); exec(compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'))"
)
# These register functions that Python has no way to remove, or change the interpreter for good.
NOT_REPEATABLE = {"codecs.py", "posix_processes.py", "sys_module.py"}
# These do their work in child processes, where no count sees it.
RUN_ELSEWHERE = {"test_cmd_line", "test_cmd_line_script", "test_faulthandler", "test_repl", "test_utf8_mode"}


class Subject(NamedTuple):
    """One run of the interpreter, which passes if its status is 0."""

    group: str
    name: str
    arguments: list[str]
    # None is an empty folder.
    folder: Path | None = None
    environment: dict[str, str] = {}  # noqa: RUF012


def program(group: str, path: Path, driver: list[str]) -> Subject:
    return Subject(group, os.path.relpath(path), ["-B", "-X", "nostdlib", *driver, path.name], path.parent)


def recorded(*folders: str) -> list[Path]:
    return sorted(path.with_suffix(".py") for folder in folders for path in (PROJECT / folder).rglob("*.out"))


def programs(driver: list[str]) -> list[Subject]:
    """Those in faults/ are about timing, which every check upsets."""
    paths = [path for path in recorded("examples", "tests/programs") if path.parent.name != "faults"]
    return [program("limits" if path.parent.name == "limits" else "programs", path, driver) for path in paths]


def suite_modules() -> list[Subject]:
    driver, environment = str(DRIVERS / "repeat_module.py"), {"PYTHONHOME": reference_prefix()}
    modules = [module for module, _ in rows("core") if module not in RUN_ELSEWHERE]
    return [Subject("suite", module, [driver, module], None, environment) for module in modules]


def harness_programs(scratch: Path) -> list[Subject]:
    library = scratch / "harness.so"
    subprocess.run(["cc", "-g", "-shared", "-fPIC", PROJECT / "cref" / "harness.c", "-o", library], check=True)
    subjects = [program("harness", path, []) for path in recorded("tests/harness")]
    return [subject._replace(environment={"HARNESS": str(library)}) for subject in subjects]


def study_commands() -> list[Subject]:
    commands = (DRIVERS / "study_commands.txt").read_text().splitlines()
    environment = {"PYTHONHOME": reference_prefix()}
    return [Subject("study", line, ["study", *shlex.split(line)], PROJECT, environment) for line in commands]


class Check(NamedTuple):
    # What goes before the interpreter, and what goes between it and a program.
    launcher: list[str]
    driver: list[str]
    # Given the driver and a scratch folder.
    subjects: Callable[[list[str], Path], list[Subject]]
    # A program with a deliberate fault, which must be reported.
    planted: str


CHECKS = {
    "leaks": Check(
        [],
        [str(DRIVERS / "repeat.py")],
        lambda driver, _: [it for it in programs(driver) + suite_modules() if Path(it.name).name not in NOT_REPEATABLE],
        "missing_decref.py",
    ),
    "valgrind": Check(
        ["env", "PYTHONMALLOC=malloc", f"VALGRIND_OPTS={VALGRIND_OPTS}", *VALGRIND],
        [],
        lambda driver, scratch: programs(driver) + harness_programs(scratch) + study_commands(),
        "extra_decref.py",
    ),
    "collect": Check([], ["-c", COLLECT_ALWAYS], lambda driver, _: programs(driver), "extra_decref.py"),
    "starve": Check(
        [],
        [str(DRIVERS / "starve.py")],
        lambda driver, _: [program("programs", path, driver) for path in sorted(PROJECT.glob("tests/starved/*.py"))],
        "swallowed_failure.py",
    ),
}


def complaint(interpreter: list[str], tier: str, subject: Subject, timeout: int) -> str:
    """Return what went wrong, or nothing."""
    settings = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "LC_ALL": "C.UTF-8", "FERROPY_TIER": tier}
    with tempfile.TemporaryDirectory() as empty:
        try:
            result = subprocess.run(
                interpreter + subject.arguments,
                cwd=subject.folder or empty,
                env={**os.environ, **settings, **subject.environment},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"still running after {timeout} s"
    return f"status {result.returncode}\n{result.stderr.decode(errors='replace')[-3000:]}" if result.returncode else ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("ferropy", type=Path, help="a binary built with --features debug-refs")
    parser.add_argument("names", nargs="*", help="check only these groups, programs or modules of the suite")
    parser.add_argument("--tier", choices=TIERS, help="use only this tier")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth subject")
    parser.add_argument("--verbose", action="store_true", help="report every run, with its time")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=int, default=1800, help="seconds for each run")
    options = parser.parse_intermixed_args()
    probe = [options.ferropy.resolve(), "-c", "import sys; sys.gettotalrefcount"]
    if subprocess.run(probe, capture_output=True, check=False).returncode:
        parser.error(f"{options.ferropy} was not built with --features debug-refs")
    return options


def named(name: str, check: Check, subjects: list[Subject]) -> list[Subject]:
    if found := [subject for subject in subjects if name in (subject.group, subject.name)]:
        return found
    if not Path(name).is_file():
        sys.exit(f"{name} is not a file, or anything that this check runs")
    return [program("programs", Path(name).resolve(), check.driver)]


def main(scratch: Path) -> int:
    options = parse_arguments()
    # A background job starts with this ignored, and the cases that raise it would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    check = CHECKS[options.check]
    interpreter = [*check.launcher, str(options.ferropy.resolve())]
    planted = program("planted", PLANTED / check.planted, check.driver)
    if not complaint(interpreter, "reference", planted, options.timeout):
        print(f"the check is broken: it missed the fault in {planted.name}")
        return 1

    def fails(tier: str, subject: Subject) -> bool:
        start = time.monotonic()
        found = complaint(interpreter, tier, subject, options.timeout)
        if found or options.verbose:
            print(f"{subject.name} ({tier}, {time.monotonic() - start:.1f} s): {found or 'passed'}", flush=True)
        return bool(found)

    subjects = check.subjects(check.driver, scratch)
    subjects = [subject for name in options.names for subject in named(name, check, subjects)] or subjects
    tiers = [options.tier] if options.tier else TIERS
    runs = [(tier, subject) for subject in subjects[:: options.every] for tier in tiers]
    with ThreadPoolExecutor(options.jobs) as pool:
        failures = sum(pool.map(lambda run: fails(*run), runs))
    print(f"{options.check}: {failures} of {len(runs)} runs failed")
    return int(failures > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
