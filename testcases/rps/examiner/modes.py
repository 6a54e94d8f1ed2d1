"""Tries the answers to a game's opening questions, to find each way of playing it."""

from __future__ import annotations

import re
from typing import Iterator

from names import FREE_TEXT
from plays import CHOICE_OF_GESTURES, draws_in, play
from results import GESTURES, announces
from table import Table, best_table

from markwell import Comparison, ScriptedRun, Turn, asks_for, explore, possible_answers, sentences

SEEDS = (1, 2, 3, 4)
ROUNDS = "round|game|time|point|win|turn|match|tri|best"
ASKS_COUNT = re.compile(
    rf"(?i)(how many|number of|no\.? of|num\w*|# ?of|amount of)\W+((?!{ROUNDS})\w+\W+){{0,3}}"
    r"(players?|humans?|people|persons?|of you|play(ing)?|users|participants|competitors)\b"
    r"|\b(player|human)s?[ _]count\b|^\W*(human )?(players|humans|people)\b[^a-z]*$"
)


class Modes:
    """The tables of a game with one or two people, and the games that it plays by itself."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        #: The tables of the prompts at which no answer worked.
        self.failures: list[Table] = []
        #: The runs that wait at an opening question.
        self.questions: list[ScriptedRun] = []
        self.runs = explore(play(()), self.answers)
        self.main = self.best(2) or self.best(1)
        at_gestures = [table.start for table in self.tables + self.failures]
        self.alone = [run for run in self.runs if run not in at_gestures and self.is_a_game(run)]

    def answers(self, run: ScriptedRun, turn: Turn) -> Iterator[str]:
        """What to try at a prompt: nothing, once it is known to ask for a gesture."""
        is_count, answers = asks_count(turn), possible_answers(turn)
        is_rounds = asks_for(turn.question, "size") and not is_count
        is_gesture = GESTURES.keys_in(turn.prompt) or re.search(CHOICE_OF_GESTURES, turn.question)
        is_other = is_count or is_rounds or asks_for(turn.question, "yes-no")
        table = best_table(run, self.tables) if is_gesture or not is_other else None
        # A result straight after free text shows that the text was taken as a gesture.
        takes_text = table and table.humans == 1 and answers[0] == FREE_TEXT
        is_played = table and table.announces and (takes_text or table.offers_gestures)
        if table and (table.works or is_gesture or is_played):
            (self.tables if table.works else self.failures).append(table)
        elif not is_self_play(run):
            self.questions.append(run)
            known = len(self.tables)
            counts = ["2", "1", "0"] * (not is_rounds and any(map(str.isdigit, answers)))
            for answer in counts + answers if is_count else answers + counts:
                found = self.tables[known:]
                is_done = is_rounds and any(len(it.right) == 9 for it in found)
                # Once a game is found, one form of "yes" and one of "no" are enough.
                is_spare = answer.lower() in ("y", "yes", "n", "no") and answer not in answers[:2]
                if not (is_done or (found and is_spare)):
                    yield answer
            is_stuck = all(it.error or it.asks_again for it in map(run.then, answers))
            if table and len(self.tables) == known and (is_stuck or table.offers_gestures):
                self.failures.append(table)

    def best(self, humans: int, after: ScriptedRun | None = None) -> Table | None:
        tables = [it for it in self.tables if it.humans == humans]
        tables = [it for it in tables if it.start.follows(after or self.runs[0])]
        return max(tables, key=lambda it: it.quality, default=None)

    def is_a_game(self, run: ScriptedRun) -> bool:
        """Whether a round is played here. It may be the same each time, or have no words."""
        if is_self_play(run):
            return True
        if not (table := self.main) or not run.lines:
            return False
        known = {table.masked(line) for it in table.rounds for line in table.varying(it)}
        lines = [it for it in run.new(sentences(run.text)) if table.masked(it) in known]
        is_shown = any(run.new_media & it.new_media for it in table.rounds)
        # A match of no rounds may be called a tie, but it names no gesture.
        is_contested = draws_in(run.events) or bool(GESTURES.named_in(run.text)) or is_shown
        return (announces(lines) and is_contested) or (is_shown and draws_in(run.timeline))


def is_self_play(run: ScriptedRun) -> bool:
    """Whether it announces a result that depends on random numbers."""
    is_random = draws_in(run.timeline) and run.ending != "time limit"
    texts = [play(run.lines, seed=seed).text for seed in SEEDS if is_random]
    return any(map(announces, map(Comparison(texts).differences, texts)))


def asks_count(turn: Turn | None) -> bool:
    """Whether the words of this prompt ask for the number of players."""
    return bool(turn and ASKS_COUNT.search(turn.question) and not GESTURES.keys_in(turn.prompt))
