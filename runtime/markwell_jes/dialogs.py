"""JES's input and message boxes."""

import math
import re

from .channel import CHANNEL, to_unicode
from .files import fail, is_text

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

__all__ = (
    "raw_input input requestString requestInteger requestNumber requestIntegerInRange "
    "showInformation showWarning showError printNow"
).split()


def raw_input(message=None):
    # type: (Any) -> str
    return CHANNEL.ask("" if message is None else message, "raw_input")


def input(message=None):
    # type: (Any) -> Any
    """Evaluates what is typed, without access to the program's names."""
    return eval(CHANNEL.ask("" if message is None else message, "input").strip(), dict(vars(math)))


def requestString(message):
    # type: (str) -> str
    return CHANNEL.ask(message, "requestString")


def ask_integer(message, via, is_allowed=lambda number: True):
    # type: (str, str, Callable[[int], bool]) -> int
    """JES shows the box again until its text is an allowed integer."""
    while True:
        answer = CHANNEL.ask(message, via)
        if re.match(r"[-+]?\d+$", answer) and is_allowed(int(answer)):
            return int(answer)


def requestInteger(message):
    # type: (str) -> int
    return ask_integer(message, "requestInteger")


def requestIntegerInRange(message, minimum, maximum):
    # type: (str, int, int) -> int
    if minimum >= maximum:
        fail("requestIntegerInRange(message, min, max): min must be below max")
    return ask_integer(message, "requestIntegerInRange", lambda it: minimum <= it <= maximum)


def requestNumber(message):
    # type: (str) -> float
    while True:
        try:
            return float(CHANNEL.ask(message, "requestNumber"))
        except ValueError:
            continue


def showInformation(message):
    # type: (str) -> None
    if not is_text(message):
        raise TypeError("the message is not a string")
    # The box waits for a click, which needs no answer from Markwell.
    CHANNEL.emit("prompt", text=to_unicode(message) + "\n", via="message box")


showWarning = showError = showInformation


def printNow(value):
    # type: (Any) -> None
    CHANNEL.write(to_unicode(value) + "\n")
