"""JES's colours and text styles."""

import math

from .files import expect

MYPY = False
if MYPY:
    from typing import Any, Optional, Tuple  # noqa: F401

__all__ = (
    "Color makeColor pickAColor makeDarker makeLighter makeBrighter distance makeStyle "
    "setColorWrapAround getColorWrapAround"
).split()

SETTINGS = {"wrap": False}
# The factor by which Java darkens a colour.
SHADE = 0.7


def channel_value(value):
    # type: (float) -> int
    """Rounds a number, and clamps or wraps it to the range of a colour channel."""
    whole = value if isinstance(value, int) else int(math.floor(value + 0.5))
    return whole % 256 if SETTINGS["wrap"] else 0 if whole < 0 else 255 if whole > 255 else whole


class Color(object):
    def __init__(self, red, green=None, blue=None):
        # type: (Any, Optional[float], Optional[float]) -> None
        if isinstance(red, Color):
            red, green, blue = red.rgb
        if green is None or blue is None:
            green = blue = red
        self.rgb = (channel_value(red), channel_value(green), channel_value(blue))  # type: Tuple[int, int, int]

    def getRed(self):
        # type: () -> int
        return self.rgb[0]

    def getGreen(self):
        # type: () -> int
        return self.rgb[1]

    def getBlue(self):
        # type: () -> int
        return self.rgb[2]

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, Color) and self.rgb == other.rgb

    def __ne__(self, other):
        # type: (object) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self.rgb)

    def __add__(self, other):
        # type: (Color) -> Color
        return Color(*[a + b for a, b in zip(self.rgb, other.rgb)])

    def __sub__(self, other):
        # type: (Color) -> Color
        return Color(*[a - b for a, b in zip(self.rgb, other.rgb)])

    def __repr__(self):
        # type: () -> str
        return "color r=%d g=%d b=%d" % self.rgb


NAMED = {
    "black": Color(0),
    "white": Color(255),
    "gray": Color(128),
    "darkGray": Color(64),
    "lightGray": Color(192),
    "red": Color(255, 0, 0),
    "green": Color(0, 255, 0),
    "blue": Color(0, 0, 255),
    "yellow": Color(255, 255, 0),
    "orange": Color(255, 200, 0),
    "pink": Color(255, 175, 175),
    "magenta": Color(255, 0, 255),
    "cyan": Color(0, 255, 255),
}
BLACK, WHITE = NAMED["black"], NAMED["white"]
for _name, _color in NAMED.items():
    setattr(Color, _name, _color)
    setattr(Color, _name.replace("G", "_G").upper(), _color)


class Font(object):
    PLAIN, BOLD, ITALIC = 0, 1, 2
    SANS_SERIF, SERIF, MONOSPACED, DIALOG = "SansSerif", "Serif", "Monospaced", "Dialog"

    def __init__(self, name, emphasis, size):
        # type: (str, int, int) -> None
        self.name, self.style, self.size = name, emphasis, size

    def __repr__(self):
        # type: () -> str
        return "font %s %s %s" % (self.name, self.style, self.size)


makeColor = Color
makeStyle = Font


def pickAColor():
    # type: () -> Color
    return BLACK


def makeDarker(color):
    # type: (Color) -> Color
    expect(color, Color, "makeDarker(color)")
    return Color(*[int(channel * SHADE) for channel in color.rgb])


def makeLighter(color):
    # type: (Color) -> Color
    expect(color, Color, "makeLighter(color)")
    floor = 3 if color == BLACK else 0
    return Color(*[min(255, max(floor, int(channel / SHADE))) for channel in color.rgb])


makeBrighter = makeLighter


def distance(first, second):
    # type: (Color, Color) -> float
    expect(first, Color, "distance(c1, c2)")
    expect(second, Color, "distance(c1, c2)")
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(first.rgb, second.rgb)))


def setColorWrapAround(setting):
    # type: (int) -> None
    SETTINGS["wrap"] = bool(setting)


def getColorWrapAround():
    # type: () -> int
    return int(SETTINGS["wrap"])
