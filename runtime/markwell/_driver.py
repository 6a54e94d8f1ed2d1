"""Runs an examiner, with the module `markwell` ready for it to import."""

from __future__ import annotations

import io
import os
import sys
import traceback
from typing import Any, BinaryIO

import markwell

from . import _requests


def main(program_path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    vars(markwell).update(request)
    _requests.channel, _requests.responses = reply, sys.stdin.buffer
    # Otherwise `input()` or a debugger would wait for a response that never comes.
    sys.stdin = io.StringIO()
    sys.dont_write_bytecode = True
    with open(program_path, "rb") as file:
        code = compile(file.read(), program_path, "exec", dont_inherit=True)
    namespace = vars(sys.modules["__main__"])
    namespace["__file__"] = os.path.abspath(program_path)
    try:
        exec(code, namespace)
    except markwell.DoesNotCompile:
        pass
    except Exception as error:
        trace = error.__traceback__
        traceback.print_exception(type(error), error, trace and trace.tb_next)
        sys.exit(1)
