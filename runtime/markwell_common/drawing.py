"""Marks where a call starts and ends, for a case that compares its turtle drawing."""

import sys

SESSION = "markwell_turtle.session"


def start_call():
    # type: () -> None
    if SESSION in sys.modules:
        sys.modules[SESSION].SESSION.start_call()


def end_call():
    # type: () -> None
    if SESSION in sys.modules:
        sys.modules[SESSION].SESSION.save()
