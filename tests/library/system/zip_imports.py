"""Importing from a Zip archive, and every method of its importer."""
import os
import sys
import tempfile
import zipfile
import zipimport


def attempt(function, *args):
    try:
        print(function(*args))
    except Exception as error:
        print(type(error).__name__, error)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    with open("app.zip", "wb") as file:
        file.write(b"#!/usr/bin/env python\n")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("pack/__init__.py", "from . import leaf")
            archive.writestr("pack/leaf.py", "size = 3\r\n")
            archive.writestr("pack/leaf.pyc", b"from another Python version")
            archive.writestr("space/", "")
    sys.path.insert(0, "app.zip")
    import pack

    print(pack.leaf.size, pack.__path__, pack.leaf.__file__, pack.leaf.__loader__)
    importer = zipimport.zipimporter("app.zip")
    for name in ["pack", "space"]:
        for method in ["find_module", "find_loader", "is_package", "get_filename", "get_source", "load_module"]:
            attempt(getattr(importer, method), name)
    print(importer.get_code("pack").co_names, sorted(importer.get_resource_reader("pack").contents()))
    attempt(importer.get_data, "app.zip/pack/leaf.py")
    attempt(importer.get_data, "absent")
    with open("short.zip", "w") as file:
        file.write("PK")
    for path in ["", ".", "short.zip", "app.zip/pack"]:
        attempt(zipimport.zipimporter, path)
    attempt(zipimport.zipimporter.__new__(zipimport.zipimporter).get_code, "pack")
