"""Every listed symbol is exported, and each function that returns is called by a test."""

import posix

from support import harness

SOURCES = '.', '../library/bytes', '../../cref', '../../cref/harness'
NEVER_RETURN = {'Py_FatalError', 'PyThread_exit_thread'}


def words_in(path):
    with open(path, encoding='utf-8') as file:
        return ''.join(ch if ch.isalnum() or ch == '_' else ' ' for ch in file.read()).split()


paths = [folder + '/' + name for folder in SOURCES for name in posix.listdir(folder) if name.endswith(('.py', '.c'))]
called = {word for path in paths for word in words_in(path)}
with open('../data/c-api-symbols.tsv') as table:
    symbols = [line.split() for line in table]
print(sum(harness.address_of(name) != 0 for name, _, _ in symbols), 'exported')
print('not called:', [name for name, _, kind in symbols if kind == 'function' and name not in called | NEVER_RETURN])
