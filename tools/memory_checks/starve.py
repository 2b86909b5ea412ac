"""Run a program with its first allocation failing, then its second, and so on to its last.

Each run must raise MemoryError or leave the usual value in `result`, leak nothing, and not spoil the next.
"""

import posix
import sys

from totals import growth

with open(sys.argv[1], "rb") as file:
    SOURCE = file.read()
sys.path[0] = ""
fail_allocation = getattr(sys, "_fail_allocation")  # noqa: B009
FINE, FAULTY, NOTHING_FAILED = 0, 3, 4


def attempt(countdown: int) -> "tuple[object, bool]":
    """Return the result or the exception, and whether an allocation failed."""
    names: dict[str, object] = {"__name__": "__main__"}
    outcome: object
    try:
        fail_allocation(countdown)
        exec(compile(SOURCE, sys.argv[1], "exec"), names)  # noqa: S102
        outcome = names["result"]
    except BaseException as error:  # noqa: BLE001
        outcome = error
    did_fail = fail_allocation(-1)
    return outcome, did_fail


def lacks_memory(outcome: object) -> bool:
    """A few operations wrap whatever they catch in an exception of their own."""
    if not isinstance(outcome, BaseException) or isinstance(outcome, SystemError):
        return False
    return isinstance(outcome, MemoryError) or lacks_memory(outcome.__context__)


def judge(countdown: int) -> int:
    outcome, did_fail = attempt(countdown)
    if not did_fail:
        return NOTHING_FAILED
    # The starved run comes first, so that it meets whatever is set up on first use.
    usual = attempt(-1)[0]
    if isinstance(usual, BaseException) or not lacks_memory(outcome) and outcome != usual:
        print(f"allocation {countdown} gives {outcome!r:.300}, and the next run {usual!r:.300}", file=sys.stderr)
        return FAULTY
    leak = growth(lambda: attempt(countdown), 1)
    if max(leak) > 0 and max(growth(lambda: attempt(countdown), 4)) > 0:
        print(f"allocation {countdown} leaks (references, blocks) {leak}", file=sys.stderr)
        return FAULTY
    return FINE


def judge_in_child(countdown: int) -> int:
    """A crash then ends only the child."""
    pid = posix.fork()
    if pid == 0:
        posix._exit(judge(countdown))
    status = posix.waitpid(pid, 0)[1]
    if posix.WIFEXITED(status):
        return posix.WEXITSTATUS(status)
    print(f"allocation {countdown} ends in signal {posix.WTERMSIG(status)}", file=sys.stderr)
    return FAULTY


def main() -> bool:
    verdicts: list[int] = []
    while NOTHING_FAILED not in verdicts[-1:] and verdicts.count(FAULTY) < 20:
        verdicts.append(judge_in_child(len(verdicts)))
    print(len(verdicts), "allocations")
    return any(verdict != FINE for verdict in verdicts[:-1])


sys.exit(main())
