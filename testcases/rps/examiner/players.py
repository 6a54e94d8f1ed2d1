"""The cases on the number of players: asking for it, checking it, and the computer's modes."""

from __future__ import annotations

import re

from modes import ASKS_COUNT, ROUNDS, SEEDS, Modes, asks_count
from plays import draws_in, play, source_lacks

from markwell import ScriptedRun, failed, menu_keys, passed, quoted, screen_text, sentences, unsure

PROMPT, READ = "it asks for the number of players", "it reads the number of players"
REPROMPT, NEGATIVE = "it asks again after too many", "a negative number means none"
VERSUS, ALONE = "a person plays the computer", "the computer plays itself"
COUNT_CASES = (PROMPT, READ, REPROMPT, NEGATIVE)

TOO_MANY = ("3", "7", "4", "3", "12", "5")
ONE_OR_TWO = re.compile(r"(?i)\b(one|two|single|1|2)[ -]?player")
NAMES_PLAYERS = re.compile(r"(?i)player|human|people|person|computer|cpu|mode")
COMPUTER = r"(?i)rand|time|comp|cpu|bot|\bai\b|machine"
TESTS_FOR_NEGATIVE = r"<=?\s*0\b|<\s*1\b|<=\s*-1|\b0\s*>|\bmax\s*\(|[\"']-"
MAKES_IT_ZERO = r"(\w+)\)?\s*(<=?\s*0|<\s*1)[\s)]*:[^=]{0,200}(\1\s*=|return)\s*0"


def judge(modes: Modes) -> None:
    def people(run: ScriptedRun) -> set[int]:
        """How many people play in each game that can follow."""
        alone = {0 for it in modes.alone if it.follows(run)}
        return alone | {it.humans for it in modes.tables if it.start.follows(run)}

    worded = [it for it in modes.questions if asks_count(it.next)]
    # Without such words, it is the last question whose answer changes how many people play.
    choosing = [it for it in modes.questions[::-1] if len(people(it)) > 1]
    question = next(iter([*filter(people, worded), *worded, *choosing]), None)
    if question and (modes.best(2, question.then("2")) or (worded and 2 not in people(question))):
        Count(modes, question).judge()
    elif (game := modes.main.start if modes.main else next(iter(modes.alone), None)) is not None:
        judge_without_count(modes, game)
        if question:
            for case in COUNT_CASES:
                is_number = case in (PROMPT, READ) and ONE_OR_TWO.search(question.text)
                why = f"{question.describe()}, which chooses how many people play"
                (passed if is_number else unsure)(case, why, question)
            if not modes.alone and not modes.is_a_game(run := question.then(-1)):
                failed(NEGATIVE, f"after -1, {run.describe()}", run)
    for case in (VERSUS, ALONE) if not modes.main and source_lacks(COMPUTER) else ():
        failed(case, "the code has no random choice and no computer player", modes.runs[0])


def judge_without_count(modes: Modes, game: ScriptedRun) -> None:
    # "How many?" may be about the players, in words that are not known.
    sizes = [it.question for it in game.turns if re.search("(?i)how many", it.question)]
    if not modes.failures and all(re.search(f"(?i){ROUNDS}", it) for it in sizes):
        asked = quoted(*(turn.question for turn in game.turns))
        for case in COUNT_CASES:
            failed(case, f"no number of players is read: before a round it asks {asked}", game)
        failed(VERSUS, "no answer starts a game of one person against the computer", game)
        failed(ALONE, "every game that can be started asks for a gesture", game)
    printed = map(ASKS_COUNT.search, sentences(screen_text(game.timeline)))
    if lines := [found.string for found in printed if found and found.group(1)]:
        passed(PROMPT, f"it prints {quoted(*lines)}", game)
    if (table := modes.best(1)) and table.is_random:
        passed(VERSUS, "one gesture is read, and a round is played", table.rounds[1])
    elif table:
        unsure(VERSUS, "one gesture is read, but nothing is chosen at random", table.rounds[1])
    if modes.alone:
        passed(ALONE, "a round is played with no gesture typed", modes.alone[0])


