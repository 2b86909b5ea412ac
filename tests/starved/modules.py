"""Setting up built-in modules and codecs on first use."""
import _ast, _collections, _functools, _locale, _operator, _sre, _stat, errno, gc, itertools, posix, pwd, time

result = ("a".encode("utf-16"), time.gmtime(0).tm_year, posix.stat(".").st_size > 0, _operator.itemgetter(0)("ab"),
          type(compile("x", "", "eval", _ast.PyCF_ONLY_AST).body).__name__)
