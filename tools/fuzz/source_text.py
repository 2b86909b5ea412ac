"""Source for `compile`: programs from the grammar, half of them then damaged."""

from __future__ import annotations

import re
from random import Random

from grammar import block, expand
from target import Target, mutate

FLAGS = [0] * 12 + [0x200, 0x40000, 0x100000, 0x100000]
FRAGMENTS = [
    *r"""( ) [ ] { } : , ; . ... = * ** -> @ ! != <> ' " ''' \ # $ _ 0 e j 0x 1_ f b r é € \x \N""".encode().split(),
    *b"if else for in not is lambda yield await async as from import def class None except try print __debug__".split(),
    *b" |\t|\n|\r|\r\n|\f|\\\n|\n |\n\n|\xff|\xef\xbb\xbf|# coding: latin-1\n".split(b"|"),
]


def draw(rng: Random) -> tuple[bytes, str, int, int]:
    mode = rng.choice(["exec", "exec", "exec", "eval", "single"])
    damaged = rng.random() < 0.5
    depth = rng.randint(0, 1 if damaged else 3)
    text = expand(rng, "$expr", 4) if mode == "eval" else "\n".join(block(rng, depth)) + rng.choice(["\n", ""])
    source = text.encode()
    if damaged:
        source = b"".join(mutate(rng, re.findall(rb"(?s)\w+|.", source), lambda: rng.choice(FRAGMENTS)))
    return source, mode, rng.choice(FLAGS), rng.choice([0, 0, 0, 1, 2])


TARGET = Target("compile_source", draw)
