"""The cases on the number of players: asking for it, checking it, and the computer's modes."""

from __future__ import annotations

import re

from menus import GESTURES, gestures_in
from plays import (
    DRAWS,
    PLAYED,
    Play,
    Segment,
    code,
    failed,
    passed,
    play,
    quoted,
    reads_input,
    unsure,
)
from questions import (
    ASKS_COUNT,
    COUNT,
    OTHER,
    YES_OR_NO,
    PromptStyle,
    has_words,
    question,
    screen_text,
)
from results import TIE, read, sentences, winner
from table import INITIALS, OutcomeTable, announces, humans_in, outcome_of, player_names_of

PROMPT, READ = "it asks for the number of players", "it reads the number of players"
REPROMPT, NEGATIVE = "it asks again after too many", "a negative number means none"
VERSUS, ALONE = "a person plays the computer", "the computer plays itself"
CASES = (PROMPT, READ, REPROMPT, NEGATIVE, VERSUS, ALONE)

TOO_MANY = ("3", "7", "4", "3", "9", "5")
SEEDS = (1, 2, 3, 4)
UNFINISHED = re.compile(
    r"\bnot (yet )?(been )?(implemented|supported|available|done|finished)|soon"
)
TESTS_FOR_NEGATIVE = re.compile(r"<=?\s*0\b|<\s*1\b|<=\s*-1|\b0\s*>|\bmax\s*\(|[\"']-")


