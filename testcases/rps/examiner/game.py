"""The examiner of the game: learns how the submission is played, then decides each case."""

from __future__ import annotations

import gestures
import players
import showing
from plays import (
    DECIDED,
    DRAWS,
    PLAYED,
    Play,
    Segment,
    TooSlow,
    failed,
    has_unreached_input,
    play,
    reads_input,
    unsure,
)
from questions import PromptStyle
from results import PlayerNames, read
from table import (
    INITIALS,
    OutcomeTable,
    announces,
    find_table,
    humans_in,
    learn_prompt_style,
    outcome_of,
)

MEDIA_CASES = showing.CASES["picture"] + showing.CASES["sound"]
RESULT_CASES = (*gestures.OUTCOMES.values(), *MEDIA_CASES)
GESTURE_CASES = (gestures.READ, *gestures.FOULS)
MENU_CASES = (gestures.MENU, gestures.MENU_IN_PROMPT)
CASES = (showing.SPLASH, *players.CASES, *MENU_CASES, *GESTURE_CASES, *RESULT_CASES)


def main() -> None:
    # This first verdict is kept if the program does not compile.
    showing.judge_missing()
    try:
        examine()
    except TooSlow:
        review_undecided(CASES, "the program keeps running out of time", PLAYED[-1])
    showing.judge_missing()


def examine() -> None:
    style = learn_prompt_style()
    table = find_table(style)
    modes = players.Modes(style, table)
    game = modes.usual
    showing.judge_splash(game)
    modes.judge()
    if table is None:
        without_gestures(style, game)
        return
    gestures.judge_menu(game)
    two = play(style, ("2",) if table.counts else (), INITIALS[:2], DRAWS[0])
    gestures.judge_reading(
        table, lacks_second=table.humans == 1 and bool(table.counts and two.gestures)
    )
    if table.humans == 1 and humans_in(two) == 2:
        review_undecided(
            tuple(gestures.OUTCOMES.values()), "a game of two people does not work", two
        )
    if table.is_understood:
        with_gestures(table)
    elif all(is_silent(table, it.play) for it in table.rounds):
        gestures.judge_fouls(table)
        fail_all(RESULT_CASES, "nothing happens once the gestures are read", game)
    review_undecided(
        CASES, "the gestures that were typed had no effect that could be followed", game
    )


def with_gestures(table: OutcomeTable) -> None:
    if not DECIDED & set(gestures.OUTCOMES.values()):
        gestures.judge_outcomes(table)
    gestures.judge_fouls(table)
    for kind in showing.CASES:
        showing.judge_media(kind, showing.by_result(kind, table), table)


def is_silent(table: OutcomeTable, game: Play) -> bool:
    segment = outcome_of(game)
    quiet = not (segment.media or announces(segment) or table.varying(segment))
    return quiet and game.run.ending == "exit"


def without_gestures(style: PromptStyle, game: Play) -> None:
    """Grades a program that never asks for a gesture: unfinished, or played by itself."""
    unreached = has_unreached_input() and not announces(outcome_of(game))
    if game.crashed or unreached or (not game.asks and reads_input()):
        error = game.run.detail.splitlines()[-1:] or [game.run.ending]
        why = (
            f"the program crashes early ({error[0]})"
            if game.crashed
            else "no gesture was asked for"
        )
        review_undecided(CASES, why, game)
        return
    gestures.judge_menu(game)
    fail_all(GESTURE_CASES, "no gesture is read", game)
    counts = ("0",) if style.counting != "absent" else ()
    rounds = [from_the_draw(play(style, counts, (), seed)) for seed in range(1, 13)]
    if not any(announces(it) or it.media for it in rounds):
        fail_all(RESULT_CASES, "no game is played", game)
        return
    groups: showing.Groups = {}
    for segment in rounds:
        groups.setdefault(read(segment.new_sentences, PlayerNames()).result, []).append(segment)
    for kind, cases in showing.CASES.items():
        if None not in groups:
            showing.judge_media(kind, groups, None)
        elif not any(it.of_kind(kind) for it in rounds):
            fail_all(cases, f"no {kind} for a result", game)
    review_undecided(
        CASES, "no gesture can be typed, so the results can't be tried", rounds[0].play
    )


def from_the_draw(game: Play) -> Segment:
    """With no human player, the splash screen must come before the computer chooses."""
    whole = outcome_of(game)
    draws = [at for at, it in enumerate(game.timeline) if it.kind == "note" and "random" in it.text]
    return whole if game.asks or not draws else Segment(game, draws[0], len(game.timeline), None)


def fail_all(cases: tuple[str, ...], cause: str, game: Play) -> None:
    for case in cases:
        failed(case, cause, game)


def review_undecided(cases: tuple[str, ...], why: str, game: Play) -> None:
    """Sends the cases that have no verdict yet to manual review."""
    for case in cases:
        if case not in DECIDED:
            unsure(case, why, game)


main()
