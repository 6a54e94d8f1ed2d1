"""A driver that compiles a program without running it.

It replies ">" on starting, then "+" and the code object if the program compiles.
"""

import marshal
import sys

MYPY = False
if MYPY:
    from typing import BinaryIO  # noqa: F401


def main(program_path, request, reply):
    # type: (str, bytes, BinaryIO) -> None
    reply.write(b">")
    with open(program_path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, program_path, "exec", dont_inherit=True)
    except Exception:
        return
    # Only Python 3 programs are forked from compiled code.
    reply.write(b"+" + (b"" if sys.version.startswith("2") else marshal.dumps(code)))
