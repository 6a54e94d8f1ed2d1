"""JES's functions for pictures. Their parameters have JES's names, which programs may use."""

import random

from .awt import Font
from .colors import BLACK, WHITE, Color
from .errors import expect, fail, wrong_kind
from .java_types import Array, is_text
from .picture_class import Picture
from .pixels import Pixel, getColor, getPixel, getX, getY, setColor

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

__all__ = (
    "Picture makePicture makeEmptyPicture duplicatePicture writePictureTo copyInto randomPixels "
    "pixelsToPicture getPixels getAllPixels getWidth getHeight show openPictureTool addLine "
    "addRect addRectFilled addOval addOvalFilled addArc addArcFilled addText addTextWithStyle "
    "setAllPixelsToAColor"
).split()

MAX_SIDE = 10000


def makePicture(filename, defaultColor=WHITE):
    # type: (Any, Color) -> Picture
    return Picture(filename) if is_text(filename) else pixelsToPicture(filename, defaultColor)


def makeEmptyPicture(width, height, acolor=WHITE):
    # type: (int, int, Color) -> Picture
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        fail("makeEmptyPicture(width, height): each side must be from 1 to %d" % MAX_SIDE)
    return Picture(width, height, acolor)


def duplicatePicture(picture):
    # type: (Picture) -> Picture
    expect(picture, Picture, "duplicatePicture(picture)")
    return Picture(picture)


def writePictureTo(picture, filename):
    # type: (Picture, str) -> None
    expect(picture, Picture, "writePictureTo(picture, filename)")
    picture.writeOrFail(filename)


def getPixels(picture):
    # type: (Picture) -> Array
    expect(picture, Picture, "getPixels(picture)")
    return picture.getPixels()


getAllPixels = getPixels


def getWidth(picture):
    # type: (Picture) -> int
    try:
        return picture._canvas.width
    except AttributeError:
        wrong_kind("getWidth(picture)", "picture")


def getHeight(picture):
    # type: (Picture) -> int
    try:
        return picture._canvas.height
    except AttributeError:
        wrong_kind("getHeight(picture)", "picture")


def show(picture, title=None):
    # type: (Picture, Any) -> None
    expect(picture, Picture, "show(picture)")
    picture.show()


def openPictureTool(picture):
    # type: (Picture) -> None
    expect(picture, Picture, "openPictureTool(picture)")
    picture.explore()


def call(method, picture, acolor, *arguments):
    # type: (str, Picture, Color, *Any) -> None
    expect(picture, Picture, method)
    expect(acolor, Color, method)
    getattr(picture, method)(acolor, *arguments)


def addLine(picture, x1, y1, x2, y2, acolor=BLACK):
    # type: (Picture, int, int, int, int, Color) -> None
    call("addLine", picture, acolor, x1, y1, x2, y2)


def box_function(name):
    # type: (str) -> Callable[..., None]
    def add(picture, x, y, w, h, acolor=BLACK):
        # type: (Picture, int, int, int, int, Color) -> None
        call(name, picture, acolor, x, y, w, h)

    return add


def arc_function(name):
    # type: (str) -> Callable[..., None]
    def add(picture, x, y, w, h, start, angle, acolor=BLACK):
        # type: (Picture, int, int, int, int, int, int, Color) -> None
        call(name, picture, acolor, x, y, w, h, start, angle)

    return add


addRect, addRectFilled = box_function("addRect"), box_function("addRectFilled")
addOval, addOvalFilled = box_function("addOval"), box_function("addOvalFilled")
addArc, addArcFilled = arc_function("addArc"), arc_function("addArcFilled")


def addText(picture, x, y, string, acolor=BLACK):
    # type: (Picture, int, int, str, Color) -> None
    call("addText", picture, acolor, x, y, string)


def addTextWithStyle(picture, x, y, string, style, acolor=BLACK):
    # type: (Picture, int, int, str, Font, Color) -> None
    expect(style, Font, "addTextWithStyle")
    call("addTextWithStyle", picture, acolor, x, y, string, style)


def setAllPixelsToAColor(picture, color):
    # type: (Picture, Color) -> None
    call("setAllPixelsToAColor", picture, color)


def copyInto(smallPicture, bigPicture, startX, startY):
    # type: (Picture, Picture, int, int) -> Picture
    expect(smallPicture, Picture, "copyInto")
    expect(bigPicture, Picture, "copyInto")
    small, big = smallPicture._canvas, bigPicture._canvas
    fits = startX <= big.width - small.width and startY <= big.height - small.height
    if not (startX >= 0 and startY >= 0 and (fits or small.is_missing() or big.is_missing())):
        fail("copyInto(small, big, x, y): the picture does not fit there")
    smallPicture.copyInto(bigPicture, startX, startY)
    return bigPicture


def randomPixels(somePic, number):
    # type: (Picture, int) -> None
    pixels = getPixels(somePic)  # type: Any
    pixelsToPicture([random.choice(pixels) for _ in range(number)]).explore()


def pixelsToPicture(pixels, defaultColor=WHITE, maxX=100, maxY=100):
    # type: (Any, Color, int, int) -> Picture
    """JES ignores `maxX` and `maxY`."""
    if not (isinstance(pixels, (list, tuple, Array)) and pixels and isinstance(pixels[0], Pixel)):
        fail("makePicture(filename): the input is not a file name or a list of pixels")
    picture = Picture(max(map(getX, pixels)) + 1, max(map(getY, pixels)) + 1, defaultColor)
    for pixel in pixels:
        setColor(getPixel(picture, getX(pixel), getY(pixel)), getColor(pixel))
    return picture
