"""Prints the surface of every built-in module and type, one fact on a line: names, signatures, flags and sizes."""

import importlib
import sys

# The flags that say what a type is, as opposed to the state of its caches.
LASTING_FLAGS = ~(1 << 19)


def signature(value):
    text = getattr(value, "__text_signature__", None) if callable(value) else None
    return " ".join(text.split()) if isinstance(text, str) else None


def describe_value(owner, name, value):
    kind = type(value).__name__
    print(owner, name, "" if name == "__doc__" else kind, signature(value))


def describe_type(kind):
    title = f"{kind.__module__}.{kind.__qualname__}"
    print(title, "bases", [base.__name__ for base in kind.__bases__], "flags", hex(kind.__flags__ & LASTING_FLAGS))
    print(title, "sizes", kind.__basicsize__, kind.__itemsize__, kind.__dictoffset__, kind.__weakrefoffset__)
    print(title, "signature", signature(kind))
    for name, value in vars(kind).items():
        describe_value(title, name, value)


def generator():
    yield


async def coroutine():
    pass


async def async_generator():
    yield


class Plain:
    def __init__(self):
        self.a = self.b = None


def samples():
    """Objects whose types have no name, and objects whose size depends on their history."""
    running, frame = coroutine(), sys._getframe()
    found = [generator, generator(), running, running.__await__(), async_generator(), async_generator().asend(None)]
    found += [
        async_generator().aclose(),
        frame,
        frame.f_code,
        (lambda: frame).__closure__[0],
        Plain,
        Plain(),
        vars(Plain()),
    ]
    found += [
        Plain().__init__,
        len,
        [].append,
        list.append,
        vars(dict)["fromkeys"],
        int.__add__,
        (1).__add__,
        vars(int),
    ]
    found += [vars(type)["__name__"], slice.start, None, NotImplemented, ..., sys, sys.flags, sys.implementation, int]
    found += [sys.float_info, sys.int_info, sys.hash_info, sys.thread_info, sys.version_info, sys.get_asyncgen_hooks()]
    found += [
        0,
        1 << 30,
        1 << 100,
        True,
        1.5,
        1j,
        "",
        "abc",
        "\xe9",
        "\u5bf9",
        "\U0001f600",
        object(),
        slice(1),
        KeyError(1),
    ]
    for size in (0, 1, 6, 100):
        items = range(size)
        containers = [kind(items) for kind in (list, tuple, bytes, bytearray, set, frozenset, dict.fromkeys)]
        found += [*containers, [item for item in items], {item: 0 for item in items}, {item for item in items}]
    views = [{}.keys(), {}.values(), {}.items(), range(1), range(1 << 70), memoryview(b""), ""]
    found += [
        *views,
        *map(iter, views + containers),
        reversed([]),
        reversed(()),
        iter(int, 1),
        enumerate(""),
        zip(),
        map(id, ""),
    ]
    ordered = importlib.import_module("_collections").OrderedDict(a=1)
    queue = importlib.import_module("_collections").deque(range(100))
    found += [ordered, ordered.keys(), ordered.values(), ordered.items(), iter(ordered), queue, iter(queue)]
    pattern = importlib.import_module("re").compile("(a)")
    found += [pattern, pattern.match("a"), pattern.scanner("a")]
    streams = importlib.import_module("_io")
    found += [streams.BytesIO(b"abc"), streams.StringIO("abc"), streams.BufferedReader(streams.BytesIO(), 100)]
    try:
        running.throw(KeyError)
    except KeyError as error:
        found.append(error.__traceback__)
    return found


kinds = set()
for module in sorted({*sys.builtin_module_names, "math"} - {"ferropy"}):
    for name, value in vars(importlib.import_module(module)).items():
        # Only ferropy has math built in, so how it was loaded differs.
        if module == "math" and name.startswith("__"):
            continue
        describe_value(module, name, value)
        kinds.add(value if isinstance(value, type) else type(value))
for index, sample in enumerate(samples()):
    print("sample", index, type(sample).__name__, "takes", sys.getsizeof(sample))
    kinds.add(type(sample))
for kind in kinds:
    describe_type(kind)
