//! The names of the standard library's modules, to explain why one is missing.

const NAMES: &str = "\
    abc aifc antigravity argparse array ast asynchat asyncio asyncore audioop base64 bdb binascii binhex bisect bz2 \
    cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall concurrent \
    configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal \
    difflib distutils doctest dummy_threading email encodings ensurepip enum fcntl filecmp fileinput fnmatch \
    formatter fractions ftplib functools genericpath getopt getpass gettext glob grp gzip hashlib heapq hmac html \
    http idlelib imaplib imghdr imp importlib inspect io ipaddress json keyword lib2to3 linecache locale logging \
    lzma macpath mailbox mailcap mimetypes mmap modulefinder multiprocessing netrc nis nntplib ntpath nturl2path \
    numbers opcode operator optparse os ossaudiodev parser pathlib pdb pickle pickletools pipes pkgutil platform \
    plistlib poplib posixpath pprint profile pstats pty py_compile pyclbr pydoc pydoc_data pyexpat queue quopri \
    random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal \
    site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat \
    statistics string stringprep struct subprocess sunau symbol symtable sysconfig syslog tabnanny tarfile telnetlib \
    tempfile termios textwrap this threading timeit tkinter token tokenize trace traceback tracemalloc tty turtle \
    turtledemo typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser wsgiref xdrlib xml \
    xmlrpc zipapp zipfile zlib";

pub(super) fn is_standard_module(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}
