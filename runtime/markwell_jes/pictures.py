"""JES's pictures. Nothing is rendered: a picture keeps its pixels and a list of what was drawn."""

import copy
import random

from .channel import CHANNEL, to_unicode
from .colors import BLACK, WHITE, Color, Font, channel_value
from .files import FILES, PICTURES, JavaObject, expect, fail, file_key, fingerprint, getter, is_text
from .formats import picture_pixels, picture_size

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple  # noqa: F401

    from .files import Media  # noqa: F401

__all__ = (
    "Picture Pixel makePicture makeEmptyPicture duplicatePicture writePictureTo copyInto "
    "randomPixels pixelsToPicture"
).split()

# The size of a picture whose file is missing: large, so that nothing falls outside it.
UNKNOWN_SIZE = (800, 600)
MAX_SIDE = 10000
LATE_TEXT_NOTE = "text was added to a picture after it was shown"
UNDECODED_NOTE = "the pixels of %s can't be decoded, and read as white"
SETTINGS = {"pixels": 0}
DECODED = {}  # type: Dict[str, Optional[bytearray]]
# By name, the number of coordinates that each shape takes before its colour.
SHAPES = {"addLine": 4, "addRect": 4, "addOval": 4, "addArc": 6}
SHAPES.update({"addRectFilled": 4, "addOvalFilled": 4, "addArcFilled": 6})


