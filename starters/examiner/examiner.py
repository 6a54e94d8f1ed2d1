"""Marks a number-guessing game by how its runs differ, so that any wording will do."""

from __future__ import annotations

import re
from typing import Callable, Iterable

import markwell
from markwell import Comparison, ScriptedRun, Turn, failed, passed, quoted, unsure

HINTS = "a low and a high guess get different hints"
ENDS = "the right guess ends the game"
REPEATS = "it asks again after a wrong guess"
RANGE = "the number is from 1 to 100"

LOWEST, HIGHEST = 1, 100
# Markwell controls `random`: in one game the number is low in its range, and in the other high.
DRAW, OTHER_DRAW = 0.45, 0.8
# `randint(1, 100)` and `randrange(100)` give neighbouring numbers, so those are all tried.
EXPECTED = LOWEST + int(DRAW * (HIGHEST - LOWEST + 1))
GUESSES = sorted({LOWEST, *range(EXPECTED - 2, EXPECTED + 3), HIGHEST - 1})


def play(lines: Iterable[object], draw: float = DRAW) -> ScriptedRun:
    return markwell.play_lines(list(lines), random=[draw] * 20)


def without_numbers(text: str) -> str:
    """A program may repeat the guess, or count the tries."""
    return re.sub(r"\d+", "0", text)


def asks_for_a_guess(start: ScriptedRun) -> bool:
    """Only the reply to a guess depends on the secret number."""
    ours = [start.then(guess) for guess in GUESSES]
    others = [play(run.lines, OTHER_DRAW) for run in ours]
    differs = [without_numbers(a.text) != without_numbers(b.text) for a, b in zip(ours, others)]
    # A random greeting differs after every answer, but a hint after the lowest guess does not.
    return any(differs) and not differs[0]


def opening_answers(run: ScriptedRun, turn: Turn) -> list[str]:
    """What to try at a question that comes before the game, such as "Easy or hard?"."""
    return [] if asks_for_a_guess(run) else markwell.possible_answers(turn)[:3]


def judge(start: ScriptedRun) -> None:
    runs = [start.then(guess) for guess in GUESSES]
    texts = Comparison((run.text for run in runs), without_numbers)
    # The right guess gets words that no other guess gets.
    right = [run for run in runs[1:-1] if texts.only_in([run.text])]
    if len(right) == 1:
        win, place = right[0], runs.index(right[0])
        praise = texts.signature("\n".join(texts.only_in([win.text])))
        judge_hints(texts, runs[:place], runs[place + 1 :])
        judge_end(win, runs[0])
        judge_later_wins(start, win, lambda run: bool(praise & texts.signature(run.text)))


def judge_hints(texts: Comparison, low: list[ScriptedRun], high: list[ScriptedRun]) -> None:
    to_low, to_high = (texts.only_in(run.text for run in runs) for runs in (low, high))
    # A hint may be a number, or may come only after a further question.
    replies = {(run.text, run.then(run.lines[-1]).text) for run in low + high}
    if to_low and to_high:
        why = f"a low guess gets {quoted(*to_low)}, and a high one {quoted(*to_high)}"
        passed(HINTS, why, low[0], high[-1])
    elif len(replies) == 1:
        failed(HINTS, f"every wrong guess gets {quoted(low[0].text)}", low[0], high[-1])
    else:
        unsure(HINTS, "the replies differ, but not in words for low and high", low[0], high[-1])


def judge_end(win: ScriptedRun, miss: ScriptedRun) -> None:
    # A further guess may be for a new game, or for the old one that did not end.
    goes_on = win.asks_again or (win.next and miss.next and win.next.question == miss.next.question)
    verdict = failed if win.error else unsure if goes_on else passed
    verdict(ENDS, f"after the right guess, {win.describe()}", win)


def judge_later_wins(
    start: ScriptedRun, win: ScriptedRun, wins: Callable[[ScriptedRun], bool]
) -> None:
    run = start.then(GUESSES[0], GUESSES[-1], win.lines[-1])
    if len(run.turns) < len(run.lines):
        failed(REPEATS, "it ends before a third guess", run)
    elif wins(run):
        passed(REPEATS, "the right guess still wins after two wrong ones", run)
    else:
        unsure(REPEATS, f"after two wrong guesses and the right one, {run.describe()}", run)
    ends = play([*start.lines, LOWEST], 0), play([*start.lines, HIGHEST], 0.9999)
    if missed := [run for run in ends if not wins(run)]:
        failed(RANGE, f"at that end of the random range, {missed[0].lines[-1]} is wrong", *missed)
    else:
        passed(RANGE, f"{LOWEST} and {HIGHEST} win at the ends of the random range", *ends)


def main() -> None:
    runs = markwell.explore(play([]), opening_answers)
    start = next((run for run in runs if run.next and asks_for_a_guess(run)), None)
    # A game that can't be followed goes to a person. A later verdict replaces this one.
    for case in (HINTS, ENDS, REPEATS, RANGE):
        why = "no guess was seen to be the right one" if start else "no guess could be typed"
        unsure(case, why, start.then(EXPECTED) if start else runs[-1])
    if start:
        judge(start)


main()
