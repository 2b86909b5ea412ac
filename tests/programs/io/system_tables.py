"""errno, _stat, _locale and pwd."""
import _locale
import _stat
import errno
import pwd


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


for module in errno, _stat, _locale:
    print(sorted(item for item in vars(module).items() if type(item[1]) is int))
print(sorted(errno.errorcode.items()))

for mode in 0o100644, 0o41777, 0o124755, 0o62640, 0o20000, 0o11000, 0o140000, 0:
    tests = [name for name in sorted(vars(_stat)) if callable(getattr(_stat, name)) and name.startswith("S_IS")]
    print(_stat.filemode(mode), _stat.S_IMODE(mode), _stat.S_IFMT(mode), [t for t in tests if getattr(_stat, t)(mode)])
run("_stat.S_ISDIR(2 ** 40)", "_stat.S_ISDIR(-1)", "_stat.S_ISDIR('')")

from _locale import *
run("setlocale(LC_ALL, 'C'), setlocale(LC_NUMERIC)", "setlocale(LC_ALL, 'no such locale')", "setlocale(99)", "localeconv()",
    "strcoll('a', 'b') < 0, strxfrm('ab')", "strxfrm('\\0')", "strxfrm(1)", "nl_langinfo(DAY_1), nl_langinfo(CODESET)",
    "nl_langinfo(-1)", "gettext('a'), dgettext(None, 'b'), dcgettext('domain', 'c', LC_TIME)", "textdomain(None)",
    "bindtextdomain('domain', '/none'), bindtextdomain('domain', None)", "bindtextdomain('', None)",
    "bind_textdomain_codeset('domain', None), bind_textdomain_codeset('domain', 'UTF-8')", "dgettext(1, '')")

run("pwd.getpwuid(0).pw_name, pwd.getpwnam('root').pw_uid", "pwd.getpwuid(0) in pwd.getpwall()", "pwd.getpwuid(-1)",
    "pwd.getpwuid(2 ** 70)", "pwd.getpwuid('')", "pwd.getpwnam('no such user')", "pwd.getpwnam(1)", "pwd.getpwnam('\\0')")
