"""Tells the errors that JES also raises from those that come from this emulation."""

import os

from .channel import CHANNEL

MYPY = False
if MYPY:
    from typing import Any, List, NoReturn  # noqa: F401

OWN_FILES = "<markwell>/markwell_jes/"


class Unsupported(BaseException):
    """The program needs a JES feature that is missing here. This is not the student's error."""


class SoundException(Exception):
    """What the methods of JES's sounds raise."""


def lack(feature):
    # type: (str) -> NoReturn
    # The program may catch the exception and fail later.
    CHANNEL.lacked = CHANNEL.lacked or feature
    raise Unsupported(feature)


def reject(error):
    # type: (Any) -> NoReturn
    """Raises an error that JES raises too, and that is therefore the student's."""
    error.also_in_jes = True
    raise error


def fail(message):
    # type: (str) -> NoReturn
    """Fails as JES does: the explanation is printed, and the exception has no message."""
    CHANNEL.write(message + "\n")
    reject(ValueError())


def wrong_kind(function, kind):
    # type: (str, str) -> NoReturn
    fail("%s: the input is not a %s" % (function, kind))


def expect(value, kind, function):
    # type: (Any, Any, str) -> None
    if not isinstance(value, kind):
        wrong_kind(function, kind.__name__.lower())


def is_ours(error, files, program):
    # type: (BaseException, List[str], str) -> bool
    """Whether the emulation may be the cause. `files` are those of the traceback's frames."""
    if isinstance(error, (Unsupported, ImportError)):
        # The student's JES may have had a module that is not here.
        return True
    if hasattr(error, "also_in_jes") or isinstance(error, SyntaxError):
        return False
    if isinstance(error, RuntimeError) and "recursion" in str(error):
        return False
    # The standard library and the scripted random numbers fail on behalf of their caller.
    known = (OWN_FILES, program, os.path.dirname(os.path.abspath(program)), "<command area>")
    callers = [file for file in files if file.startswith(known)]
    return callers[-1].startswith(OWN_FILES)
