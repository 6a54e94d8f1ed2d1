"""Runs the program with a list of lines to type, and remembers each run."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Callable, Iterable, NamedTuple, Sequence

from ._comparison import sentences
from ._menus import menu_keys
from ._prompts import NAMES, asks_for
from ._runs import Event, Run, play
from ._timeline import Turn, screen_text, turns, turns_except
from ._verdicts import quoted

# Markwell ends an examiner after 1,000 runs, and a run that times out is slow.
MAX_RUNS, MAX_TIMEOUTS = 900, 6
# A program may wait for Enter in an endless loop.
MAX_STRAY_ANSWERS = 30
MAX_EXPLORED_LINES = 5
# "Type your guess and press Enter" wants more than "Look away and press Enter" does.
WANTS_A_VALUE = re.compile(
    r"(?i)type|choose|pick|select|input|guess|write|(?<!press )enter \w|\?|\d"
)
NUMBER = re.compile(r"-?\d+(\.\d+)?")


class TooManyRuns(Exception):
    """`play_lines` has reached a limit. The message says which."""


class Settings(NamedTuple):
    random: tuple[float, ...]
    seed: int
    not_stray: str


class ScriptedRun(Run):
    """A run of `play_lines`, and the program's reply to the last of its lines."""

    lines: tuple[str, ...]
    #: Turn number N got line number N. Stray prompts count as text.
    turns: list[Turn]
    #: The names that were typed at stray prompts, in order.
    names: list[str]
    #: The prompt that follows the last line, unless the program ended.
    next: Turn | None
    #: The events after the last line, and their text. Empty if the program ended before it.
    events: list[Event]
    text: str
    #: The events up to the last line.
    earlier: list[Event]
    _settings: Settings

    # One object stands for each list of lines, so runs can be keys of a dictionary.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    @property
    def asks_again(self) -> bool:
        """Whether the question that got the last line is asked again."""
        return bool(self.lines) and repeats(self, self.turns[-2:-1])

    @property
    def new_media(self) -> frozenset[str]:
        """The names of the pictures and sounds that first appear after the last line."""
        old = {"", *(event.identity for event in self.earlier)}
        return frozenset(it.name or it.identity for it in self.events if it.identity not in old)

    def follows(self, other: ScriptedRun) -> bool:
        """Whether its lines start with those of the other run."""
        return self.lines[: len(other.lines)] == other.lines

    def then(self, *lines: object) -> ScriptedRun:
        """The run with these lines typed as well."""
        return _scripted_run((*self.lines, *map(str, lines)), self._settings)

    def new(self, found: Iterable[str]) -> list[str]:
        """Those of the sentences that were not printed before the last line."""
        old = set(sentences(screen_text(self.earlier)))
        return [sentence for sentence in found if sentence not in old]

    def describe(self) -> str:
        """What followed the last line, in words for a reason."""
        if self.error:
            return f"it stops with {quoted(self.error)}"
        if self.next and not self.next.question:
            return "it waits for input"
        if self.next:
            return f"it asks {quoted(self.next.question)}"
        return f"it prints {quoted(*sentences(self.text)[-2:])} and ends"


def play_lines(
    lines: Sequence[object] = (), random: Sequence[float] = (), seed: int = 0, not_stray: str = ""
) -> ScriptedRun:
    """Types each line at the next prompt, and stops the program if it asks for more.

    A prompt for a name or for Enter gets an answer of its own, unless it matches `not_stray`.
    """
    if isinstance(lines, str):
        raise TypeError(f"give a list of lines, such as [{lines!r}]")
    return _scripted_run(tuple(map(str, lines)), Settings(tuple(random), seed, not_stray))


