"""Sends a driver's messages to the grader, which does all the comparing."""

from __future__ import annotations

import os
import sys

from markwell_common.encoder import MAX_DESCRIPTION, TooLargeError, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


class Channel:
    """Writes each message at once, so that none is lost if the process is killed."""

    def __init__(self, reply: BinaryIO, limit: int, path: str) -> None:
        self.reply = reply
        self.bytes_left = limit
        self.path = path
        self.folders = (os.getcwd() + os.sep, os.path.dirname(os.path.abspath(path)) + os.sep)
        self.pid = os.getpid()
        self.sent: set[str] = set()
        # The lines of a notebook's cells, by the label that their code was compiled with.
        self.cells: dict[str, list[str]] = {}
        self.send("started")

    def send(self, *message: object, summarizes: bool = False) -> None:
        if not self.try_send(*message, summarizes=summarizes):
            self.write(encode(("too large",)))

    def try_send(self, *message: object, summarizes: bool = False) -> bool:
        """Says whether the message fitted in the reply."""
        try:
            self.write(encode(message, self.bytes_left, summarizes))
        except TooLargeError:
            return False
        return True

    def write(self, data: bytearray) -> None:
        # Only the original process reports, not a child that the program forked.
        if os.getpid() != self.pid:
            return
        self.bytes_left -= len(data)
        rest = memoryview(data)
        while rest:
            rest = rest[self.reply.write(rest) :]

    def send_once(self, label: str, *values: object) -> None:
        if label not in self.sent:
            self.sent.add(label)
            self.send(label, *values)

    def send_error(self, label: str, error: BaseException) -> None:
        """Sends the names of an exception's classes, and its traceback."""
        self.send(label, class_names(error), self.traceback(error))

    def is_submitted(self, file: str) -> bool:
        """Whether a frame's file is the program, or another submitted file."""
        beside = os.path.isfile(file) and os.path.abspath(file).startswith(self.folders)
        return file == self.path or file in self.cells or beside

    def traceback(self, error: BaseException) -> str:
        """The last few frames in the submission's files, and the exception's message."""
        places: list[tuple[str, int, str]] = []
        for place in frames(error):
            if place not in places[-1:] and self.is_submitted(place[0]):
                places.append(place)
        lines = []
        message = None
        if isinstance(error, SyntaxError) and error.filename in self.cells:
            places.append((error.filename or "", error.lineno or 1, "<module>"))
            message = error.msg
        for file, number, function in places[-6:]:
            if file in self.cells:
                source, inside = self.cells[file], f", in {function}" * (function != "<module>")
                lines.append(f"{file}, line {number}{inside}")
            else:
                source = read_source(file).decode("utf-8-sig", "replace").splitlines()
                lines.append(f'File "{os.path.basename(file)}", line {number}, in {function}')
            lines.extend("  " + line.strip() for line in source[number - 1 : number])
        try:
            message = str(message or error)[:MAX_DESCRIPTION]
        except Exception:
            message = ""
        lines.append(type(error).__name__ + (f": {message}" if message else ""))
        return "\n".join(lines).encode(errors="backslashreplace").decode()


def class_names(error: BaseException) -> list[str]:
    return [kind.__name__ for kind in type(error).__mro__]


def frames(error: BaseException) -> list[tuple[str, int, str]]:
    """The file, line and function of each call in an exception's traceback."""
    found = []
    entry = error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        found.append((code.co_filename, entry.tb_lineno or 0, code.co_name))
        entry = entry.tb_next
    return found


def read_source(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def flush_output() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", True):
            stream.flush()
