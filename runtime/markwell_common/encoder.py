"""Encodes any value in the wire format, which `src/runtime/wire.rs` describes.

`marshal.dumps` alone has no size limit and refuses subclasses. An instance of a subclass is sent
as the built-in data that it holds, read through the built-in type, so that a student's methods
can't change the result.
"""

from __future__ import annotations

import sys
from marshal import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARSHAL_VERSION = 2
# A little deeper than a literal may nest.
MAX_DEPTH = 104
MAX_DESCRIPTION = 2000
NUMBER_MODULES = ("fractions", "decimal", "numpy")
COLLECTIONS: dict[Any, bytes] = {list: b"[", tuple: b"(", set: b"<", frozenset: b">"}


class TooLargeError(Exception):
    """The encoded value is longer than the limit."""


def encode(value: object, limit: int = sys.maxsize) -> bytearray:
    encoder = Encoder(limit)
    encoder.add(value)
    return encoder.out


class Encoder:
    def __init__(self, limit: int) -> None:
        self.out = bytearray()
        self.limit = limit
        self.ancestors: set[int] = set()

    def add(self, value: Any) -> None:
        kind = type(value)
        if value is None or kind is bool or kind is int or kind is complex:
            self.write(dumps(value, MARSHAL_VERSION))
        elif issubclass(kind, str):
            try:
                self.add_bytes(b"u", str.encode(value))
            except UnicodeEncodeError:
                self.add_bytes(b"O", ascii(value).encode())
        elif issubclass(kind, int):
            self.add(int.__int__(value))
        elif issubclass(kind, float):
            self.write(dumps(float.__float__(value), MARSHAL_VERSION))
        elif kind is bytes or kind is bytearray:
            self.add_bytes(b"s", value)
        elif issubclass(kind, dict):
            self.add_items(value, b"{", [part for pair in dict.items(value) for part in pair], b"0")
        elif base := next((base for base in COLLECTIONS if issubclass(kind, base)), None):
            items = list(base.__iter__(value))
            self.add_items(value, COLLECTIONS[base] + len(items).to_bytes(4, "little"), items, b"")
        elif (number := plain_number(value)) is not None:
            self.add(number)
        else:
            self.add_bytes(b"O", describe(value).encode(errors="backslashreplace"))

    def add_items(self, container: object, start: bytes, items: list[Any], end: bytes) -> None:
        if id(container) in self.ancestors or len(self.ancestors) >= MAX_DEPTH:
            self.add_bytes(b"O", b"...")
            return
        self.ancestors.add(id(container))
        self.write(start)
        for item in items:
            self.add(item)
        self.write(end)
        self.ancestors.remove(id(container))

    def add_bytes(self, tag: bytes, data: bytes) -> None:
        self.write(tag + len(data).to_bytes(4, "little"))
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
    """Describes an object of any other type, without its address, which varies between runs."""
    plain = f"{type(value).__name__} object"
    try:
        text = repr(value)
        if " at 0x" in text:
            text = f"{plain} {vars(value)}" if vars(value) else plain
    except Exception:
        return plain
    return plain if " at 0x" in text else text.strip("<>")[:MAX_DESCRIPTION]
