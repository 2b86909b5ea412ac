import sys
from itertools import *
from checking import show


def resumed(iterator, skip):
    """What is left of an iterator after `skip` items, by way of its pickled state."""
    for _ in range(skip):
        next(iterator, None)
    make, arguments, *state = iterator.__reduce__()
    copy = make(*arguments)
    if state and state[0] is not None:
        copy.__setstate__(state[0])
    return list(islice(copy, 7))


def odd(number):
    return number % 2


for source in """count(3); count(1.5, -1); count(sys.maxsize - 3); cycle("ab"); cycle(""); repeat(1); repeat(1, 2)
accumulate([1, 2, 3]); accumulate([None, 1, 2], lambda a, b: b); chain("a", "", "bc"); chain.from_iterable(["ab", "c"])
compress("abc", [1, 0, 1]); dropwhile(odd, [1, 2, 3]); takewhile(odd, [1, 3, 2, 5]); filterfalse(odd, range(5))
filterfalse(None, [0, 1, ""]); islice("abcdefg", 1, 6, 2); islice("abc", None); starmap(pow, [(2, 3), [3, 2]])
zip_longest("abc", "d", fillvalue=0); zip_longest(); product("ab", "cd"); product("ab", repeat=2); product(); product("a", "")
combinations("abcd", 2); combinations("a", 2); combinations_with_replacement("abc", 2); combinations_with_replacement("", 1)
permutations("abc"); permutations("abcd", 2); permutations("a", 2); tee("abc")[1]""".replace("\n", "; ").split("; "):
    print(source, [resumed(eval(source), skip) for skip in (0, 1, 2, 9)])

show(r"""
count(), count(1, 2), count(2**70), count(1, 1.0), repeat("a"), repeat("a", -1), repeat(1, 3).__length_hint__()
count("a")
repeat(1).__length_hint__()
[(key, list(group)) for key, group in groupby("aabccc")], [list(group) for _, group in list(groupby([1, 3, 2], odd))]
g = groupby("aab"); group = next(g)[1]; print(g.__reduce__()[2], resumed(group, 1), [key for key, _ in resumed(g, 0)])
a, b, c = tee(range(200), 3); print(sum(a), next(b), sum(b.__copy__()), sum(b), sum(c), tee("a", 0))
data = tee("a")[0].__reduce__()[2][0]; print(type(data)(iter("b"), [1], None).__reduce__()[1][1:])
type(data)(iter("b"), [1], 5)
tee("a", -1)
islice("a", -1)
islice("a", -1, 2)
islice("a", 1, 2, 0)
islice("a")
zip_longest(1)
zip_longest("a", other=1)
product("a", repeat=-1)
combinations("a", -1)
permutations("a", 1.0)
chain(a=1)
list(chain("a", 1))
chain().__setstate__(1)
chain().__setstate__((1,))
cycle("").__setstate__((1, 2))
product("a").__setstate__(1)
p = product("ab", "cd"); p.__setstate__((9, -9)); print(list(p))
[it.__sizeof__() for it in (product("a", "b"), permutations("abc", 2), combinations("abc", 2))]
""", globals())
