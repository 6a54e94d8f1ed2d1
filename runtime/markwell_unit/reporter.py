"""Writes the events of a test run to the reply channel, one JSON object on each line."""

from __future__ import annotations

import collections
import os
import sys
import traceback
from json import dumps
from math import isfinite
from os import _exit, getpid
from typing import Any, BinaryIO, NoReturn, TextIO

MAX_CHARACTERS = 4000
LIBRARIES = (os.path.dirname(os.__file__), "<")
STATUSES = ["", "passed", "skipped", "failed"]


class Tee:
    """Standard output that keeps the start of what each test prints, and that stays open."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.kept = stream, ""

    def write(self, text: str) -> int:
        length = self.stream.write(text)
        if len(self.kept) < MAX_CHARACTERS:
            self.kept += text[:MAX_CHARACTERS]
        return length

    def close(self) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def number(value: Any) -> float | None:
    is_number = hasattr(value, "__float__") and isfinite(value)
    return round(float(value), 6) if is_number else None


def decorations(function: Any) -> dict[str, Any]:
    """What the decorators of gradescope-utils say about a test."""
    weight = 0 if hasattr(function, "__leaderboard_column__") else None
    return {
        "weight": number(getattr(function, "__weight__", weight)),
        "hidden": getattr(function, "__visibility__", "visible") != "visible",
        "tags": [str(tag) for tag in getattr(function, "__tags__", ())],
        "error_message": str(getattr(function, "__hide_errors__", "")),
    }


def valid_text(value: Any) -> Any:
    """JSON has no place for half of a surrogate pair."""
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode()
    if isinstance(value, dict):
        return {key: valid_text(item) for key, item in value.items()}
    return [valid_text(item) for item in value] if isinstance(value, list) else value


class Reporter:
    def __init__(self, reply: BinaryIO, selected: list[str] | None) -> None:
        self.reply, self.process, self.folder = reply, getpid(), os.getcwd()
        self.selected = None if selected is None else set(selected)
        self.counts: collections.Counter[str] = collections.Counter()
        self.output = Tee(sys.stdout)
        # The exceptions with which a test fails on purpose.
        self.assertions: tuple[type, ...] = (AssertionError,)
        self.is_in_test = False
        self.function: Any = None
        self.ending: dict[str, Any] = {}

    def capture_output(self) -> None:
        sys.stdout = self.output  # type: ignore[assignment]

    def unique(self, name: str) -> str:
        """The id of the next test with this name."""
        self.counts[name] += 1
        return name if self.counts[name] == 1 else f"{name}#{self.counts[name]}"

    def selects(self, test: str) -> bool:
        return self.selected is None or test in self.selected

    def send(self, event: str, details: Any) -> None:
        if getpid() != self.process:
            _exit(0)  # A forked child has returned into the framework.
        rest = memoryview(dumps({event: valid_text(details)}).encode() + b"\n")
        while rest:
            rest = rest[self.reply.write(rest) :]

    def load(self, scope: str) -> None:
        self.send("load", scope)

    def broken(self, scope: str, error: BaseException) -> None:
        self.send("broken", {"scope": scope, "problem": self.problem(error)})

    def start(self, details: dict[str, Any], function: Any) -> None:
        self.function, self.ending, self.output.kept = function, {"status": ""}, ""
        getattr(function, "__dict__", {}).pop("__score__", None)
        self.is_in_test = True
        self.send("start", {**details, **decorations(function)})

    def record(self, status: str, error: BaseException | None = None, part: str = "") -> None:
        """Keeps the first of the worst results of a test and its subtests."""
        if self.is_in_test and STATUSES.index(status) > STATUSES.index(self.ending["status"]):
            self.ending = {"status": status}
            if error is not None:
                self.ending["problem"] = {**self.problem(error), "part": part}

    def end(self) -> None:
        if not self.is_in_test:
            return
        self.is_in_test, status = False, self.ending["status"] or "skipped"
        score = number(getattr(self.function, "__score__", None))
        output = self.output.kept if status == "failed" or score is not None else ""
        self.send("end", {**self.ending, "status": status, "score": score, "output": output})
        if self.ending.get("problem", {}).get("exception") == "MemoryError":
            _exit(0)  # The other tests get a new process, with all of its memory.

    def finish(self) -> NoReturn:
        """Ends the process without waiting for the threads that the tests left."""
        self.send("finished", True)
        _exit(0)

    def problem(self, error: BaseException) -> dict[str, Any]:
        steps = traceback.walk_tb(error.__traceback__)
        frames = [(frame.f_code.co_filename, line) for frame, line in steps]
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            frames.append((error.filename, error.lineno))
        own = [it for it in frames if not it[0].startswith(LIBRARIES) and "-packages" not in it[0]]
        # The innermost line of each file, so that a deep recursion stays short.
        innermost: dict[str, int] = {}
        for file, line in reversed(own):
            innermost.setdefault(file, line or 0)
        try:
            message = str(error)[:MAX_CHARACTERS]
        except Exception:
            message = ""
        return {
            "exception": "" if isinstance(error, self.assertions) else type(error).__name__,
            "message": message,
            "frames": [[self.relative(file), line] for file, line in innermost.items()],
        }

    def relative(self, file: str) -> str:
        return os.path.relpath(os.path.join(self.folder, file), self.folder).replace(os.sep, "/")
