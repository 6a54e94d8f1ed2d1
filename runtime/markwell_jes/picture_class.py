"""JES's `Picture` class. Its methods take the colour first, where the functions take it last."""

from .awt import Font, levels_of, pack, unpack
from .canvas import SETTINGS, Canvas
from .channel import CHANNEL, to_native, to_unicode
from .colors import WHITE, color_of
from .errors import reject
from .files import FILES, PICTURES, file_key, getMediaPath, setMediaPath
from .java_types import (
    JavaObject,
    checked,
    getter,
    integer,
    is_text,
    java_class,
    lazy_range,
    no_overload,
    number,
    setter,
    string,
)
from .pixels import Pixel, getColor, getPixel, pixel_array, setColor
from .sizes import picture_size

MYPY = False
if MYPY:
    from typing import Any, Callable, Optional  # noqa: F401

    from .colors import Color  # noqa: F401
    from .files import Media  # noqa: F401
    from .java_types import Array  # noqa: F401

DEFAULT_SIZE = (200, 100)
# The size of a picture whose file is missing: large, so that nothing falls outside it.
UNKNOWN_SIZE = (800, 600)
LATE_TEXT_NOTE = "text was added to a picture after it was shown"


def shape(name, count, *angles):
    # type: (str, int, *int) -> Callable[..., None]
    """The method that draws a shape of `raster` from a colour and `count` numbers."""

    def add(picture, *arguments):
        # type: (Picture, *Any) -> None
        if len(arguments) != count + 1:
            reject(TypeError("a shape's method takes a colour and then %d numbers" % count))
        color, numbers = levels_of(arguments[0]), tuple(map(integer, arguments[1:]))
        picture._canvas.draw(name, color, *(numbers + angles))
        if name.endswith("arc"):
            picture._canvas.approximate("the edge of an oval or an arc")
        elif getattr(arguments[0], "_alpha", 255) != 255:
            picture._canvas.approximate("a translucent colour")

    return add


