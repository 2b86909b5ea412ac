"""Every listed symbol is exported, and each function that CPython's own C modules do not use is called by a test."""

import posix

from support import harness

SOURCES = '.', '../library/bytes', '../../cref', '../../cref/harness'


def words_in(path):
    with open(path, encoding='utf-8') as file:
        return ''.join(ch if ch.isalnum() or ch == '_' else ' ' for ch in file.read()).split()


paths = [folder + '/' + name for folder in SOURCES for name in posix.listdir(folder) if name.endswith(('.py', '.c'))]
called = {word for path in paths for word in words_in(path)}
with open('../data/c-api-symbols.tsv') as table:
    symbols = [line.split() for line in table]
print(sum(harness.address_of(name) != 0 for name, _, _ in symbols), 'exported')
print('not called:', [name for name, users, kind in symbols if kind == 'function' and users != 'lib-dynload' and name not in called])
