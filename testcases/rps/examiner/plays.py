"""Plays the submitted game, and decides cases with those games as evidence."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Sequence

from questions import AGAIN, COUNT, GESTURE, MAX_PROMPTS, Player, Prompt, PromptStyle, screen_text
from results import sentences

import markwell
from markwell import Event

#: Random draws that fall in each third of their range.
DRAWS = (0.1, 0.5, 0.9)
# A loop that draws until it gets a new number must get one in the end.
SCRIPTED_DRAWS = 50
# After this many timeouts, the remaining cases go to manual review.
MAX_TIME_LIMITS = 6
INPUT_CALL = re.compile(r"\b(?:raw_input|input|request(?:String|Integer\w*|Number))\s*\(")


class TooSlow(Exception):
    """The program keeps running out of time."""


class Play:
    """One run of the game."""

    def __init__(self, run: markwell.Run, asks: list[Prompt]) -> None:
        self.run, self.asks, self.timeline = run, asks, run.timeline
        self.counts = [ask for ask in asks if ask.role == COUNT]
        self.gestures = [ask for ask in asks if ask.role == GESTURE]
        #: Whether it crashed or passed a limit.
        self.crashed = run.ending not in ("exit", "stopped")
        self.drew = any(it.kind == "note" and "random" in it.text for it in run.timeline)

    def after(self, ask: Prompt) -> Segment:
        """What followed an answer, up to the next question about the game itself."""
        ending = (COUNT, GESTURE, AGAIN)
        later = [it for it in self.asks if it.at > ask.at and it.role in ending]
        end = later[0].at + 1 if later else len(self.timeline)
        return Segment(self, ask.at + 1, end, later[0] if later else None)

    @property
    def is_unreliable(self) -> bool:
        """Whether the examiner's answers may have caused a failure."""
        last = self.asks[-1] if self.asks else None
        aside = last is not None and last.role not in (COUNT, GESTURE, AGAIN)
        stuck = aside and (self.run.ending == "stopped" or self.crashed_on_input)
        return self.run.ending == "doubt" or len(self.asks) >= MAX_PROMPTS or stuck

    @property
    def crashed_on_input(self) -> bool:
        return self.crashed and bool(INPUT_CALL.search(self.crash_site))

    @property
    def crash_site(self) -> str:
        """The last line of the program that a traceback shows, and the error."""
        return "\n".join(self.run.detail.splitlines()[-2:])


class Segment:
    """A part of one run."""

    def __init__(self, play: Play, start: int, end: int, next_ask: Prompt | None) -> None:
        self.play, self.start, self.next_ask = play, start, next_ask
        self.events = play.timeline[start:end]
        self.crashed = play.crashed and next_ask is None
        self.sentences = sentences(screen_text(self.events))

    def of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    @property
    def new_sentences(self) -> list[str]:
        """The sentences not printed earlier in the run, which excludes the game's rules."""
        old = set(sentences(screen_text(self.play.timeline[: self.start])))
        return [sentence for sentence in self.sentences if sentence not in old]

    @property
    def media(self) -> list[Event]:
        """The pictures and sounds that the run had not shown or played before."""
        old = {event.identity for event in self.play.timeline[: self.start]}
        return [event for event in self.events if event.identity and event.identity not in old]


PLAYED: list[Play] = []


@lru_cache(maxsize=None)
def play(
    style: PromptStyle, counts: tuple[str, ...], gestures: tuple[str, ...], draw: float | int
) -> Play:
    """A fraction is what every random draw gives; a whole number seeds them."""
    if endless := never_ends(counts):
        return endless
    if sum(it.run.ending == "time limit" for it in PLAYED) >= MAX_TIME_LIMITS:
        raise TooSlow
    player = Player(style, counts, gestures)
    script, seed = ([], draw) if isinstance(draw, int) else ([draw] * SCRIPTED_DRAWS, 0)
    run = markwell.play(label(counts, gestures), player, script, seed)
    PLAYED.append(Play(run, player.asks))
    return PLAYED[-1]


def never_ends(counts: tuple[str, ...]) -> Play | None:
    """An earlier game to reuse for these numbers of players, since all such games loop.

    So a loop in one mode leaves time for the others.
    """
    typed = [it for it in PLAYED if tuple(ask.answer for ask in it.counts) == counts]
    played = [it for it in typed if it.run.ending != "stopped"]
    if counts and played and all(it.run.ending == "time limit" for it in played):
        return played[0] if len(played) > 2 or not played[0].gestures else None
    return None


def label(counts: Sequence[str], gestures: Sequence[str]) -> str:
    parts = [("players", counts), ("gestures", gestures[:4])]
    typed = "; ".join(f"{what} {', '.join(lines)}" for what, lines in parts if lines)
    return f"A game with {typed}" if typed else "The start of a game"


DECIDED: set[str] = set()


def passed(case: str, why: str, *plays: Play) -> None:
    DECIDED.add(case)
    markwell.passed(case, why, *(it.run for it in plays))


def unsure(case: str, why: str, *plays: Play) -> None:
    DECIDED.add(case)
    markwell.unsure(case, why, *(it.run for it in plays))


def failed(case: str, cause: str, *plays: Play, advice: str = "") -> None:
    """Fails the case, or asks for review if a question may have been misunderstood."""
    doubtful = next((it for it in plays if it.is_unreliable), None)
    if doubtful:
        reason = doubtful.run.detail if doubtful.run.ending == "doubt" else ""
        unsure(case, reason or f"{cause}, but a question may have been misunderstood", *plays)
    else:
        DECIDED.add(case)
        markwell.failed(case, cause, *(it.run for it in plays), advice=advice)


def quoted(lines: Sequence[str]) -> str:
    shown = [" ".join(line.split())[:70] for line in lines[:2]]
    return " and ".join(f"“{line}”" for line in shown) or "nothing"


@lru_cache(maxsize=None)
def code() -> str:
    """The program's text without its comments and docstrings."""
    try:
        text, comments = markwell.text().replace("\r\n", "\n"), markwell.comments()
    except markwell.Unreadable:
        return ""
    lines = text.split("\n")
    for comment in comments:
        for number, part in enumerate(comment.text.splitlines(), comment.line - 1):
            if number < len(lines) and part.strip():
                lines[number] = "".join(lines[number].rsplit(part.strip(), 1))
    return "\n".join(lines)


def has_unreached_input() -> bool:
    """Whether the program has more calls for input than it was seen to ask questions."""
    seen = {re.sub(r"\d", "", ask.prompt) for it in PLAYED for ask in it.asks}
    return len(INPUT_CALL.findall(code())) > len(seen)


def reads_input() -> bool:
    """Whether any of the submission's programs might ask something, if started another way."""
    programs = [path for path in markwell.files if path.lower().endswith((".py", ".jy"))]
    return len(programs) > 1 or not code() or bool(re.search("input|request|stdin", code()))
