"""Every method of str, in each storage width, with its errors."""
import sys


def show(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = type(error).__name__ + ": " + ascii(str(error))
        print(ascii(expression)[1:-1], "->", outcome)


for wide in "", "\xe9", "\u0416", "\U0001f40d":
    s = " one,Two" + wide + ",,three\t3 \r\nend" + wide + " "
    show(
        "s.split(), s.split(None, 1), s.rsplit(None, 1), s.split(','), s.rsplit(',', 1), s.split(sep=',,', maxsplit=5)",
        "s.splitlines(), s.splitlines(keepends=True), s.partition(','), s.rpartition(','), s.partition('\u4e00')",
        "s.strip(), s.lstrip(), s.rstrip(), s.strip(' od' + wide), s.lstrip(' no'), s.rstrip(wide + ' ')",
        "s.find('o'), s.rfind('o'), s.index(wide, 3), s.rindex(wide), s.find('three', 2, -3), s.find('', 99)",
        "s.count(','), s.count(''), s.count(',,', -30, None), wide in s, '\U0001f600' in s",
        "s.startswith(' on'), s.startswith(('x', 'Two'), 5), s.endswith(wide + ' '), s.endswith('one', 0, 4)",
        "s.replace(',', ';'), s.replace(',', '', 2), s.replace(wide, '-', 3), s.replace('e', '\u20ac\u20ac')",
        "s.center(33, '*'), s.ljust(30, '\u20ac'), s.rjust(30), ('-1' + wide).zfill(6), s.expandtabs(), s.expandtabs(0)",
        "s.lower(), s.upper(), s.title(), s.capitalize(), s.swapcase(), s.casefold()",
        "s[1], s[-2], s[2:9], s[::-1], s[1::4], s[5:2], s * 2, 0 * s, wide.join(['a', 'b', '\xff']), list(s[6:10])",
        "[sys.getsizeof(t) for t in (s, s[:3], s[:8:2], s.replace(wide or 'x', 'yy'), wide * 9)]",
        "s < s + 'a', s == s[:], s >= 'z', s != wide, hash(s[:4]) == hash(' one'), s.__getnewargs__(), s.encode()",
    )

TESTS = [name for name in dir(str) if name.startswith("is")]
for s in "", "a", "Ab Cd", "AB1", "12", "\xb2", "\xbd", "\u0663", " \x1c\u2003", "_x", "\u01c5x", "\ud800", "\xaa":
    print(ascii(s), [name[2:] for name in TESTS if getattr(s, name)()])

show(
    "'\xdf\u0149\ufb03'.upper(), '\u0130'.lower(), '\u1e9e\u017f'.casefold(), '\u01c6a \ufb01'.title()",
    "'\u03a3 A\u03a3 A\u03a3B A.\u03a3.'.lower(), '\u01c6\u03a3'.capitalize(), '\u01c5\xff'.swapcase()",
    "repr('a\\'b'), repr('\\'\"'), repr('\\t\\n\\r\\\\\\0\\x7f\\xa0\\xe9\\u2028\\udc80\\U0001f40d\\U000e0001')",
    "'abca\xe9'.translate({97: 'XY', 98: None, 99: 0x416}), 'abc'.translate('x' * 98), 'ab'.translate([])",
    "str.maketrans('ab', 'xy', 'z'), str.maketrans({'a': None, 98: 'c'})",
    "str(), str(object=1), str(b'\\xc3\\xa9', 'utf-8'), str(b'\\xff', errors='replace')",
    "''.replace('', 'x'), ''.replace('', 'x', 1), 'ab'.replace('', '-'), 'a\\x0bb\\x85c\\u2029'.splitlines()",
    "'a'.find()", "'a'.find(1)", "'a'.find('a', 'b')", "'a'.count(1, 2, 3, 4)", "'a'.index('b')", "'a'.rindex('b')",
    "'a'.center(3, 'ab')", "'a'.center(3, 1)", "'a'.center()", "'a'.center(1.0)", "'a'.zfill('a')",
    "'a'.strip(1)", "'a'.strip(1, 2)", "'a'.split(1)", "'a'.split('')", "'a'.partition('')", "'a'.partition(1)",
    "'a'.replace(1, 2)", "'a'.startswith(1)", "'a'.endswith((1,))", "'a'.encode(1)", "'a'.splitlines('a')",
    "'a'.expandtabs(2 ** 40)", "'a'.join(1)", "'a'.join(['a', 1])", "'a' + 1", "1 in 'a'", "'a'['a']", "'a'[1]",
    "'a'[2 ** 70]", "'ab' * sys.maxsize", "'a' * sys.maxsize", "'a'.ljust(sys.maxsize)", "'a' < 1",
    "str.maketrans(1)", "str.maketrans('a', 1)", "str.maketrans(1, 'a')", "str.maketrans('a', 'ab')",
    "str.maketrans({'ab': 1})", "str.maketrans({1.0: 1})", "'a'.translate({97: 1.0})", "'a'.translate({97: -1})",
    "str(b'a', 1)", "str('a', 'ascii')", "str(1, 'ascii')",
)


class Sub(str):
    pass


s, sub = "plain text", Sub("sub\xe9")
iterator = iter("abc")
show(
    "[t is s for t in (s[:], s * 1, s + '', s.strip(), s.center(1), s.replace('?', '!'), s.split(',')[0], ''.join([s]))]",
    "{type(t) for t in (sub[:], sub * 1, sub + '', sub.strip(), sub.zfill(1), str(sub), ''.join([sub]), sub.lower())}",
    "type(sub.partition(',')[0]), {sub: 1}['sub\xe9'], sub.__sizeof__(), s[0] is chr(112), s[:0] is str()",
    "sys.intern(s[:5] + '!') is sys.intern('!'.join(['plain', ''])), sys.getsizeof(s.split())",
    "next(iterator), iterator.__length_hint__(), iterator.__reduce__()[1:], iterator.__setstate__(2), list(iterator)",
    "iterator.__reduce__()[1:]",
)

grown = ""
for piece in "ab", "c" * 600, "\xe9", "d", "\u0416", "e", "\U0001f40d", "f":
    grown += piece
    print(len(grown), sys.getsizeof(grown), ascii(grown[-3:]))
