"""JES's input and message boxes."""

import math
import re

from jes_files import is_text, refuse
from markwell_link import LINK, readable

MYPY = False
if MYPY:
    from typing import Any, Optional  # noqa: F401

__all__ = (
    "raw_input input requestString requestInteger requestNumber requestIntegerInRange "
    "showInformation showWarning showError printNow"
).split()


def raw_input(message=None):
    # type: (Any) -> str
    return LINK.ask("" if message is None else message, "raw_input")


def input(message=None):
    # type: (Any) -> Any
    """Evaluates what is typed, out of sight of the program's own names."""
    return eval(LINK.ask("" if message is None else message, "input").strip(), dict(vars(math)))


def requestString(message):
    # type: (str) -> str
    return LINK.ask(message, "requestString")


def whole_number(message, via):
    # type: (str, str) -> int
    """The box opens again by itself until Java can parse what is in it."""
    while True:
        answer = LINK.ask(message, via)
        if re.match(r"[-+]?\d+$", answer):
            return int(answer)


def requestInteger(message):
    # type: (str) -> int
    return whole_number(message, "requestInteger")


def requestIntegerInRange(message, least, most):
    # type: (str, int, int) -> int
    if least >= most:
        refuse("requestIntegerInRange(message, min, max): min must be below max")
    while True:
        number = whole_number(message, "requestIntegerInRange")
        if least <= number <= most:
            return number


def requestNumber(message):
    # type: (str) -> float
    while True:
        try:
            return float(LINK.ask(message, "requestNumber"))
        except ValueError:
            continue


def showInformation(message):
    # type: (str) -> None
    if not is_text(message):
        raise TypeError("the message is not a string")
    # The box waits for a click, which needs no answer from Markwell.
    LINK.emit("prompt", text=readable(message) + "\n", via="message box")


showWarning = showError = showInformation


def printNow(value):
    # type: (Any) -> None
    LINK.write(readable(value) + "\n")
