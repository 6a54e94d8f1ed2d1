"""Compares what a program printed in several runs, in whatever words."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Callable, Iterable

DECORATION = " *=-~#>_|"


def sentences(text: str) -> list[str]:
    """The sentences and lines of a text, without the decoration around them."""
    # "And the answer is..." goes on in the line below it.
    text = re.sub(r"(?i)\b(is|goes to)[.:…\s]*\n\s*", r"\1 ", text)
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"\.{2,}|…", " ", text.replace("’", "'")))
    # In "Player 1! You win", the second sentence needs the first.
    text = re.sub(r"(?im)((?:^|[.!?] )\w+(?: \w+)?[.!]) (?=you\b)", "\\1\t", text)
    pieces = re.split(r"\n|(?<=[.!?;]) |(?<=[。！])", text)
    parts = (part.replace("\t", " ").strip(DECORATION) for part in pieces)
    return [part for part in parts if any(map(str.isalnum, part))]


class Comparison:
    """Texts from runs that differ in one way, such as the replies to several guesses.

    `mask` rewrites a sentence before it is compared. It removes what may differ without meaning
    anything, such as a repeat of the input.
    """

    def __init__(self, texts: Iterable[str], mask: Callable[[str], str] = str) -> None:
        mask = lru_cache(maxsize=None)(mask)
        self._masked = lru_cache(maxsize=None)(
            lambda text: {mask(line): line for line in sentences(text)}
        )
        self._mask, self._texts = mask, list(texts)
        self._constant = self._shared(self._texts)

    def differences(self, text: str) -> list[str]:
        """The sentences of `text` that some of the compared texts lack."""
        return [it for it in sentences(text) if self._mask(it) not in self._constant]

    def signature(self, text: str) -> frozenset[str]:
        """A value that is equal for texts with the same differences."""
        return frozenset(self._masked(text).keys() - self._constant)

    def only_in(self, group: Iterable[str]) -> list[str]:
        """The sentences that each text of the group has, and no other compared text has."""
        group, others = list(group), list(self._texts)
        for text in group:
            if text in others:
                others.remove(text)
        own = self._shared(group).difference(*map(self._masked, others))
        return [line for it, line in self._masked(group[0]).items() if it in own] if own else []

    def _shared(self, texts: list[str]) -> set[str]:
        return (
            set(self._masked(texts[0])).intersection(*map(self._masked, texts)) if texts else set()
        )
