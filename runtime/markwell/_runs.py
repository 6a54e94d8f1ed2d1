"""Runs the student's program, with a function that answers its prompts."""

from __future__ import annotations

from itertools import count
from typing import Callable, NamedTuple, Sequence

from . import _requests

_numbers = count()


class DoesNotCompile(Exception):
    """If uncaught, it gives `compile-error` to every case that has no verdict yet."""


class Event(NamedTuple):
    """One step of a dialogue: text, prompt, answer, picture, sound, missing or note."""

    kind: str
    text: str = ""
    via: str = ""
    file: str | None = None
    name: str | None = None
    captions: Sequence[str] = ()
    identity: str = ""
    rule: str | None = None


class Run(NamedTuple):
    """One dialogue, played to its end."""

    number: int
    timeline: list[Event]
    #: exit, stopped, error, time limit, memory limit, output limit or doubt.
    ending: str
    #: The error output, or the reason why the run needs manual review.
    detail: str

    @property
    def error(self) -> str:
        """The last line of the error, or the limit that was passed. Empty after a normal end."""
        if self.ending in ("exit", "stopped"):
            return ""
        lines = self.detail.strip().splitlines()
        return lines[-1] if lines and not self.ending.endswith("limit") else self.ending

    @property
    def crash_site(self) -> str:
        """The last two lines of the error, which in Python are the statement and the exception."""
        return "\n".join(self.detail.strip().splitlines()[-2:]) if self.error else ""


def play(
    label: str,
    answer: Callable[[list[Event]], str | None],
    random: Sequence[float] = (),
    seed: int = 0,
) -> Run:
    """Runs the program. At each prompt, `answer` gives the line to type, or None to stop."""
    if not all(0 <= draw < 1 for draw in random):
        raise ValueError("each random draw must be from 0 up to 1")
    timeline: list[Event] = []
    update = _requests.ask(do="play", label=label, chance={"seed": seed, "random": list(random)})
    while "refused" not in update:
        timeline += [Event(**event) for event in update["events"]]
        if "ending" in update:
            return Run(next(_numbers), timeline, update["ending"], update["detail"])
        line = answer(timeline)
        if line is not None and (not isinstance(line, str) or "\n" in line):
            raise ValueError(f"an answer is one line of text, not {line!r}")
        update = _requests.ask(do="say", text=line)
    raise DoesNotCompile
