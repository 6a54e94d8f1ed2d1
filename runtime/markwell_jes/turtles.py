"""JES's turtles and movies: positions are kept, and lines count as drawing on a picture."""

import math

from .colors import BLACK
from .files import JavaObject, expect, getter
from .pictures import Picture, makePicture

MYPY = False
if MYPY:
    from typing import Any, List, Optional  # noqa: F401

__all__ = (
    "World Turtle Movie makeWorld makeTurtle makeMovie makeMovieFromInitialFile addFrameToMovie"
).split()


class World(Picture):
    def __init__(self, width=None, height=None):
        # type: (Optional[int], Optional[int]) -> None
        Picture.__init__(self, width or 640, height or 480)
        self.turtles = []  # type: List[Turtle]
        self.show()

    def getTurtleList(self):
        # type: () -> List[Turtle]
        return list(self.turtles)


class Turtle(JavaObject):
    def __init__(self, canvas):
        # type: (Picture) -> None
        expect(canvas, Picture, "makeTurtle(world)")
        self.canvas, self.heading, self.drawing = canvas, 0.0, True
        self.x, self.y = canvas.width // 2, canvas.height // 2
        if isinstance(canvas, World):
            canvas.turtles.append(self)

    def moveTo(self, x, y):
        # type: (float, float) -> None
        if self.drawing:
            self.canvas.draw("addLine", (self.x, self.y, x, y), BLACK)
        self.x, self.y = int(round(x)), int(round(y))

    def forward(self, pixels=100):
        # type: (float) -> None
        angle = math.radians(self.heading)
        self.moveTo(self.x + pixels * math.sin(angle), self.y - pixels * math.cos(angle))

    def backward(self, pixels=100):
        # type: (float) -> None
        self.forward(-pixels)

    def turn(self, degrees=90):
        # type: (float) -> None
        self.heading = (self.heading + degrees) % 360

    def turnLeft(self):
        # type: () -> None
        self.turn(-90)

    def turnRight(self):
        # type: () -> None
        self.turn(90)

    def turnToFace(self, x, y=None):
        # type: (Any, Any) -> None
        if isinstance(x, Turtle):
            x, y = x.x, x.y
        self.heading = math.degrees(math.atan2(x - self.x, self.y - y)) % 360

    def penUp(self):
        # type: () -> None
        self.drawing = False

    def penDown(self):
        # type: () -> None
        self.drawing = True

    def drop(self, picture):
        # type: (Picture) -> None
        self.canvas.draw("drop " + picture.identity(), (self.x, self.y), BLACK)

    getXPos, getYPos, getHeading = getter("x"), getter("y"), getter("heading")


class Movie(JavaObject):
    def __init__(self, *frames):
        # type: (*str) -> None
        self.frames = list(frames)

    def playMovie(self):
        # type: () -> None
        for frame in self.frames:
            makePicture(frame).show()

    play = explore = playMovie

    def writeAVI(self, *_):
        # type: (*Any) -> None
        """No file is made: nothing could open it afterwards."""

    writeQuicktime = writeFramesToDirectory = writeAVI


makeWorld, makeTurtle = World, Turtle
makeMovie = makeMovieFromInitialFile = Movie

# The methods that JES also offers as functions.
METHODS = {
    World: ["getTurtleList"],
    Turtle: (
        "moveTo forward backward turn turnLeft turnRight turnToFace penUp penDown drop "
        "getXPos getYPos getHeading"
    ).split(),
    Movie: "playMovie writeAVI writeQuicktime writeFramesToDirectory".split(),
}


def addFrameToMovie(frame, movie):
    # type: (Any, Any) -> None
    if isinstance(frame, Movie):
        frame, movie = movie, frame
    expect(movie, Movie, "addFrameToMovie(frame, movie)")
    movie.frames.append(frame)
