"""Loads a driver and calls it, in the same way for cold and warm runs.

As a script: markwell_drive.py DRIVER_NAME PROGRAM [ARGUMENT...]. It runs on Python 2 as well.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any, BinaryIO  # noqa: F401

KIT = os.path.dirname(os.path.abspath(__file__))
Module = type(os)


def read(name):
    # type: (str) -> bytes
    with open(os.path.join(KIT, name), "rb") as file:
        return file.read()


def load(name):
    # type: (str) -> Any
    """Executes the driver's module. No file of the student's can be imported yet."""
    module = sys.modules[name] = Module(name)
    exec(compile(read("driver"), name + ".py", "exec", dont_inherit=True), module.__dict__)
    return module


def call(driver, argv, request, reply):
    # type: (Any, list[str], bytes, BinaryIO) -> None
    """Sets the scene as `python PROGRAM` would, and hands over to the driver."""
    sys.argv = argv
    sys.path[0] = os.path.dirname(os.path.abspath(argv[0]))
    # Python 2 empties a module once nothing refers to it.
    driver.__launcher__ = sys.modules["__main__"]
    sys.modules["__main__"] = Module("__main__")
    driver.main(argv[0], request, reply)


def open_reply(path):
    # type: (str) -> Any
    if not sys.platform.startswith("java"):
        return open(path, "ab", 0)
    # Jython's own `open` seeks, which a pipe refuses.
    stream = __import__("java.io").io.FileOutputStream(path, True)
    return __import__("org.python.core.util").python.core.util.FileUtil.wrap(stream, 0)


def main():
    # type: () -> None
    import sitecustomize

    with open_reply(os.environ.pop("MARKWELL_REPLY")) as channel:
        driver = load(sys.argv[1])
        sitecustomize.hook.plant(sitecustomize.hook.seed)
        call(driver, sys.argv[2:], read("request"), channel)


if __name__ == "__main__":
    main()
