"""The driver's entry point: does the one task that the grader asks for."""

from __future__ import annotations

from caller import make_call
from survey import list_functions
from wire import Channel

from demo import run_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

TASKS = {"call": make_call, "demo": run_program, "survey": list_functions}


def main(program_path: str, request: bytes, reply: BinaryIO) -> None:
    # The request is a literal that the grader wrote.
    asked = eval(request, {})
    channel = Channel(reply, asked["limit"], program_path)
    channel.send("started")
    TASKS[asked["task"]](program_path, asked, channel)
