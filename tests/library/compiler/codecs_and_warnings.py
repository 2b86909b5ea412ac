"""What the compiler takes from the library: codecs, the names of characters, and warning filters."""
import warnings

for source in "# coding: cp1251\nvalue = 'я'".encode("cp1251"), "#!\n# coding=euc-jp\nvalue = '語'".encode("euc-jp"):
    exec(source)
    print(ascii(value))
print(ascii(eval(r"'\N{EM DASH}' f'\N{bullet}{1}'")))

for source in r"'\N{NO SUCH NAME}'", r"'\d'", r"b'\N'", r"f'\{1}'", "assert (a, b)", "def f(): [(yield) for a in b]":
    for action in "always", "error":
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter(action)
            try:
                compile("\n" + source, "<source>", "exec")
            except (SyntaxError, SyntaxWarning) as error:
                print(repr(error))
        print([(each.category.__name__, str(each.message), each.filename, each.lineno) for each in seen])
