#!/usr/bin/env python3
"""Print the functions that a release build runs to start, stop and do ordinary work.

build.rs links them side by side.

usage: tools/list_startup_functions.py target/release/ferropy > tools/startup_functions.txt

It needs valgrind and a standard library. A list that is out of date costs only some memory.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PROGRAMS = [PROJECT / "tools" / "ordinary_program.py", *sorted((PROJECT / "examples").glob("*.py"))]
RUNS = [["-X", "nostdlib", "-c", "pass"], *([str(program)] for program in PROGRAMS)]
# Every program needs its own part of these, and each stray function brings its neighbours into memory.
WHOLE_MODULES = ["eval", "parser", "compiler", "memory", "support"]
WHOLE_MODULES += [f"objects::{name}" for name in "dict exceptions frame generator list long object set tuple".split()]


def mangled(module: str) -> str:
    return "_ZN" + "".join(f"{len(part)}{part}" for part in ["ferropy", *module.split("::")])


def executed_functions(binary: Path, arguments: list[str]) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as profile:
        options = ["--demangle=no", "--compress-strings=no", "--separate-recs=1", "--fair-sched=yes"]
        valgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile.name}", *options]
        subprocess.run([*valgrind, str(binary), *arguments], check=True, stdout=subprocess.DEVNULL)
        return {line.removeprefix("fn=").strip() for line in profile if line.startswith("fn=")}


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    executed = set().union(*(executed_functions(binary, arguments) for arguments in RUNS))
    # Functions with equal bodies are merged, and their section has the name of any one of them.
    names_at = defaultdict(set)
    for line in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines():
        address, kind, name = line.split()
        if kind in "tT":
            names_at[address].add(name)
    names = set().union(*(aliases for aliases in names_at.values() if aliases & executed))
    prefixes = tuple(map(mangled, WHOLE_MODULES))
    # The hash at the end of a mangled name changes from build to build.
    patterns = {re.sub(r"17h[0-9a-f]{16}E.*", "17h*", name) for name in names if not name.startswith(prefixes)}
    print("\n".join(sorted(patterns | {f"{prefix}*" for prefix in prefixes})))


if __name__ == "__main__":
    main()
