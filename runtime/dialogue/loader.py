"""The start of each driver. Markwell appends an `install` call for every module that it needs.

The last of them has the driver's `main`.
"""

import sys
import types

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, List  # noqa: F401

MODULES = []  # type: List[Any]


def install(name, source):
    # type: (str, str) -> None
    """Makes `source` importable, though it is in no file."""
    module = sys.modules[name] = types.ModuleType(name)
    eval(compile(source, "<markwell>/" + name, "exec"), module.__dict__)
    MODULES.append(module)


def main(program_path, request, reply):
    # type: (str, bytes, BinaryIO) -> None
    MODULES[-1].main(program_path, request, reply)
