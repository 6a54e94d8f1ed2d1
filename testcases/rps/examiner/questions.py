"""Classifies the game's prompts, and answers them as a player would."""

from __future__ import annotations

import re
from typing import NamedTuple, Sequence

from menus import keys_in, lists_letters, names_all_gestures

from markwell import Event, asks_for

COUNT, GESTURE, AGAIN, ROUNDS = "count", "gesture", "again", "rounds"
NAME, PAUSE, YES_OR_NO, OTHER = "name", "pause", "yes or no", "other"
PLAYER_NAMES = ("Alice", "Bruno", "Carla")
MAX_PROMPTS = 60
LINES_OF_CONTEXT = 14

HOW_MANY = r"(how many|number of|no\.? of|num\w*|# ?of|amount of|count of|how much)"
ASKS_ROUNDS = re.compile(
    rf"{HOW_MANY} (\w+ )?(rounds|games|times|points|wins|turns|matches)\b|best (out )?of how"
    r"|^\W*rounds\b|best (out )?of\W*$|play (up )?to (what|how)"
)
ASKS_COUNT = re.compile(
    rf"{HOW_MANY}\W+(\w+\W+){{0,3}}(players?|humans?|people|persons?|of you|playing|play|users"
    r"|participants|contestants|competitors)\b|\b(player|human)s?[ _]count\b"
)
HINTS_AT_COUNT = re.compile(
    r"\b(players|humans|people|mode)\b|player\(s\)|\b0 ?(-|to|and|\.\.+) ?2\b"
    r"|\b0\W{1,3}1\W+(or )?2\b|\b(computer|cpu|human|player) (vs|versus|against)\b"
)
ASKS_GESTURE = re.compile(r"\b(gesture|move|throw|weapon|hand|shoot|sign)\b")
SEAT = re.compile(r"\b(player ?#?|p)(1|2|one|two)\b|\b(first|second) player\b|alice|bruno")
COMPLAINT = re.compile(
    r"invalid|not (a )?(valid|allowed)|try again|re-?enter|must be|too many|between|out of range"
    r"|\bonly\b|\bsorry\b|\berror\b|\bcan'?t\b|\bcannot\b|at (most|least)|\bwrong\b"
)
WANTS_NUMBER = re.compile(r"how (many|much|old)|\b(number|age|level|difficulty)\b|\d")
LEAVING = re.compile(r"\b(quit|exit|stop|skip|leave|mute)\b")


class Prompt(NamedTuple):
    """A prompt, its classification and its answer."""

    role: str
    #: Whether its role comes from its words, and not from its position.
    worded: bool
    #: Its index in the timeline.
    at: int
    prompt: str
    #: What was printed since the previous answer.
    above: str
    answer: str | None


class PromptStyle(NamedTuple):
    """How a program asks its questions, as learned from a first game."""

    #: "worded", "bare" if only its position identifies the question, or "absent".
    counting: str = "bare"
    gesture_prompt_has_words: bool = False


def screen_text(events: Sequence[Event]) -> str:
    """All the words that these events put on the screen."""
    ends = {"text": "", "prompt": "\n"}
    return "".join(event.text + ends[event.kind] for event in events if event.kind in ends)


def has_words(text: str) -> bool:
    return any(character.isalpha() for character in text)


def last_line(text: str) -> str:
    return next((line for line in reversed(text.splitlines()) if has_words(line)), "")


def question(prompt: str, above: str) -> str:
    """The words of a prompt, or else those just above it."""
    return prompt if has_words(prompt) else last_line(above)


def role_by_words(text: str, counted: bool) -> str | None:
    """The role that a question's own words give it."""
    lower = text.lower()
    is_menu = bool(keys_in(text)) or lists_letters(text)
    is_yes_or_no = asks_for(text, "maybe-yes-no")
    tests = (
        (GESTURE, counted and is_menu),
        (ROUNDS, ASKS_ROUNDS.search(lower)),
        (COUNT, ASKS_COUNT.search(lower)),
        (GESTURE, is_menu),
        (AGAIN, asks_for(text, "maybe-again")),
        (NAME, asks_for(text, "maybe-name") and not ASKS_GESTURE.search(lower)),
        (PAUSE, asks_for(text, "maybe-pause")),
        (COUNT, not counted and HINTS_AT_COUNT.search(lower) and re.search(r"\d", lower)),
        (GESTURE, names_all_gestures(lower) and SEAT.search(lower)),
        (YES_OR_NO, is_yes_or_no and not re.search(r"\b(what|which)\b", lower)),
        (GESTURE, ASKS_GESTURE.search(lower)),
        (COUNT, HINTS_AT_COUNT.search(lower) and not SEAT.search(lower)),
        (GESTURE, counted and names_all_gestures(lower)),
    )
    return next((role for role, fits in tests if fits), None)


