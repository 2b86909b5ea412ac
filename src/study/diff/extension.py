"""Imports an extension module from a folder, then runs a driver script, or else tries whatever the module offers."""

import runpy
import sys

folder, name, *driver = sys.argv[1:]
sys.path.insert(0, folder)
module = __import__(name)
if driver:
    sys.argv = driver
    runpy.run_path(driver[0], run_name="__main__")
    sys.exit()

for attribute, value in sorted(vars(module).items()):
    if attribute.startswith("__"):
        continue
    print(attribute, "=", repr(value), dir(value) if isinstance(value, type) else "")
    for arguments in [(), (1000,), ("text",), ([1, 2.5],), (1, 2)] if callable(value) else []:
        try:
            outcome = repr(value(*arguments))
        except Exception as error:
            outcome = repr(error)
        print(f"{attribute}({', '.join(map(repr, arguments))}) ->", outcome, flush=True)