def explore(
    start: ScriptedRun, answers: Callable[[ScriptedRun, Turn], Iterable[str]]
) -> list[ScriptedRun]:
    """Tries each of `answers(run, turn)` at the next prompt, and so on. Returns all those runs.

    It does not go on from a question that the run has answered before.
    """
    runs, effects, turn = [start], set(), start.next
    if turn and not repeats(start, start.turns[:-1]) and len(start.lines) < MAX_EXPLORED_LINES:
        for answer in answers(start, turn):
            # "y", "Y" and "yes" are one answer if the same thing follows.
            effect = answer[:1].lower(), start.then(answer).text
            if effect not in effects:
                effects.add(effect)
                runs += explore(start.then(answer), answers)
    return runs


def repeats(run: ScriptedRun, earlier: Sequence[Turn]) -> bool:
    """Whether the next question is one of these. "Choice:" is a new one below a new menu."""
    if not run.next or run.next.question not in [turn.question for turn in earlier]:
        return False
    old = screen_text(run.earlier).splitlines()
    return (
        sum(line not in old and bool(menu_keys(line)) for line in run.next.above.splitlines()) < 2
    )


class Typist:
    def __init__(self, lines: Sequence[str], not_stray: str) -> None:
        self.lines, self.not_stray = iter(lines), not_stray
        self.names: list[str] = []
        #: The timeline indexes of the stray prompts that were answered.
        self.strays: set[int] = set()
        self.answered = 0

    def __call__(self, timeline: list[Event]) -> str | None:
        line = self.stray_answer(turns(timeline[self.answered :])[-1].question)
        self.answered = len(timeline)
        if line is None:
            line = next(self.lines, None)
        else:
            self.strays.add(len(timeline) - 1)
        # In JES, `input` evaluates what is typed, so text needs quotes.
        if line is not None and timeline[-1].via == "input" and not NUMBER.fullmatch(line):
            return repr(line)
        return line

    def stray_answer(self, question: str) -> str | None:
        is_main = self.not_stray and re.search(self.not_stray, question, re.IGNORECASE)
        if is_main or len(self.strays) >= MAX_STRAY_ANSWERS or asks_for(question, "yes-no"):
            return None
        if asks_for(question, "maybe-name"):
            self.names.append(NAMES[len(self.names) % len(NAMES)])
            return self.names[-1]
        only_waits = asks_for(question, "key-press") and not WANTS_A_VALUE.search(question)
        return "" if only_waits or asks_for(question, "maybe-pause") else None


class Played(NamedTuple):
    run: Run
    turns: list[Turn]
    names: list[str]


#: Each run, by the lines that the program read.
_played: dict[tuple[tuple[str, ...], Settings], Played] = {}


@lru_cache(maxsize=None)
def _scripted_run(lines: tuple[str, ...], settings: Settings) -> ScriptedRun:
    played = _played_before(lines, settings) or _play(lines, settings)
    run = ScriptedRun(*played.run)
    run.lines, run.turns, run.names, run._settings = lines, played.turns, played.names, settings
    run.next = run.turns[-1] if len(run.turns) > len(lines) else None
    places = [0, *(turn.at + 2 for turn in run.turns)]
    start = places[len(lines)] if len(lines) < len(places) else len(run.timeline)
    run.earlier, run.events = run.timeline[:start], run.timeline[start:]
    run.text = screen_text(run.events)
    return run


def _played_before(lines: tuple[str, ...], settings: Settings) -> Played | None:
    """A program that ended after some lines does the same whatever lines follow them."""
    for length in range(len(lines) + 1):
        played = _played.get((lines[:length], settings))
        if played and len(played.turns) <= length:
            return played
    return None


def _play(lines: tuple[str, ...], settings: Settings) -> Played:
    if len(_played) >= MAX_RUNS:
        raise TooManyRuns(f"the program was not understood in {MAX_RUNS} runs")
    if sum(it.run.ending == "time limit" for it in _played.values()) >= MAX_TIMEOUTS:
        raise TooManyRuns(f"the program passed its time limit in {MAX_TIMEOUTS} runs")
    typist = Typist(lines, settings.not_stray)
    run = play("", typist, settings.random, settings.seed)
    played = Played(run, turns_except(run.timeline, typist.strays), typist.names)
    _played[lines[: len(played.turns)], settings] = played
    return played
