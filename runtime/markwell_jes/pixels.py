"""JES's pixels. A program calls these functions millions of times, so each avoids further calls."""

from .awt import JavaColor, levels_of, pack, unpack
from .colors import (
    Color,
    color_of,
    distance,
    getColorWrapAround,
    level,
    like,
    new,
    setColorWrapAround,
)
from .errors import fail, reject, wrong_kind
from .java_types import Array, JavaObject, checked, integer, java_class, no_overload

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator  # noqa: F401

__all__ = (
    "Pixel getPixel getPixelAt getRed getGreen getBlue setRed setGreen setBlue getColor setColor "
    "getX getY"
).split()

# The place of the last pixel that was used, by which the timer sees progress.
cursor = 0


def level_reader(name, offset):
    # type: (str, int) -> Callable[[Any], Any]
    def read(pixel):
        # type: (Any) -> Any
        global cursor
        try:
            at = cursor = pixel.at
            return pixel.data[at + offset]
        except AttributeError:
            wrong_kind(name + "(pixel)", "pixel")

    read.__name__ = name
    return read


def level_writer(name, offset):
    # type: (str, int) -> Callable[[Any, Any], None]
    def write(pixel, value):
        # type: (Any, Any) -> None
        global cursor
        if value.__class__ is int:
            if value < 0 or value > 255:
                value = level(value)
        elif value.__class__ is float and 0.0 <= value <= 255.0:
            value = int(value + 0.5)
        else:
            value = level(value)
        try:
            at = cursor = pixel.at
            pixel.data[at + offset] = value
            pixel.canvas.edited = True
        except AttributeError:
            wrong_kind(name + "(pixel, value)", "pixel")

    write.__name__ = name
    return write


getRed, setRed = level_reader("getRed", 0), level_writer("setRed", 0)
getGreen, setGreen = level_reader("getGreen", 1), level_writer("setGreen", 1)
getBlue, setBlue = level_reader("getBlue", 2), level_writer("setBlue", 2)


def getColor(pixel):
    # type: (Any) -> Color
    global cursor
    try:
        data, at = pixel.data, pixel.at
    except AttributeError:
        wrong_kind("getColor(pixel)", "pixel")
    cursor = at
    color = new(Color)
    color.levels = data[at], data[at + 1], data[at + 2]
    return color


def setColor(pixel, color):
    # type: (Any, Color) -> None
    global cursor
    if color.__class__ is not Color and not isinstance(color, Color):
        wrong_kind("setColor(pixel, color)", "color")
    try:
        data, at = pixel.data, pixel.at
    except AttributeError:
        wrong_kind("setColor(pixel, color)", "pixel")
    cursor = at
    data[at], data[at + 1], data[at + 2] = color.levels
    pixel.canvas.edited = True


def getX(pixel):
    # type: (Any) -> Any
    global cursor
    try:
        cursor = pixel.at
        return cursor // 3 % pixel.canvas.width
    except AttributeError:
        wrong_kind("getX(pixel)", "pixel")


def getY(pixel):
    # type: (Any) -> Any
    global cursor
    try:
        cursor = pixel.at
        return cursor // 3 // pixel.canvas.width
    except AttributeError:
        wrong_kind("getY(pixel)", "pixel")


def getPixel(picture, x, y):
    # type: (Any, Any, Any) -> Pixel
    global cursor
    try:
        canvas = picture._canvas
    except AttributeError:
        wrong_kind("getPixel(picture, x, y)", "picture")
    width = canvas.width
    if not (x.__class__ is y.__class__ is int and 0 <= x < width and 0 <= y < canvas.height):
        x, y = integer(x), integer(y)
        if not (0 <= x < width and 0 <= y < canvas.height):
            if not canvas.is_missing():
                fail("getPixel(picture, x, y): (%s, %s) is outside the picture" % (x, y))
            x = y = 0
    pixel = new(Pixel)
    pixel.data = canvas.data if canvas.is_read else canvas.read()
    pixel.at = cursor = 3 * (y * width + x)
    pixel.canvas = canvas
    return pixel


getPixelAt = getPixel


def pixel_array(canvas, places):
    # type: (Any, Any) -> Array
    data = canvas.read()

    def one(at):
        # type: (int) -> Pixel
        pixel = new(Pixel)
        pixel.data, pixel.at, pixel.canvas = data, at, canvas
        return pixel

    def each(places):
        # type: (Any) -> Iterator[Pixel]
        for at in places:
            pixel = new(Pixel)
            pixel.data, pixel.at, pixel.canvas = data, at, canvas
            yield pixel

    return Array(places, one, each)


class AlsoStatic(object):
    """A method whose name a static method has too, such as `Pixel.getRed(packed)`."""

    def __init__(self, method, static):
        # type: (Any, Any) -> None
        self.method, self.static = method, static

    def __get__(self, pixel, kind):
        # type: (Any, type) -> Any
        return self.static if pixel is None else self.method.__get__(pixel, kind)


def level_method(read, offset):
    # type: (Any, int) -> AlsoStatic
    return AlsoStatic(read, lambda it: read(it) if isinstance(it, Pixel) else unpack(it)[offset])


def color_distance(first, second):
    # type: (Any, Any) -> float
    return distance(like(first), like(second))


@java_class(lacking="setAlpha")
class Pixel(JavaObject):
    """A live view of one pixel of a picture."""

    __slots__ = ("at", "canvas", "data")

    def __init__(self, picture, x, y):
        # type: (Any, int, int) -> None
        canvas = getattr(picture, "_canvas", None)
        if canvas and not (0 <= integer(x) < canvas.width and 0 <= integer(y) < canvas.height):
            if not canvas.is_missing():
                reject(IndexError("(%s, %s) is outside the picture" % (x, y)))
        pixel = getPixel(picture, x, y)  # type: Any
        self.data, self.at, self.canvas = pixel.data, pixel.at, pixel.canvas

    getX, getY = getX, getY
    getRed, getGreen = level_method(getRed, 0), level_method(getGreen, 1)
    getBlue = level_method(getBlue, 2)
    setRed, setGreen, setBlue = setRed, setGreen, setBlue
    colorDistance = AlsoStatic(color_distance, color_distance)
    correctLevel = staticmethod(level)
    getWrapLevels = staticmethod(getColorWrapAround)
    setWrapLevels = staticmethod(setColorWrapAround)

    def getAlpha(self):
        # type: () -> int
        return 255

    def getAverage(self):
        # type: () -> float
        return sum(getColor(self).levels) / 3.0

    def getColor(self):
        # type: () -> JavaColor
        color = new(JavaColor)
        color.levels, color._alpha = getColor(self).levels, 255
        return color

    def setColor(self, *color):
        # type: (*Any) -> None
        if len(color) not in (1, 4):
            no_overload("setColor", color)
        setColor(self, color_of(levels_of(color[0] if len(color) == 1 else JavaColor(*color))))

    def setColorFrom(self, otherPixel):
        # type: (Pixel) -> None
        setColor(self, getColor(checked(otherPixel, Pixel, "a pixel")))

    def updatePicture(self, alpha, red, green, blue):
        # type: (int, int, int, int) -> None
        setColor(self, color_of(unpack(pack([integer(it) for it in (red, green, blue)]))))

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, Pixel) and self.data is other.data and self.at == other.at

    def __ne__(self, other):
        # type: (object) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self.at)

    def __repr__(self):
        # type: () -> str
        return "Pixel red=%d green=%d blue=%d" % getColor(self).levels
