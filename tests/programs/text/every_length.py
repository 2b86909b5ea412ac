# Searching, comparing and copying work in blocks and overlapping pieces, so each length and place is its own case.
def plain_find(text, needle, order):
    places = [at for at in range(len(text) - len(needle) + 1) if text[at:at + len(needle)] == needle]
    return order(places) if places else -1


def check(filler, mark, lengths):
    cases = 0
    for length in lengths:
        for at in range(max(0, length - 70), length):
            head, tail = filler * at, filler * (length - at - 1)
            text, plain = head + mark + tail, filler * length
            assert list(text) == list(head) + list(mark) + list(tail) and len(text) == length
            for needle in mark, filler + mark, mark + filler, filler * 9 + mark + filler, mark + mark:
                if length < 100:
                    assert text.find(needle) == plain_find(text, needle, min)
                    assert text.rfind(needle) == plain_find(text, needle, max)
                assert text.find(needle) == text.rfind(needle) and (needle in text) == (text.count(needle) == 1)
            assert text.index(mark) == at and text.split(mark) == text.rsplit(mark) == [head, tail]
            assert text != plain and (text < plain) == (mark < filler) and text == text[:at] + text[at:]
            assert text.startswith(head + mark) and not text.startswith(plain) and text.endswith(mark + tail)
            assert mark.join([head, tail]) == text == text[::-1][::-1] and text.replace(mark, filler) == plain
            assert text.replace(text[:0], mark, at + 1) == (mark + filler) * at + mark + mark + tail
            assert list(text[at::-3]) == list(text)[at::-3] and list(text * 3) == list(text) * 3
            cases += 1
    print(ascii(filler), ascii(mark), cases)


for filler, mark in "ab", "a\xe9", "\xe9a", "a\u20ac", "\u20aca", "\u20ac\U0001f40d", "\U0001f40da":
    check(filler, mark, [*range(36), 63, 64, 65, 82])
check(b"a", b"\xff", [*range(36), 64, 65, 4130])
check(bytearray(b"b"), bytearray(b"a"), range(20))

for at in 0, 1, 15, 16, 17, 33:
    for odd in "'", '"', "\\", "\t", "\r\n", "\x7f", "_", "1", " ", "\x1c", "\x85", "\u2028":
        text = "x" * at + odd + "yZ" * 9
        data = text.encode()
        tests = [text.isalpha(), text.isalnum(), text.isidentifier(), data.isalnum(), data.istitle(), data.islower()]
        print(ascii(repr(text)), ascii(text.title().expandtabs(3).splitlines()), data.title(), *map(int, tests))
print(b"\ta\tbc\r\td\n\t".expandtabs(4), "a\tb".expandtabs(0), "a\t".expandtabs(-1), b"".replace(b"", b"x"))
print("%s|%5s|%-3r|%ld|%%" % ("a", "\u20ac", 1, 2) == "a|    \u20ac|1  |2|%", b"%s%d" % (b"x" * 200, 1) == b"x" * 200 + b"1")