@java_class(
    lacking="getBufferedImage getImage getGraphics createGraphics getPictureFrame setPictureFrame "
    "getTransformEnclosingRect _canvas"
)
class Picture(JavaObject):
    """A program may extend it, so its own fields begin with an underscore.

    `_canvas` is lacking only in a subclass that leaves it to Jython to call this constructor.
    """

    _PictureIndexOffset = 0
    _name = _title = "None"
    _extension = "jpg"
    # The file that its events name.
    _media = None  # type: Optional[Media]
    _shown = False

    def __init__(self, *arguments):
        # type: (*Any) -> None
        if len(arguments) > 3:
            no_overload("Picture", arguments)
        elif len(arguments) != 1:
            width, height = map(integer, arguments[:2] or DEFAULT_SIZE)
            if width <= 0 or height <= 0:
                reject(ValueError("a picture's width and height must be above 0"))
            self._canvas = Canvas(width, height, levels_of((arguments[2:] + (WHITE,))[0]))
        elif is_text(arguments[0]):
            Picture.load(self, arguments[0])
        else:
            self._become(checked(arguments[0], Picture, "a file name or a picture"))

    def _become(self, other):
        # type: (Picture) -> None
        self._canvas, self._media = other._canvas.copy(), other._media
        self._name, self._title, self._extension = other._name, other._title, other._extension

    def load(self, fileName):
        # type: (str) -> bool
        title, written = self._title, FILES.written.get(file_key(string(fileName)))
        if isinstance(written, Picture):
            self._become(written)
        else:
            media = self._media = FILES.load(fileName, PICTURES)
            size = picture_size(media.data)
            if media.file and not size:
                CHANNEL.note("JES can't open %s" % media.file)
            width, height = size or UNKNOWN_SIZE
            self._canvas = Canvas(width, height, (255, 255, 255), media)
        self._name, self._extension = fileName, fileName.split(".")[-1]
        self._title = fileName if title == "None" else title
        return True

    loadImage = loadOrFail = load

    def loadPictureAndShowIt(self, fileName):
        # type: (str) -> bool
        self.load(fileName)
        self.show()
        return True

    def write(self, fileName):
        # type: (str) -> bool
        FILES.written[file_key(string(fileName))] = Picture(self)
        return True

    writeOrFail = write

    getFileName, setFileName = getter("_name"), setter("_name", string)
    getTitle, setTitle = getter("_title"), setter("_title", string)
    getExtension = getter("_extension")
    getMediaPath, setMediaPath = staticmethod(getMediaPath), staticmethod(setMediaPath)

    def getWidth(self):
        # type: () -> int
        return self._canvas.width

    def getHeight(self):
        # type: () -> int
        return self._canvas.height

    def show(self):
        # type: () -> None
        self._shown, canvas = True, self._canvas
        CHANNEL.emit_media("picture", self._media, canvas.identity(), captions=canvas.captions[:])

    repaint = explore = show

    def hide(self):
        # type: () -> None
        """Does nothing: windows are not recorded."""

    def setVisible(self, flag):
        # type: (bool) -> None
        if flag:
            self.show()

    def getPixel(self, x, y):
        # type: (int, int) -> Pixel
        if 0 <= integer(x) < self._canvas.width and 0 <= integer(y) < self._canvas.height:
            return getPixel(self, x, y)
        return Pixel(self, x, y)

    def getPixels(self):
        # type: () -> Array
        count = self._canvas.width * self._canvas.height
        step = -(-count // SETTINGS["pixels"]) if SETTINGS["pixels"] else 1
        return pixel_array(self._canvas, lazy_range(0, 3 * count, 3 * step))

    def getBasicPixel(self, x, y):
        # type: (int, int) -> int
        return pack(getColor(Picture.getPixel(self, x, y)).levels)

    def setBasicPixel(self, x, y, rgb):
        # type: (int, int, int) -> None
        setColor(Picture.getPixel(self, x, y), color_of(unpack(integer(rgb))))

    def setAllPixelsToAColor(self, color):
        # type: (Color) -> None
        self._canvas.fill(levels_of(color))
        self._media = None

    addLine = shape("line", 4)
    addRect, addRectFilled = shape("rectangle", 4), shape("filled_rectangle", 4)
    addOval, addOvalFilled = shape("arc", 4, 0, 360), shape("filled_arc", 4, 0, 360)
    addArc, addArcFilled = shape("arc", 6), shape("filled_arc", 6)

    def addText(self, acolor, x, y, text):
        # type: (Color, int, int, str) -> None
        """The text is kept as a caption, and changes no pixel."""
        self._canvas.record((levels_of(acolor), integer(x), integer(y), to_unicode(string(text))))
        self._canvas.captions.append(to_unicode(text))
        self._canvas.approximate("the pixels of a text")
        if self._shown:
            CHANNEL.note(LATE_TEXT_NOTE)

    def addTextWithStyle(self, acolor, x, y, text, style):
        # type: (Color, int, int, str, Font) -> None
        checked(style, Font, "a style")
        Picture.addText(self, acolor, x, y, text)

    def addMessage(self, message, xPos, yPos):
        # type: (str, int, int) -> None
        Picture.addText(self, WHITE, xPos, yPos, message)

    drawString = addMessage

    def copyInto(self, dest, upperLeftX, upperLeftY):
        # type: (Picture, int, int) -> None
        """Copies as much as fits."""
        x, y = corner(upperLeftX, upperLeftY)
        checked(dest, Picture, "a picture")._canvas.place(self._canvas, x, y)

    def copyPicture(self, sourcePicture):
        # type: (Picture) -> None
        self._canvas.place(checked(sourcePicture, Picture, "a picture")._canvas, 0, 0)

    def crop(self, upperLeftX, upperLeftY, width, height):
        # type: (int, int, int, int) -> Picture
        x, y = corner(upperLeftX, upperLeftY)
        width = min(integer(width), self._canvas.width - x)
        return self._derive(width, min(integer(height), self._canvas.height - y), -x, -y)

    def scale(self, xFactor, yFactor):
        # type: (float, float) -> Picture
        width, height = self._canvas.width * number(xFactor), self._canvas.height * number(yFactor)
        scaled = self._derive(int(width), int(height), 0, 0, xFactor, yFactor)
        if xFactor % 1 or yFactor % 1:
            scaled._canvas.approximate("the pixels of a scaled picture")
        return scaled

    def getPictureWithWidth(self, width):
        # type: (int) -> Picture
        return self.scale(*[integer(width) / float(self._canvas.width)] * 2)

    def getPictureWithHeight(self, height):
        # type: (int) -> Picture
        return self.scale(*[integer(height) / float(self._canvas.height)] * 2)

    def _derive(self, width, height, *position):
        # type: (int, int, *float) -> Picture
        result = Picture(width, height)
        result._canvas.place(self._canvas, *position)
        result._media = self._media
        return result

    def __repr__(self):
        # type: () -> str
        name, canvas = to_native(to_unicode(self._name)), self._canvas
        return "Picture, filename %s height %d width %d" % (name, canvas.height, canvas.width)


def corner(x, y):
    # type: (int, int) -> Any
    if integer(x) < 0 or integer(y) < 0:
        reject(IndexError("(%s, %s) is outside the picture" % (x, y)))
    return integer(x), integer(y)