class Picture(JavaObject):
    def __init__(self, width, height, color=WHITE, media=None):
        # type: (int, int, Color, Optional[Media]) -> None
        self.width, self.height, self.color, self.media = width, height, color, media
        self.captions = []  # type: List[str]
        self.drawn = []  # type: List[str]
        self.pixels = None  # type: Optional[bytearray]
        self.edited = self.shown = False

    def channels(self):
        # type: () -> bytearray
        """The pixels, decoded on first use: most programs never look at them."""
        if self.pixels is None:
            decoded = None
            if self.media and self.media.file:
                if self.media.file not in DECODED:
                    DECODED[self.media.file] = picture_pixels(self.media.data)
                decoded = DECODED[self.media.file]
                if not decoded:
                    CHANNEL.note(UNDECODED_NOTE % self.media.file)
            self.pixels = bytearray(decoded or bytearray(self.color.rgb) * self.width * self.height)
        return self.pixels

    def identity(self):
        # type: () -> str
        base = self.media.identity if self.media else repr((self.width, self.height, self.color))
        edits = fingerprint(bytes(self.channels())) if self.edited else ""
        return fingerprint(base + edits + "".join(self.drawn))

    def show(self, title=None):
        # type: (Any) -> None
        self.shown = True
        CHANNEL.emit_media("picture", self.media, self.identity(), captions=list(self.captions))

    repaint = explore = show

    def hide(self, *_):
        # type: (*Any) -> None
        """Does nothing: windows and their titles are not recorded."""

    close = setTitle = setVisible = hide

    def draw(self, what, numbers, color):
        # type: (str, Tuple[Any, ...], Color) -> None
        expect(color, Color, what)
        self.drawn.append(fingerprint(what + repr(([int(n + 0) for n in numbers], color))))

    def addText(self, x, y, text, color=BLACK):
        # type: (int, int, str, Color) -> None
        if not is_text(text):
            raise TypeError("addText(picture, x, y, text): the text is not a string")
        self.draw("addText", (x, y), color)
        self.drawn.append(fingerprint(text))
        self.captions.append(to_unicode(text))
        if self.shown:
            CHANNEL.note(LATE_TEXT_NOTE)

    def addTextWithStyle(self, x, y, text, style, color=BLACK):
        # type: (int, int, str, Font, Color) -> None
        expect(style, Font, "addTextWithStyle")
        self.addText(x, y, text, color)

    def setAllPixelsToAColor(self, color):
        # type: (Color) -> None
        expect(color, Color, "setAllPixelsToAColor")
        self.color, self.media, self.pixels, self.edited = color, None, None, False
        self.captions, self.drawn = [], []

    getWidth, getHeight = getter("width"), getter("height")

    def getPixel(self, x, y):
        # type: (int, int) -> Pixel
        if not (0 <= x < self.width and 0 <= y < self.height):
            if not self.is_missing():
                fail("getPixel(picture, x, y): (%s, %s) is outside the picture" % (x, y))
            x = y = 0
        return Pixel(self, 3 * (int(y) * self.width + int(x)))

    def getPixels(self):
        # type: () -> List[Pixel]
        count = self.width * self.height
        step = -(-count // SETTINGS["pixels"]) if SETTINGS["pixels"] else 1
        return [Pixel(self, at) for at in range(0, 3 * count, 3 * step)]

    getPixelAt, getAllPixels = getPixel, getPixels

    def is_missing(self):
        # type: () -> bool
        return bool(self.media and not self.media.file)

    def __repr__(self):
        # type: () -> str
        name = self.media.name if self.media else None
        return "Picture, filename %s height %d width %d" % (name, self.height, self.width)


def shape(name, count):
    # type: (str, int) -> Callable[..., None]
    def add(picture, *arguments, **named):
        # type: (Picture, *Any, **Color) -> None
        if len(arguments) - count not in (0, 1):
            raise TypeError("%s() takes a picture, %d numbers and a colour" % (name, count))
        colors = list(arguments[count:]) + list(named.values()) + [BLACK]
        picture.draw(name, arguments[:count], colors[0])

    return add


def channel(offset):
    # type: (int) -> Tuple[Callable[[Pixel], int], Callable[[Pixel, float], None]]
    def read(pixel):
        # type: (Pixel) -> int
        return pixel.channels[pixel.at + offset]

    def write(pixel, value):
        # type: (Pixel, float) -> None
        pixel.channels[pixel.at + offset] = channel_value(value)
        pixel.picture.edited = True

    return read, write


class Pixel(JavaObject):
    """A live view of one pixel of a picture."""

    __slots__ = ("at", "channels", "picture")

    def __init__(self, picture, at):
        # type: (Picture, int) -> None
        self.picture, self.channels, self.at = picture, picture.channels(), at

    getRed, setRed = channel(0)
    getGreen, setGreen = channel(1)
    getBlue, setBlue = channel(2)

    def getColor(self):
        # type: () -> Color
        return Color(*self.channels[self.at : self.at + 3])

    def setColor(self, color):
        # type: (Color) -> None
        expect(color, Color, "setColor(pixel, color)")
        self.channels[self.at : self.at + 3] = bytearray(color.rgb)
        self.picture.edited = True

    def getX(self):
        # type: () -> int
        return self.at // 3 % self.picture.width

    def getY(self):
        # type: () -> int
        return self.at // 3 // self.picture.width

    def __repr__(self):
        # type: () -> str
        return "Pixel red=%d green=%d blue=%d" % self.getColor().rgb


for _name, _count in SHAPES.items():
    setattr(Picture, _name, shape(_name, _count))

# The methods that JES also offers as functions.
METHODS = {
    Picture: list(SHAPES)
    + "show repaint addText addTextWithStyle setAllPixelsToAColor getWidth getHeight".split()
    + "getPixel getPixelAt getPixels getAllPixels".split(),
    Pixel: "getRed getGreen getBlue setRed setGreen setBlue getColor setColor getX getY".split(),
}


def makePicture(path):
    # type: (Any) -> Picture
    if not is_text(path):
        return pixelsToPicture(path)
    written = FILES.written.get(file_key(path))
    if isinstance(written, Picture):
        return duplicatePicture(written)
    media = FILES.load(path, PICTURES)
    size = picture_size(media.data)
    if media.file and not size:
        CHANNEL.note("JES can't open %s" % media.file)
    width, height = size or UNKNOWN_SIZE
    return Picture(width, height, WHITE, media)


def makeEmptyPicture(width, height, color=WHITE):
    # type: (int, int, Color) -> Picture
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        fail("makeEmptyPicture(width, height): each side must be from 1 to %d" % MAX_SIDE)
    expect(color, Color, "makeEmptyPicture(width, height, color)")
    return Picture(int(width), int(height), color)


def duplicatePicture(picture):
    # type: (Picture) -> Picture
    expect(picture, Picture, "duplicatePicture(picture)")
    duplicate = copy.copy(picture)
    duplicate.captions, duplicate.drawn = list(picture.captions), list(picture.drawn)
    duplicate.shown = False
    duplicate.pixels = picture.pixels and bytearray(picture.pixels)
    return duplicate


def writePictureTo(picture, path):
    # type: (Picture, str) -> None
    FILES.written[file_key(path)] = duplicatePicture(picture)


def copyInto(small, big, x, y):
    # type: (Picture, Picture, int, int) -> Picture
    expect(small, Picture, "copyInto")
    expect(big, Picture, "copyInto")
    fits = 0 <= x <= big.width - small.width and 0 <= y <= big.height - small.height
    if not (fits or small.is_missing() or big.is_missing()):
        fail("copyInto(small, big, x, y): the picture does not fit there")
    if fits and not SETTINGS["pixels"]:
        stride = 3 * small.width
        for row in range(small.height):
            at = 3 * ((y + row) * big.width + x)
            big.channels()[at : at + stride] = small.channels()[row * stride : (row + 1) * stride]
    big.draw("copyInto " + small.identity(), (x, y), BLACK)
    big.captions.extend(small.captions)
    return big


def randomPixels(picture, count):
    # type: (Picture, int) -> Picture
    return pixelsToPicture(random.sample(picture.getPixels(), count))


def pixelsToPicture(pixels):
    # type: (List[Pixel]) -> Picture
    if not isinstance(pixels, (list, tuple)):
        fail("makePicture(filename): the input is not a file name")
    picture = Picture(max(p.getX() for p in pixels) + 1, max(p.getY() for p in pixels) + 1)
    for pixel in pixels:
        picture.getPixel(pixel.getX(), pixel.getY()).setColor(pixel.getColor())
    return picture
