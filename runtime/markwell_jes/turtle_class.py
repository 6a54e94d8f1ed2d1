"""JES's `Turtle` and `World` classes. Programs extend them, so fields begin with an underscore."""

import math

from .awt import JavaColor, levels_of
from .channel import CHANNEL
from .errors import reject
from .files import fingerprint
from .java_types import (
    JavaObject,
    PartialObject,
    checked,
    getter,
    integer,
    java_class,
    no_overload,
    number,
    setter,
    string,
)
from .picture_class import Picture

MYPY = False
if MYPY:
    from typing import Any, List  # noqa: F401

DEFAULT_SIZE = (640, 480)
# Turtles get these colours in turn.
BODY_COLORS = ((0, 255, 0), (0, 255, 255), (204, 0, 204), (128, 128, 128))
SETTINGS = {"turtles": 0}


def java_color(color):
    # type: (Any) -> JavaColor
    return JavaColor(*levels_of(color))


def nearest(value):
    # type: (float) -> int
    return int(math.floor(value + 0.5))


@java_class()
class World(PartialObject):
    """Its turtles' lines are drawn over its picture, and change none of that picture's pixels."""

    def __init__(self, *arguments):
        # type: (*Any) -> None
        if len(arguments) > 2:
            no_overload("World", arguments)
        self._size = tuple(map(integer, arguments)) if len(arguments) == 2 else DEFAULT_SIZE
        self._picture = Picture(*self._size)
        self._lines = Picture(*self._size)._canvas
        self._turtles = []  # type: List[Turtle]
        if len(arguments) != 1 or arguments[0]:
            World.repaint(self)

    def repaint(self):
        # type: () -> None
        canvas = self._picture._canvas
        identity = fingerprint(canvas.identity() + self._lines.identity())
        CHANNEL.emit_media("picture", self._picture._media, identity, captions=canvas.captions[:])

    showFrame = show = repaint

    def hideFrame(self):
        # type: () -> None
        """Does nothing: only the program's own calls to `repaint` are recorded."""

    modelChanged = hideFrame
    setAutoRepaint = setter("_auto_repaint", bool)
    getPicture = getter("_picture")
    setPicture = setter("_picture", lambda it: checked(it, Picture, "a picture"))

    def clearBackground(self):
        # type: () -> None
        self._picture = Picture(*self._size)

    def getBackground(self):
        # type: () -> JavaColor
        return JavaColor(255, 255, 255)

    def getWidth(self):
        # type: () -> int
        return self._size[0]

    def getHeight(self):
        # type: () -> int
        return self._size[1]

    def getTurtleList(self):
        # type: () -> List[Turtle]
        return JavaList(self._turtles)

    def getLastTurtle(self):
        # type: () -> Turtle
        return self._turtles[-1]

    def addModel(self, model):
        # type: (Turtle) -> None
        self._turtles.append(model)

    def containsTurtle(self, turtle):
        # type: (Turtle) -> bool
        return turtle in self._turtles

    def remove(self, model):
        # type: (Turtle) -> None
        self._turtles = [turtle for turtle in self._turtles if turtle is not model]

    def __repr__(self):
        # type: () -> str
        return "A %d by %d world with %d turtles in it." % (self._size + (len(self._turtles),))


class JavaList(list, PartialObject):
    size, get = list.__len__, list.__getitem__


