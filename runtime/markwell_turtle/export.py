"""Writes what is on the canvas, in the format that `src/kinds/drawing/format.rs` describes."""

from __future__ import annotations

from .colors import to_hex
from .tk import Canvas, Item, canvases, doubts

# A little under the default limit on a collected file.
MAX_BYTES = 1_000_000
# Far outside any window.
MAX_COORDINATE = 1e9

# The places on the canvas that `circle` has moved to.
arc_points: set[tuple[float, float]] = set()


def drawing(scale: tuple[float, float]) -> bytes:
    """The last canvas that has something on it. `scale` is that of the world coordinates."""
    lines: list[str] = []
    for canvas in reversed(canvases):
        origin = centre(canvas, scale)
        shapes = [line for item in canvas._items.values() for line in item_lines(item, origin)]
        if shapes or not lines:
            view = f"view {scale[0]:.4g} {scale[1]:.4g} {origin[0]:.0f} {origin[1]:.0f}"
            lines = [f"background {to_hex(canvas['bg'])}", view, *shapes]
        if shapes:
            break
    lines += [f"doubt {name}" for name in sorted(doubts)]
    data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
    return data if len(data) <= MAX_BYTES else b"doubt size\n"


def centre(canvas: Canvas, scale: tuple[float, float]) -> tuple[float, float]:
    """The point in the middle of the window."""
    left, top, right, bottom = canvas["scrollregion"] or (0, 0, 0, 0)
    x, y = (left + right) / 2, (top + bottom) / 2
    return (0, 0) if scale == (1, 1) and max(abs(x), abs(y)) < 1 else (x, y)


def item_lines(item: Item, origin: tuple[float, float]) -> list[str]:
    options = item.options
    fill, outline, image = options.get("fill"), options.get("outline"), options.get("image")
    if not (fill or outline or image) or not item.coordinates:
        return []
    pairs = zip(item.coordinates[::2], item.coordinates[1::2])
    points = [point(pair, origin) for pair in pairs]
    path, width = " ".join(points), number(options.get("width", 1))
    if item.kind == "line":
        return [f"line {fill} {width} {path}"]
    if item.kind == "polygon":
        edge = [f"line {outline} {width} {path} {points[0]}"] if outline else []
        return ([f"fill {fill} {path}"] if fill else []) + edge
    if item.kind == "image":
        name = getattr(image, "name", "")
        return [f"text 000000 12 center picture {points[0]} [{escaped(name)}]"] if name else []
    text, style = escaped(options.get("text", "")), "-".join(item.font_words()) or "default"
    align = {"sw": "left", "se": "right"}.get(options.get("anchor", ""), "center")
    size = number(item.font_size())
    return [f"text {fill} {size} {align} {style} {points[0]} {text}"] if text.strip() else []


def point(pair: tuple[float, float], origin: tuple[float, float]) -> str:
    mark = ",arc" if pair in arc_points else ""
    return f"{number(pair[0] - origin[0])},{number(origin[1] - pair[1])}{mark}"


def number(value: float) -> str:
    bounded = max(-MAX_COORDINATE, min(MAX_COORDINATE, value))
    return f"{round(bounded, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def escaped(text: object) -> str:
    return "\\n".join(str(text).splitlines())