def role_by_context(prompt: str, above: str, counted: bool) -> str | None:
    """The role that the nearest menu or question gives a prompt such as "Choice:"."""
    lines = [line for line in (above + prompt).splitlines() if has_words(line)]
    for length in range(1, min(len(lines), LINES_OF_CONTEXT) + 1):
        text = "\n".join(lines[-length:])
        if keys_in(text) or lists_letters(text):
            return GESTURE
        lower = text.lower()
        if ASKS_ROUNDS.search(lower) and length <= 2:
            return ROUNDS
        if not counted and (ASKS_COUNT.search(lower) or HINTS_AT_COUNT.search(lower)):
            return COUNT
    return None


class Player:
    """Types the given numbers of players and gestures, and stops when asked for more."""

    def __init__(self, style: PromptStyle, counts: Sequence[str], gestures: Sequence[str]) -> None:
        self.style = style
        self.lines = {COUNT: list(counts), GESTURE: list(gestures)}
        self.asks: list[Prompt] = []

    def __call__(self, timeline: list[Event]) -> str | None:
        start = self.asks[-1].at + 1 if self.asks else 0
        prompt, above = timeline[-1].text[-2000:], screen_text(timeline[start:-1])[-4000:]
        role = self.asked_again(prompt, above) or self.worded_role(prompt, above)
        ask = Prompt(role or self.guess(prompt), bool(role), len(timeline) - 1, prompt, above, None)
        self.asks.append(ask._replace(answer=self.answer(ask)))
        return self.asks[-1].answer

    def asked(self, role: str) -> list[Prompt]:
        return [ask for ask in self.asks if ask.role == role]

    def worded_role(self, prompt: str, above: str) -> str | None:
        counted = bool(self.asked(COUNT))
        words = question(prompt, above)
        role = role_by_words(last_line(words), counted)
        if role is None and not (counted and SEAT.search(words.lower()) and not above.strip()):
            role = role_by_context(prompt, above, counted)
        if not counted and self.style.counting == "bare" and role == GESTURE:
            return None
        return role

    def asked_again(self, prompt: str, above: str) -> str | None:
        """Recognises the question for the number of players when it is repeated in other words."""
        counts = self.asked(COUNT)
        if not counts or self.asked(GESTURE):
            return None
        words = question(prompt, above)
        role = role_by_words(last_line(words), counted=True)
        first = counts[0]
        if role not in (None, COUNT) or SEAT.search(words.lower()):
            return None
        if role is None and role_by_context(prompt, above, counted=True) == GESTURE:
            return None
        repeats = prompt == first.prompt and last_line(above) in ("", last_line(first.above))
        complains = COMPLAINT.search((last_line(above) + prompt).lower())
        refused = counts[-1].answer not in ("0", "1", "2") and prompt == first.prompt
        if self.asks[-1].role == COUNT and (repeats or complains or refused):
            return COUNT
        return role

    def guess(self, prompt: str) -> str:
        if self.style.counting != "absent" and not self.asked(COUNT):
            return COUNT if self.style.counting == "bare" else OTHER
        too_many = self.asks and self.asks[-1].role == COUNT and int(self.asks[-1].answer or 0) > 2
        if too_many and not SEAT.search(prompt.lower()):
            return COUNT
        return OTHER if self.style.gesture_prompt_has_words and not self.asked(GESTURE) else GESTURE

    def answer(self, ask: Prompt) -> str | None:
        if len(self.asks) >= MAX_PROMPTS or (self.asked(AGAIN) and ask.role != PAUSE):
            return None
        if ask.role in self.lines:
            lines = self.lines[ask.role]
            return lines.pop(0) if lines else None
        words = question(ask.prompt, ask.above).lower()
        yes, no = ("yes", "no") if re.search(r"\byes\b", words) else ("y", "n")
        if re.search(r"\by\b", words):
            yes, no = "y", "n"
        name = PLAYER_NAMES[len(self.asked(NAME) + self.asked(OTHER)) % len(PLAYER_NAMES)]
        # Each time that the same question is repeated, the next of its answers is tried.
        tries: Sequence[str] = {
            AGAIN: [no],
            PAUSE: [""] * 20,
            ROUNDS: ["1", "3"],
            NAME: [name] * 2,
            YES_OR_NO: [no, yes] if LEAVING.search(words) else [yes, yes, no],
            OTHER: ["1", name] if WANTS_NUMBER.search(words) else [name, "1", yes],
        }[ask.role]
        same = [it for it in self.asked(ask.role) if it.prompt == ask.prompt]
        return tries[len(same)] if len(same) < len(tries) else None
