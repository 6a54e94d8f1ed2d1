"""JES's colours and text styles."""

from math import floor, sqrt

from .awt import NAMED_LEVELS, Font, JavaColor, Levels, brightened, darkened, levels_of
from .channel import CHANNEL
from .errors import expect, wrong_kind
from .java_types import number

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

__all__ = (
    "Color makeColor pickAColor makeDarker makeLighter makeBrighter distance makeStyle "
    "setColorWrapAround getColorWrapAround"
).split()

SETTINGS = {"wrap": False}
# Calling a class is twice as slow as this and setting its fields.
new = object.__new__


def level(value):
    # type: (Any) -> int
    """Rounds a number, and clamps or wraps it to the range of a colour's level."""
    if value.__class__ is float and 0.0 <= value <= 255.0:
        return int(value + 0.5)
    if value.__class__ is not int:
        value = int(floor(number(value) + 0.5))
    return value % 256 if SETTINGS["wrap"] else 0 if value < 0 else 255 if value > 255 else value


class Color(Levels):
    __slots__ = ()

    def __init__(self, r, g=None, b=None):
        # type: (Any, Any, Any) -> None
        if b is not None:
            self.levels = level(r), level(g), level(b)
        else:
            self.levels = r.levels if isinstance(r, Levels) else (level(r),) * 3

    @property
    def color(self):
        # type: () -> JavaColor
        return JavaColor(*self.levels)

    def setRGB(self, r, g, b):
        # type: (float, float, float) -> None
        if any(self is named for named in NAMED.values()):
            CHANNEL.needs_restart = True
        self.levels = level(r), level(g), level(b)

    def distance(self, othercolor):
        # type: (Any) -> float
        return distance(self, othercolor if isinstance(othercolor, Color) else like(othercolor))

    def makeDarker(self):
        # type: () -> JavaColor
        return self.color.darker()

    def makeLighter(self):
        # type: () -> JavaColor
        return self.color.brighter()

    def __add__(self, other):
        # type: (Any) -> Color
        return Color(*[a + b for a, b in zip(self.levels, like(other).levels)])

    def __sub__(self, other):
        # type: (Any) -> Color
        return Color(*[a - b for a, b in zip(self.levels, like(other).levels)])

    def __str__(self):
        # type: () -> str
        return "color r=%d g=%d b=%d" % self.levels

    def __repr__(self):
        # type: () -> str
        return "Color(%d, %d, %d)" % self.levels


def color_of(levels):
    # type: (Any) -> Color
    """A colour from three levels that are known to be in range."""
    color = new(Color)
    color.levels = levels
    return color


def like(source):
    # type: (Any) -> Color
    """The colour of anything that has levels, such as a pixel."""
    if not hasattr(source, "getRed"):
        levels_of(source)
    return makeColor(source.getRed(), source.getGreen(), source.getBlue())


NAMED = {name: Color(*levels) for name, levels in NAMED_LEVELS.items()}
BLACK, WHITE = NAMED["black"], NAMED["white"]


def makeColor(red, green=None, blue=None):
    # type: (Any, Any, Any) -> Color
    # The last test holds only if all three are from 0 to 255.
    if red.__class__ is green.__class__ is blue.__class__ is int and not (red | green | blue) >> 8:
        color = new(Color)
        color.levels = red, green, blue
        return color
    return Color(red) if blue is None else color_of((level(red), level(green), level(blue)))


def makeStyle(fontName, emph, size):
    # type: (str, int, int) -> Font
    return Font(fontName, emph, size)


def pickAColor():
    # type: () -> Color
    return Color(BLACK)


def makeDarker(color):
    # type: (Color) -> Color
    expect(color, Color, "makeDarker(color)")
    return color_of(darkened(color.levels))


def makeLighter(color):
    # type: (Color) -> Color
    expect(color, Color, "makeLighter(color)")
    return color_of(brightened(color.levels))


makeBrighter = makeLighter


def distance(c1, c2):
    # type: (Color, Color) -> float
    if not (c1.__class__ is c2.__class__ is Color or isinstance(c1, Color) & isinstance(c2, Color)):
        wrong_kind("distance(c1, c2)", "color")
    (r1, g1, b1), (r2, g2, b2) = c1.levels, c2.levels
    return sqrt((r1 - r2) * (r1 - r2) + (g1 - g2) * (g1 - g2) + (b1 - b2) * (b1 - b2))


def setColorWrapAround(setting):
    # type: (int) -> None
    SETTINGS["wrap"] = bool(setting)


def getColorWrapAround():
    # type: () -> bool
    return SETTINGS["wrap"]