class Modes:
    """Plays the game with one number of players after another."""

    def __init__(self, style: PromptStyle, table: OutcomeTable | None) -> None:
        self.style, self.table = style, table
        self.keys = table.keys[0] if table else INITIALS
        #: A number that the program takes, and gestures for it.
        self.valid = table.count if table else "2"
        self.typed = table.typed((0, 1)) if table else INITIALS[:2]
        self.usual = self.play(self.valid)
        #: Whether the game is seen to announce results at all.
        self.announces_results = bool(table and any(announces(it) for it in table.rounds))

    def play(self, *counts: str, draw: float = DRAWS[0]) -> Play:
        return play(self.style, counts if self.style.counting != "absent" else (), self.typed, draw)

    def judge(self) -> None:
        if self.style.counting == "absent":
            self.judge_without_question()
            return
        self.judge_question()
        if self.table and self.table.count == "2" and humans_in(self.play("1")) > self.table.humans:
            for case in CASES:
                unsure(case, "the question is a menu of modes, not a number of players", self.usual)
            return
        self.judge_reprompt()
        self.judge_versus()
        self.judge_negative(self.judge_alone())
        self.judge_reading()

    def judge_without_question(self) -> None:
        game = self.usual
        lines = [it for it in sentences(screen_text(game.timeline)) if ASKS_COUNT.search(it)]
        first = game.gestures[0].at if game.gestures else len(game.timeline)
        other_ways = [ask for ask in game.asks if ask.role in (OTHER, YES_OR_NO) and ask.at < first]
        unplayed = (game.crashed and not game.gestures) or not (game.asks or lines)
        if other_ways or (unplayed and (game.crashed or reads_input())):
            for case in CASES:
                unsure(case, "no question for the number of players was recognised", game)
            return
        if lines:
            passed(PROMPT, f"it prints {quoted(lines)}", game)
        else:
            failed(PROMPT, "the number of players is never asked", game)
        for case in (READ, REPROMPT, NEGATIVE):
            failed(case, "the number of players is never read", game)
        for case, humans in ((VERSUS, 1), (ALONE, 0)):
            if humans_in(game) == humans and announces(outcome_of(game)):
                passed(case, "it is the only way to play", game)
            elif humans_in(game) == humans and game.drew:
                unsure(case, "it is the only way to play, but no result was recognised", game)
            else:
                failed(case, "the number of players is never read", game)

    def judge_question(self) -> None:
        ask = self.usual.counts[0]
        words = question(ask.prompt, ask.above).strip()
        if self.style.counting == "worded":
            passed(PROMPT, f"it asks {quoted([words])}", self.usual)
        elif has_words(ask.prompt) or words.endswith(("?", ":")):
            unsure(PROMPT, f"the number is read after {quoted([words])}", self.usual)
        else:
            advice = "The program waits for the number without saying what it wants."
            failed(PROMPT, "no prompt for the number of players", self.usual, advice=advice)

    def judge_reading(self) -> None:
        games = [self.play(count) for count in ("2", "1", "0", "3")]
        ways = {(screen_text(it.timeline), it.run.ending) for it in games}
        if len(ways) > 1:
            passed(READ, "the answer changes what follows", games[1])
        elif games[0].crashed and not games[0].gestures:
            unsure(READ, "the program crashes after any answer", games[0])
        elif re.search(r"=[^=\n]*(input|request\w+)\s*\(", self.line_that_asks()):
            passed(READ, "the answer is kept, though it changes nothing", games[1])
        else:
            unsure(READ, "the answer changes nothing", *games[:2])

    def line_that_asks(self) -> str:
        words = self.usual.counts[0].prompt.strip()
        return next((line for line in code().splitlines() if words and words in line), "")

    def judge_reprompt(self) -> None:
        game = self.play(*TOO_MANY, self.valid)
        refused = refusals(game)
        if refusals(self.usual):
            unsure(REPROMPT, f"it asks again even after {self.valid}", self.usual)
        elif (
            self.usual.crashed
            and not self.usual.gestures
            and game.crash_site == self.usual.crash_site
        ):
            unsure(REPROMPT, "the program crashes after any answer", game)
        elif refused <= 3:
            advice = f"After {TOO_MANY[refused]} it must ask again, until the answer is 0, 1 or 2."
            cause = (
                "it stops asking while the number is too large"
                if refused
                else "it takes too many players"
            )
            failed(REPROMPT, cause, game, advice=advice)
        elif refused > len(TOO_MANY):
            failed(REPROMPT, "it keeps asking after a valid number", game)
        elif refused < len(TOO_MANY):
            unsure(REPROMPT, f"it gives up after {refused + 1} tries", game)
        elif not goes_alike(game, self.usual):
            unsure(REPROMPT, "it asks again, but the game then differs", game, self.usual)
        elif not refusals(self.play("12", self.valid)):
            unsure(REPROMPT, "it refuses 3 to 9, but takes 12", self.play("12", self.valid), game)
        else:
            passed(REPROMPT, f"it asks again after each of {', '.join(TOO_MANY)}", game)

    def judge_versus(self) -> None:
        games = [play(self.style, ("1",), (key,), draw) for draw in DRAWS for key in self.keys]
        game, rounds = games[0], [outcome_of(it) for it in games]
        finished = [it for it in rounds if self.is_finished(it)]
        table = self.table if self.table and self.table.is_understood else None
        if refusals(game):
            failed(VERSUS, "one player is refused", game)
        elif not game.gestures:
            self.without_gestures(game)
        elif humans_in(game) == 2:
            self.with_two_gestures(game)
        elif not table or (not finished and self.fails_in_other_modes(rounds[0])):
            unsure(VERSUS, "one gesture is read, but no game was seen to work", game)
        elif not finished:
            failed(VERSUS, "a game against the computer has no result", game)
        elif len(finished) < len(rounds) and all(self.is_finished(it) for it in table.rounds):
            broken = next(it.play for it in rounds if it not in finished)
            unsure(VERSUS, "some games against the computer have no result", broken)
        elif table.humans == 2 and (odd := odd_round(table, rounds)):
            unsure(VERSUS, "a result against the computer is not that of two people", odd.play)
        else:
            passed(VERSUS, "one gesture is read, and the game is played", finished[-1].play)

    def without_gestures(self, game: Play) -> None:
        if self.fails_in_other_modes(outcome_of(game)) or not self.usual.gestures:
            unsure(VERSUS, "no game was seen to get as far as a gesture", game)
        else:
            failed(VERSUS, "with one player, no gesture is asked for", game)

    def with_two_gestures(self, game: Play) -> None:
        first, second = game.gestures[:2]
        both = outcome_of(play(self.style, ("1",), self.typed[:1] * 2, DRAWS[0]))
        if self.announces_results or (first.prompt != second.prompt and not game.drew):
            advice = "With one player, the computer must choose the other gesture."
            failed(VERSUS, "with one player, two gestures are asked for", both.play, advice=advice)
        else:
            unsure(VERSUS, "a second gesture is asked for, perhaps for a second round", both.play)

    def judge_alone(self) -> bool:
        games = [play(self.style, ("0",), (), seed) for seed in SEEDS]
        game, rounds = games[0], [outcome_of(it) for it in games]
        finished = [it for it in rounds if self.is_finished(it)]
        works = self.table and all(self.is_finished(it) for it in self.table.rounds)
        differ = len({tuple(it.sentences) for it in rounds}) > 1
        if refusals(game):
            failed(ALONE, "no players are refused", game)
        elif game.gestures:
            advice = "With no players, the computer must choose both gestures."
            failed(ALONE, "with no players, a gesture is asked for", game, advice=advice)
        elif not finished and (
            self.fails_in_other_modes(rounds[0]) or (differ and not game.crashed)
        ):
            unsure(ALONE, "no result was recognised in a game with no players", game)
        elif not finished:
            failed(ALONE, "a game with no players has no result", game)
        elif len(finished) < len(rounds) and works:
            broken = next(it.play for it in rounds if it not in finished)
            unsure(ALONE, "some games with no players have no result", broken)
        elif game.run.ending == "output limit" or not any(map(was_contested, finished)):
            unsure(
                ALONE,
                f"it says {quoted(finished[0].new_sentences[-2:])}, but is that a game?",
                game,
            )
        else:
            passed(ALONE, "the game is played with no gesture typed", finished[0].play)
            return True
        return False

    def judge_negative(self, plays_alone: bool) -> None:
        none, *games = [play(self.style, (it,), (), SEEDS[0]) for it in ("0", "-1", "-7")]
        game = games[0]
        late = play(self.style, ("3", "-2"), (), SEEDS[0])
        advice = "A negative number must be taken as no players, without asking again."
        if refusals(game) and refusals(self.usual):
            unsure(NEGATIVE, f"it asks again even after {self.valid}", game)
        elif refusals(game):
            failed(NEGATIVE, "it asks again after a negative number", game, advice=advice)
        elif refusals(none) and not game.gestures and self.is_finished(outcome_of(game)):
            passed(NEGATIVE, "-1 starts a game with no players", game)
        elif not self.is_like(game, none):
            if (
                plays_alone
                or (game.crashed and not none.crashed)
                or len(game.gestures) > len(none.gestures)
            ):
                failed(NEGATIVE, "a negative number is not taken as 0", game, none, advice=advice)
            else:
                unsure(NEGATIVE, "0 and -1 go differently, and neither is a game", game, none)
        elif not self.is_like(games[1], none):
            unsure(NEGATIVE, "-1 is taken as 0, but -7 is not", games[1], game)
        elif refusals(late) > 1:
            unsure(NEGATIVE, "-1 is taken at first, but not after a wrong number", late, game)
        elif plays_alone or self.is_declared(game, none):
            passed(NEGATIVE, "-1 and -7 are taken as 0", game)
        elif TESTS_FOR_NEGATIVE.search(code()):
            unsure(NEGATIVE, "-1 goes as 0 does, but 0 starts no game of its own", game, none)
        else:
            failed(NEGATIVE, "nothing is done about a negative number", game, advice=advice)

    def is_like(self, game: Play, none: Play) -> bool:
        ours, theirs = outcome_of(game), outcome_of(none)
        if refusals(game) or len(game.gestures) != len(none.gestures):
            return False
        if self.is_finished(theirs):
            return self.is_finished(ours)
        words = [{re.sub(r"-?\d+", "0", line) for line in it.sentences} for it in (ours, theirs)]
        return words[1] <= words[0] and game.crash_site == none.crash_site

    def is_declared(self, game: Play, none: Play) -> bool:
        """Whether a program with no game for 0 players shows that it made -1 into 0."""
        ours = outcome_of(game).sentences
        extra = [line for line in ours if line not in outcome_of(none).sentences]
        says_so = any(re.search(r"(?<![-\d])0\b|zero|no (human|player)", line) for line in extra)
        sets_it = re.search(
            r"(\w+)\)?\s*(<=?\s*0|<\s*1)[\s)]*:[^=]{0,200}(\1\s*=|return)\s*0", code()
        )
        return says_so or bool(sets_it)

    def is_finished(self, segment: Segment) -> bool:
        """Whether a round reached a result, in whatever way this game shows one."""
        if any(UNFINISHED.search(line) for line in segment.new_sentences):
            return False
        if announces(segment):
            return True
        if not self.table or segment.crashed:
            return False
        table = self.table
        known = {table.masked(line) for it in table.rounds for line in table.varying(it)}
        media = {event.name or event.identity for it in table.rounds for event in it.media}
        if any(table.masked(line) in known for line in segment.new_sentences):
            return True
        shown = any((event.name or event.identity) in media for event in segment.media)
        if self.announces_results:
            return shown and bool(segment.new_sentences) and segment.play.drew
        return shown or (segment.play.drew and was_contested(segment))

    def fails_in_other_modes(self, segment: Segment) -> bool:
        """Whether what stopped this round stops the game in another mode as well."""
        game = segment.play
        others = [it for it in PLAYED if it.counts and it.counts[-1].answer in ("2", self.valid)]
        if segment.crashed:
            return any(it.crash_site == game.crash_site for it in others)
        return not self.announces_results and game.drew


