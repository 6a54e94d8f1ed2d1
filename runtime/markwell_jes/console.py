"""The console: the standard streams, `input`, `quit` and the commands that clear the screen.

JES and plain Python 2 differ here. A program that calls a function of JES without importing it can
run only in JES, and gets JES's behaviour. Any other gets Python's.
"""

import ast
import math
import os
import re
import sys
import types

from .channel import CHANNEL
from .entry import read_source
from .errors import lack, reject
from .java_types import string

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Optional, Set  # noqa: F401

__all__ = ["raw_input", "input"]

NOT_ENDED_NOTE = "%s() does not end a program in JES"
SCREEN_COMMAND = r"(?i)\s*(cls|clear|reset|pause|title|color|mode|tput|sleep)\b"
PYTHON_NAMES = set(dir(math) + "raw_input input open range xrange quit exit".split())
REAL_SYSTEM = os.system


class Program(object):
    """The program that this process runs."""

    calls = None  # type: Optional[Set[str]]

    def reset(self, path, namespace, library):
        # type: (str, Dict[str, Any], Dict[str, Any]) -> None
        self.path, self.namespace, self.library = path, namespace, library

    def needs_jes(self):
        # type: () -> bool
        if self.calls is None:
            self.calls = calls_without_import(self.path) & set(self.library) - PYTHON_NAMES
        return any(self.namespace.get(name) is self.library[name] for name in self.calls)


PROGRAM = Program()


def calls_without_import(path):
    # type: (str) -> Set[str]
    """The functions that a file calls and does not define; none if it imports `media`."""
    called, defined = set(), set()
    for node in ast.walk(ast.parse(read_source(path))):
        if isinstance(node, ast.ImportFrom) and node.module == "media":
            return set()
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called.add(node.func.id)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            defined.add(node.name)
    return called - defined


class Terminal(object):
    """Replaces standard input and output."""

    encoding = "utf-8"
    softspace = 0
    closed = False
    # The rest of a line that was read in part.
    unread = ""

    def write(self, text):
        # type: (Any) -> int
        CHANNEL.write(string(text))
        return len(text)

    def writelines(self, texts):
        # type: (Iterable[Any]) -> None
        for text in texts:
            self.write(text)

    def readline(self, size=-1):
        # type: (int) -> str
        line = self.unread or ask("", "stdin") + "\n"
        size = len(line) if size < 0 else size
        self.unread = line[size:]
        return line[:size]

    def read(self, size=-1):
        # type: (int) -> str
        if size < 0:
            lack("reading all of the input at once")
        text = ""
        while len(text) < size:
            text += self.readline(size - len(text))
        return text

    next = __next__ = readline

    def __iter__(self):
        # type: () -> Terminal
        return self

    def flush(self):
        # type: () -> None
        """Does nothing: there is no buffer."""

    def isatty(self):
        # type: () -> bool
        return False

    def __getattr__(self, member):
        # type: (str) -> Any
        """Raises the error from here, so that it counts as the emulation's."""
        raise AttributeError("the standard streams have no `%s`" % member)


def ask(prompt, via):
    # type: (Any, str) -> str
    answer = CHANNEL.ask("" if prompt is None else prompt, via)
    # The typed line has ended the line that a `print` with a final comma left open.
    if isinstance(sys.stdout, Terminal):
        sys.stdout.softspace = 0
    return answer


def quit(code=None):
    # type: (Any) -> None
    """The one in the module `media`."""
    raise SystemExit(code)


def predefined_exit(name):
    # type: (str) -> Any
    """`quit` or `exit`, as a program gets them without an import."""

    def end(*code):
        # type: (*Any) -> None
        # With an argument, JES's raises an error, which ends the program too.
        if code or not PROGRAM.needs_jes():
            raise SystemExit(*code)
        CHANNEL.note(NOT_ENDED_NOTE % name)

    return end


def raw_input(message=None):
    # type: (Any) -> str
    return ask(message, "raw_input")


def input(message=None):
    # type: (Any) -> Any
    """Evaluates what is typed. In JES it can use the library's names, but not the program's."""
    typed, caller = ask(message, "input"), sys._getframe(1)
    try:
        if not re.search("[A-Za-z]", typed) or PROGRAM.needs_jes():
            return eval(typed.strip(), dict(PROGRAM.library))
        return eval(typed.strip(), caller.f_globals, caller.f_locals)
    except Exception as error:
        reject(error)


def system(command):
    # type: (str) -> int
    """Skips a command that only changes the screen or waits. No command's output is recorded."""
    return 0 if re.match(SCREEN_COMMAND, command) else REAL_SYSTEM(command)


def getpass(prompt="Password: ", stream=None):
    # type: (str, Any) -> str
    return ask(prompt, "getpass")


def install():
    # type: () -> None
    setattr(os, "system", system)  # noqa: B010
    module = sys.modules["getpass"] = types.ModuleType("getpass")
    vars(module).update(getpass=getpass, getuser=lambda: "student", GetPassWarning=UserWarning)
