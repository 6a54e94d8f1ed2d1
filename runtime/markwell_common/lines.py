"""A dialogue's messages: one line of Base64 each. `src/runtime/wire.rs` describes the format."""

from binascii import a2b_base64, b2a_base64
from marshal import loads

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Iterable  # noqa: F401


def send(reply, messages, will_read=False):
    # type: (BinaryIO, Iterable[bytes | bytearray], bool) -> int
    """Writes encoded messages and returns their size. A NUL tells Markwell that a read follows."""
    data = b"".join(map(b2a_base64, messages)) + (b"\0" if will_read else b"")
    size = len(data)
    while data:
        # Python 2's `write` writes everything and returns None.
        data = data[reply.write(data) or size :]
    return size


def receive(stream):
    # type: (BinaryIO) -> Any
    """The next message, or None at the end of the input."""
    line = stream.readline()
    return loads(a2b_base64(line)) if line else None
