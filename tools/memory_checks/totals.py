"""What the drivers measure. They run on ferropy, with no standard library."""

import gc
import sys


def totals() -> "tuple[int, int]":
    """Return the references and the memory blocks in use, once every cache is empty."""
    sys._clear_type_cache()
    while gc.collect():
        pass
    return getattr(sys, "gettotalrefcount")(), sys.getallocatedblocks()  # noqa: B009


def growth(action: object, rounds: int) -> "tuple[int, int]":
    """Return the least that the two totals grow by in any of several calls. Only a leak makes them grow in all."""
    assert callable(action)
    # Kept as bytes, so that the record itself holds no references.
    record = memoryview(bytearray(16 * (rounds + 1))).cast("q")
    for index in range(rounds + 1):
        action()
        record[2 * index], record[2 * index + 1] = totals()
    steps = [record[index + 2] - record[index] for index in range(2 * rounds)]
    return min(steps[0::2]), min(steps[1::2])
