"""ctypes.pythonapi reaches the runtime, and every C module of the library but `parser` imports."""

import ctypes
import importlib
import keyword
import os
import sys

reload = ctypes.pythonapi.PyImport_ReloadModule
reload.argtypes, reload.restype = [ctypes.py_object], ctypes.py_object
del keyword.kwlist
print(reload(keyword) is keyword, keyword.kwlist[0])

folder = next(entry for entry in sys.path if entry.endswith('lib-dynload'))
names = {name.split('.')[0] for name in os.listdir(folder)} - {'parser'}
modules = {name: importlib.import_module(name) for name in sorted(names) if not name.endswith('_failed')}
print(modules['_struct'].pack('>h', 1), modules['_json'].encode_basestring_ascii('\xe9'), modules['cmath'].sqrt(-1))
