"""JES's input and message boxes."""

import re

from .channel import CHANNEL, to_unicode
from .errors import fail
from .java_types import integer, string

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

__all__ = (
    "requestString requestInteger requestNumber requestIntegerInRange "
    "showInformation showWarning showError printNow"
).split()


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


def requestIntegerInRange(message, min, max):
    # type: (str, int, int) -> int
    if integer(min) >= integer(max):
        fail("requestIntegerInRange(message, min, max): min must be below max")
    return ask_integer(message, "requestIntegerInRange", lambda it: min <= it <= max)


def requestNumber(message):
    # type: (str) -> float
    while True:
        try:
            return float(CHANNEL.ask(message, "requestNumber"))
        except ValueError:
            continue


def showInformation(message):
    # type: (str) -> None
    # The box waits for a click, which needs no answer from Markwell.
    CHANNEL.emit("prompt", text=to_unicode(string(message)) + "\n", via="message box")


showWarning = showError = showInformation


def printNow(text):
    # type: (Any) -> None
    CHANNEL.write(to_unicode(text) + "\n")
