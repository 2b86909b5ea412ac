"""Gives ferropy and CPython 3.7 the same random input, and prints the cases on which they differ.

    python3.7 tools/fuzz target/release/ferropy regex --seconds 60

Run it with CPython 3.7, which is then the reference.
"""

from __future__ import annotations

import argparse
import marshal
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import format_strings
import marshal_data
import number_text
import patterns
import source_text
from target import Target

TARGETS = {
    "source": source_text.TARGET,
    "marshal": marshal_data.TARGET,
    "format": format_strings.TARGET,
    "regex": patterns.TARGET,
    "numbers": number_text.TARGET,
}
BATCH = 2000
CRASH = "(crashed)"
# Seconds of CPU time for one case. What the reference cannot finish is dropped; ferropy must finish the rest.
REFERENCE_PATIENCE, PATIENCE = 0.025, 20.0
# Damaged sizes ask for gigabytes, which must fail at once, and a loop that ignores the timer must end too.
LIMITED = ["sh", "-c", 'ulimit -c 0; ulimit -v 1000000; ulimit -t 120; exec "$@"', "sh"]


def results(python: str, target: Target, cases: list[Any], seed: int, patience: float) -> list[str]:
    """One line for each case. The interpreter is started again after a case that crashes it."""
    environment = {**os.environ, "PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"}
    if seed % 2:
        environment["FERROPY_TIER"] = "eager"
    options = ["-B", "-S", "-W", "error" if seed % 4 == 3 else "ignore"]
    lines: list[str] = []
    with tempfile.NamedTemporaryFile() as file:
        file.write(marshal.dumps((target.probe, patience, cases)))
        file.flush()
        while len(lines) < len(cases):
            command = [
                *LIMITED,
                python,
                *options,
                str(Path(__file__).with_name("probe.py")),
                file.name,
                str(len(lines)),
            ]
            done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
            if done.returncode > 0:
                sys.exit(f"{python} could not run the cases:\n{done.stderr}")
            lines += done.stdout.splitlines() + ([CRASH] if done.returncode else [])
    if len(lines) > len(cases):
        sys.exit(f"{python} crashed at exit, after the cases of seed {seed}")
    return lines


def report(seed: int, case: str, expected: str, actual: str) -> str:
    start = max(0, len(os.path.commonprefix([expected, actual])) - 70)
    return f"{case}  # seed {seed}\n  expected {expected[start:][:220]}\n  got      {actual[start:][:220]}"


def run_batch(python: str, target: Target, seed: int) -> tuple[int, int, list[str]]:
    """How many cases were compared, how many differences the target excused, and a report on each other one."""
    rng = random.Random(seed)
    drawn = [target.draw(rng) for _ in range(BATCH)]
    answers = results(sys.executable, target, drawn, seed, REFERENCE_PATIENCE)
    kept = [(case, expected) for case, expected in zip(drawn, answers) if expected != "(timed out)"]
    outcomes = results(python, target, [case for case, _ in kept], seed, PATIENCE)
    excused, reports = 0, []
    for (case, expected), actual in zip(kept, outcomes):
        if actual == expected != CRASH:
            continue
        if actual == CRASH:
            disputes = [(str(case), expected, actual)]
        else:
            disputes = [] if expected == CRASH else list(target.disputes(case, expected, actual))
        excused += not disputes
        reports += [report(seed, *dispute) for dispute in disputes[:1]]
    return len(kept), excused, reports


def fuzz(name: str, options: argparse.Namespace) -> bool:
    deadline, seed = time.monotonic() + options.seconds, options.seed
    batches = []
    while seed < options.seed + options.batches or time.monotonic() < deadline:
        batches.append(run_batch(options.ferropy, TARGETS[name], seed))
        seed += 1
    compared, excused, reports = zip(*batches)
    found = [text for batch in reports for text in batch]
    for shortest in sorted(found, key=lambda text: text.index("\n"))[: options.show]:
        print(shortest)
    summary = f"{len(found)} of {sum(compared)} cases differ, and {sum(excused)} more by a fault of CPython's"
    print(f"{name}, seeds {options.seed} to {seed - 1}: {summary}", flush=True)
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ferropy")
    parser.add_argument("target", nargs="?", choices=TARGETS, help="by default, each in turn")
    parser.add_argument("--seconds", type=float, default=0, help="the least time for each target")
    parser.add_argument("--batches", type=int, default=1, help=f"the least number of batches, of {BATCH} cases each")
    parser.add_argument("--seed", type=int, default=0, help="of the first batch; each later one adds 1")
    parser.add_argument("--show", type=int, default=10, help="how many of the shortest differences to print")
    options = parser.parse_args()
    if sys.version_info[:2] != (3, 7) or "ferropy" in sys.version:
        parser.error("run this with CPython 3.7")
    if options.batches < 1:
        parser.error("--batches must be at least 1")
    passed = [fuzz(name, options) for name in TARGETS if options.target in (name, None)]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
