"""The % operator, str.format and their parser in _string."""
import _string


def show(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = type(error).__name__ + ": " + ascii(str(error))
        print(ascii(expression)[1:-1], "->", outcome)


class Thing:
    name = "thing"

    def __format__(self, spec):
        return "<" + spec + ">"

    def __index__(self):
        return 65

    def __repr__(self):
        return "Th\xefng"


thing = Thing()
show(
    "'%s|%r|%a|%5s|%-5s|%.2s|%05s|%%' % (thing, 'x', thing, 'a', '\u0416', 'abc', 'z')",
    "'%d|%+d|% d|%05d|%-05d|%.3d|%8.3d|%ld|%i|%u' % (1, 2, 3, -4, 5, -6, 7, 2 ** 70, 9.9, True)",
    "'%x|%#X|%#o|%#08x|%#-8x|%#.4x|%+#x|%x' % (255, 255, 8, -255, 255, -10, 0, thing)",
    "'%f|%.0f|%#.0f|%e|%G|%+08.2f|%010f|%F' % (1, 2.5, 2.5, 1e10, 1e-10, 3.14159, -1e999, 1e999)",
    "'%c%c%3c%.0c' % (97, '\u20ac', thing, 0x1f40d), '%*d|%-*d|%*d|%.*f' % (3, 1, 3, 2, -3, 3, 1, 0.25)",
    "'%(a)s %(b(c))03d' % {'a': 1, 'b(c)': 2}, '%s' % {}, 'x' % {}, 'x' % [], '%s' % ((1, 2),), '\u0416%.0s' % 1",
    "'%' % 1", "'%(a' % {}", "'%(a)s' % {}", "'%(a)s' % 1", "'%s %s' % 1", "'x' % 1", "'%s' % (1, 2)", "'%y' % 1",
    "'%\xe9' % 1", "'% %' % 1", "'%*d' % ('a', 1)", "'%c' % -1", "'%c' % 1.0", "'%c' % 'ab'", "'%x' % 1.0", "'%d' % 'a'",
    "'%f' % 'a'", "'%.2147483647d' % 1", "'%.2147483648d' % 1", "'%99999999999999999999d' % 1", "'a'.__rmod__(1)",
    "'{}{}{{{}}}'.format(1, 'b', 2.5), '{1}{0}{k}'.format('a', 'b', k='\u0416'), '{a}'.format_map({'a': 1})",
    "'{0.name}{1[0]}{2[a b]}{0!r}{0!a}{0!s:>7}{0:x{3}}'.format(thing, [1], {'a b': 2}, 5)",
    "'{:*^7}|{:>4}|{:.2}|{:\u20ac<3s}|{:{}.{}f}|{:#x}'.format('ab', 'c', 'def', 'g', 1.0, 6, 2, 255)",
    "'{'.format()", "'}'.format()", "'{0'.format(1)", "'{0!'.format(1)", "'{0!r'.format(1)", "'{0!rr}'.format(1)",
    "'{0!x}'.format(1)", "'{0!\xe9}'.format(1)", "'{a{}'.format()", "'{0:{'.format(1)", "'{0.}'.format(1)",
    "'{0[}'.format(1)", "'{0[]}'.format(1)", "'{0[0]x}'.format([1])", "'{}{0}'.format(1)", "'{0}{}'.format(1)",
    "'{1}'.format(1)", "'{a}'.format()", "'{:{:{}}}'.format(1, 2, 3)", "'{}'.format_map({})",
    "'{99999999999999999999}'.format()", "'a'.__format__(1)",
    "format('a', '+')", "format('a', '#')", "format('a', '05')", "format('a', 'd')", "format('a', ',')",
    "list(_string.formatter_parser('a{{b{0.x!r:>{w}}c{}'))", "list(_string.formatter_parser('{'))",
    "[(first, list(rest)) for first, rest in map(_string.formatter_field_name_split, ['0.a[1][b]', 'x', ''])]",
    "_string.formatter_parser(1)", "_string.formatter_field_name_split(1)",
)
