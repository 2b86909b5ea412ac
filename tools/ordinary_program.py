"""A little of what most programs do, for list_startup_functions.py to watch."""

import argparse
import collections
import contextlib
import copy
import dataclasses
import datetime
import enum
import functools
import gc
import heapq
import io
import itertools
import json
import logging
import math
import operator
import os
import pathlib
import pickle
import random
import re
import struct
import textwrap
import threading
import time
import warnings
import weakref
from typing import Any, Dict, Iterator, List


@dataclasses.dataclass
class Word:
    text: str
    count: int = 0

    @property
    def weight(self) -> float:
        return math.sqrt(self.count) * len(self.text) / 2.0


def words_in(lines: List[str]) -> Iterator[str]:
    for line in lines:
        yield from re.findall(r"[a-z_]\w+", line.strip().lower())


def report(source: str) -> Dict[str, Any]:
    counts = collections.Counter(words_in(source.splitlines()))
    words = sorted((Word(*pair) for pair in counts.items()), key=operator.attrgetter("weight"), reverse=True)
    queue = collections.deque(itertools.islice(words, 5))
    initials = {word.text[0] for word in words} - set("aeiou")
    try:
        missing = dict(counts)["?"]
    except KeyError as error:
        missing = len(repr(error))
    return {
        "top": ["%s: %d" % (word.text, word.count) for word in queue],
        "mean": f"{sum(word.weight for word in words) / len(words):.2f}",
        "rare": heapq.nsmallest(3, zip(counts.values(), counts)),
        "initials": "".join(sorted(initials))[::-1],
        "product": str(functools.reduce(operator.mul, range(1, 30)) // 7 + missing),
    }


def odds_and_ends(source: str) -> object:
    buffer = io.BytesIO()
    groups: Dict[int, List[str]] = collections.defaultdict(list)
    pickle.dump({"when": datetime.date.today(), "size": struct.pack(">d", random.random())}, buffer)
    lines = [line.expandtabs().partition("#")[0] for line in textwrap.wrap(source[:400])]
    for initial, group in itertools.groupby(filter(None, itertools.chain.from_iterable(map(str.split, lines))), len):
        groups[initial] += list(group)
    with warnings.catch_warnings(record=True), contextlib.suppress(OSError), threading.Lock():
        warnings.warn("noted", stacklevel=1)
        pathlib.Path(__file__, "absent").lstat()
    known = weakref.WeakValueDictionary({"word": Word(re.sub(r"(?P<space>\s)+", r"\g<space>", source[:99]))})
    ranked = collections.OrderedDict((key, divmod(key, 3)) for key in reversed(list(groups)))
    return pickle.loads(buffer.getvalue()), len(known), list(ranked.items()), "{:5d} {:.3g}".format(1, float("2.5"))


def main() -> None:
    argparse.ArgumentParser().parse_args()
    logging.basicConfig(stream=io.StringIO(), level=logging.INFO)
    with open(os.path.abspath(__file__)) as file:
        source = file.read()
    for _ in range(20):
        started = time.perf_counter()
        result = json.loads(json.dumps(copy.deepcopy(report(source))))
        logging.info("%r in %.3f s", result, time.perf_counter() - started)
    for _ in range(20):
        odds_and_ends(source)
    enum.Enum("Colour", "red green")
    gc.collect()


if __name__ == "__main__":
    main()
