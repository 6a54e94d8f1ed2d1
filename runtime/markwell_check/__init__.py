"""A driver that compiles a program without running it.

It replies ">" on starting, then "+" if the program compiles, and its marshalled code if reusable.
"""

import marshal

MYPY = False
if MYPY:
    from typing import BinaryIO  # noqa: F401


def main(program_path, request, reply):
    # type: (str, None, BinaryIO) -> None
    reply.write(b">")
    with open(program_path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, program_path, "exec", dont_inherit=True)
    except Exception:
        return
    reply.write(b"+" + (marshal.dumps(code) if survives_marshal(code) else b""))


def survives_marshal(constant):
    # type: (object) -> bool
    """A constant set may come back from `marshal` in another order."""
    return not isinstance(constant, frozenset) and all(
        map(survives_marshal, getattr(constant, "co_consts", ()))
    )
