"""Runs a program under a cap on memory, and reports what it cost."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CAPPED = ["sh", "-c", 'ulimit -c 0; ulimit -v 4000000; ulimit -t 60; exec "$@"', "sh"]
# A child's peak memory starts at its parent's, so the parent is a fresh Python that imports nothing.
LAUNCHER = """
import posix, sys
_, status, usage = posix.wait4(posix.fork() or posix.execv(sys.argv[1], sys.argv[1:]), 0)
status = posix.WEXITSTATUS(status) if posix.WIFEXITED(status) else -posix.WTERMSIG(status)
with open("cost", "w") as file:
    print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
"""


class Cost(NamedTuple):
    status: int
    # The end of what it wrote to standard output and standard error.
    output: str
    seconds: float
    megabytes: float


def measure(python: Path, source: str, arguments: tuple[str, ...] = (), *, quiet: bool = False) -> Cost:
    """The seconds are CPU time, which other load on the machine changes least. `quiet` drops standard output."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        Path(folder, "job.py").write_text(source, encoding="utf-8")
        interpreter = [str(python), "-B", "-X", "nostdlib"]
        subprocess.run(
            [*CAPPED, sys.executable, "-IS", "-c", LAUNCHER, *interpreter, *arguments, "job.py"],
            cwd=folder,
            env={"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if quiet else output,
            stderr=output,
            check=True,
        )
        status, seconds, kilobytes = Path(folder, "cost").read_text().split()
        output.seek(max(0, output.tell() - 1_000_000))
        return Cost(int(status), output.read().decode(errors="replace"), float(seconds), int(kilobytes) / 1024)
