"""Every compiled module of the library loads, but for the one that needs CPython's parse tree."""
import ctypes
import importlib
import os
import sys

folder = next(entry for entry in sys.path if entry.endswith("lib-dynload"))
names = {file.split(".")[0] for file in os.listdir(folder)} - {"parser"}
print(all(importlib.import_module(name).__name__ for name in sorted(names)))
print(ctypes.pythonapi.PyImport_GetMagicNumber(), ctypes.pythonapi.PyRun_SimpleString(b"print('from C')"))
