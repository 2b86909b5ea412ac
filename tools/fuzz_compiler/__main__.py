"""Gives ferropy and CPython 3.7 the same random source or marshal data, and prints the cases on which they differ.

    python3.7 tools/fuzz_compiler target/release/ferropy source --seconds 60

Run it with CPython 3.7, which is then the reference.
"""

from __future__ import annotations

import argparse
import marshal
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterator

from programs import block, expand

BATCH = 2000
CRASH = "(crashed)"
FLAGS = [0] * 12 + [0x200, 0x40000, 0x100000, 0x100000]
FRAGMENTS = [
    *(
        text.encode()
        for text in [
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            ":",
            ",",
            ";",
            ".",
            "...",
            "=",
            "*",
            "**",
            "->",
            "@",
            "!",
            "!=",
            "<>",
            "'",
            '"',
            "'''",
            "\\",
            "#",
            "$",
            "_",
            "0",
            "e",
            "j",
            "0x",
            "1_",
            "f",
            "b",
            "r",
            "é",
            "€",
            "\\x",
            "\\N",
        ]
    ),
    *b"if else for in not is lambda yield await async as from import def class None except try print __debug__".split(),
    *(
        b" ",
        b"\t",
        b"\n",
        b"\r",
        b"\r\n",
        b"\f",
        b"\\\n",
        b"\n ",
        b"\n\n",
        b"\xff",
        b"\xef\xbb\xbf",
        b"# coding: latin-1\n",
    ),
]


def mutate(rng: random.Random, pieces: list[bytes], fresh: Callable[[], bytes]) -> bytes:
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at = rng.randrange(len(pieces) + 1)
        if rng.random() < 0.1:
            del pieces[at:]
        else:
            pieces[at : at + rng.randint(0, 1)] = rng.choice([[], [fresh()], [fresh()], pieces[at - 1 : at]])
    return b"".join(pieces)


def source_case(rng: random.Random) -> Any:
    mode = rng.choice(["exec", "exec", "exec", "eval", "single"])
    damaged = rng.random() < 0.5
    depth = rng.randint(0, 1 if damaged else 3)
    text = expand(rng, "$expr", 4) if mode == "eval" else "\n".join(block(rng, depth)) + rng.choice(["\n", ""])
    source = text.encode()
    if damaged:
        source = mutate(rng, re.findall(rb"(?s)\w+|.", source), lambda: rng.choice(FRAGMENTS))
    return source, mode, rng.choice(FLAGS), rng.choice([0, 0, 0, 1, 2])


def random_value(rng: random.Random, depth: int) -> Any:
    leaves = [
        None,
        True,
        ...,
        StopIteration,
        7,
        -(2**70),
        1.5,
        2j,
        "a",
        "é\ud800",
        "x" * 300,
        b"b",
        (),
        (lambda a: a + 1).__code__,
    ]
    if depth == 0:
        return rng.choice(leaves)
    items = [random_value(rng, rng.randrange(depth)) for _ in range(rng.randint(0, 3))]
    keys = rng.sample(leaves, len(items))
    return rng.choice([items, tuple(items), items * 2, dict(zip(keys, items)), set(keys), frozenset(keys)])


def marshal_case(rng: random.Random) -> Any:
    data = marshal.dumps(random_value(rng, rng.randint(0, 3)), rng.choice([0, 1, 2, 3, 4, 4, 4]))
    fresh = b"\0\0\0\1\2\3\x7f0NFTS.iIlfgxysutaAzZ()[{<>cr"
    return mutate(rng, [bytes([byte]) for byte in data], lambda: bytes([rng.choice(fresh) | rng.choice([0, 0, 0x80])]))


def results(python: str, kind: str, path: str, warnings: str) -> list[str]:
    """One line for each case. The interpreter is started again after a case that crashes it."""
    lines: list[str] = []
    # Damaged sizes ask for gigabytes, which must fail at once.
    limited = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", python, "-B", "-S", "-W", warnings]
    while len(lines) < BATCH:
        command = [*limited, str(Path(__file__).with_name("probe.py")), kind, path, str(len(lines))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 0:
            sys.exit(f"{python} could not run the cases:\n{done.stderr}")
        lines += done.stdout.splitlines() + ([CRASH] if done.returncode else [])
    return lines


def differences(python: str, kind: str, seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    cases = [(marshal_case if kind == "marshal" else source_case)(rng) for _ in range(BATCH)]
    warnings = "error" if seed % 4 == 3 else "ignore"
    with tempfile.NamedTemporaryFile() as file:
        file.write(marshal.dumps(cases))
        file.flush()
        outcomes = [results(each, kind, file.name, warnings) for each in (sys.executable, python)]
    for case, expected, actual in zip(cases, *outcomes):
        # ferropy refuses a tuple that holds itself, which CPython reads and may then crash on.
        refused_cycle = "invalid reference" in actual and ("Error" in expected or "..." in expected)
        if actual == CRASH or expected not in (actual, CRASH) and "MemoryError" not in expected and not refused_cycle:
            start = max(0, len(os.path.commonprefix([expected, actual])) - 70)
            yield f"{case!r} -W {warnings}\n  expected {expected[start:][:220]}\n  got      {actual[start:][:220]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ferropy")
    parser.add_argument("kind", choices=["source", "marshal"])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first batch; each later one adds 1")
    parser.add_argument("--show", type=int, default=10, help="how many of the shortest differences to print")
    options = parser.parse_args()
    if sys.version_info[:2] != (3, 7) or "ferropy" in sys.version:
        parser.error("run this with CPython 3.7")
    deadline, batches = time.monotonic() + options.seconds, 0
    found: list[str] = []
    while not batches or time.monotonic() < deadline:
        found += differences(options.ferropy, options.kind, options.seed + batches)
        batches += 1
    for difference in sorted(found, key=lambda text: text.index("\n"))[: options.show]:
        print(difference)
    print(f"{len(found)} of {batches * BATCH} cases differ")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
