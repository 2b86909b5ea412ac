#!/usr/bin/env python3
"""Look for leaks, bad memory accesses and mishandled allocation failures. See docs/checking.md."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
DRIVERS = PROJECT / "tools" / "memory_checks"
PLANTED = PROJECT / "tests" / "planted"
VALGRIND = ["valgrind", "-q", "--error-exitcode=99", "--exit-on-first-error=yes", "--child-silent-after-fork=yes"]
VALGRIND += ["--leak-check=full", "--show-leak-kinds=definite", "--errors-for-leak-kinds=definite"]
COLLECT_ALWAYS = (
    "import gc, sys; gc.set_threshold(-1); exec(compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'))"
)


class Check(NamedTuple):
    # The command that checks one program, given the one that starts the interpreter.
    command: Callable[[list[str], Path], list[str]]
    programs: list[Path]
    # A program with a deliberate fault, which must be reported.
    planted: Path
    environment: dict[str, str]


def programs_in(*folders: str) -> list[Path]:
    return sorted(path for folder in folders for path in (PROJECT / folder).rglob("*.py"))


# Those in limits/ and faults/ are about size and timing, and too slow to repeat.
RECORDED = [
    path
    for path in programs_in("examples", "tests/programs")
    if path.with_suffix(".out").exists() and path.parent.name not in ("limits", "faults")
]
# These register functions that Python has no way to remove, or change the interpreter for good.
NOT_REPEATABLE = {"codecs.py", "posix_processes.py", "sys_module.py"}

CHECKS = {
    "leaks": Check(
        lambda python, program: [*python, str(DRIVERS / "repeat.py"), program.name],
        [path for path in RECORDED if path.name not in NOT_REPEATABLE],
        PLANTED / "missing_decref.py",
        {},
    ),
    "valgrind": Check(
        lambda python, program: [*VALGRIND, *python, program.name],
        RECORDED,
        PLANTED / "extra_decref.py",
        # Optimised Rust may test the payload of a `None` before its tag, which valgrind takes for a bug.
        {"PYTHONMALLOC": "malloc", "VALGRIND_OPTS": os.environ.get("VALGRIND_OPTS", "--undef-value-errors=no")},
    ),
    "collect": Check(
        lambda python, program: [*python, "-c", COLLECT_ALWAYS, program.name],
        RECORDED,
        PLANTED / "extra_decref.py",
        {},
    ),
    "starve": Check(
        lambda python, program: [*python, str(DRIVERS / "starve.py"), program.name],
        programs_in("tests/starved"),
        PLANTED / "swallowed_failure.py",
        {},
    ),
}


def complaint(check: Check, ferropy: Path, tier: str, program: Path) -> str:
    """Return what went wrong, or nothing."""
    environment = {**os.environ, "PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8", "FERROPY_TIER": tier, **check.environment}
    command = check.command([str(ferropy), "-B", "-X", "nostdlib"], program)
    result = subprocess.run(
        command, cwd=program.parent, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if result.returncode == 0:
        return ""
    details = result.stderr.decode(errors="replace")[-3000:]
    return f"{os.path.relpath(program)} ({tier}): status {result.returncode}\n{details}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("ferropy", type=Path, help="a binary built with --features debug-refs")
    parser.add_argument("programs", type=Path, nargs="*", help="check these, not the project's own")
    parser.add_argument("--tier", choices=["reference", "eager"], help="use only this tier")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_intermixed_args()
    check, ferropy = CHECKS[options.check], options.ferropy.resolve()

    if subprocess.run([ferropy, "-c", "import sys; sys.gettotalrefcount"], capture_output=True, check=False).returncode:
        parser.error(f"{options.ferropy} was not built with --features debug-refs")
    if not complaint(check, ferropy, "reference", check.planted):
        print(f"the check is broken: it missed the fault in {check.planted}")
        return 1

    programs = [path.resolve() for path in options.programs] or check.programs[:: options.every]
    runs = [
        (tier, program) for program in programs for tier in ([options.tier] if options.tier else ["reference", "eager"])
    ]
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for found in filter(None, pool.map(lambda run: complaint(check, ferropy, *run), runs)):
            print(found, flush=True)
            failures += 1
    print(f"{options.check}: {failures} of {len(runs)} runs failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
