"""Chooses the line to type at each prompt of a program's demonstration."""

from __future__ import annotations

from markwell_common.prompts import asks_for

# The ways of typing a list on one line: what opens it, separates its items and closes it.
LIST_FORMATS = {
    "commas": ("", ",", ""),
    "spaces": ("", " ", ""),
    "brackets": ("[", ", ", "]"),
    "commas and spaces": ("", ", ", ""),
}
STOP_WORDS = ("q", "quit", "exit", "done", "end", "stop", "x", "n", "no", "0", "-1", "")
# How many times the answers are typed before a stop word is tried.
ROUNDS = 4


class AutoInput:
    """Types the same answers, in one style, each time that they are asked for."""

    def __init__(self, answers: list[object], style: str, choice: int) -> None:
        """`choice` is the first thing to pick from a menu; with 0, prompts are ignored."""
        self.reads_prompts = choice > 0
        self.answered_side_prompt = False
        self.lines = lines_for(answers, style)
        self.sizes = [len(answer) for answer in answers if isinstance(answer, (list, tuple))]
        self.by_item = bool(self.sizes) and style.startswith("lines")
        self.typed = 0
        self.chosen = choice - 1
        self.prompts = 0
        self.stops = 0

    def answer(self, printed: str) -> str | None:
        """The reply to what was printed since the last one; None ends the input."""
        self.prompts += 1
        prompt = printed.rstrip().rpartition("\n")[2].lower()
        if self.prompts > ROUNDS * (len(self.lines) + 2) or not self.lines:
            return self.stop(prompt)
        at = self.typed % len(self.lines)
        side_answer = self.side_answer(prompt, at) if self.reads_prompts else None
        if side_answer is not None:
            self.answered_side_prompt = True
            return side_answer
        self.typed += 1
        line = self.lines[at]
        return stop_word(printed.lower()) if line is None else line

    def side_answer(self, prompt: str, at: int) -> str | None:
        """The reply to a prompt that asks for something other than the answers."""
        if asks_for(prompt, "yes-no"):
            word = "yes" if self.by_item and at > 0 else "no"
            return word if "yes" in prompt else word[0]
        if at > 0:
            return None
        asks_for_text = mentions(prompt, "number", "list", "string", "then")
        if asks_for(prompt, "key-press") and not asks_for_text:
            return ""
        if asks_for(prompt, "menu") and not mentions(prompt, "numbers", "string", "char", "letter"):
            self.chosen += 1
            return str(self.chosen)
        if self.sizes and asks_for(prompt, "size") and not mentions(prompt, "separat", "comma"):
            return str(self.sizes[0])
        return None

    def stop(self, prompt: str) -> str | None:
        words = (stop_word(prompt), *STOP_WORDS)
        self.stops += 1
        return words[self.stops - 1] if self.stops <= len(words) else None


def lines_for(answers: list[object], style: str) -> list[str | None]:
    """The lines of one round. None is a placeholder for the word that ends a list."""
    lines: list[str | None] = []
    for answer in reversed(answers) if style == "last first" else answers:
        if not isinstance(answer, (list, tuple)):
            lines.append(repr(answer) if style == "quoted" else str(answer))
        elif style.startswith("lines"):
            lines += [str(len(answer))] if style == "lines after a count" else []
            lines += map(str, answer)
            lines += [None] if style == "lines before a word" else []
        else:
            start, between, end = LIST_FORMATS.get(style, LIST_FORMATS["commas"])
            lines.append(start + between.join(map(str, answer)) + end)
    if style.startswith("together"):
        return [("," if style.endswith("commas") else " ").join(map(str, lines))]
    return lines


def stop_word(printed: str) -> str:
    """The word that a prompt offers for stopping, as in "or 'done' to finish"."""
    for quote in "'\"":
        for quoted in printed.split(quote)[1:-1:2]:
            if quoted.isalnum() and len(quoted) <= 6:
                return quoted
    words = "".join(c if c.isalnum() or c == "-" else " " for c in printed).split()
    for at, word in enumerate(words):
        if word in STOP_WORDS and words[at + 1 : at + 2] in (["to"], ["when"], ["if"]):
            return word
    return ""


def mentions(prompt: str, *phrases: str) -> bool:
    return any(phrase in prompt for phrase in phrases)