def refusals(game: Play) -> int:
    """How many answers in a row were followed by the same question, with no game between."""
    for number, ask in enumerate(game.counts):
        segment = game.after(ask)
        again = segment.next_ask is not None and segment.next_ask.role == COUNT
        if not again or (announces(segment) and was_contested(segment)):
            return number
    return len(game.counts)


def goes_alike(game: Play, usual: Play) -> bool:
    return len(game.gestures) == len(usual.gestures) and (usual.crashed or not game.crashed)


def was_contested(segment: Segment) -> bool:
    """Whether gestures were chosen, and not just a message printed."""
    drew = any("random" in event.text for event in segment.of_kind("note"))
    return (
        drew
        or bool(segment.media)
        or 0 < len(set(gestures_in(" ".join(segment.new_sentences)))) < 3
    )


def odd_round(table: OutcomeTable, rounds: list[Segment]) -> Segment | None:
    """A round against the computer that matches neither the rules nor the two-player game."""
    player_names = player_names_of(rounds[0].play, humans=1)
    for start in range(0, len(rounds), len(GESTURES)):
        column = rounds[start : start + len(GESTURES)]
        readings = [read(it.new_sentences, player_names) for it in column]
        if not all(it.plain and it.result is not None for it in readings):
            continue
        seen = [
            it.result if it.result == TIE else winner(it.result or 0, player_names.person == 1)
            for it in readings
        ]
        named = set.intersection(*(set(gestures_in(" ".join(it.new_sentences))) for it in column))
        fitting = [
            (
                [(own - other) % 3 for own in GESTURES],
                [table.reading(table.cells[own, other]).result for own in GESTURES],
            )
            for other in (named if len(named) == 1 else GESTURES)
        ]
        if not any(seen in ways for ways in fitting):
            return column[0]
    return None
