"""The examiner of the game: learns how the submission is played, then rules on each case."""

from __future__ import annotations

import gestures
import players
import showing
from plays import (
    DRAWS,
    PLAYED,
    RULED,
    Passage,
    Play,
    TooSlow,
    failed,
    has_unreached_input,
    play,
    reads_input,
    unsure,
)
from questions import Habits
from results import Cast, read
from table import INITIALS, Table, announces, find_table, humans_in, learn_habits, outcome_of

MEDIA_CASES = showing.CASES["picture"] + showing.CASES["sound"]
RESULT_CASES = (*gestures.OUTCOMES.values(), *MEDIA_CASES)
GESTURE_CASES = (gestures.READ, *gestures.FOULS)
MENU_CASES = (gestures.MENU, gestures.MENU_IN_PROMPT)
CASES = (showing.SPLASH, *players.CASES, *MENU_CASES, *GESTURE_CASES, *RESULT_CASES)


def main() -> None:
    # This first verdict stands if the program does not compile.
    showing.judge_missing()
    try:
        examine()
    except TooSlow:
        leave(CASES, "the program keeps running out of time", PLAYED[-1])
    showing.judge_missing()


def examine() -> None:
    habits = learn_habits()
    table = find_table(habits)
    modes = players.Modes(habits, table)
    game = modes.usual
    showing.judge_splash(game)
    modes.judge()
    if table is None:
        without_gestures(habits, game)
        return
    gestures.judge_menu(game)
    two = play(habits, ("2",) if table.counts else (), INITIALS[:2], DRAWS[0])
    gestures.judge_reading(
        table, lacks_second=table.humans == 1 and bool(table.counts and two.gestures)
    )
    if table.humans == 1 and humans_in(two) == 2:
        leave(tuple(gestures.OUTCOMES.values()), "a game of two people does not work", two)
    if table.is_understood:
        with_gestures(table)
    elif all(is_silent(table, it.play) for it in table.rounds):
        gestures.judge_fouls(table)
        lose(RESULT_CASES, "nothing happens once the gestures are read", game)
    leave(CASES, "the gestures that were typed had no effect that could be followed", game)


def with_gestures(table: Table) -> None:
    if not RULED & set(gestures.OUTCOMES.values()):
        gestures.judge_outcomes(table)
    gestures.judge_fouls(table)
    for kind in showing.CASES:
        showing.judge_media(kind, showing.by_result(kind, table), table)


def is_silent(table: Table, game: Play) -> bool:
    passage = outcome_of(game)
    quiet = not (passage.media or announces(passage) or table.varying(passage))
    return quiet and game.run.ending == "exit"


def without_gestures(habits: Habits, game: Play) -> None:
    """Rules on a program that never asks for a gesture: unfinished, or played by itself."""
    unreached = has_unreached_input() and not announces(outcome_of(game))
    if game.broke or unreached or (not game.asks and reads_input()):
        error = game.run.detail.splitlines()[-1:] or [game.run.ending]
        why = (
            f"the program breaks off early ({error[0]})"
            if game.broke
            else "no gesture was asked for"
        )
        leave(CASES, why, game)
        return
    gestures.judge_menu(game)
    lose(GESTURE_CASES, "no gesture is read", game)
    counts = ("0",) if habits.counting != "absent" else ()
    rounds = [from_the_draw(play(habits, counts, (), seed)) for seed in range(1, 13)]
    if not any(announces(it) or it.media for it in rounds):
        lose(RESULT_CASES, "no game is played", game)
        return
    groups: showing.Groups = {}
    for passage in rounds:
        groups.setdefault(read(passage.news, Cast()).result, []).append(passage)
    for kind, cases in showing.CASES.items():
        if None not in groups:
            showing.judge_media(kind, groups, None)
        elif not any(it.of_kind(kind) for it in rounds):
            lose(cases, f"no {kind} for a result", game)
    leave(CASES, "no gesture can be typed, so the results can't be tried", rounds[0].play)


def from_the_draw(game: Play) -> Passage:
    """A game that nobody plays begins when the computer chooses; its splash comes before."""
    whole = outcome_of(game)
    draws = [at for at, it in enumerate(game.timeline) if it.kind == "note" and "random" in it.text]
    return whole if game.asks or not draws else Passage(game, draws[0], len(game.timeline), None)


def lose(cases: tuple[str, ...], cause: str, game: Play) -> None:
    for case in cases:
        failed(case, cause, game)


def leave(cases: tuple[str, ...], why: str, game: Play) -> None:
    """Hands a person those of the cases that have no verdict yet."""
    for case in cases:
        if case not in RULED:
            unsure(case, why, game)


main()