@java_class(lacking="getPen setPen clearPath paintComponent drawInfoString")
class Turtle(JavaObject):
    _heading, _name, _width, _height = 0.0, "No name", 15, 18
    _is_drawing, _pen_width, _shows_info = True, 1, False
    _shell_color, _info_color = None, JavaColor(0, 0, 0)  # type: Any, JavaColor
    _picture, _world = None, None  # type: Any, Any
    # The history of the picture after this turtle's last line.
    _last_history = ""

    def __init__(self, *arguments):
        # type: (*Any) -> None
        if len(arguments) not in (1, 3):
            no_overload("Turtle", arguments)
        home = checked(arguments[-1], (World, Picture), "a world or a picture")
        centre = home.getWidth() // 2, home.getHeight() // 2
        self._x, self._y = map(integer, arguments[:-1] or centre)
        color = JavaColor(*BODY_COLORS[SETTINGS["turtles"] % len(BODY_COLORS)])
        SETTINGS["turtles"] += 1
        self._body_color = self._pen_color = color
        self._is_visible = isinstance(home, World)
        if isinstance(home, World):
            self._world = home
            home.addModel(self)
        else:
            self._picture = home

    getXPos, getYPos = getter("_x"), getter("_y")
    getHeading, setHeading = getter("_heading"), setter("_heading", lambda it: float(number(it)))
    getName, setName = getter("_name"), setter("_name", string)
    getWidth, setWidth = getter("_width"), setter("_width", integer)
    getHeight, setHeight = getter("_height"), setter("_height", integer)
    getPicture, setPicture = getter("_picture"), setter("_picture", lambda it: it)
    getModelDisplay, setModelDisplay = getter("_world"), setter("_world", lambda it: it)
    isPenDown, setPenDown = getter("_is_drawing"), setter("_is_drawing", bool)
    getPenWidth, setPenWidth = getter("_pen_width"), setter("_pen_width", integer)
    getPenColor, setPenColor = getter("_pen_color"), setter("_pen_color", java_color)
    getInfoColor, setInfoColor = getter("_info_color"), setter("_info_color", java_color)
    getShowInfo, setShowInfo = getter("_shows_info"), setter("_shows_info", bool)
    isVisible, setVisible = getter("_is_visible"), setter("_is_visible", bool)
    getBodyColor, setShellColor = getter("_body_color"), setter("_shell_color", java_color)

    def getShellColor(self):
        # type: () -> Any
        return self._shell_color or self._body_color.darker()

    def setBodyColor(self, color):
        # type: (Any) -> None
        self._body_color = self._pen_color = java_color(color)

    setColor = setBodyColor

    def show(self):
        # type: () -> None
        self._is_visible = True

    def hide(self):
        # type: () -> None
        self._is_visible = False

    def penUp(self):
        # type: () -> None
        self._is_drawing = False

    def penDown(self):
        # type: () -> None
        self._is_drawing = True

    def updateDisplay(self):
        # type: () -> None
        """A turtle stays within the edges, though its line may have gone beyond them."""
        home = self._picture or self._world
        self._x = max(0, min(self._x, home.getWidth() - 1))
        self._y = max(0, min(self._y, home.getHeight() - 1))
        if self._picture:
            canvas = self._picture._canvas
            # JES draws the whole path again each time, over whatever has been drawn since.
            if self._last_history and (self._last_history != canvas.history or canvas.edited):
                canvas.approximate("where a turtle's lines cross other drawing")
            if self._is_visible:
                canvas.approximate("the pixels of a turtle")

    def _go(self, x, y):
        # type: (int, int) -> None
        line = (self._pen_color.levels, self._x, self._y, x, y)
        self._x, self._y = x, y
        Turtle.updateDisplay(self)
        if self._is_drawing and not self._picture:
            self._world._lines.record(line)
        elif self._is_drawing:
            canvas = self._picture._canvas
            if self._pen_width > 1:
                canvas.draw("wide_line", *(line + (self._pen_width,)))
                canvas.approximate("the edge of a wide line")
            else:
                canvas.draw("line", *line)
            self._last_history = canvas.history

    def moveTo(self, x, y):
        # type: (int, int) -> None
        self._go(integer(x), integer(y))

    def forward(self, pixels=100):
        # type: (int) -> None
        pixels, angle = integer(pixels), math.radians(self._heading)
        across, down = nearest(pixels * math.sin(angle)), nearest(-pixels * math.cos(angle))
        self._go(self._x + across, self._y + down)

    def backward(self, pixels=100):
        # type: (int) -> None
        self.forward(-integer(pixels))

    def turn(self, degrees):
        # type: (int) -> None
        """As with Java's remainder, the heading keeps its sign."""
        self._heading = math.fmod(self._heading + integer(degrees), 360)
        Turtle.updateDisplay(self)

    def turnLeft(self):
        # type: () -> None
        self.turn(-90)

    def turnRight(self):
        # type: () -> None
        self.turn(90)

    def _offset(self, target):
        # type: (Any) -> Any
        """The way to another turtle, or to an x and a y."""
        if len(target) == 1 and isinstance(target[0], Turtle):
            target = target[0]._x, target[0]._y
        if len(target) != 2:
            reject(TypeError("the target must be a turtle, or an x and a y"))
        return integer(target[0]) - self._x, integer(target[1]) - self._y

    def getDistance(self, *target):
        # type: (*Any) -> float
        across, down = self._offset(target)
        return math.sqrt(across * across + down * down)

    def turnToFace(self, *target):
        # type: (*Any) -> None
        across, down = self._offset(target)
        if across:
            slope = math.degrees(math.atan(down / float(across)))
            self._heading = slope + math.copysign(90, across)
        elif down:
            self._heading = 180.0 if down > 0 else 0.0

    def drop(self, dropPicture):
        # type: (Picture) -> None
        canvas = (self._picture or self._world.getPicture())._canvas
        canvas.place(checked(dropPicture, Picture, "a picture")._canvas, self._x, self._y)
        if self._heading or self._is_drawing and (self._world or self._last_history):
            canvas.record(self._heading)
            canvas.approximate("the pixels of a dropped picture")

    def __repr__(self):
        # type: () -> str
        return "%s turtle at %d, %d heading %r." % (self._name, self._x, self._y, self._heading)
