"""Encodes any value in the wire format, which `src/runtime/wire.rs` describes.

`marshal.dumps` alone has no size limit and refuses subclasses. An instance of a subclass is sent
as the built-in data that it holds, read through the built-in type, so that a student's methods
can't change the result.
"""

from __future__ import annotations

import sys
from marshal import dumps

from . import tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARSHAL_VERSION = 2
# A little deeper than a literal may nest.
MAX_DEPTH = 104
MAX_DESCRIPTION = 2000
# The most bytes of a table that a summary's checksum covers.
MAX_SUMMARIZED = 1 << 20
NUMBER_MODULES = ("fractions", "decimal", "numpy")
COLLECTIONS: dict[Any, bytes] = {list: b"[", tuple: b"(", set: b"<", frozenset: b">"}


class TooLargeError(Exception):
    """The encoded value is longer than the limit."""


def encode(value: object, limit: int = sys.maxsize, summarizes: bool = False) -> bytearray:
    """If it `summarizes`, each array or table is only described, so that it takes little room."""
    encoder = Encoder(limit, summarizes)
    encoder.add(value)
    return encoder.out


class Encoder:
    def __init__(self, limit: int, summarizes: bool = False) -> None:
        self.out = bytearray()
        self.limit = limit
        self.summarizes = summarizes
        self.is_in_table = False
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
        elif not (self.add_scalar(value) or self.add_table(value)):
            self.add_description(describe(value))

    def add_description(self, text: str) -> None:
        self.add_bytes(b"O", text.encode(errors="backslashreplace"))

    def add_scalar(self, value: Any) -> bool:
        """Says whether the value is a library's number, or a cell of a known type."""
        if tables.is_missing(value):
            self.add(float("nan"))
        elif self.is_in_table and (text := tables.date_text(value) or tables.label_text(value)):
            if text == "NaT":
                self.add(float("nan"))
            else:
                self.add_bytes(b"D" if tables.date_text(value) else b"u", text.encode())
        elif (number := plain_number(value)) is None:
            return False
        elif type(number) is float and type(value).__name__ == "float32":
            self.write(b"G" + dumps(number, MARSHAL_VERSION)[1:])
        else:
            self.add(number)
        return True

    def add_table(self, value: Any) -> bool:
        """Says whether the value is an array, a Series or a DataFrame."""
        try:
            array, frame = tables.as_array(value), tables.as_frame(value)
        except Exception:
            return False
        if (array is None and frame is None) or len(self.ancestors) >= MAX_DEPTH // 2:
            return False
        if self.summarizes:
            self.add_description(summary(value))
        elif id(value) in self.ancestors:
            return False
        else:
            was_in_table, self.is_in_table = self.is_in_table, True
            self.ancestors.add(id(value))
            if frame:
                self.write(b"B")
                self.add(frame)
            else:
                self.add_array(array)
            self.ancestors.remove(id(value))
            self.is_in_table = was_in_table
        return True

    def add_array(self, array: Any) -> None:
        if not array.ndim:
            self.add(array.item() if array.dtype.names else array[()])
            return
        if max(array.size, *array.shape) > self.limit - len(self.out):
            raise TooLargeError
        self.write(b"A")
        if array.dtype.kind in "biu" or array.dtype.name in ("float64", "complex128"):
            self.write(dumps(array.tolist(), MARSHAL_VERSION))
        else:
            self.add(array.tolist() if array.dtype.kind in "OSUV" else list(array))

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


def plain_number(value: Any) -> complex | None:
    """The built-in number that a Fraction, a Decimal or one of numpy's numbers equals."""
    kind = type(value)
    library = sys.modules.get(kind.__module__) if kind.__module__ in NUMBER_MODULES else None
    if library is None or not any(kind is known for known in vars(library).values()):
        return None
    try:
        if tables.is_instance(value, "numpy", "bool_"):
            return bool(value)
        if tables.is_instance(value, "numpy", "complexfloating"):
            return complex(value)
        if tables.is_instance(value, "numpy", "floating") and not float(value).is_integer():
            return float(value)
        if tables.is_instance(value, "numpy", "ndarray"):
            return None
        numbers = [convert(value) for convert in (int, float)]
        return next((number for number in numbers if number == value), None)
    except Exception:
        return None


def summary(table: object) -> str:
    """The description, with a checksum if it leaves out some of the cells."""
    text = describe(table)
    if "..." not in text and len(text) < MAX_DESCRIPTION:
        return text
    try:
        return f"{text} (checksum {hash(bytes(encode(table, MAX_SUMMARIZED))) % 2**32:08x})"
    except TooLargeError:
        return text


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
