#!/usr/bin/env python3
"""List the functions in which rustc's optimised MIR reads a bool that nothing assigns.

rustc 1.95 deletes a comparison that is branched on, even if the result is also used as a number
(rust-lang/rust#158206). Rewrite such a function to branch first. Give a .mir file, or none to build one.
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def build_mir() -> Path:
    output = Path("target/ferropy.mir").resolve()
    subprocess.run(["cargo", "rustc", "--release", "--lib", "--", "--emit", f"mir={output}"], check=True)
    return output


def unassigned_reads(mir: str) -> Iterator[str]:
    for function in re.finditer(r"^fn ([^\n]*)\n(.*?)^}", mir, re.DOTALL | re.MULTILINE):
        signature, body = function.groups()
        flags = set(re.findall(r"let (?:mut )?(_\d+): bool;", body))
        read = set(re.findall(r"(?:copy|move) (_\d+)\b", body))
        assigned = set(re.findall(r"^\s+(_\d+) = ", body, re.MULTILINE))
        if (flags & read) - assigned:
            yield signature


def main() -> int:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else build_mir()
    faulty = list(unassigned_reads(path.read_text()))
    print(*faulty, f"{len(faulty)} miscompiled", sep="\n")
    return int(bool(faulty))


if __name__ == "__main__":
    sys.exit(main())