class Count:
    """Tries one number after another at the question for the number of players."""

    def __init__(self, modes: Modes, question: ScriptedRun) -> None:
        self.modes, self.turn = modes, question.turns[-1]
        self.type = play(question.lines, seed=SEEDS[0]).then
        self.valid = "1" if modes.best(1, self.type("1")) and not modes.best(2) else "2"
        self.usual = self.type(self.valid)

    def judge(self) -> None:
        turn, run = self.turn, self.usual
        if any(map(str.isalpha, turn.prompt)) or NAMES_PLAYERS.search(turn.above[-200:]):
            passed(PROMPT, f"it asks {quoted(turn.question)}", run)
        elif turn.question.endswith(("?", ":")):
            unsure(PROMPT, f"the number is read after {quoted(turn.question)}", run)
        else:
            failed(PROMPT, "it waits for the number of players without saying so", run)
        if len({(it.text, it.error) for it in map(self.type, "0123")}) > 1 or self.modes.best(1):
            passed(READ, "the answer changes what follows", run)
        elif not source_lacks(rf"(=|return).*{re.escape(turn.question)}"):
            passed(READ, "the answer is stored, though 0, 1, 2 and 3 have the same effect", run)
        if run.next and not run.asks_again or not (run.next or run.error):
            self.judge_reprompt()
            self.judge_versus()
            self.judge_negative(self.judge_alone())

    def asks_again(self, *answers: str) -> bool:
        """Whether a valid number may follow these answers, with the usual effect."""
        run = self.type(*answers)
        waits = run.next and state(run) != state(self.usual) and not self.modes.is_a_game(run)
        return bool(waits) and state(run.then(self.valid)) == state(self.usual)

    def judge_reprompt(self) -> None:
        tries = (TOO_MANY[: size + 1] for size in range(len(TOO_MANY)))
        taken = next((it for it in tries if not self.asks_again(*it)), ())
        run = self.type(*taken or TOO_MANY)
        later, why = run.then(self.valid), f"after {', '.join(taken)}, {run.describe()}"
        is_asked = asks_count(run.next) and not self.modes.is_a_game(run)
        is_mode = not asks_count(self.turn) and "3" in menu_keys(self.turn.above + self.turn.prompt)
        if not taken:
            passed(REPROMPT, f"it asks again after each of {', '.join(TOO_MANY)}", later)
        elif is_asked and later.asks_again:
            failed(REPROMPT, "after too many players, it refuses a valid number too", later)
        elif is_asked or is_mode or len(taken) > 3:
            unsure(REPROMPT, why, later)
        else:
            failed(REPROMPT, why, run, advice="It must ask again until the answer is 0, 1 or 2.")

    def judge_versus(self) -> None:
        run = self.type("1")
        stuck = [it for it in self.modes.failures if it.start.follows(run)]
        if table := self.modes.best(1, run):
            passed(VERSUS, "one gesture is read, and a round is played", table.rounds[1])
        elif (table := self.modes.best(2, run)) and (table.announces or not table.is_random):
            failed(VERSUS, "with one player, two gestures are asked for", table.rounds[0])
        else:
            is_gesture = stuck and stuck[0].offers_gestures
            self.judge_no_result(VERSUS, "one player", stuck[0].rounds[0] if is_gesture else run)

    def judge_alone(self) -> ScriptedRun | None:
        run = self.type("0")
        tables = [it for it in self.modes.failures if it.offers_gestures]
        if game := next((it for it in self.modes.alone if it.follows(run)), None):
            passed(ALONE, "a round is played with no gesture typed", game)
        elif asked := [it.start for it in self.modes.tables + tables if it.start.follows(run)]:
            failed(ALONE, f"with no players, {asked[0].describe()}", asked[0])
        else:
            self.judge_no_result(ALONE, "no players", run)
        return game

    def judge_no_result(self, case: str, mode: str, run: ScriptedRun) -> None:
        """The fault is this mode's if it always stops in the same way, and other modes work."""
        main = self.modes.main
        others = {(it.error, it.crash_site) for it in main.rounds if it.error} if main else set()
        is_own = main and (run.error, run.crash_site) not in others
        is_fixed = run.error or len({play(run.lines, seed=seed).text for seed in SEEDS}) == 1
        is_over = not run.next or run.asks_again or asks_count(run.next)
        judge = failed if is_own and is_fixed and is_over else unsure
        judge(case, f"with {mode}, no result was found: {run.describe()}", run)

    def judge_negative(self, game: ScriptedRun | None) -> None:
        rest = game.lines[len(self.usual.lines) :] if game else ()
        zero, run, other = (self.type(it, *rest) for it in ("0", "-1", "-7"))
        late = self.type("3", "-2", *rest) if self.asks_again("3") else run
        odd = [it for it in (run, other, late) if not self.modes.is_a_game(it)]
        advice = "A negative number must be taken as no players, without asking again."
        is_alike = state(run) == state(zero)
        if not odd:
            passed(NEGATIVE, "-1 and -7 start a game with no players", run)
        elif run not in odd:
            unsure(NEGATIVE, "-1 starts a game, but another negative number does not", odd[0], run)
        elif self.asks_again("-1"):
            failed(NEGATIVE, "it asks again after -1", self.type("-1"), advice=advice)
        elif is_alike and not game and not source_lacks(MAKES_IT_ZERO):
            passed(NEGATIVE, "the code makes a negative number 0, and -1 goes as 0 does", run)
        elif (
            game or not is_alike or (source_lacks(TESTS_FOR_NEGATIVE) and not draws_in(run.events))
        ):
            failed(NEGATIVE, f"after -1, {run.describe()}", run, zero, advice=advice)
        else:
            unsure(NEGATIVE, "neither 0 nor -1 was seen to start a game", run, zero)


def state(run: ScriptedRun) -> tuple[object, ...]:
    """Equal where a program waits at the same question, or has ended in the same way."""
    return run.next.question if run.next else None, run.asks_again, run.crash_site
