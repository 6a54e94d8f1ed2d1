"""Runs an ordinary Python program in a dialogue, with scripted random numbers and time.

Its streams are the real ones. It runs on Python 2 as well.
"""

import os
import sys
import traceback

from markwell_common import scripted_random

MYPY = False
if MYPY:
    from typing import Any, BinaryIO  # noqa: F401


class SignallingInput(object):
    """Standard input that signals each read, for systems where Markwell can't detect one."""

    def __init__(self, stream, reply):
        # type: (Any, BinaryIO) -> None
        self.stream, self.reply = stream, reply

    def readline(self, *size):
        # type: (*int) -> Any
        sys.stdout.flush()
        if not size:
            self.reply.write(b"\0")
        return self.stream.readline(*size)

    def __iter__(self):
        # type: () -> Any
        return iter(self.readline, "")

    def __next__(self):
        # type: () -> Any
        return next(iter(self))

    next = __next__

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self.stream, name)


def main(program_path, request, reply):
    # type: (str, Any, BinaryIO) -> None
    scripted_random.SOURCE.reset(request)
    scripted_random.install()
    sys.stdin = SignallingInput(sys.stdin, reply)
    with open(program_path, "rb") as file:
        code = compile(file.read(), program_path, "exec", 0, True)
    namespace = vars(sys.modules["__main__"])
    namespace["__file__"] = program_path
    namespace["__package__"] = os.environ.get("MARKWELL_MODULE", "").rpartition(".")[0] or None
    try:
        eval(code, namespace)
    except Exception:
        kind, error, trace = sys.exc_info()
        traceback.print_exception(kind, error, trace and trace.tb_next)
        sys.exit(1)
