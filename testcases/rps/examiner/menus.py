"""Finds the gestures in a text, and learns their keys from a menu."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Tuple

ROCK, PAPER, SCISSORS = GESTURES = (0, 1, 2)
NAMES = ("rock", "paper", "scissors")
SPELLINGS = (
    "rocks?|stone|pierre|roche|piedra|stein|pedra",
    "papers?|papier|feuille|papel",
    "s[ck]?is+[oe]rs?|sc?izz[oe]rs?|shears|ciseaux|tijeras?|schere|tesoura",
)
GESTURE = re.compile(r"\b(?:{})\b".format("|".join(f"({it})" for it in SPELLINGS)), re.I)

# "(r)ock", "s[c]issors", "r)ock"
MARKED_WORD = re.compile(r"(?:([a-z]*)[(\[<{*'\"]|\b)([a-z])[)\]>}*'\"]([a-z]*)", re.I)
# One character by itself: not the end of "it's", nor the number in "player 1" or "3 rounds".
KEY = re.compile(
    r"(?<!\w)(?<!\w['’])(?<!player )(?<!player #)(?<!round )(?<!game )[a-z0-9](?!\w)"
    r"(?!['’]\w| (?:player|round|point|game)s?\b)",
    re.I,
)
# "r/p/s", "r, p or s"
LETTER_LIST = re.compile(
    r"(?<![\w'])['\"]?([a-z])['\"]? ?[/,|] ?['\"]?([a-z])['\"]?"
    r"(?: ?[/,|] ?(?:or )?| or )['\"]?([a-z])(?!\w)",
    re.I,
)
# How a menu orders its three keys and three gestures: the indexes of keys, then of gestures.
LAYOUTS = (
    ((0, 2, 4), (1, 3, 5)),
    ((1, 3, 5), (0, 2, 4)),
    ((3, 4, 5), (0, 1, 2)),
    ((0, 1, 2), (3, 4, 5)),
)

#: What is typed for rock, paper and scissors.
Keys = Tuple[str, ...]


class Token(NamedTuple):
    start: int
    end: int
    key: str
    gesture: int | None


def gestures_in(text: str) -> list[int]:
    return [(found.lastindex or 1) - 1 for found in GESTURE.finditer(spelt_out(text))]


def names_all_gestures(text: str) -> bool:
    return len(set(gestures_in(text))) == len(GESTURES)


def lists_letters(text: str) -> bool:
    found = LETTER_LIST.search(text)
    return bool(found and not {"y", "n"} <= set("".join(found.groups()).lower()))


def keys_in(text: str) -> Keys | None:
    """The keys of the likeliest menu in the text."""
    text = spelt_out(text[-4000:])
    words = [Token(*it.span(), "", (it.lastindex or 1) - 1) for it in GESTURE.finditer(text)]
    if len(words) < len(GESTURES):
        return None
    tokens = sorted(words + [Token(*it.span(), it.group(), None) for it in KEY.finditer(text)])
    # The word "a" and the numbers of a list may or may not be keys.
    readings = (
        [token for token in tokens if token.key.lower() not in left_out]
        for left_out in ((), ("a", "i"), tuple("0123456789"), tuple("ai0123456789"))
    )
    menus = [menu for reading in readings for menu in menus_among(reading, text)]
    return min(menus)[1] if menus else None


def spelt_out(text: str) -> str:
    """Rewrites "(r)ock" as "r rock"."""

    def spell(found: re.Match[str]) -> str:
        word = "".join(found.groups(""))
        return f"{found.group(2)} {word}" if GESTURE.fullmatch(word) else found.group()

    return MARKED_WORD.sub(spell, text)


def menus_among(tokens: list[Token], text: str) -> Iterator[tuple[tuple[int, ...], Keys]]:
    """Each run of six tokens that pairs three keys with the gestures, and its rank."""
    for start in range(len(tokens) - 5):
        for key_places, word_places in LAYOUTS:
            keys = [tokens[start + place] for place in key_places]
            words = [tokens[start + place] for place in word_places]
            key_of = {word.gesture: key.key for key, word in zip(keys, words)}
            if set(key_of) != set(GESTURES) or len({key.key for key in keys} - {""}) < 3:
                continue
            found = tuple(key_of[gesture] for gesture in GESTURES)
            digits = sum(key.isdigit() for key in found)
            gaps = sum(gap(text, key, word) for key, word in zip(keys, words))
            in_pairs = abs(key_places[0] - word_places[0]) == 1
            # A title above "0, 1 or 2" is not a menu.
            if digits == 0 or (digits == 3 and (in_pairs or (gaps < 200 and "0" not in found))):
                initials = sum(key.lower() == name[0] for key, name in zip(found, NAMES))
                yield (-initials, digits, gaps), found


def gap(text: str, one: Token, other: Token) -> int:
    """How far apart a key and a word look on the screen."""
    between = " ".join(text[min(one.end, other.end) : max(one.start, other.start)].split(" "))
    parting = between.count(",") + between.count(";") + between.count("|") + between.count("  ")
    return min(len(between), 30) + 10 * min(parting, 2) + 100 * between.count("\n")
