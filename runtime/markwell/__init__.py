"""The API for examiners, as described in docs/dialogues.md."""

from __future__ import annotations

import sys
from functools import lru_cache
from typing import Any, Callable, NamedTuple, Sequence

from markwell_common import lines, prompts
from markwell_common.encoder import encode

#: An examiner sees the same few prompts in every run, so the answers are cached.
asks_for = lru_cache(maxsize=4096)(prompts.asks_for)
#: The path of the file that the suite's `program` found.
program = ""
#: Every submitted file, by path, with a digest that is equal for equal contents.
files: dict[str, str] = {}

# `_driver` sets this, `program` and `files` before the examiner starts.
_channel: Any = None
_played = 0


class DoesNotCompile(Exception):
    """If uncaught, it gives `compile-error` to every case that has no verdict yet."""


class Unreadable(Exception):
    """A file can't be read; the message says why."""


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


class Comment(NamedTuple):
    line: int
    text: str
    docstring: bool


class CellComment(Comment):
    """A comment in a notebook. Its line is counted within its cell."""

    cell = 0


def play(
    label: str,
    answer: Callable[[list[Event]], str | None],
    random: Sequence[float] = (),
    seed: int = 0,
) -> Run:
    """Runs the program. At each prompt, `answer` gives the line to type, or None to stop."""
    global _played
    if not all(0 <= draw < 1 for draw in random):
        raise ValueError("each random draw must be from 0 up to 1")
    timeline: list[Event] = []
    update = _ask(do="play", label=label, chance={"seed": seed, "random": list(random)})
    while "refused" not in update:
        timeline += [Event(**event) for event in update["events"]]
        if "ending" in update:
            _played += 1
            return Run(_played - 1, timeline, update["ending"], update["detail"])
        line = answer(timeline)
        if line is not None and (not isinstance(line, str) or "\n" in line):
            raise ValueError(f"an answer is one line of text, not {line!r}")
        update = _ask(do="say", text=line)
    raise DoesNotCompile


def text(path: str | None = None) -> str:
    """The text of a submitted file, which may be plain text, Word, OpenDocument, RTF or PDF."""
    return str(_read("text", path))


def comments(path: str | None = None) -> list[Comment]:
    """The comments and docstrings of a submitted source file, even one that doesn't compile."""
    found: list[Comment] = []
    for line, words, docstring, *cell in _read("comments", path):
        comment = (CellComment if cell else Comment)(line, words, docstring)
        if isinstance(comment, CellComment):
            comment.cell = cell[0]
        found.append(comment)
    return found


def passed(case: str, why: str, *runs: Run, quote: str = "") -> None:
    """Passes a case. The runs, and the lines quoted from the program's file, are its evidence."""
    _decide(case, "passed", why, runs, quote)


def failed(case: str, cause: str, *runs: Run, advice: str = "", quote: str = "") -> None:
    """Fails a case. Keep `cause` the same for all students who made the same mistake."""
    _decide(case, "failed", cause, runs, quote, advice)


def unsure(case: str, why: str, *runs: Run, quote: str = "") -> None:
    """Sends a case to manual review."""
    _decide(case, "unsure", why, runs, quote)


def _decide(
    case: str, verdict: str, why: str, runs: Sequence[Run], quote: str, advice: str = ""
) -> None:
    numbers = list(dict.fromkeys(run.number for run in runs))
    message = dict(case=case, verdict=verdict, why=why, runs=numbers, quote=quote, advice=advice)
    lines.send(_channel, [encode({"do": "rule", **message})])


def _read(what: str, path: str | None) -> Any:
    response = _ask(do=what, path=path or program)
    if "unreadable" in response:
        raise Unreadable(response["unreadable"])
    return response["value"]


def _ask(**request: Any) -> Any:
    lines.send(_channel, [encode(request)], will_read=True)
    return lines.receive(sys.stdin.buffer)
