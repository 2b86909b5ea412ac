"""A little of what most programs do, for list_startup_functions.py to watch."""

import argparse
import collections
import copy
import dataclasses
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
import re
import time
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


def main() -> None:
    argparse.ArgumentParser().parse_args()
    logging.basicConfig(stream=io.StringIO(), level=logging.INFO)
    with open(os.path.abspath(__file__)) as file:
        source = file.read()
    for _ in range(20):
        started = time.perf_counter()
        result = json.loads(json.dumps(copy.deepcopy(report(source))))
        logging.info("%r in %.3f s", result, time.perf_counter() - started)
    gc.collect()


if __name__ == "__main__":
    main()
