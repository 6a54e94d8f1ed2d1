"""The examiner of the game. A case stays in manual review unless the runs show its mark."""

from __future__ import annotations

from contextlib import suppress

import gestures
import media
import outcomes
import players
from modes import Modes, asks_count
from plays import draws_in, play, source_lacks
from table import PAIRS, Table

from markwell import ScriptedRun, TooManyRuns, failed, quoted, unsure

MEDIA = (*media.CASES["picture"], *media.CASES["sound"])
OF_A_ROUND = (*gestures.FOULS, *outcomes.CASES.values(), *MEDIA, players.VERSUS, players.ALONE)
OF_THE_MENU = (gestures.MENU, gestures.MENU_IN_PROMPT, gestures.READ)
CASES = (media.SPLASH, *players.COUNT_CASES, *OF_THE_MENU, *OF_A_ROUND)


def main() -> None:
    # This first verdict is kept if the program does not compile.
    media.judge_missing()
    start = play(())
    for case in CASES:
        unsure(case, "the runs that could be made within the limits do not show this", start)
    with suppress(TooManyRuns):
        examine(Modes(), start)
    for kind, cases in media.CASES.items():
        splash = [media.SPLASH] * (kind == "picture")
        for case in (*cases, *splash) if source_lacks(media.CALLS[kind]) else ():
            failed(case, f"the program has no call that makes a {kind}", start)
    media.judge_missing()


def examine(modes: Modes, start: ScriptedRun) -> None:
    longest = max(modes.runs, key=lambda run: len(run.timeline))
    last = modes.failures[0].rounds[0] if modes.failures else longest
    typed = f"after {quoted(', '.join(last.lines))}" if last.lines else "at the start"
    for case in CASES if modes.failures or not modes.main else ():
        unsure(case, f"the game could not be followed: {typed}, {last.describe()}", last)
    table = modes.main or next((it for it in modes.failures if it.offers_gestures), None)
    counts = (run for run in modes.questions if asks_count(run.next))
    first_question = next(counts, table.start if table else start)
    media.judge_splash(first_question, table.start if table else longest)
    players.judge(modes)
    if table:
        run = table.round(table.keys[0][: table.humans - 1])
        gestures.judge_menu(run, len(table.start.lines))
        judge_rounds(modes, table) if table.works else judge_unfinished(table)
    elif modes.alone and source_lacks("input|request|stdin"):
        judge_without_input(start)


def judge_rounds(modes: Modes, table: Table) -> None:
    gestures.judge_reading(table)
    gestures.judge_fouls(table)
    if table.humans == 1 and not modes.failures:
        failed(gestures.FOULS[1], "no answer starts a game with two people", table.rounds[0])
    for pair in PAIRS:
        outcomes.judge(table, pair)
    for kind in (it for it in media.CASES if not source_lacks(media.CALLS[it])):
        media.judge_media(kind, table)


def judge_unfinished(table: Table) -> None:
    """For a program that ends after the gestures of its own menu, and has no word for a result."""
    is_silent = not any(table.varying(it) or it.new_media or it.error for it in table.rounds)
    is_silent = is_silent and not table.rounds[0].next
    if is_silent and table.menu and source_lacks(r"(?i)win|won|los[est]|tie|draw|beat"):
        gestures.judge_reading(table)
        for case in OF_A_ROUND:
            failed(case, f"whatever the gestures, {table.rounds[0].describe()}", table.rounds[0])


def judge_without_input(start: ScriptedRun) -> None:
    """For a program that only plays by itself. Its outcomes can't be tried."""
    gestures.judge_menu(start, 0)
    for case in (gestures.READ, *gestures.FOULS):
        failed(case, "the program reads no input", start)
    for case in outcomes.CASES.values():
        unsure(case, "the program reads no input, so no pair of gestures can be typed", start)
    # The splash screen comes before the computer chooses.
    runs = [play((), seed=seed).timeline for seed in range(1, 13)]
    later = {it.kind for run in runs for at, it in enumerate(run) if draws_in(run[:at])}
    for kind, cases in media.CASES.items():
        for case in cases if kind not in later else ():
            failed(case, f"no {kind} follows a result", start)


main()
