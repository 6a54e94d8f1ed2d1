"""Finds what a game calls its players."""

from __future__ import annotations

import re
from itertools import product
from typing import NamedTuple, Sequence

from markwell import ScriptedRun, Turn, sentences

FIRST, SECOND = SEATS = (1, 2)
#: The first of the possible answers to a prompt that offers none.
FREE_TEXT = "David"
ROLE = r"(?:(?:human |computer )?player|p|comp(?:uter)?|cpu|human|user|person|(?:ro)?bot|joueur)"
NUMBERED = (
    rf"\b{ROLE}[ _-]?(?:#|no\.? ?|number )?(?:1|one)\b|\b(?:first|1st) {ROLE}\b|\bplayer[ _]?a\b",
    rf"\b{ROLE}[ _-]?(?:#|no\.? ?|number )?(?:2|two)\b|\b(?:second|2nd) {ROLE}\b|\bplayer[ _]?b\b",
)
MACHINE = r"\b(?:your )?(?:comp?(?:uter)?|cpu|machine|op+onent|(?:ro)?bot|ai|pc|i|me|my)\b|电脑"
PERSON = r"\b(?:you|u|your|human(?: player)?|user|player)\b|你|您|玩家"


class Players(NamedTuple):
    #: A pattern for each name, with its seat. The first seat is that of the one who types first.
    names: Sequence[tuple[str, int]] = ()
    one_person: bool = False


def players_of(prompts: Sequence[Turn], run: ScriptedRun) -> Players:
    """The word in which the players' prompts differ, and the names that were typed."""
    names = []
    for pair in product(*(sentences(it.above + it.prompt)[:-9:-1] for it in prompts)):
        one, other = (re.findall(r"[^\W_]+", text) for text in (pair[0], pair[-1]))
        changed = [words for words in zip(one, other) if words[0] != words[1]]
        if len(one) == len(other) and len(changed) == 1:
            before = ["", *one][one.index(changed[0][0])].lower()
            names = [(name_pattern(before, it), seat) for it, seat in zip(changed[0], SEATS)]
            break
    answers = (event.text.strip("'") for event in run.timeline if event.kind == "answer")
    typed = [answer for answer in answers if answer in (*run.names, FREE_TEXT)]
    names += [(rf"\b{name.lower()}\b", seat) for name, seat in zip(typed, SEATS)]
    if re.search(NUMBERED[1], prompts[0].question.lower()):
        names += zip(NUMBERED[::-1], SEATS)
    return Players(names, one_person=len(prompts) == 1)


def name_pattern(before: str, word: str) -> str:
    """A letter is a name after the same word, as in "team A", or alone, as in "A wins"."""
    if len(word) == 1:
        alone = rf"|\b{word.lower()}\b(?! (?!wins|won|is|has|lo|beat)\w)"
        return rf"\b{before} ?#?{word.lower()}\b" + alone * word.isalpha()
    is_name = word.lower() not in ("one", "two", "first", "second")
    return rf"\b{word.lower()}\b" if is_name else rf"\b{before} {word.lower()}\b"
