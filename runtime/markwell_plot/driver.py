"""The driver for a case with `plot` on a Python file. It makes a call, or runs the program."""

from __future__ import annotations

import builtins
import os
import sys

from markwell_call import caller
from markwell_call.channel import Channel, flush_output, read_source
from markwell_call.packages import program_module

from .backend import add_hooks, install
from .capture import Capture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO


def main(path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    install()
    try:
        # `pause` would only waste the program's time.
        vars(__import__("matplotlib.pyplot").pyplot).update(pause=lambda *_, **__: None)
        add_hooks()
    except Exception:
        # One of the student's files hides a library's module. Their own import will report that.
        pass
    status = None
    if request["form"] == "program":
        status = run_program(path, request, Channel(reply, request["limit"], path))
    else:
        caller.main(path, request, reply)
    if status or request["has_output"]:
        sys.exit(status)
    # Unloading matplotlib takes longer than most cases.
    os._exit(0)


def run_program(path: str, request: dict[str, Any], channel: Channel) -> str | int | None:
    """Returns the status that the program exits with."""
    namespace = vars(sys.modules["__main__"])
    module = program_module(path)
    if sys.modules.get(module.__name__) is module:
        del sys.modules[module.__name__]
    namespace.update(__file__=path, __package__=module.__package__, __builtins__=builtins)
    try:
        exec(compile(request["setup"], "<setup>", "exec", dont_inherit=True), namespace)
    except Exception as error:
        channel.send_error("bad case", error)
        return None
    capture, status = Capture(channel, request["plot"]), None
    try:
        try:
            exec(compile(read_source(path), path, "exec", dont_inherit=True), namespace)
        except SystemExit as error:
            status = error.code
        channel.send("returned", None)
    except BaseException as error:
        channel.send_error("raised", error)
    channel.send("finished")
    flush_output()
    capture.finish(None)
    return status
