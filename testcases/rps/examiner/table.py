"""Plays one mode of the game with every pair of gestures, and compares the rounds."""

from __future__ import annotations

import re
from itertools import product
from typing import Hashable, Sequence

from names import SEATS, players_of
from plays import DRAWS, draws_in, play, source, source_lacks
from results import GESTURES, NAMES, TIE, TOKEN, Reading, announces, read, true_result

from markwell import Comparison, ScriptedRun, screen_text

PAIRS = [(first, second) for first in range(3) for second in range(3)]
# Tried if the usual draws do not produce all three of the computer's gestures.
MORE_DRAWS = tuple(step * 0.618 % 1 for step in range(14))
#: A letter and a number that no menu is likely to offer.
FOUL_KEYS = ("z", "7")
# The number in "player 1" is not the key of a gesture.
WORD = re.compile(rf"(?:player|p|computer)[ #_]*\w\b|{TOKEN.pattern}")


class Table:
    """The rounds that follow the lines of `start`, with these keys for the gestures."""

    def __init__(self, start: ScriptedRun, keys: Sequence[str]) -> None:
        self.start, self.keys = start, [tuple(keys)]
        self.screen = screen_text(start.timeline)
        self.menu = GESTURES.keys_in(self.screen) or ()
        firsts = self.column(DRAWS[0])
        self.prompts = firsts[0].turns[len(start.lines) :]
        is_named = GESTURES.all_in(self.prompts[0].question)
        self.offers_gestures = is_named or bool(GESTURES.keys_in(start.text))
        self.is_random = draws_in(firsts[0].timeline)
        # A second person is asked before any result, and whatever the computer draws.
        by_key = Comparison(it.text for it in firsts)
        is_over = not firsts[0].next or any(it.ending == "exit" for it in firsts)
        is_over = is_over or any(announces(by_key.differences(it.text)) for it in firsts)
        by_draw = len({self.round(keys[:1], draw).text for draw in DRAWS}) > 1
        self.humans = 1 if is_over or by_draw else 2
        if self.humans == 2:
            one, other = (GESTURES.keys_in(it.above + it.prompt) for it in self.prompts)
            self.keys.append(other if one and other and one != other else self.keys[0])
            self.rounds = [self.round((self.keys[0][a], self.keys[1][b])) for a, b in PAIRS]
        else:
            draws = self.different_draws() if by_key.differences(firsts[0].text) else DRAWS
            self.rounds = [run for draw in draws for run in self.column(draw)]
        self.players = players_of(self.prompts[: self.humans], self.rounds[0])
        whole = [run.text for run in self.rounds if run.events and not run.error]
        self.texts = Comparison(whole or [run.text for run in self.rounds], self.masked)
        #: The random draw for each of the computer's gestures, where one person plays.
        self.draws = self.find_draws(Comparison(whole)) if self.humans == 1 else {}
        by_draws = {(a, b): self.column(self.draws[b])[a] for a, b in PAIRS if b in self.draws}
        self.cells = dict(zip(PAIRS, self.rounds)) if self.humans == 2 else by_draws
        results = {it: self.reading(run, it).result for it, run in self.cells.items()}
        self.right = [it for it in results if results[it] == true_result(*it)]
        self.announces = any(announces(self.varying(run)) for run in self.rounds)
        #: How many different endings each person's gesture causes, up to three.
        self.variety = self.count_endings()
        #: Digits may belong to another menu, and keys that a menu does not offer may half work.
        is_offered = "".join(keys).lower() == "".join(self.menu).lower()
        is_partial = self.variety < 3 and bool(self.menu) and all(map(is_in_code, self.menu))
        self.is_guess = not is_offered and (keys[0].isdigit() or is_partial)
        is_a_game = self.announces or self.variety == 3 or any(it.new_media for it in self.rounds)
        self.works = self.variety > 1 and (len(self.right) > 5 if self.is_guess else is_a_game)

    def round(self, typed: Sequence[str], draw: float = DRAWS[0]) -> ScriptedRun:
        return play((*self.start.lines, *typed), draw)

    def column(self, draw: float) -> list[ScriptedRun]:
        return [self.round([key], draw) for key in self.keys[0]]

    def different_draws(self) -> Sequence[float]:
        """Three draws that lead to different rounds. With `randrange(300) % 3`, thirds do not."""
        draws: dict[str, float] = {}
        for draw in DRAWS + MORE_DRAWS * self.is_random:
            if len(draws) < 3:
                draws.setdefault(self.round(self.keys[0][:1], draw).text, draw)
        return [*draws.values(), *DRAWS][:3]

    def masked(self, sentence: str) -> str:
        """A sentence without its gestures, so that a repeat of the input is no difference."""
        keys = {key.lower() for keys in (*self.keys, FOUL_KEYS) for key in keys}
        words = WORD.findall(sentence.lower())
        return " ".join("_" if it in keys or GESTURES.index(it) is not None else it for it in words)

    def varying(self, run: ScriptedRun) -> list[str]:
        return self.texts.differences(run.text)

    def reading(self, run: ScriptedRun, pair: Sequence[int] = ()) -> Reading:
        return read(self.varying(run), self.players, pair)

    def find_draws(self, texts: Comparison) -> dict[int, float]:
        """The computer's gesture is the one that each round names, or else the one that ties."""
        draws: dict[int, float] = {}
        unknown = []
        for draw in DRAWS + MORE_DRAWS:
            column = self.column(draw)
            names = [GESTURES.named_in(" ".join(texts.differences(run.text))) for run in column]
            named = [set(it) for it in names if it]
            always = set.intersection(*named) if len(named) > 1 else set()
            results = [self.reading(run).result for run in column]
            ties = {own for own, result in enumerate(results) if result == TIE}
            between = {results.index(None)} if set(results) == {None, *SEATS} else set()
            if found := [it for it in (always, ties, between) if len(it) == 1]:
                draws.setdefault(min(found[0]), draw)
            elif any(announces(self.varying(run)) for run in column):
                unknown.append(draw)
            if len(draws) == 3 or (draw == DRAWS[-1] and not (draws and self.is_random)):
                break
        return {**draws, 3 - sum(draws): unknown[0]} if len(draws) == 2 and unknown else draws

    def count_endings(self) -> int:
        def ending(run: ScriptedRun) -> Hashable:
            result = self.reading(run).result
            return (self.texts.signature(run.text), run.new_media) if result is None else result

        ends = [ending(run) for run in self.rounds]
        seats = [ends[at : at + 3] for at in (0, 3, 6)], [ends[at::3] for at in range(3)]
        return min(max(len(set(line)) for line in seat) for seat in seats[: self.humans])

    def is_own(self, key: str) -> bool:
        """Whether the program's menu or its code has this key."""
        return key in self.menu or is_in_code(key)

    def is_hidden(self, key: str) -> bool:
        """Whether it is an unusual word, and the screen has another for its gesture."""
        is_unusual = len(key) > 1 and key.lower() not in NAMES and GESTURES.all_in(self.screen)
        return is_unusual and not re.search(rf"(?i){re.escape(key)}(?![a-z])", self.screen)

    def is_sure(self, pair: Sequence[int]) -> bool:
        """A failure is the program's if the keys are its own, or win and lose in other rounds."""
        return not self.is_guess and all(
            self.is_own(keys[pair[seat]])
            or any(it[seat] == pair[seat] != it[1 - seat] for it in self.right)
            for seat, keys in enumerate(self.keys)
        )

    @property
    def quality(self) -> tuple[int, ...]:
        ends = sum(announces(self.varying(it)) - bool(it.error) for it in self.rounds)
        return self.works, self.variety, len(self.right), ends


