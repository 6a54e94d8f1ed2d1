"""Classifies prompts by the table in `prompts.txt`. Each caller decides what to answer."""

from __future__ import annotations

_TABLE = globals()["__loader__"].get_data(__file__[: -len("py")] + "txt").decode()
_ROWS = [row.split(maxsplit=1) for row in _TABLE.splitlines() if row[:1].isalpha()]


def asks_for(prompt: str, kind: str) -> bool:
    """Whether the words of `prompt` are those of this kind of question."""
    patterns = [pattern for name, pattern in _ROWS if name == kind]
    if not patterns:
        raise ValueError(f"unknown kind of prompt: {kind!r}")
    return any(_matches(pattern, prompt.lower()) for pattern in patterns)


def _matches(pattern: str, text: str) -> bool:
    if pattern.startswith("/"):
        return bool(__import__("re").search("(?m)" + pattern[1:-1], text))
    return any(phrase in text for phrase in pattern.split("|"))
