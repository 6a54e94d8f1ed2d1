"""Plays the submitted game, and reads its source."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import Sequence

import markwell
from markwell import Event, ScriptedRun

#: Random draws that fall in each third of their range.
DRAWS = (0.1, 0.5, 0.9)
# A loop that draws until it gets a new number must get one in the end.
SCRIPTED_DRAWS = 50
CHOICE_OF_GESTURES = r"(?i)\b(rock|paper|scis+ors?)\W+or\W+(rock|paper|scis+or)"
NOT_STRAY = r"\b(rock|gesture|move|weapon|r\W+p)\b|\b(type|enter) ['\"]"

PLAYED: dict[int, ScriptedRun] = {}


def play(lines: Sequence[str], draw: float = DRAWS[0], seed: int = 0) -> ScriptedRun:
    """Every random number is `draw`, unless there is a seed."""
    run = markwell.play_lines(lines, [] if seed else [draw] * SCRIPTED_DRAWS, seed, NOT_STRAY)
    PLAYED[run.number] = run
    return run


def draws_in(events: Sequence[Event]) -> bool:
    return any(it.kind == "note" and "random" in it.text for it in events)


@lru_cache(maxsize=None)
def source() -> str:
    """The code of all the submitted programs. Empty if one can't be read."""
    paths = {markwell.program, *(it for it in markwell.files if it.lower().endswith(".py"))}
    with suppress(markwell.Unreadable):
        return "\n".join(map(markwell.code, sorted(paths)))
    return ""


def source_lacks(pattern: str) -> bool:
    return bool(source()) and not re.search(pattern, source())
