"""Loads a driver and calls it, in the same way for cold and warm runs.

As a script: markwell_drive.py PACKAGE PROGRAM [ARGUMENT...]. It runs on Python 2 as well.
"""

import marshal
import os
import sys

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Iterable  # noqa: F401

FOLDER = os.path.dirname(os.path.abspath(__file__))
# The start of each bundled file's name in a traceback.
PREFIX = "<markwell>/"
Module = type(os)


def read(name):
    # type: (str) -> bytes
    with open(os.path.join(FOLDER, name), "rb") as file:
        return file.read()


class Bundle(object):
    """An import hook for Markwell's packages, which arrive as one dictionary of files."""

    def __init__(self):
        # type: () -> None
        self.files = marshal.loads(read("driver"))  # type: dict[str, bytes]
        sources = [path for path in self.files if path.endswith(".py")]
        self.paths = {it[:-3].replace("/__init__", "").replace("/", "."): it for it in sources}

    def load(self, names):
        # type: (Iterable[str]) -> None
        """Imports modules before the student's folder is on `sys.path`, then removes the hook."""
        sys.meta_path.insert(0, self)
        for name in names:
            __import__(name)
        sys.meta_path.remove(self)
        self.files.clear()

    def find_spec(self, name, *_):
        # type: (str, *Any) -> Any
        if name not in self.paths:
            return None
        is_package = self.paths[name].endswith("/__init__.py")
        return type(vars(sys)["__spec__"])(name, self, is_package=is_package)

    def create_module(self, spec):
        # type: (Any) -> None
        return None

    def exec_module(self, module):
        # type: (Any) -> None
        module.__file__ = PREFIX + str(self.paths[module.__name__])
        if module.__file__.endswith("/__init__.py"):
            module.__path__ = []
        source = self.get_data(module.__file__)
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))

    def get_data(self, path):
        # type: (str) -> bytes
        return self.files[path[len(PREFIX) :]]

    def find_module(self, name, path=None):
        # type: (str, Any) -> Any
        """Python 2 calls this and `load_module` instead."""
        return self if name in self.paths else None

    def load_module(self, name):
        # type: (str) -> Any
        module = sys.modules[name] = Module(name)
        self.exec_module(module)
        return module


def load_package(package):
    # type: (str) -> None
    """Imports all of a package, for a warm interpreter that may run any of its drivers."""
    bundle = Bundle()
    bundle.load([name for name in bundle.paths if name.split(".")[0] == package])


def call(argv, request, reply):
    # type: (list[str], tuple[str, Any], BinaryIO) -> None
    """Sets up `sys` as `python PROGRAM` would, and calls the driver that the request names."""
    name, details = request
    driver = sys.modules[name]  # type: Any
    sys.argv = argv
    sys.path[0] = os.path.dirname(os.path.abspath(argv[0]))
    # Python 2 empties a module once nothing refers to it.
    driver.__launcher__ = sys.modules["__main__"]
    sys.modules["__main__"] = Module("__main__")
    driver.main(argv[0], details, reply)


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
        request = marshal.loads(read("request"))
        Bundle().load([request[0]])
        sitecustomize.hook.set_seed(sitecustomize.hook.seed)
        call(sys.argv[2:], request, channel)


if __name__ == "__main__":
    main()
