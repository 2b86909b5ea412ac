#!/usr/bin/env python3
"""Print the functions that a release build runs to start and stop, for build.rs to link side by side.

usage: tools/list_startup_functions.py target/release/ferropy > tools/startup_functions.txt

It needs valgrind and a standard library. A list that is out of date costs only some memory.
"""

import bisect
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

RUNS = (["-c", "pass"], ["-X", "nostdlib", "-c", "pass"])


def executed_addresses(binary: Path, arguments: list[str]) -> set[int]:
    with tempfile.NamedTemporaryFile("r") as profile:
        options = ["--dump-instr=yes", "--compress-pos=no", "--compress-strings=no"]
        valgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile.name}", *options]
        subprocess.run([*valgrind, str(binary), *arguments], check=True)
        addresses, is_ours = set(), False
        for line in profile:
            if line.startswith("ob="):
                is_ours = line.strip() == f"ob={binary}"
            elif is_ours and line.startswith("0x"):
                addresses.add(int(line.split()[0], 16))
        return addresses


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    names_at = defaultdict(list)
    for line in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines():
        address, kind, name = line.split()
        if kind in "tT":
            # The hash at the end of a mangled name changes from build to build.
            names_at[int(address, 16)].append(re.sub(r"17h[0-9a-f]{16}E.*", "17h*", name))
    starts = sorted(names_at)
    addresses = {address for arguments in RUNS for address in executed_addresses(binary, arguments)}
    names = {name for address in addresses for name in names_at[starts[bisect.bisect(starts, address) - 1]]}
    print("\n".join(sorted(names)))


if __name__ == "__main__":
    main()
