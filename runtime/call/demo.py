"""Runs a whole program with someone at the keyboard, and reports the calls of one function."""

from __future__ import annotations

import _ast as ast
import builtins
import io
import os
import sys
import time

from names import FUNCTIONS, Outline, docstring, parse, shows, walk
from typist import Typist
from wire import Channel, flush_output, frames, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, TextIO


# A program that swallows the end of its input this often would go on for ever.
MAX_REFUSALS = 20
# What a ValueError says when text could not be taken apart or made into a number.
UNREAD = (
    "invalid literal",
    "could not convert",
    "to unpack",
    "malformed",
    "Expecting",
    "Extra data",
)


class Screen:
    """Passes output on at once, so that a program that is stopped loses none of it."""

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


class Keyboard(io.RawIOBase):
    """Standard input, on which each line is typed when the program waits for it."""

    def __init__(self, typist: Typist, screen: Screen, channel: Channel) -> None:
        super().__init__()
        self.typist = typist
        self.screen = screen
        self.channel = channel
        self.waiting = b""
        self.refusals = 0

    def readable(self) -> bool:
        return True

    def readall(self) -> bytes:
        return b"".join(self.next_line() for _ in self.typist.lines)

    def readinto(self, buffer: Any) -> int:
        self.waiting = self.waiting or self.next_line()
        size = min(len(buffer), len(self.waiting))
        buffer[:size], self.waiting = self.waiting[:size], self.waiting[size:]
        return size

    def next_line(self) -> bytes:
        line = self.typist.answer(self.screen.recent)
        self.screen.recent = ""
        if self.typist.heeded:
            self.channel.send("heeded")
        if line is not None:
            self.channel.send("typed", line)
            # A terminal would show the line feed, which parts the prompt from what follows.
            self.screen.stream.write("\n")
            return line.encode() + b"\n"
        self.refusals += 1
        if self.refusals > MAX_REFUSALS:
            self.channel.send("puzzled")
            flush_output()
            os._exit(0)
        return b""


class Watcher:
    """Reports the first call of a function, and the first that another one made for it."""

    def __init__(self, path: str, name: str, barred: list[str], channel: Channel) -> None:
        self.path = path
        self.name = name
        self.barred = barred
        self.channel = channel
        self.through = False

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event != "call" or code.co_name != self.name or code.co_filename != self.path:
            return
        caller = frame.f_back
        while caller is not None and caller.f_code.co_name not in self.barred:
            caller = caller.f_back
        if caller is None:
            self.channel.send("called")
            sys.setprofile(None)
        elif not self.through:
            self.through = True
            self.channel.send("called through", caller.f_code.co_name)


def run_program(program_path: str, asked: dict[str, Any], channel: Channel) -> None:
    tree = parse(read_source(program_path), program_path)
    if asked["function"]:
        describe_function(tree, asked["function"], channel)
    code = compile(tree, program_path, "exec", dont_inherit=True)
    module = type(sys)("__main__")
    vars(module).update(__file__=program_path, __builtins__=builtins)
    sys.modules["__main__"] = module
    sit_down(Typist(asked["answers"], asked["style"], asked["choice"]), channel)
    if asked["function"]:
        sys.setprofile(Watcher(program_path, asked["function"], asked["not_through"], channel))
    try:
        exec(code, vars(module))
    except SystemExit:
        pass
    except BaseException as error:
        channel.send_error("raised", error)
        own = [name for file, _, name in frames(error) if channel.is_submitted(file)]
        channel.send("crashed in", own[:50])
        if blames_input(error):
            channel.send("puzzled")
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
    shown = [shows(node) for node in nodes if shows(node)]
    # A function that is put in a list or a table may be called and shown under another name.
    listed = any(name in listed_names(node) for node in nodes)
    if listed or any(name in use.calls for use in uses):
        channel.send("source calls")
    if name in shown or any(other not in functions for other in shown):
        channel.send("source shows")


def listed_names(node: ast.AST) -> list[str]:
    items = node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
    return [item.id for item in items if isinstance(item, ast.Name)]


def sit_down(typist: Typist, channel: Channel) -> None:
    """Puts the typist at the keyboard, and takes out what would only make them wait."""
    screen = Screen(sys.stdout)
    keyboard = io.BufferedReader(Keyboard(typist, screen, channel))
    vars(sys).update(stdout=screen, stdin=io.TextIOWrapper(keyboard, encoding="utf-8"))
    vars(time).update(sleep=lambda seconds: None)
    vars(builtins).update(help=quick_help)


def quick_help(*subjects: object) -> None:
    """`help`, without the slow import of pydoc where the subject is a function."""
    if len(subjects) == 1 and type(subjects[0]) is type(quick_help):
        function: Any = subjects[0]
        print(f"Help on function {function.__name__}:\n\n{function.__doc__ or ''}\n")
    elif subjects:
        __import__("pydoc").Helper(sys.stdin, sys.stdout)(*subjects)


def blames_input(error: BaseException) -> bool:
    """Whether a program may have failed only because it wanted its input typed another way."""
    in_eval = any(file == "<string>" for file, _, _ in frames(error))
    unread = isinstance(error, ValueError) and any(sign in str(error) for sign in UNREAD)
    return in_eval or unread or isinstance(error, (SyntaxError, EOFError))
