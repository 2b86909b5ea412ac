"""Weak references and proxies, and the order of finalizers and callbacks."""

import _weakref
from _weakref import getweakrefcount, getweakrefs, proxy, ref


def attempt(source):
    try:
        try:
            code = compile(source, "<case>", "eval")
        except SyntaxError:
            code = compile(source, "<case>", "exec")
        outcome = repr(eval(code, globals()))
    except Exception as error:
        outcome = f"{type(error).__name__}: {error}"
    print(source, "->", " ".join("ADDRESS" if word.startswith("0x") else word for word in outcome.split(" ")))


class Thing:
    pass


class Number(float):
    pass


class Items(list):
    def __call__(self, *args, **kwargs):
        return args, kwargs


class Mortal:
    def __del__(self):
        global late
        late = ref(self, lambda _: print("callback of a reference made by __del__"))
        print("__del__")


class Tagged(ref):
    def __init__(self, referent, tag):
        self.tag = tag


thing, number, items = Thing(), Number(2), Items([1, 2])
plain, noisy, p, q = ref(thing), ref(thing, lambda r: print("callback", r())), proxy(number), proxy(items)
chain = None
for _ in range(10000):
    link = Thing()
    link.next, chain = chain, link


for case in """
plain, ref(attempt), plain is ref(thing), plain == noisy, plain() is thing, hash(plain) == hash(thing), plain.__callback__
proxy(thing) is proxy(thing), getweakrefcount(thing), getweakrefs(thing) == [plain, noisy], getweakrefs(1), Tagged(thing, tag=1).tag
ref(1)
ref()
ref(thing, callback=None)
plain(1)
plain < plain
del thing
plain, plain(), plain == noisy, noisy.__callback__, hash(plain) == hash(plain)
hash(noisy)
table = {"dead": plain, "live": ref(items), "other": 1}
[_weakref._remove_dead_weakref(table, key) for key in ("dead", "live", "absent")], list(table)
_weakref._remove_dead_weakref(table, "other")
p, str(p), p + p, 1 - p, p * 2, p / 4, p // 1, p % 2, divmod(p, 1), p ** p, -p, +p, abs(p), int(p), float(p), bool(p), p < 3, p.real
q, len(q), q[0], 1 in q, list(q), q(1, a=2)
q[0] = 5; del q[1]; q.label = 1; print(items, vars(items)); del q.label; r = q; r += [6]; print(r)
hash(p)
del number; p + 1
mortal = Mortal(); first = ref(mortal, lambda _: print("first")); second = ref(mortal, lambda _: print("second")); del mortal
watch = ref(chain); del chain, link; print(watch())
""".strip().splitlines():
    attempt(case)
