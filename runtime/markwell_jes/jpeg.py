"""Decodes baseline and progressive JPEG files in colour, with the arithmetic of Java's decoder."""

import re
import struct
from array import array

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple  # noqa: F401

BASELINE, EXTENDED, PROGRESSIVE, HUFFMAN_TABLES = 0xC0, 0xC1, 0xC2, 0xC4
END, SCAN, QUANTISATION_TABLES, RESTART_INTERVAL, ADOBE = 0xD9, 0xDA, 0xDB, 0xDD, 0xEE
# Each coefficient's place in its block, in the order of the file.
ZIGZAG = sorted(range(64), key=lambda at: (at // 8 + at % 8, (at % 8, at // 8)[(at // 8 + at) % 2]))
# Clamps to a byte. A negative index reaches the zeros at the end.
CLAMP = list(range(256)) + [255] * 2048 + [0] * 2048


def decode(data):
    # type: (bytes) -> Optional[bytearray]
    """Red, green and blue, row by row; None for a damaged file or another kind of JPEG."""
    try:
        return Decoder(data).pixels()
    except (struct.error, LookupError, ValueError, ArithmeticError, AttributeError):
        return None


class Component(object):
    """Brightness or one of the two colour differences, as blocks of 64 coefficients."""

    def __init__(self, name, sampling, table):
        # type: (int, int, int) -> None
        self.name, self.across, self.down, self.table = name, sampling >> 4, sampling & 15, table
        self.width = self.height = self.columns = self.last_dc = 0
        self.coefficients = array("h")
        self.dc_codes, self.ac_codes = [], []  # type: Tuple[List[int], List[int]]


class Bits(object):
    """Reads the bits of one interval of a scan."""

    def __init__(self, data):
        # type: (bytes) -> None
        padded = bytearray(data.replace(b"\xff\0", b"\xff") + b"\0" * 4)
        # The 24 bits that start at each byte.
        self.windows = [a << 16 | b << 8 | c for a, b, c in zip(padded, padded[1:], padded[2:])]
        self.at = self.empty_blocks = 0

    def take(self, count):
        # type: (int) -> int
        at = self.at
        self.at = at + count
        return self.windows[at >> 3] >> 24 - (at & 7) - count & (1 << count) - 1

    def signed(self, count):
        # type: (int) -> int
        value = self.take(count)
        return value if 2 * value >> count else value - (1 << count) + 1

    def symbol(self, codes):
        # type: (List[int]) -> int
        at = self.at
        code = codes[self.windows[at >> 3] >> 8 - (at & 7) & 0xFFFF]
        self.at = at + (code >> 8)
        return code & 255


class Decoder(object):
    def __init__(self, data):
        # type: (bytes) -> None
        self.codes, self.steps = {}, {}  # type: Tuple[Dict[int, List[int]], Dict[int, Any]]
        self.interval, at = 0, 2
        while at + 4 <= len(data):
            marker, length = struct.unpack(">xBH", data[at : at + 4])
            if marker == END:
                break
            if marker == 0xFF:
                at += 1
                continue
            body, at = data[at + 4 : at + 2 + length], at + 2 + length
            if marker == SCAN:
                end = re.compile(b"\xff[^\x00\xd0-\xd7\xff]").search(data, at)
                start, at = at, end.start() if end else len(data)
                self.read_scan(bytearray(body), re.split(b"\xff[\xd0-\xd7]", data[start:at]))
            else:
                self.read_segment(marker, body)

    def read_segment(self, marker, body):
        # type: (int, bytes) -> None
        if marker in (BASELINE, EXTENDED, PROGRESSIVE):
            self.read_frame(body)
        elif marker == RESTART_INTERVAL:
            self.interval = struct.unpack(">H", body)[0]
        elif marker == ADOBE and body[:5] == b"Adobe" and body[11:12] != b"\1":
            raise ValueError("the colours are not YCbCr")
        rest = bytearray(body)
        while marker == QUANTISATION_TABLES and rest:
            if rest[0] >> 4:
                raise ValueError("the steps have 16 bits")
            self.steps[rest[0]] = [step for _, step in sorted(zip(ZIGZAG, rest[1:65]))]
            rest = rest[65:]
        while marker == HUFFMAN_TABLES and rest:
            lengths = [length for length in range(1, 17) for _ in range(rest[length])]
            # By the next 16 bits, the length of the code that they start with and its symbol.
            codes = self.codes[rest[0]] = []
            for length, symbol in zip(lengths, rest[17:]):
                codes += [length << 8 | symbol] * (1 << 16 - length)
            rest = rest[17 + len(lengths) :]

    def read_frame(self, body):
        # type: (bytes) -> None
        bits, self.height, self.width, count = struct.unpack(">BHHB", body[:6])
        if (bits, count) != (8, 3):
            raise ValueError("the picture is not in three colours of 8 bits")
        self.parts = [Component(*bytearray(body[at : at + 3])) for at in (6, 9, 12)]
        self.across = max(part.across for part in self.parts)
        self.down = max(part.down for part in self.parts)
        self.columns = divide_up(self.width, 8 * self.across)
        self.rows = divide_up(self.height, 8 * self.down)
        for part in self.parts:
            part.width = divide_up(self.width * part.across, self.across)
            part.height = divide_up(self.height * part.down, self.down)
            part.columns = self.columns * part.across
            part.coefficients = array("h", [0]) * (64 * part.columns * self.rows * part.down)

    def units(self, parts):
        # type: (List[Component]) -> Any
        """The groups of blocks in a scan's order. A block is a component and an offset in it."""
        if len(parts) == 1:
            part = parts[0]
            for row in range(divide_up(part.height, 8)):
                for column in range(divide_up(part.width, 8)):
                    yield [(part, 64 * (row * part.columns + column))]
            return
        blocks = [(it, y, x) for it in parts for y in range(it.down) for x in range(it.across)]
        for row in range(self.rows):
            for column in range(self.columns):
                yield [
                    (it, 64 * ((row * it.down + y) * it.columns + column * it.across + x))
                    for it, y, x in blocks
                ]

    def read_scan(self, header, intervals):
        # type: (bytearray, List[bytes]) -> None
        by_name = {part.name: part for part in self.parts}
        parts = [by_name[name] for name in header[1:-3:2]]
        for part, tables in zip(parts, header[2:-3:2]):
            part.dc_codes = self.codes.get(tables >> 4, [])
            part.ac_codes = self.codes.get(16 + (tables & 15), [])
        first, last, refines, shift = header[-3], header[-2], header[-1] >> 4, header[-1] & 15
        read_ac = refine_ac if refines else first_ac
        for number, unit in enumerate(self.units(parts)):
            if not (number % self.interval if self.interval else number):
                bits = Bits(intervals.pop(0))
                for part in parts:
                    part.last_dc = 0
            for part, start in unit:
                if not first and refines:
                    part.coefficients[start] |= bits.take(1) << shift
                elif not first:
                    part.last_dc += bits.signed(bits.symbol(part.dc_codes))
                    part.coefficients[start] = part.last_dc << shift
                if last:
                    read_ac(bits, part, start, first or 1, last, shift)

    def pixels(self):
        # type: () -> bytearray
        planes = [
            enlarge(
                samples(it, self.steps[it.table]), self.across // it.across, self.down // it.down
            )
            for it in self.parts
        ]
        differences = range(-128, 128)
        red = [91881 * it + 32768 >> 16 for it in differences]
        blue = [116130 * it + 32768 >> 16 for it in differences]
        green_by_blue = [32768 - 22554 * it for it in differences]
        green_by_red = [-46802 * it for it in differences]
        pixels, row = bytearray(), bytearray(3 * self.width)
        for rows in zip(*planes):
            three = list(zip(*rows))[: self.width]
            row[0::3] = bytearray([CLAMP[y + red[r]] for y, _, r in three])
            greens = [CLAMP[y + (green_by_blue[b] + green_by_red[r] >> 16)] for y, b, r in three]
            row[1::3] = bytearray(greens)
            row[2::3] = bytearray([CLAMP[y + blue[b]] for y, b, _ in three])
            pixels += row
        return pixels[: 3 * self.width * self.height]


def divide_up(count, size):
    # type: (int, int) -> int
    return -(-count // size)


def first_ac(bits, part, start, index, last, shift):
    # type: (Bits, Component, int, int, int, int) -> None
    """Reads a block's coefficients from `index` to `last`, without their `shift` lowest bits."""
    if bits.empty_blocks:
        bits.empty_blocks -= 1
        return
    coefficients, codes = part.coefficients, part.ac_codes
    while index <= last:
        symbol = bits.symbol(codes)
        zeros, size = symbol >> 4, symbol & 15
        if size:
            coefficients[start + ZIGZAG[index + zeros]] = bits.signed(size) << shift
        elif zeros < 15:
            bits.empty_blocks = (1 << zeros) - 1 + bits.take(zeros)
            return
        index += zeros + 1


def refine_ac(bits, part, start, index, last, shift):
    # type: (Bits, Component, int, int, int, int) -> None
    """Reads one more bit of each of those coefficients."""
    coefficients, bit = part.coefficients, 1 << shift
    while index <= last:
        zeros, value = 64, 0
        if not bits.empty_blocks:
            symbol = bits.symbol(part.ac_codes)
            if symbol & 15:
                zeros, value = symbol >> 4, bit if bits.take(1) else -bit
            elif symbol >> 4 == 15:
                zeros = 15
            else:
                bits.empty_blocks = (1 << (symbol >> 4)) + bits.take(symbol >> 4)
        while index <= last:
            at = start + ZIGZAG[index]
            index += 1
            if coefficients[at]:
                if bits.take(1):
                    coefficients[at] += bit if coefficients[at] > 0 else -bit
            elif zeros:
                zeros -= 1
            else:
                coefficients[at] = value
                break
    bits.empty_blocks = max(bits.empty_blocks - 1, 0)


def inverse_dct(line, shift):
    # type: (Any, int) -> Tuple[int, ...]
    """Transforms eight values by Loeffler's method, with constants that are scaled by 2 ** 13."""
    c0, c1, c2, c3, c4, c5, c6, c7 = line
    half = 1 << shift - 1
    if not (c1 or c2 or c3 or c4 or c5 or c6 or c7):
        return ((c0 << 13) + half >> shift,) * 8
    plus, minus = (c0 + c4 << 13) + half, (c0 - c4 << 13) + half
    outer, inner = 10703 * c2 + 4433 * c6, 4433 * c2 - 10704 * c6
    e0, e1, e2, e3 = plus + outer, minus + inner, minus - inner, plus - outer
    o0 = 11363 * c1 + 9633 * c3 + 6437 * c5 + 2260 * c7
    o1 = 9633 * c1 - 2259 * c3 - 11362 * c5 - 6436 * c7
    o2 = 6437 * c1 - 11362 * c3 + 2261 * c5 + 9633 * c7
    o3 = 2260 * c1 - 6436 * c3 + 9633 * c5 - 11363 * c7
    left = e0 + o0 >> shift, e1 + o1 >> shift, e2 + o2 >> shift, e3 + o3 >> shift
    return left + (e3 - o3 >> shift, e2 - o2 >> shift, e1 - o1 >> shift, e0 - o0 >> shift)


def samples(part, steps):
    # type: (Component, List[int]) -> List[bytearray]
    """A component's rows, at its own size."""
    rows = []  # type: List[bytearray]
    for block in range(part.columns * divide_up(part.height, 8)):
        if not block % part.columns:
            rows += [bytearray() for _ in range(8)]
        values = [a * b for a, b in zip(part.coefficients[64 * block : 64 * block + 64], steps)]
        # This adds 128 to every sample.
        values[0] += 1024
        columns = [inverse_dct(values[column::8], 11) for column in range(8)]
        for row, line in zip(rows[-8:], zip(*columns)):
            row.extend([CLAMP[value] for value in inverse_dct(line, 18)])
    return [row[: part.width] for row in rows[: part.height]]


def enlarge(rows, across, down):
    # type: (List[bytearray], int, int) -> List[bytearray]
    """Scales a component to the picture's size. Doubled samples are blended 3 to 1."""
    if (across, down) == (2, 1) and len(rows[0]) > 2:
        return [widen(row, 1, 2, 2) for row in rows]
    if (across, down) == (2, 2) and len(rows[0]) > 2:
        neighbours = zip(rows, rows[:1] + rows, rows[1:] + rows[-1:])
        pairs = ((row, other) for row, above, below in neighbours for other in (above, below))
        return [widen([3 * a + b for a, b in zip(*pair)], 8, 7, 4) for pair in pairs]
    if across > 1:
        rows = [bytearray([value for value in row for _ in range(across)]) for row in rows]
    return [row for row in rows for _ in range(down)]


def widen(row, left_bias, right_bias, shift):
    # type: (Any, int, int, int) -> bytearray
    wide = bytearray(2 * len(row))
    before, after = row[:1] + row, row[1:] + row[-1:]
    wide[0::2] = bytearray([3 * a + b + left_bias >> shift for a, b in zip(row, before)])
    wide[1::2] = bytearray([3 * a + b + right_bias >> shift for a, b in zip(row, after)])
    return wide
