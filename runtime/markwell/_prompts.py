"""Tells what a prompt asks for, and what a person might answer."""

from __future__ import annotations

import re
from functools import lru_cache

from markwell_common import prompts

from ._menus import menu_keys
from ._timeline import Turn

#: An examiner sees the same few prompts in every run, so the answers are cached.
asks_for = lru_cache(maxsize=4096)(prompts.asks_for)

NAMES = ("Alice", "Bruno", "Carla", "David")
YES, NO = ["y", "yes", "Y", "Yes", "YES"], ["n", "no", "N", "No", "NO"]
MENU_LINES = 12
OPEN_QUESTION = re.compile(r"\b(what|which|who|how)\b(?! to\b)", re.IGNORECASE)


def possible_answers(turn: Turn) -> list[str]:
    """What a person might type at a prompt that the examiner does not know, likeliest first."""
    offered = menu_keys("\n".join((turn.above + turn.prompt).splitlines()[-MENU_LINES:]))
    words = re.findall(r"\w+", turn.question)
    if asks_for(turn.question, "size"):
        answers = ["3", "1", *offered]
    elif asks_for(turn.question, "maybe-yes-no") and not OPEN_QUESTION.search(turn.question):
        yes, no = ([it for it in forms if it in words] + forms for forms in (YES, NO))
        answers = [yes[0], no[0], *yes, *no, *menu_keys(turn.question)]
    else:
        # A list may also have one word on each line.
        offered += re.findall(r"(?m)^\W*(\w+)\W*$", turn.prompt)
        answers = offered if len(offered) > 1 else [NAMES[-1], *offered, "1", "2", "y", "yes", ""]
    return list(dict.fromkeys(answers))
