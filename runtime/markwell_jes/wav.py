"""Decodes WAV files."""

import struct
from array import array

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Tuple  # noqa: F401

# Plain PCM, and the extensible format, which nearly always holds it.
PCM_FORMATS = (1, 0xFFFE)
CHUNK_SAMPLES = 1 << 16


def decode(data):
    # type: (bytes) -> Optional[Tuple[int, int, Any]]
    """The rate, the number of channels, and the first channel's samples of 8 or 16 bits."""
    chunks, at = {}, 12  # type: Tuple[Dict[bytes, bytes], int]
    try:
        while data.startswith(b"RIFF") and at + 8 <= len(data):
            name, length = struct.unpack("<4sI", data[at : at + 8])
            chunks[name] = data[at + 8 : at + 8 + length]
            at += 8 + length + length % 2
        kind, channels, rate, bits = struct.unpack("<HHI6xH", chunks[b"fmt "][:16])
        body = chunks[b"data"]
    except (struct.error, KeyError):
        return None
    if kind not in PCM_FORMATS or bits not in (8, 16) or not channels:
        return None
    if bits == 8:
        return int(rate), channels, array("h", [it - 128 for it in bytearray(body)[::channels]])
    samples, size = array("h"), 2 * channels * CHUNK_SAMPLES
    for start in range(0, len(body), size):
        count = min(size, len(body) - start) // 2
        samples.extend(struct.unpack("<%dh" % count, body[start : start + 2 * count])[::channels])
    return int(rate), channels, samples
