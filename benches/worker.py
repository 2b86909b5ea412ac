"""Times statements for `ferropy study bench`, which runs one of these in each interpreter. It needs no library.

Each line of input is [setup, statement, rounds], and is answered by a line that starts with MARK.
"""
import _imp
import sys
import time
from itertools import repeat

MARK = "\x01"
TIMER = """
def timer(rounds):
{setup}
    _start = _clock()
{body}
    return _clock() - _start
"""
# Copies of a statement in one round of the loop, so that the loop's own cost hardly counts.
COPIES = 8


class LoopsSpec:
    name = "loops"
    origin = sys.argv[1]


class Discard:
    def write(self, text: str) -> int:
        return len(text)

    def flush(self) -> None:
        pass


def indented(source: str, depth: int) -> str:
    return "\n".join("    " * depth + line for line in source.splitlines())


def make_timer(setup: str, statement: str, in_c: bool) -> dict:
    compile(setup, "<setup>", "exec")
    compile(statement, "<statement>", "exec")
    scope = {"__name__": "__bench__", "_clock": getattr(time, sys.argv[2]), "_repeat": repeat}
    if in_c:
        scope["loops"] = _imp.create_dynamic(LoopsSpec)  # type: ignore[arg-type]
        body = indented(statement, 1)
    else:
        body = "    for _ in _repeat(None, rounds):\n" + indented((statement + "\n") * COPIES + "pass", 2)
    exec(compile(TIMER.format(setup=indented(setup, 1), body=body), "<bench>", "exec"), scope)
    return scope


def ballast() -> list:
    """Blocks of every size, as many as chance has it. While they live, a sample's objects lie at other addresses."""
    chance = int(time.perf_counter() * 1e6)
    blocks: list = [bytes(size) for size in range(2, 1000, 16) for _ in range(chance % 7)]
    return blocks + [number + 0.5 for number in range(chance % 5)] + [bytes(1024 + chance % 251 * 16)]


def answer(request: str, timers: dict) -> str:
    """Seconds in all and how many runs that was, or "-" for a loop that this interpreter cannot load."""
    setup, statement, rounds = eval(request)
    in_c = statement.startswith("loops.")
    if in_c and (sys.version_info[:2] != (3, 7) or sys.implementation.name != "cpython"):
        return "-"
    if (setup, statement) not in timers:
        timers.clear()
        timers[setup, statement] = make_timer(setup, statement, in_c)["timer"]
    _held = ballast()
    return "{!r} {}".format(timers[setup, statement](rounds), rounds if in_c else rounds * COPIES)


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout, sys.stdin = Discard(), None
    timers: dict = {}
    for request in requests:
        try:
            reply = answer(request.decode(), timers)
        except BaseException as error:
            reply = "!{}: {}".format(type(error).__name__, error).replace("\n", " ")
        answers.write("\n{}{}\n".format(MARK, reply).encode(errors="backslashreplace"))
        answers.flush()


serve()
