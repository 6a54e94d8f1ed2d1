"""Sends what a cell or a case prints and displays on the reply channel."""

from __future__ import annotations

import io
import sys

import markwell_plot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from markwell_call.channel import Channel

MAX_TEXT_BYTES = 32 << 10
MAX_PICTURE_BYTES = 2 << 20
MAX_PICTURES_BYTES = 8 << 20
# All cells together. With the pictures, it leaves room in the reply for the cases.
MAX_TEXTS_BYTES = 2 << 20


class Sink(io.RawIOBase):
    """A binary file that passes what is written to a function."""

    def __init__(self, accept: Callable[[bytes], None], number: int = 1) -> None:
        self.accept, self.number = accept, number

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.number

    def write(self, data: Any) -> int:
        self.accept(bytes(data))
        return len(data)


class Streams:
    """Replaces standard output and error for the whole run, since code may keep a reference."""

    def __init__(self, accept: Callable[[str, bytes], None]) -> None:
        self.accept = accept
        self.files = [self.open("stdout", 1), self.open("stderr", 2)]
        sys.stdout, sys.stderr = self.files

    def open(self, name: str, number: int) -> io.TextIOWrapper:
        buffer = io.BufferedWriter(Sink(lambda data: self.accept(name, data), number))
        return io.TextIOWrapper(buffer, "utf-8", "backslashreplace", "\n")

    def flush(self) -> None:
        for file in self.files:
            if not file.closed:
                file.flush()


class CellOutput:
    """The outputs of the cells. Unless `is_wanted`, none is rendered or sent."""

    def __init__(self, channel: Channel, is_wanted: bool) -> None:
        self.channel, self.is_wanted = channel, is_wanted
        self.streams = Streams(self.text)
        self.cell_room, self.text_room, self.picture_room = 0, MAX_TEXTS_BYTES, MAX_PICTURES_BYTES

    def start_cell(self) -> None:
        self.cell_room = MAX_TEXT_BYTES

    def text(self, kind: str, data: bytes) -> None:
        data = data[: min(self.cell_room, self.text_room)]
        if self.is_wanted and data:
            self.cell_room -= len(data)
            self.text_room -= len(data)
            self.channel.send("output", kind, data)

    def show(self, value: object) -> None:
        markwell_plot.note(value)
        if not self.is_wanted:
            return
        self.streams.flush()
        picture = picture_of(value) if self.picture_room > 0 else None
        if picture and len(picture) <= MAX_PICTURE_BYTES:
            self.picture_room -= len(picture)
            self.channel.send("output", "picture", picture)
        else:
            self.text("value", repr(value).encode(errors="backslashreplace"))


def picture_of(value: Any) -> bytes | None:
    if markwell_plot.is_figure(value):
        return markwell_plot.png(value)
    for method in ("_repr_png_", "_repr_jpeg_"):
        data = getattr(value, method)() if hasattr(type(value), method) else None
        data = data[0] if isinstance(data, tuple) else data
        if isinstance(data, (bytes, str)):
            return data if isinstance(data, bytes) else __import__("binascii").a2b_base64(data)
    return None
