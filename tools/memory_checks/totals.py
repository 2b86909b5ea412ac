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
    """Return the least that each total grows by in any call after the first. Only a leak makes one grow in all.

    It stops before `rounds` such calls once both have stood still.
    """
    assert callable(action)
    # Kept as bytes, so that the record itself holds no references.
    least, before, after = (memoryview(bytearray(16)).cast("q") for _ in range(3))
    least[0] = least[1] = sys.maxsize
    for call in range(rounds + 1):
        before[:] = after
        action()
        after[0], after[1] = totals()
        if call:
            least[0], least[1] = min(least[0], after[0] - before[0]), min(least[1], after[1] - before[1])
        if max(least) <= 0:
            break
    return least[0], least[1]


def exit_if_leaking(action: object) -> None:
    references, blocks = growth(action, 6)
    if references > 0 or blocks > 0:
        sys.exit(f"each run leaks {references} references and {blocks} blocks")
