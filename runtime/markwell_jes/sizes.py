"""Reads a picture's size from its file's header."""

import struct

MYPY = False
if MYPY:
    from typing import Optional, Tuple  # noqa: F401


def picture_size(data):
    # type: (bytes) -> Optional[Tuple[int, ...]]
    """Width and height of a PNG, GIF, BMP or JPEG file."""
    try:
        if data.startswith(b"\x89PNG"):
            return tuple(map(int, struct.unpack(">II", data[16:24])))
        if data.startswith(b"GIF8"):
            return struct.unpack("<HH", data[6:10])
        if data.startswith(b"BM"):
            return tuple(abs(side) for side in struct.unpack("<ii", data[18:26]))
        at = 2
        while data.startswith(b"\xff\xd8"):
            marker, length = struct.unpack(">xBH", data[at : at + 4])
            if 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
                return struct.unpack(">HH", data[at + 5 : at + 9])[::-1]
            at += 1 if marker == 0xFF else 2 + length
    except struct.error:
        pass
    return None
