"""Every operation of the regular expression engine, and every method of its objects."""
import copy
import re
import weakref


def show(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = type(error).__name__ + ": " + ascii(str(error))
        print(ascii(expression)[1:-1], "->", outcome)


CASES = [
    (r"a(b|cd|)*?e", "xabcde"), (r"(a+)(a*?)(a{2})", "aaaaa"), (r"(?:(a)|b)*", "ab"), (r"(a*)*b", "aab"),
    (r"(a|ab){2,3}c", "aababc"), (r"\w+@\w+", "one two@three"), (r"(?m)^b$", "a\nb\n"), (r"^b", "ab"),
    (r"a$", "a\n"), (r"a\Z", "a\n"), (r"\Ba\b", "a ba"), (r"(?s).+", "a\nb"), (r".+?c", "a\nbbc"),
    (r"(?<=a)b(?=(c))", "babc"), (r"(?<!a)b(?!c)", "abbcb"), (r"(\w)\1", "abccd"), (r"(?i)(\w)\1", "a\u0416\u0436"),
    (r"(<)?a(?(1)>|!)", "<a!"), (r"(?i)[k-s]+", "\u212a\u017fK"), (r"(?ai)\w[^a]", "\xe9bAcD"),
    (r"[^\d\s]+", "\u0663 x\U0001f40d1"), ("[a\u0416\u4e00\u20ac]+", "b\u20aca\u4e00"), ("\u0416", "abc"),
    (rb"(?Li)\w+\b[^X]", b"ab c"), (rb"\d+", bytearray(b"a12")), (r"(?:a|b)*c", "ab" * 20000 + "c"),
]
for pattern, text in CASES:
    found = re.search(pattern, text)
    print(ascii(pattern), found and (found.regs, found.lastindex))

p = re.compile(r"(?P<word>[a-z]+)(\d)?", re.I)
m = p.search("..ab..", 1, 5)
scanner = p.scanner("a1b c")
show(
    "p, p.pattern, p.flags, p.groups, p.groupindex, re.compile(b'a', re.M | re.S), re.compile('a').groupindex",
    "p == copy.copy(p), p != re.compile('a'), hash(p) == hash(copy.deepcopy(p)), weakref.ref(p)() is p",
    "p.match('1a'), p.match('1a', pos=1), p.fullmatch('ab12'), p.fullmatch('ab12', endpos=3), p.search('a', 1, 0)",
    "p.findall('a1 b'), re.findall('a|', 'ba'), re.findall('(a)b', 'abab'), [x.span() for x in re.finditer('|a', 'aa')]",
    "p.split('-a1-b-'), p.split('-a-b-', maxsplit=1), re.split(r'\\b', 'a b'), re.split(b',', memoryview(b'a,b'))",
    r"p.sub(r'\2\g<word>\n', 'a1 b'), p.subn('\u20ac', 'a b c', 2), p.sub(lambda x: None, 'a-'), re.sub('x*', '-', 'axb')",
    r"re.sub(b'(a)', br'[\1]', bytearray(b'ba')), re.sub(b'a', bytearray(b'c'), b'ba'), p.sub('x', '--')",
    "m, m.group(), m.group(0, 'word', 2), m[1], m.groups('-'), m.groupdict(), m.start(), m.end(2), m.span('word')",
    r"m.string, m.re is p, m.pos, m.endpos, m.lastgroup, m.expand(r'<\1>'), copy.copy(m) is copy.deepcopy(m)",
    "scanner.match(), scanner.search(), scanner.match(), scanner.search(), scanner.pattern is p",
    "p.match(1)", "p.match(b'a')", "re.match(b'a', 'a')", "p.match()", "m.group(3)", "m['x']", "m.start(1.0)",
    "p.sub(b'x', '-a')", r"p.sub(r'\3', 'a')", "type(p)()",
    "re.sre_compile._sre.compile('', 0, [2 ** 40], 0, {}, ())", "re.sre_compile._sre.compile('', 0, [7, 99, 1], 0, {}, ())",
)

# A match that starts beyond `endpos` still sees its neighbours.
for anchor in r"\b", r"\B", "(?m)^", "(?m)$", "$":
    print(anchor, [pos for pos in range(2, 7) if re.compile(anchor).match("aa\n\n a", pos, 1)])
