#!/usr/bin/env python3
"""Checks that time and memory grow no faster than the job, and that limits refuse quickly under a cap on memory.

    tools/check_growth.py target/release/ferropy

Each job runs at its usual size and at ten times that.
"""

from __future__ import annotations

import argparse
import sys
from functools import partial
from pathlib import Path

from growth_checks.jobs import JOBS, PLANTED, Job
from growth_checks.limits import RECORDED, STATED, Limit
from growth_checks.measure import Cost, measure

FACTOR = 10
# Quadratic growth gives 100. Linear time can give 20, because the larger job falls out of the processor's caches.
TIME_RATIO, MEMORY_RATIO = 30, 13
# Noise only ever adds time, so the best of a few tries counts.
TRIES = 3
LIMIT_SECONDS = 10


def run_job(python: Path, job: Job, size: int) -> Cost:
    return measure(python, f"N = {size}\n{job.source}\n", job.arguments, quiet=True)


def growth(python: Path, job: Job) -> tuple[bool, str]:
    runs: list[list[Cost]] = []
    for _ in range(TRIES):
        runs.append([run_job(python, job, size) for size in (job.size, FACTOR * job.size)])
        for cost in runs[-1]:
            if cost.status != 0:
                return False, f"status {cost.status} after {cost.seconds:.1f} s: {cost.output[-300:]}"
        small, large = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*runs))
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        passed = time <= TIME_RATIO and memory <= MEMORY_RATIO
        if passed:
            break
    return (
        passed,
        f"{job.size:7} {time:6.1f}x time {memory:5.1f}x memory {large.seconds:6.2f} s {large.megabytes:5.0f} MB",
    )


def refusal(python: Path, limit: Limit) -> tuple[bool, str]:
    cost = measure(python, limit.source, limit.arguments)
    if cost.status != limit.status or limit.expected not in cost.output:
        return False, f"status {cost.status}, and no {limit.expected[:80]!r} in: {cost.output[-300:]}"
    return cost.seconds <= LIMIT_SECONDS, f"{cost.seconds:41.2f} s {cost.megabytes:5.0f} MB"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ferropy", type=lambda name: Path(name).resolve())
    parser.add_argument("word", nargs="?", default="", help="check only what has this in its name")
    options = parser.parse_args()
    if not options.ferropy.is_file():
        parser.error(f"no such program: {options.ferropy}")
    passed, report = growth(options.ferropy, PLANTED)
    if passed or report.startswith("status"):
        sys.exit(f"The planted quadratic job was not recognised: {report}")
    checks = [(job.name, partial(growth, options.ferropy, job)) for job in JOBS]
    checks += [(f"limit: {limit.name}", partial(refusal, options.ferropy, limit)) for limit in RECORDED + STATED]
    checks = [(name, check) for name, check in checks if options.word in name]
    if not checks:
        parser.error(f"no check has {options.word!r} in its name")
    failures = 0
    for name, check in checks:
        passed, report = check()
        failures += not passed
        print(f"{'ok' if passed else 'FAILED':6} {name:42} {report}", flush=True)
    print(f"{failures} of {len(checks)} checks failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
