"""Reads what JES programs need from picture and sound files, with the standard library alone."""

import struct
import zlib

MYPY = False
if MYPY:
    from typing import Dict, List, Optional, Tuple  # noqa: F401

PNG = b"\x89PNG"
PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
DECODE_ERRORS = (struct.error, zlib.error, LookupError, ValueError, ZeroDivisionError)


def picture_size(data):
    # type: (bytes) -> Optional[Tuple[int, ...]]
    """Width and height of a PNG, GIF, BMP or JPEG file."""
    try:
        if data.startswith(PNG):
            return struct.unpack(">II", data[16:24])
        if data.startswith(b"GIF8"):
            return struct.unpack("<HH", data[6:10])
        if data.startswith(b"BM"):
            return tuple(abs(side) for side in struct.unpack("<ii", data[18:26]))
        at = 2
        while data.startswith(b"\xff\xd8"):
            marker, length = struct.unpack(">xBH", data[at : at + 4])
            if 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
                return struct.unpack(">HH", data[at + 5 : at + 9])[::-1]
            at += 2 + length
    except DECODE_ERRORS:
        pass
    return None


def picture_pixels(data):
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
    pixels = bytearray(3 * width * height)
    for channel in range(3):
        pixels[channel::3] = samples[channel if step > 2 else 0 :: step]
    return pixels


def unfilter(raw, stride, height, step):
    # type: (bytearray, int, int, int) -> bytearray
    """Undoes PNG's prediction of each byte from those to its left and above."""
    samples, above = bytearray(), bytearray(step + stride)
    for start in range(0, height * (stride + 1), stride + 1):
        method, row = raw[start], bytearray(step) + raw[start + 1 : start + 1 + stride]
        for i in range(step, step + stride) if method else ():
            left, up, corner = row[i - step], above[i], above[i - step]
            if method == 4:
                estimate = left + up - corner
                predicted = min((left, up, corner), key=lambda near: abs(estimate - near))  # noqa: B023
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


def wave(data):
    # type: (bytes) -> Optional[Tuple[int, List[int]]]
    """The rate and the first channel's samples of an 8- or 16-bit WAV file."""
    chunks, at = {}, 12  # type: Tuple[Dict[bytes, bytes], int]
    try:
        while data.startswith(b"RIFF") and at + 8 <= len(data):
            name, length = struct.unpack("<4sI", data[at : at + 8])
            chunks[name] = data[at + 8 : at + 8 + length]
            at += 8 + length + length % 2
        channels, rate, bits = struct.unpack("<2xHI6xH", chunks[b"fmt "][:16])
        body = chunks[b"data"]
        if bits == 8:
            return rate, [byte - 128 for byte in bytearray(body)[::channels]]
        samples = struct.unpack("<%dh" % (len(body) // 2), body[: len(body) // 2 * 2])
        return (rate, list(samples[::channels])) if bits == 16 else None
    except DECODE_ERRORS:
        return None
