"""Finds what a menu tells the user to type."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Iterator, NamedTuple

# Only the end of a longer text is searched for a menu.
MAX_TEXT = 4000
# How like a choice's first word a misspelling must be, from 0 to 1.
MIN_SIMILARITY = 0.8
# The `distance` of all pairs together, where a menu lists its digits apart from its words.
MAX_DISTANCE = 200

WORD = re.compile(r"[^\W\d_]+")
# Chinese has no spaces, so each of its characters is taken as a word.
CHINESE = re.compile("[\u4e00-\u9fff]")
# "q(uit)"
MARKED_REST = re.compile(r"\b([a-z])[(\[]([a-z]{2,})[)\]]", re.I)
# "(q)uit", "e[x]it", "q)uit"
MARKED_WORD = re.compile(r"(?:([a-z]*)[(\[<{*'\"]|\b)([a-z])[)\]>}*'\"]([a-z]*)", re.I)
# One character by itself: not the end of "it's", nor the number in "player 1" or "3 rounds".
KEY = re.compile(
    r"(?<!\w)(?<!\w['’])(?<!player )(?<!player #)(?<!round )(?<!game )[a-z0-9](?!\w)"
    r"(?!['’]\w| (?:player|round|point|game)s?\b)",
    re.I,
)
# A key of any menu: a digit, a letter other than the words "a" and "I", a word in quotes or
# brackets, a word after "type", or one of the words in "this/that" and "this or that".
ANY_KEY = re.compile(
    r"(?<![\w'’])(\d|[b-hj-z])(?![\w'’])|(?<!\w)['\"(\[<](\w{1,12})['\")\]>]"
    r"|(?<![\w'’])([ai])(?= ?[).:=-]| (?:for|to)\b)|\btype (?!in\b|the\b|your?\b|an?\b)(\w+)"
    r"|(\w+)(?=/\w|,? or )|(?:(?<=\w/)|(?<= or ))(?:an? |the )?(\w+)",
    re.I,
)


def menu_keys(text: str) -> list[str]:
    """All that a text may offer to type, such as "1" in "1. Play" and "q" in "(q)uit"."""
    found = ANY_KEY.finditer(text[-MAX_TEXT:])
    return list(dict.fromkeys(it.group(it.lastindex or 0) for it in found))


class Token(NamedTuple):
    start: int
    end: int
    key: str
    choice: int | None


class Choices:
    """The things that a program offers. Each is a word, or several with `|` between them.

    Letter case is ignored, and a small misspelling of a choice's first word is accepted.
    """

    def __init__(self, *choices: str) -> None:
        self._words = [choice.lower().split("|") for choice in choices]
        self._index = lru_cache(maxsize=None)(self._find)
        self._keys = lru_cache(maxsize=None)(self._find_keys)

    def index(self, word: str) -> int | None:
        """The number of the choice that this word names."""
        return self._index(word.lower())

    def named_in(self, text: str) -> list[int]:
        """The number of each choice that the text names, in the text's order."""
        return [it.choice for it in self._mentions(self._spelt_out(text)) if it.choice is not None]

    def all_in(self, text: str) -> bool:
        """Whether the text names every choice."""
        return len(set(self.named_in(text))) == len(self._words)

    def keys_in(self, text: str) -> tuple[str, ...] | None:
        """The character to type for each choice, if the text has a menu of them all."""
        return self._keys(text[-MAX_TEXT:])

    def _find(self, word: str) -> int | None:
        for number, words in enumerate(self._words):
            if word in words:
                return number
        for number, (name, *_) in enumerate(self._words):
            if word[:1] == name[:1] and SequenceMatcher(None, word, name).ratio() >= MIN_SIMILARITY:
                return number
        return None

    def _mentions(self, text: str) -> list[Token]:
        tokens = (Token(*it.span(), "", self.index(it.group())) for it in WORD.finditer(text))
        return [token for token in tokens if token.choice is not None]

    def _spelt_out(self, text: str) -> str:
        """Rewrites "(q)uit" as "q quit"."""

        def spell(found: re.Match[str]) -> str:
            word = "".join(found.groups(""))
            return found.group() if self.index(word) is None else f"{found.group(2)} {word}"

        text = MARKED_REST.sub(r"(\1)\2", CHINESE.sub(r" \g<0> ", text))
        return MARKED_WORD.sub(spell, text)

    def _find_keys(self, text: str) -> tuple[str, ...] | None:
        text = self._spelt_out(text)
        keys = [Token(*it.span(), it.group(), None) for it in KEY.finditer(text)]
        tokens = sorted(self._mentions(text) + keys)
        # The word "a" and the numbers of a list may or may not be keys.
        readings = (
            [token for token in tokens if token.key.lower() not in left_out]
            for left_out in ((), ("a", "i"), tuple("0123456789"), tuple("ai0123456789"))
        )
        menus = [menu for reading in readings for menu in self._menus(reading, text)]
        return min(menus)[1] if menus else None

    def _menus(
        self, tokens: list[Token], text: str
    ) -> Iterator[tuple[tuple[int, ...], tuple[str, ...]]]:
        """Each run of tokens that pairs a key with every choice, after its rank."""
        size = len(self._words)
        for start in range(len(tokens) - 2 * size + 1):
            run = tokens[start : start + 2 * size]
            pairs, halves = (run[::2], run[1::2]), (run[:size], run[size:])
            for layout, (keys, words) in enumerate((pairs, pairs[::-1], halves, halves[::-1])):
                key_of = {word.choice: key.key for key, word in zip(keys, words)}
                found = tuple(key_of.get(choice, "") for choice in range(size))
                if len(set(found) - {""}) < size:
                    continue
                digits = sum(map(str.isdigit, found))
                apart = sum(distance(text, key, word) for key, word in zip(keys, words))
                # A title above "0, 1 or 2" is not a menu.
                is_close = layout < 2 or (apart < MAX_DISTANCE and "0" not in found)
                if digits == 0 or (digits == size and is_close):
                    initials = all(key.lower() == it[0][0] for key, it in zip(found, self._words))
                    yield (not initials, digits, apart), found


def distance(text: str, one: Token, other: Token) -> int:
    """How far apart a key and a word look on the screen."""
    between = text[min(one.end, other.end) : max(one.start, other.start)]
    separators = sum(map(between.count, (",", ";", "|", "  ")))
    return min(len(between), 30) + 10 * min(separators, 2) + 100 * between.count("\n")
