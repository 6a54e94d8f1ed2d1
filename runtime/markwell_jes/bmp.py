"""Reads a 24-bit BMP file, whose pixels are not compressed. Markwell decodes the other formats."""

import struct

MYPY = False
if MYPY:
    from typing import Optional  # noqa: F401


def bmp_pixels(data):
    # type: (bytes) -> Optional[bytes]
    """Red, green and blue, row by row."""
    if data[28:30] != b"\x18\0":
        return None
    start, width, height = struct.unpack("<I4xii", data[10:26])
    stride = (3 * width + 3) // 4 * 4
    if width <= 0 or start + stride * (abs(height) - 1) + 3 * width > len(data):
        return None
    starts = [start + y * stride for y in range(abs(height))]
    rows = [data[at : at + 3 * width] for at in starts]
    pixels = bytearray(b"".join(rows[::-1] if height > 0 else rows))
    pixels[0::3], pixels[2::3] = pixels[2::3], pixels[0::3]
    return bytes(pixels)
