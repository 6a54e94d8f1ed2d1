"""Reads a timeline as the text on a screen, and as a list of questions and answers."""

from __future__ import annotations

import re
from typing import Container, NamedTuple, Sequence

from ._runs import Event

# The escape sequences that set a colour, move the cursor or clear the screen.
ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|c)")


class Turn(NamedTuple):
    """A prompt and its answer."""

    #: The prompt's index in the timeline.
    at: int
    #: What was printed since the previous turn's answer.
    above: str
    prompt: str
    #: None if the dialogue ended at this prompt.
    answer: str | None

    @property
    def question(self) -> str:
        """The last line with a letter in it, of the prompt or else of the text above."""
        lines = reversed((self.above + self.prompt).splitlines())
        return next((it.strip() for it in lines if any(map(str.isalpha, it))), "")


def screen_text(events: Sequence[Event]) -> str:
    """What these events print or ask, without colour codes and without what was typed."""
    ends = {"text": "", "prompt": "\n"}
    return ESCAPE.sub("", "".join(it.text + ends[it.kind] for it in events if it.kind in ends))


def turns(timeline: Sequence[Event]) -> list[Turn]:
    """Each prompt that waited for an answer."""
    return turns_except(timeline, ())


def turns_except(timeline: Sequence[Event], skipped: Container[int]) -> list[Turn]:
    """The prompts at the `skipped` indexes count as text."""
    places = [
        at
        for at, event in enumerate(timeline)
        if event.kind == "prompt" and event.via != "message box" and at not in skipped
    ]
    found = []
    for before, at in zip([-1, *places], places):
        answer = next((it.text for it in timeline[at + 1 : at + 2] if it.kind == "answer"), None)
        above, prompt = screen_text(timeline[before + 1 : at]), ESCAPE.sub("", timeline[at].text)
        found.append(Turn(at, above, prompt, answer))
    return found
