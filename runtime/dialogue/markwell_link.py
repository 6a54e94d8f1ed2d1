"""The line to Markwell: events go out as JSON lines, and answers come back on standard input.

A line `?` asks for an answer, which is `=TEXT`, or `!` to end the dialogue. A line `.` asks for
the next dialogue. A NUL says that a read follows.
"""

import json
import os
import sys

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Callable, Dict, Iterable, List, NoReturn  # noqa: F401

MAX_EVENTS = 2000
# A bare `except:` in a loop swallows every Stop; after this many, only exiting helps.
MAX_STOPS = 5


class Stop(BaseException):
    """Unwinds the student's program once its dialogue is over."""


def readable(value):
    # type: (Any) -> Any
    """Any value as Unicode text that JSON can carry."""
    if not isinstance(value, (bytes, type(b"".decode()))):
        value = str(value)
    if not isinstance(value, bytes):
        return value.encode("utf-8", "replace").decode("utf-8")
    try:
        return value.decode("utf-8")
    except UnicodeError:
        return value.decode("latin-1")


def native(text):
    # type: (Any) -> str
    """Unicode text as this interpreter's own `str`."""
    return str(text if sys.version_info[0] > 2 else text.encode("utf-8"))


class Link(object):
    """The state of the dialogue that is being played."""

    def connect(self, reply, cpu):
        # type: (BinaryIO, Callable[[], float]) -> None
        self.reply, self.cpu = reply, cpu
        self.sent = 0
        self.answers = getattr(sys.stdin, "buffer", sys.stdin)  # type: Any
        self.pending = []  # type: List[Dict[str, Any]]
        self.printed = []  # type: List[str]
        # Shows that the driver came up, whatever the program goes on to do.
        self.flush(b"\n")

    def read(self):
        # type: () -> Any
        return readable(self.answers.readline())

    def begin(self, output_limit):
        # type: (int) -> None
        self.room = output_limit
        self.began = self.cpu()
        self.events = 0
        self.asked = 0
        self.stops = 0
        self.over = False
        # Set when the run has left something behind that the next must not find.
        self.spoilt = False

    def write(self, text):
        # type: (Any) -> None
        self.check()
        self.printed.append(readable(text))
        self.room -= len(self.printed[-1])
        if self.room < 0:
            self.stop("output-limit")

    def emit(self, kind, **fields):
        # type: (str, **Any) -> None
        self.check()
        self.queue(dict(fields, kind=kind))
        self.events += 1
        self.room -= len(fields.get("text", ""))
        if self.events > MAX_EVENTS or self.room < 0:
            self.stop("output-limit")

    def note(self, text):
        # type: (Any) -> None
        """Adds a remark of ours to the timeline, unless it repeats the last."""
        event = {"kind": "note", "text": readable(text)}
        if self.printed or self.pending[-1:] != [event]:
            self.emit("note", text=event["text"])

    def ask(self, prompt, via):
        # type: (Any, str) -> str
        self.emit("prompt", text=readable(prompt), via=via)
        self.asked += 1
        self.flush(b"?\n\0")
        line = self.read()
        if not line.startswith("="):
            self.stop("stopped")
        return native(line[1:].rstrip("\r\n"))

    def end(self, how, detail=""):
        # type: (str, Any) -> None
        if not self.over:
            self.over = True
            self.queue({"how": how, "detail": readable(detail), "cpu": self.cpu() - self.began})
            self.flush()

    def stop(self, how):
        # type: (str) -> NoReturn
        self.end(how)
        raise Stop()

    def check(self):
        # type: () -> None
        if self.over:
            self.stops += 1
            if self.stops > MAX_STOPS:
                os._exit(0)
            raise Stop()

    def queue(self, event):
        # type: (Dict[str, Any]) -> None
        if self.printed:
            self.pending.append({"kind": "text", "text": "".join(self.printed)})
            self.printed = []
        self.pending.append(event)

    def flush(self, signal=b""):
        # type: (bytes) -> None
        lines = "".join([json.dumps(event) + "\n" for event in self.pending])
        self.pending = []
        data = lines.encode("ascii") + signal
        self.sent += len(data)
        while data:
            data = data[self.reply.write(data) or len(data) :]


LINK = Link()


class Terminal(object):
    """Stands in for standard input and output."""

    encoding = "utf-8"
    softspace = 0

    def write(self, text):
        # type: (Any) -> int
        LINK.write(text)
        return len(text)

    def writelines(self, lines):
        # type: (Iterable[Any]) -> None
        for line in lines:
            LINK.write(line)

    def readline(self, size=-1):
        # type: (int) -> str
        return LINK.ask("", "stdin") + "\n"

    next = __next__ = readline

    def __iter__(self):
        # type: () -> Terminal
        return self

    def flush(self):
        # type: () -> None
        """Nothing is held back."""

    def isatty(self):
        # type: () -> bool
        return False
