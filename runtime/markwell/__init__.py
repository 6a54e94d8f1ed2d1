"""The API for examiners, as described in docs/examiners.md."""

from __future__ import annotations

from typing import Any, NamedTuple

from . import _requests
from ._comparison import Comparison, sentences
from ._media import count_distinct
from ._menus import Choices, menu_keys
from ._prompts import asks_for, possible_answers
from ._runs import DoesNotCompile, Event, Run, play
from ._scripted import ScriptedRun, TooManyRuns, explore, play_lines
from ._timeline import Turn, screen_text, turns
from ._verdicts import failed, passed, quoted, unsure

__all__ = [
    "CellComment",
    "Choices",
    "Comment",
    "Comparison",
    "DoesNotCompile",
    "Event",
    "Run",
    "ScriptedRun",
    "TooManyRuns",
    "Turn",
    "Unreadable",
    "asks_for",
    "code",
    "comments",
    "count_distinct",
    "explore",
    "failed",
    "files",
    "menu_keys",
    "passed",
    "play",
    "play_lines",
    "possible_answers",
    "program",
    "quoted",
    "screen_text",
    "sentences",
    "text",
    "turns",
    "unsure",
]

# `_driver` sets `program` and `files` before the examiner starts.
#: The path of the file that the suite's `program` found.
program = ""
#: Every submitted file, by path, with a digest that is equal for equal contents.
files: dict[str, str] = {}


class Unreadable(Exception):
    """A file can't be read; the message says why."""


class Comment(NamedTuple):
    line: int
    text: str
    docstring: bool


class CellComment(Comment):
    """A comment in a notebook. Its line is counted within its cell."""

    cell = 0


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


def code(path: str | None = None) -> str:
    """The text of a submitted source file, without the words of its comments and docstrings."""
    lines = text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for comment in comments(path):
        for number, part in enumerate(comment.text.splitlines(), comment.line - 1):
            if number < len(lines) and part.strip():
                lines[number] = "".join(lines[number].rsplit(part.strip(), 1))
    return "\n".join(lines)


def _read(what: str, path: str | None) -> Any:
    response = _requests.ask(do=what, path=path or program)
    if "unreadable" in response:
        raise Unreadable(response["unreadable"])
    return response["value"]
