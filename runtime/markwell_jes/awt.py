"""Java's own colours and fonts. The methods of JES's classes return these colours, not JES's."""

from .errors import reject
from .java_types import PartialObject, checked, getter, integer, java_class

MYPY = False
if MYPY:
    from typing import Any, Tuple  # noqa: F401

# The factor by which Java darkens a colour, and the least level that brightening can raise.
SHADE, DIMMEST = 0.7, 3
DARKER = [int(level * SHADE) for level in range(256)]
BRIGHTER = [level and min(255, int(max(level, DIMMEST) / SHADE)) for level in range(256)]
NAMED_LEVELS = {
    "black": (0, 0, 0),
    "white": (255, 255, 255),
    "gray": (128, 128, 128),
    "darkGray": (64, 64, 64),
    "lightGray": (192, 192, 192),
    "red": (255, 0, 0),
    "green": (0, 255, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "orange": (255, 200, 0),
    "pink": (255, 175, 175),
    "magenta": (255, 0, 255),
    "cyan": (0, 255, 255),
}


def pack(levels):
    # type: (Any) -> int
    """Java's integer for an opaque colour, which is negative."""
    red, green, blue = levels
    return int((red << 16 | green << 8 | blue) - (1 << 24))


def unpack(packed):
    # type: (int) -> Tuple[int, int, int]
    return int(packed >> 16 & 255), int(packed >> 8 & 255), int(packed & 255)


def darkened(levels):
    # type: (Any) -> Tuple[int, int, int]
    red, green, blue = levels
    return DARKER[red], DARKER[green], DARKER[blue]


def brightened(levels):
    # type: (Any) -> Tuple[int, int, int]
    red, green, blue = levels
    return (BRIGHTER[red], BRIGHTER[green], BRIGHTER[blue]) if any(levels) else (DIMMEST,) * 3


class Levels(object):
    """What Java's colours and JES's have in common."""

    __slots__ = ("__dict__", "levels")
    if MYPY:
        levels = (0, 0, 0)  # type: Any

    def getRed(self):
        # type: () -> Any
        return self.levels[0]

    def getGreen(self):
        # type: () -> Any
        return self.levels[1]

    def getBlue(self):
        # type: () -> Any
        return self.levels[2]

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, Levels) and self.levels == other.levels

    def __ne__(self, other):
        # type: (object) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self.levels)


def levels_of(color):
    # type: (Any) -> Any
    """A method's argument, which may be either kind of colour."""
    return checked(color, Levels, "a colour").levels


class Constant(object):
    """`Color.red` is a colour, but the `red` of one colour is its level."""

    def __init__(self, name):
        # type: (str) -> None
        self.name = name

    def __get__(self, color, kind):
        # type: (Any, Any) -> Any
        if color is not None and self.name in ("red", "green", "blue"):
            return getattr(color, "get" + self.name.title())()
        return kind(*NAMED_LEVELS[self.name])


class JavaColor(Levels, PartialObject):
    def __init__(self, *levels):
        # type: (*Any) -> None
        if len(levels) == 1:
            levels = unpack(integer(levels[0]))
        elif any(isinstance(level, float) for level in levels):
            levels = tuple(int(level * 255 + 0.5) for level in levels)
        if len(levels) not in (3, 4) or not all(0 <= integer(level) <= 255 for level in levels):
            reject(
                ValueError("java.awt.Color needs three levels from 0 to 255, or from 0.0 to 1.0")
            )
        self.levels, self._alpha = levels[:3], (levels + (255,))[3]

    getAlpha = getter("_alpha")

    def getRGB(self):
        # type: () -> int
        return pack(self.levels)

    def darker(self):
        # type: () -> JavaColor
        return JavaColor(*darkened(self.levels))

    def brighter(self):
        # type: () -> JavaColor
        return JavaColor(*brightened(self.levels))

    def __repr__(self):
        # type: () -> str
        return "java.awt.Color[r=%d,g=%d,b=%d]" % self.levels


for _name, _levels in NAMED_LEVELS.items():
    setattr(JavaColor, _name, Constant(_name))
    setattr(JavaColor, _name.replace("G", "_G").upper(), JavaColor(*_levels))


@java_class()
class Font(PartialObject):
    PLAIN, BOLD, ITALIC = 0, 1, 2
    SANS_SERIF, SERIF, MONOSPACED, DIALOG = "SansSerif", "Serif", "Monospaced", "Dialog"

    def __init__(self, name, style, size):
        # type: (str, int, int) -> None
        self._name, self._style, self._size = name, integer(style), integer(size)

    getName, getStyle, getSize = getter("_name"), getter("_style"), getter("_size")

    def __repr__(self):
        # type: () -> str
        return "font %s %s %s" % (self._name, self._style, self._size)