def best_table(start: ScriptedRun, known: Sequence[Table]) -> Table:
    """The table of the keys that work best at the next prompt. Small letters are tried first."""
    if known and (table := Table(start, known[0].keys[0])).works and table.variety == 3:
        return table
    screen = screen_text(start.timeline)
    menu = GESTURES.keys_in(start.turns[-1].prompt) or GESTURES.keys_in(screen) or "rps"
    tries = [[key.lower() for key in menu] if menu[0].isalpha() else "rps", "rps", menu, "RPS"]
    tries += [[case(name) for name in NAMES] for case in (str.lower, str.title, str.upper)]
    # The words that the code compares with may be misspelt, or in another language.
    words = dict.fromkeys(re.findall(r"[\"']([^\W\d_]+)[\"']", source()))
    spellings = product(*([it for it in words if GESTURES.named_in(it) == [n]] for n in range(3)))
    tries += [keys for keys in spellings if len({key.islower() for key in keys}) == 1][:8]
    tries += ["123", "012"] * (menu == "rps" and GESTURES.all_in(screen))
    tables = []
    for keys in dict.fromkeys(map(tuple, tries)):
        tables.append(table := Table(start, keys))
        if table.variety == 3 and len(table.right) == len(table.cells) > 0:
            break
    return max(tables, key=lambda it: it.quality)


def is_in_code(key: str) -> bool:
    return not source_lacks(f"(?i)[\"']{re.escape(key)}[\"']")
