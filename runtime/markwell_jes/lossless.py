"""Decodes PNG and BMP files."""

import struct
import zlib

MYPY = False
if MYPY:
    from typing import Dict, Optional, Tuple  # noqa: F401

PNG = b"\x89PNG"
PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
DECODE_ERRORS = (struct.error, zlib.error, LookupError, ValueError, ZeroDivisionError)


def decode(data):
    # type: (bytes) -> Optional[bytearray]
    """Red, green and blue, row by row, of a plain PNG or BMP file; None for any other."""
    try:
        if data.startswith(PNG):
            return png_pixels(data)
        return bmp_pixels(data) if data.startswith(b"BM") else None
    except DECODE_ERRORS:
        return None


def png_pixels(data):
    # type: (bytes) -> Optional[bytearray]
    chunks, at = {}, 8  # type: Tuple[Dict[bytes, bytes], int]
    while at < len(data):
        length, name = struct.unpack(">I4s", data[at : at + 8])
        chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + length]
        at += 12 + length
    width, height, depth, kind, interlaced = struct.unpack(">IIBBxxB", chunks[b"IHDR"])
    if depth != 8 or interlaced:
        return None
    step = PNG_CHANNELS[kind]
    samples = unfilter(bytearray(zlib.decompress(chunks[b"IDAT"])), width * step, height, step)
    if kind == 3:
        return bytearray(b"".join([chunks[b"PLTE"][3 * i : 3 * i + 3] for i in samples]))
    if step < 3:
        samples = samples.translate(bytes(bytearray(map(from_linear, range(256)))))
    pixels = bytearray(3 * width * height)
    for channel in range(3):
        pixels[channel::3] = samples[channel if step > 2 else 0 :: step]
    return pixels


def from_linear(gray):
    # type: (int) -> int
    """Java takes the levels of a gray picture to be linear, and converts them to sRGB."""
    light = gray / 255.0
    return int(
        255 * (12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055) + 0.5
    )


def unfilter(raw, stride, height, step):
    # type: (bytearray, int, int, int) -> bytearray
    """Undoes PNG's prediction of each byte from those to its left and above."""
    samples, above = bytearray(), bytearray(step + stride)
    for start in range(0, height * (stride + 1), stride + 1):
        method, row = raw[start], bytearray(step) + raw[start + 1 : start + 1 + stride]
        for i in range(step, step + stride) if method else ():
            left, up, corner = row[i - step], above[i], above[i - step]
            if method == 4:
                to_left, to_up = abs(up - corner), abs(left - corner)
                to_corner = abs(left + up - 2 * corner)
                nearer = up if to_up <= to_corner else corner
                predicted = left if to_left <= to_up and to_left <= to_corner else nearer
            else:
                predicted = (left, up, (left + up) // 2)[method - 1]
            row[i] = (row[i] + predicted) & 255
        samples += row[step:]
        above = row
    return samples


def bmp_pixels(data):
    # type: (bytes) -> Optional[bytearray]
    start, width, height, bits = struct.unpack("<I4xii2xH", data[10:30])
    if bits != 24:
        return None
    stride = (3 * width + 3) // 4 * 4
    rows = [data[start + y * stride :][: 3 * width] for y in range(abs(height))]
    pixels = bytearray(b"".join(rows[::-1] if height > 0 else rows))
    pixels[0::3], pixels[2::3] = pixels[2::3], pixels[0::3]
    return pixels
