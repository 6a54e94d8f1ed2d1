"""JES's functions for turtles. Their parameters have JES's names, which programs may use."""

from .errors import expect, wrong_kind
from .picture_class import Picture
from .turtle_class import Turtle, World

MYPY = False
if MYPY:
    from typing import Any, Callable, Optional  # noqa: F401

__all__ = (
    "World Turtle makeWorld makeTurtle getTurtleList repaint moveTo forward backward turn turnLeft "
    "turnRight turnToFace penUp penDown drop getXPos getYPos getHeading"
).split()


def makeWorld(width=None, height=None):
    # type: (Optional[int], Optional[int]) -> World
    return World(width, height) if width and height else World()


def makeTurtle(world):
    # type: (Any) -> Turtle
    if not isinstance(world, (World, Picture)):
        wrong_kind("makeTurtle(world)", "world or a picture")
    return Turtle(world)


def getTurtleList(world):
    # type: (World) -> Any
    expect(world, World, "getTurtleList(world)")
    return world.getTurtleList()


def repaint(picture):
    # type: (Any) -> None
    if not isinstance(picture, (World, Picture)):
        wrong_kind("repaint(picture)", "picture or a world")
    picture.repaint()


def call(method, turtle, *arguments):
    # type: (str, Turtle, *Any) -> Any
    expect(turtle, Turtle, method)
    return getattr(turtle, method)(*arguments)


def plain_function(method):
    # type: (str) -> Callable[[Turtle], Any]
    return lambda turtle: call(method, turtle)


turnLeft, turnRight = plain_function("turnLeft"), plain_function("turnRight")
penUp, penDown = plain_function("penUp"), plain_function("penDown")
getXPos, getYPos = plain_function("getXPos"), plain_function("getYPos")
getHeading = plain_function("getHeading")


def moveTo(turtle, x, y):
    # type: (Turtle, int, int) -> None
    call("moveTo", turtle, x, y)


def forward(turtle, pixels=100):
    # type: (Turtle, int) -> None
    call("forward", turtle, pixels)


def backward(turtle, pixels=100):
    # type: (Turtle, Optional[int]) -> None
    call("backward", turtle, 100 if pixels is None else pixels)


def turn(turtle, degrees=90):
    # type: (Turtle, int) -> None
    call("turn", turtle, degrees)


def turnToFace(turtle, x, y=None):
    # type: (Turtle, Any, Optional[int]) -> None
    call("turnToFace", turtle, *((x,) if y is None else (x, y)))


def drop(turtle, picture):
    # type: (Turtle, Picture) -> None
    expect(picture, Picture, "drop(turtle, picture)")
    call("drop", turtle, picture)
