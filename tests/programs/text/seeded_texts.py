"""Splitting, replacing, escaping, decoding and sorting, on random texts of every width and many lengths."""
state = 1


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def text_of(letters, longest):
    few = [letters[below(len(letters))] for _ in range(1 + below(5))]
    runs = [few[below(len(few))] * (1 + below(1 << below(7)) * (below(4) == 0)) for _ in range(below(longest))]
    return "".join(runs)


def digest(values):
    return hash(tuple(repr(values).encode("utf-8", "surrogatepass"))) % 10**9


def cuts(text, needle, new):
    limit = below(6) - 1
    results = [text.split(None, limit), text.rsplit(None, limit), text.split(), text.rsplit(), text.title()]
    results += [text.count(needle), text.replace(needle, new, limit), text.replace(needle, new), needle in text]
    if needle:
        results += [text.split(needle, limit), text.rsplit(needle, limit), text.split(needle), text.rsplit(needle)]
    return results


def recoded(text):
    names = ["utf-8", "utf-16", "utf-16-be", "unicode_escape", "raw_unicode_escape", "utf-7"]
    encoded = [text.encode(name, "surrogatepass") for name in names]
    cut = below(len(text) + 1)
    damaged = [(data[:cut] + data[cut + 1 :]).decode(name, "replace") for data, name in zip(encoded, names[:3])]
    return encoded, [data.decode(name, "replace") for data, name in zip(encoded, names)], damaged


for letters in ("ab \t\x1f\\'", "ab \xe9\xa0\x85\n", "a \u0431\u0443\u2003\u4e2d\ud800", "a \u3000\xe9\u4e2d\U0001f600\udc00"):
    for longest in (3, 12, 60):
        texts = [text_of(letters, longest) for _ in range(120)]
        needles = [text[below(len(text) + 1) :][: below(4)] for text in texts]
        data = [[part.encode("utf-8", "surrogatepass") for part in pair] for pair in zip(texts, needles)]
        print(
            digest([cuts(text, needle, letters[-2:]) for text, needle in zip(texts, needles)]),
            digest([cuts(text, needle, b"<>") + [text.translate(None, needle)] for text, needle in data]),
            digest([recoded(text) for text in texts]),
            digest([sorted(texts), sorted(texts, key=len, reverse=True), sorted(text for text, _ in data)]),
        )

every_character = "".join(map(chr, range(0x3100)))
print([hex(ord(ch)) for ch in every_character if len(("a" * 20 + ch + "b" * 20).split()) == 2])

for make in (lambda: below(9), lambda: below(2**30) << below(90), lambda: (below(99) - 50) / 7, lambda: -(2**61) + below(4)):
    keys = [make() for _ in range(300)] + [make() * -1 for _ in range(9)]
    print(digest([sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse) for reverse in (False, True)]))

for places in (18, 20, 25, 33, 60, 130):
    values = [below(2**31) * below(2**22) / 2 ** below(130) for _ in range(200)] + [1 - 2**-53, 2**-places / 2, 0.0]
    print(digest(["%.*f" % (places, value) for value in values]), "%.*f" % (places, 3 * 2 ** -(places + 1)))

noise = [bytes(b"a\x80\x90\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5"[below(13)] for _ in range(below(9))) for _ in range(3000)]
for errors in ("replace", "surrogateescape", "ignore"):
    print(digest([(lead + data).decode("utf-8", errors) for data in noise for lead in (b"", b"-" * 100)]))
