"""Draws shapes on a canvas's pixels. Rectangles and thin lines are Java's to the pixel."""

from math import atan2, ceil, cos, degrees, floor, hypot, radians, sin, sqrt

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def span(canvas, color, y, left, right):
    # type: (Any, Any, int, int, int) -> None
    """Paints one row from `left` up to, and not including, `right`."""
    left, right = max(left, 0), min(right, canvas.width)
    if left < right and 0 <= y < canvas.height:
        at = 3 * (y * canvas.width + left)
        canvas.data[at : at + 3 * (right - left)] = bytearray(color) * (right - left)


def rows(canvas, top, bottom):
    # type: (Any, float, float) -> Any
    return range(max(int(top), 0), min(int(bottom), canvas.height))


def filled_rectangle(canvas, color, x, y, width, height):
    # type: (Any, Any, int, int, int, int) -> None
    for row in rows(canvas, y, y + height):
        span(canvas, color, row, x, x + width)


def rectangle(canvas, color, x, y, width, height):
    # type: (Any, Any, int, int, int, int) -> None
    """An outline covers one more column and row than a filled rectangle."""
    if width >= 0 and height >= 0:
        for row in (y, y + height):
            span(canvas, color, row, x, x + width + 1)
        for column in (x, x + width):
            filled_rectangle(canvas, color, column, y, 1, height)


def line(canvas, color, x1, y1, x2, y2):
    # type: (Any, Any, int, int, int, int) -> None
    """One pixel for each step along the longer axis. A tie goes towards the line's end."""
    data, width, height, color = canvas.data, canvas.width, canvas.height, bytearray(color)
    steep = abs(y2 - y1) > abs(x2 - x1)
    start, end, side, other_side = (y1, y2, x1, x2) if steep else (x1, x2, y1, y2)
    length, rise = abs(end - start) or 1, abs(other_side - side)
    sign = 1 if other_side > side else -1
    last = min(max(start, end), (height if steep else width) - 1)
    for along in range(max(min(start, end), 0), last + 1):
        across = side + sign * ((abs(along - start) * rise + length // 2) // length)
        x, y = (across, along) if steep else (along, across)
        if 0 <= x < width and 0 <= y < height:
            at = 3 * (y * width + x)
            data[at : at + 3] = color


def wide_line(canvas, color, x1, y1, x2, y2, width):
    # type: (Any, Any, int, int, int, int, int) -> None
    """A line with square ends, each of which is half its width beyond the end point."""
    length = hypot(x2 - x1, y2 - y1)
    dx, dy = ((x2 - x1) / length, (y2 - y1) / length) if length else (1, 0)
    dx, dy = dx * width / 2.0, dy * width / 2.0
    corners = [(x1 - dx - dy, y1 - dy + dx), (x1 - dx + dy, y1 - dy - dx)]
    corners += [(x2 + dx + dy, y2 + dy - dx), (x2 + dx - dy, y2 + dy + dx)]
    for row in rows(canvas, min(y1, y2) - width, max(y1, y2) + width + 1):
        # Java moves the line by a quarter of a pixel, and samples each pixel's centre.
        y = row + 0.25
        edges = zip(corners, corners[1:] + corners[:1])
        xs = [a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in edges if (b <= y) != (d <= y)]
        if xs:
            span(canvas, color, row, int(ceil(min(xs) - 0.25)), int(ceil(max(xs) - 0.25)))


def filled_arc(canvas, color, x, y, width, height, start, angle):
    # type: (Any, Any, int, int, int, int, int, int) -> None
    """Angles are in degrees, anticlockwise from the right, as if the oval were a circle."""
    if width <= 0 or height <= 0 or not angle:
        return
    start, angle = min(start, start + angle), abs(angle)
    radius, centre = width / 2.0, x + width / 2.0
    for row in rows(canvas, y, y + height):
        up = 1 - 2.0 * (row - y) / height
        half = radius * sqrt(1 - up * up)
        left, right = int(ceil(centre - half)), int(ceil(centre + half))
        if angle >= 360:
            span(canvas, color, row, left, right)
            continue
        for column in range(max(left, 0), min(right, canvas.width)):
            if (degrees(atan2(up, (column - centre) / radius)) - start) % 360 <= angle:
                span(canvas, color, row, column, column + 1)


def arc(canvas, color, x, y, width, height, start, angle):
    # type: (Any, Any, int, int, int, int, int, int) -> None
    if width < 0 or height < 0 or not angle:
        return
    angle = max(-360, min(angle, 360))
    steps = min(abs(angle) * (width + height) // 360 + 4, 4000)
    turns = [radians(start + angle * step / float(steps)) for step in range(steps + 1)]
    xs = [int(floor(x + width * (1 + cos(turn)) / 2 + 0.5)) for turn in turns]
    ys = [int(floor(y + height * (1 - sin(turn)) / 2 + 0.5)) for turn in turns]
    for step in range(steps):
        line(canvas, color, xs[step], ys[step], xs[step + 1], ys[step + 1])


def paste(canvas, source, x, y, x_factor=1, y_factor=1):
    # type: (Any, Any, int, int, float, float) -> None
    """Copies another canvas, scaled by taking the nearest pixel, with its corner at (x, y)."""
    pixels, stride = source.pixels(), 3 * source.width
    left, right = max(x, 0), min(x + int(source.width * x_factor), canvas.width)
    if left >= right:
        return
    starts = [3 * int((column - x + 0.5) / x_factor) for column in range(left, right)]
    scaled = [start + level for start in starts for level in (0, 1, 2)] if x_factor != 1 else None
    for row in rows(canvas, y, y + source.height * y_factor):
        start = int((row - y + 0.5) / y_factor) * stride
        part = pixels[start : start + stride]
        part = (
            bytearray([part[at] for at in scaled]) if scaled else part[starts[0] : starts[-1] + 3]
        )
        at = 3 * (row * canvas.width + left)
        canvas.data[at : at + len(part)] = part
