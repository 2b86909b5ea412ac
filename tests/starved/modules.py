"""Setting up built-in modules and codecs on first use."""
import _collections, _operator, pwd, time

result = "a".encode("utf-16"), time.gmtime(0).tm_year, pwd.getpwuid(0).pw_uid, _operator.itemgetter(0)("ab")
