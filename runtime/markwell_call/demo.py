"""Runs a whole program with automatic input, and reports the calls of one function."""

from __future__ import annotations

import _ast as ast
import builtins
import io
import os
import sys
import time

from .auto_input import AutoInput
from .channel import Channel, flush_output, frames, read_source
from .names import FUNCTIONS, Outline, docstring, docstring_subject, parse, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, BinaryIO, TextIO

# A program that ignores the end of its input this often would never stop.
MAX_EOF_READS = 20
# Parts of the messages of a ValueError that comes from parsing text.
PARSE_ERRORS = "invalid literal|could not convert|to unpack|malformed|Expecting|Extra data"


class RecordingOutput:
    """Flushes each write, so that no output is lost if the program is killed."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.recent = ""

    def write(self, text: str) -> int:
        written = self.stream.write(text)
        self.stream.flush()
        self.recent = (self.recent + text)[-400:]
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class AutoInputStream(io.RawIOBase):
    """Standard input, on which each line is typed when the program waits for it."""

    def __init__(self, auto_input: AutoInput, output: RecordingOutput, channel: Channel) -> None:
        super().__init__()
        self.auto_input = auto_input
        self.output = output
        self.channel = channel
        self.pending = b""
        self.eof_reads = 0

    def readable(self) -> bool:
        return True

    def readall(self) -> bytes:
        return b"".join(self.next_line() for _ in self.auto_input.lines)

    def readinto(self, buffer: Any) -> int:
        self.pending = self.pending or self.next_line()
        size = min(len(buffer), len(self.pending))
        buffer[:size], self.pending = self.pending[:size], self.pending[size:]
        return size

    def next_line(self) -> bytes:
        line = self.auto_input.answer(self.output.recent)
        self.output.recent = ""
        if self.auto_input.answered_side_prompt:
            self.channel.send("side prompt")
        if line is not None:
            self.channel.send("typed", line)
            # A terminal would show the line feed, which separates the prompt from what follows.
            self.output.stream.write("\n")
            return line.encode() + b"\n"
        self.eof_reads += 1
        if self.eof_reads > MAX_EOF_READS:
            self.channel.send("input rejected")
            flush_output()
            os._exit(0)
        return b""


class CallWatcher:
    """Reports the first direct call of a function, and the first through an `excluded` one."""

    def __init__(self, path: str, name: str, excluded: list[str], channel: Channel) -> None:
        self.path = path
        self.name = name
        self.excluded = excluded
        self.channel = channel
        self.reported_indirect = False

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event != "call" or code.co_name != self.name or code.co_filename != self.path:
            return
        caller = frame.f_back
        while caller is not None and caller.f_code.co_name not in self.excluded:
            caller = caller.f_back
        if caller is None:
            self.channel.send("called")
            sys.setprofile(None)
        elif not self.reported_indirect:
            self.reported_indirect = True
            self.channel.send("called through", caller.f_code.co_name)


def main(program_path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    channel = Channel(reply, request["limit"], program_path)
    tree = parse(read_source(program_path), program_path)
    if function := request["function"]:
        describe_function(tree, function, channel)
    code = compile(tree, program_path, "exec", dont_inherit=True)
    namespace = vars(sys.modules["__main__"])
    namespace.update(__file__=program_path, __builtins__=builtins)
    redirect_io(AutoInput(request["answers"], request["style"], request["choice"]), channel)
    if function:
        sys.setprofile(CallWatcher(program_path, function, request["not_through"], channel))
    try:
        exec(code, namespace)
    except SystemExit:
        pass
    except BaseException as error:
        channel.send_error("raised", error)
        own = [name for file, _, name in frames(error) if channel.is_submitted(file)]
        channel.send("crashed in", own[:50])
        if may_be_input_error(error):
            channel.send("input rejected")
    finally:
        sys.setprofile(None)
    flush_output()


def describe_function(tree: ast.Module, name: str, channel: Channel) -> None:
    """Sends a function's docstring, and whether the source seems to show it and call it."""
    nodes = walk(tree)
    functions = {node.name: node for node in nodes if isinstance(node, FUNCTIONS)}
    if name not in functions:
        channel.send("defined", list(functions))
        return
    channel.send("docstring", docstring(functions[name]))
    uses = Outline(tree.body).started_by(tree.body, [name])
    shown = [docstring_subject(node) for node in nodes if docstring_subject(node)]
    # A function that is put in a list or a table may be called and shown under another name.
    listed = any(name in listed_names(node) for node in nodes)
    if listed or any(name in use.calls for use in uses):
        channel.send("source calls")
    if name in shown or any(other not in functions for other in shown):
        channel.send("source shows")


def listed_names(node: ast.AST) -> list[str]:
    items = node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
    return [item.id for item in items if isinstance(item, ast.Name)]


def redirect_io(auto_input: AutoInput, channel: Channel) -> None:
    """Replaces the standard streams, and the functions that would only waste time."""
    output = RecordingOutput(sys.stdout)
    buffer = io.BufferedReader(AutoInputStream(auto_input, output, channel))
    vars(sys).update(stdout=output, stdin=io.TextIOWrapper(buffer, encoding="utf-8"))
    vars(time).update(sleep=lambda seconds: None)
    vars(builtins).update(help=quick_help)


def quick_help(*subjects: object) -> None:
    """`help`, without the slow import of pydoc where the subject is a function."""
    if len(subjects) == 1 and type(subjects[0]) is type(quick_help):
        function: Any = subjects[0]
        print(f"Help on function {function.__name__}:\n\n{function.__doc__ or ''}\n")
    elif subjects:
        __import__("pydoc").Helper(sys.stdin, sys.stdout)(*subjects)


def may_be_input_error(error: BaseException) -> bool:
    """Whether a program may have failed only because it expects its input in another format."""
    in_eval = any(file == "<string>" for file, _, _ in frames(error))
    message = str(error) if isinstance(error, ValueError) else ""
    parse_error = any(part in message for part in PARSE_ERRORS.split("|"))
    return in_eval or parse_error or isinstance(error, (SyntaxError, EOFError))
