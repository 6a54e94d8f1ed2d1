"""Sends values to the grader, which alone compares them.

A value is a letter, a number and a colon, then that many bytes or further values.
An instance of a subclass is sent as the built-in data that it holds, read through
the built-in type, so no method of the student's can speak for it.

The files of this folder are joined into one module before they run, less their imports
of one another. They import nothing that is slow to load: not `typing`, `ast` or `json`.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

# A little more than a literal may nest.
MAX_DEPTH = 104
MAX_DESCRIPTION = 2000
NUMBER_MODULES = ("fractions", "decimal", "numpy")
COLLECTIONS: tuple[tuple[Any, bytes], ...] = (
    (list, b"L"),
    (tuple, b"U"),
    (set, b"E"),
    (frozenset, b"Z"),
)


class TooLargeError(Exception):
    """A value that would not fit in the reply."""


class Encoder:
    """Turns one value into at most `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.out = bytearray()
        self.limit = limit
        self.open: set[int] = set()

    def add(self, value: Any) -> None:
        kind = type(value)
        if value is None:
            self.atom(b"N", b"")
        elif kind is bool:
            self.atom(b"T" if value else b"F", b"")
        elif issubclass(kind, int):
            # Hexadecimal, because Python refuses to write a long number in decimal.
            self.atom(b"I", int.__format__(value, "x").encode())
        elif issubclass(kind, float):
            self.atom(b"D", float.__repr__(value).encode())
        elif issubclass(kind, str):
            self.text(value)
        elif kind in (bytes, bytearray):
            self.atom(b"B", value)
        elif kind is complex:
            self.group(b"C", value, [value.real, value.imag])
        elif issubclass(kind, dict):
            self.group(b"M", value, [part for pair in dict.items(value) for part in pair])
        else:
            self.other(value)

    def text(self, value: str) -> None:
        try:
            self.atom(b"S", str.encode(value))
        except UnicodeEncodeError:
            self.atom(b"O", ascii(value).encode())

    def other(self, value: Any) -> None:
        for base, tag in COLLECTIONS:
            if issubclass(type(value), base):
                self.group(tag, value, list(base.__iter__(value)))
                return
        number = plain_number(value)
        if number is None:
            self.atom(b"O", describe(value).encode(errors="backslashreplace"))
        else:
            self.add(number)

    def group(self, tag: bytes, owner: object, parts: list[Any]) -> None:
        if id(owner) in self.open or len(self.open) >= MAX_DEPTH:
            self.atom(b"O", b"...")
            return
        self.open.add(id(owner))
        self.write(b"%b%d:" % (tag, len(parts)))
        for part in parts:
            self.add(part)
        self.open.remove(id(owner))

    def atom(self, tag: bytes, data: bytes) -> None:
        self.write(b"%b%d:" % (tag, len(data)))
        self.write(data)

    def write(self, data: bytes) -> None:
        if len(self.out) + len(data) > self.limit:
            raise TooLargeError
        self.out += data


def plain_number(value: Any) -> int | float | None:
    """The int or float that a Fraction, a Decimal or one of numpy's numbers equals."""
    kind = type(value)
    library = sys.modules.get(kind.__module__) if kind.__module__ in NUMBER_MODULES else None
    if library is None or not any(kind is known for known in vars(library).values()):
        return None
    try:
        numbers = [convert(value) for convert in (int, float)]
        return next((number for number in numbers if number == value), None)
    except Exception:
        return None


def describe(value: object) -> str:
    """Words for an object of any other type, free of its address, which varies."""
    plain = f"{type(value).__name__} object"
    try:
        text = repr(value)
        if " at 0x" in text:
            text = f"{plain} {vars(value)}" if vars(value) else plain
    except Exception:
        return plain
    return plain if " at 0x" in text else text.strip("<>")[:MAX_DESCRIPTION]


class Channel:
    """Writes each fact at once, so that it outlives a process that is stopped."""

    def __init__(self, reply: BinaryIO, limit: int, path: str) -> None:
        self.reply = reply
        self.room = limit
        self.path = path
        self.folders = (os.getcwd() + os.sep, os.path.dirname(os.path.abspath(path)) + os.sep)
        self.process = os.getpid()
        self.sent: set[str] = set()

    def send(self, *fact: object) -> None:
        # A child that the program forked does not speak for it.
        if os.getpid() != self.process:
            return
        encoder = Encoder(self.room)
        try:
            encoder.add(fact)
        except TooLargeError:
            encoder = Encoder(100)
            encoder.add(("too large",))
        self.room -= len(encoder.out)
        rest = memoryview(encoder.out)
        while rest:
            rest = rest[self.reply.write(rest) :]

    def send_once(self, label: str, *values: object) -> None:
        if label not in self.sent:
            self.sent.add(label)
            self.send(label, *values)

    def send_error(self, label: str, error: BaseException) -> None:
        """Sends the names of an exception's classes, and its traceback."""
        classes = [kind.__name__ for kind in type(error).__mro__]
        self.send(label, classes, self.traceback(error))

    def is_submitted(self, file: str) -> bool:
        """Whether a frame's file is the program, or lies beside it."""
        beside = os.path.isfile(file) and os.path.abspath(file).startswith(self.folders)
        return file == self.path or beside

    def traceback(self, error: BaseException) -> str:
        """The last few frames in the submission's files, and the exception's own words."""
        places: list[tuple[str, int, str]] = []
        for place in frames(error):
            if place not in places[-1:] and self.is_submitted(place[0]):
                places.append(place)
        lines = []
        for file, number, function in places[-6:]:
            source = read_source(file).decode("utf-8-sig", "replace").splitlines()
            lines.append(f'File "{os.path.basename(file)}", line {number}, in {function}')
            lines.extend("  " + line.strip() for line in source[number - 1 : number])
        try:
            message = str(error)[:MAX_DESCRIPTION]
        except Exception:
            message = ""
        lines.append(type(error).__name__ + (f": {message}" if message else ""))
        return "\n".join(lines).encode(errors="backslashreplace").decode()


def frames(error: BaseException) -> list[tuple[str, int, str]]:
    """The file, line and function of each call that an exception came through."""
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
