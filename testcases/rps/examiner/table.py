"""Learns how a game is played, and plays it with every pair of gestures."""

from __future__ import annotations

import re
from collections import Counter
from itertools import product
from typing import Hashable, Iterator, Sequence

from menus import GESTURE as GESTURE_WORD
from menus import GESTURES, LETTER_LIST, NAMES, Keys, gestures_in, keys_in
from plays import DRAWS, Play, Segment, code, play
from questions import COUNT, GESTURE, NAME, OTHER, Prompt, PromptStyle, last_line, screen_text
from results import (
    FIRST,
    FOUL,
    NUMBERED,
    SECOND,
    TIE,
    ParsedResult,
    PlayerNames,
    read,
    speaks_of_a_result,
)

PAIRS = list(product(GESTURES, GESTURES))
INITIALS = ("r", "p", "s")
# Tried if the usual draws do not produce all three of the computer's gestures.
MORE_DRAWS = (0.3, 0.7, 0.2, 0.4, 0.6, 0.8)


def learn_prompt_style() -> PromptStyle:
    """Finds whether the number of players is asked, and whether prompts say what they want."""
    probes = [play(PromptStyle("worded"), (count,), INITIALS[:2], DRAWS[0]) for count in "2"]
    if not probes[0].gestures and probes[0].counts:
        probes.append(play(PromptStyle("worded"), ("1",), INITIALS[:2], DRAWS[0]))
    gesture_prompt_has_words = any(it.gestures and it.gestures[0].worded for it in probes)
    if probes[0].counts and not any(ask.at < probes[0].counts[0].at for ask in probes[0].gestures):
        return PromptStyle("worded", gesture_prompt_has_words)
    # The first question is the one for the players if its answer changes how many follow.
    by_place = PromptStyle("bare", gesture_prompt_has_words)
    asked = [len(play(by_place, (count,), INITIALS[:2], DRAWS[0]).gestures) for count in "012"]
    if asked[0] < asked[2] or asked[1] < asked[2] <= 2:
        return by_place
    return PromptStyle("absent", gesture_prompt_has_words and probes[0].asks[0].role != OTHER)


class OutcomeTable:
    """One way of playing the game, tried with every pair of gestures."""

    def __init__(self, style: PromptStyle, count: str, keys: Keys, from_menu: bool) -> None:
        self.style, self.count, self.from_menu = style, count, from_menu
        self.counts = (count,) if style.counting != "absent" else ()
        opening = play(style, self.counts, keys[:1], DRAWS[0])
        self.humans = humans_in(opening)
        self.keys = [keys, second_keys(opening, keys)][: self.humans]
        self.player_names = player_names_of(opening, self.humans)
        #: The draw that makes the computer play each gesture, where one person plays.
        self.draws: dict[int, float] = {}
        self.constant: set[str] = set()
        if self.humans == 2:
            self.cells = {pair: self.round(self.typed(pair), DRAWS[0]) for pair in PAIRS}
            self.rounds = list(self.cells.values())
        else:
            self.rounds = [it for draw in DRAWS for it in self.column(draw)]
        self.constant = self.shared_by(self.rounds)
        self.varies = any(self.varying(it) for it in self.rounds if not it.crashed)
        if self.humans == 1:
            self.cells = self.against_computer()
        # The computer's draws vary the result by themselves, whatever is typed.
        sets = [self.rounds] if self.humans == 2 else map(self.column, DRAWS)
        looks = ({self.result_key(it) for it in rounds if self.was_played(it)} for rounds in sets)
        #: How many different results the typed gestures cause.
        self.variety = min(3, max(map(len, looks)))

    def typed(self, pair: Sequence[int]) -> tuple[str, ...]:
        return tuple(keys[gesture] for keys, gesture in zip(self.keys, pair))

    def round(self, typed: tuple[str, ...], draw: float) -> Segment:
        """What follows the last gesture that was typed."""
        return outcome_of(play(self.style, self.counts, typed, draw))

    def column(self, draw: float) -> list[Segment]:
        return [self.round((key,), draw) for key in self.keys[0]]

    def was_played(self, segment: Segment) -> bool:
        answered = [ask for ask in segment.play.gestures if ask.answer is not None]
        return len(answered) == self.humans and not (segment.crashed and not segment.sentences)

    def masked(self, sentence: str) -> str:
        """A sentence without its gestures, so that an echo is the same in every game."""
        keys = "|".join(re.escape(bare(key).lower()) for keys in self.keys for key in keys)
        text = re.sub(rf"(?<!player )(?<!\w)(?<!\w')(?:{keys})(?!\w)", "<g>", sentence)
        return GESTURE_WORD.sub("<g>", text)

    def shared_by(self, passages: Sequence[Segment]) -> set[str]:
        whole = [it for it in passages if not it.crashed] or passages
        return set.intersection(*({self.masked(line) for line in it.sentences} for it in whole))

    def varying(self, segment: Segment) -> list[str]:
        """The sentences that depend on the gestures, and do more than repeat them."""
        return [line for line in segment.sentences if self.masked(line) not in self.constant]

    def reading(self, segment: Segment) -> ParsedResult:
        return read(
            self.varying(segment) if self.varies else segment.new_sentences, self.player_names
        )

    def signature(self, segment: Segment) -> Hashable:
        """Equal for rounds that end alike, in words, pictures and sounds."""
        words = frozenset(self.masked(line) for line in self.varying(segment))
        return words, frozenset(event.name or event.identity for event in segment.media)

    def result_key(self, segment: Segment) -> Hashable:
        result = self.reading(segment).result
        return self.signature(segment) if result is None else result

    def against_computer(self) -> dict[tuple[int, int], Segment]:
        for draw in DRAWS + MORE_DRAWS:
            gesture = self.computers_gesture(self.column(draw))
            if gesture is not None:
                self.draws.setdefault(gesture, draw)
            if len(self.draws) == len(GESTURES) or not self.rounds[0].play.drew:
                break
        return {
            (own, other): self.column(draw)[own]
            for own, (other, draw) in product(GESTURES, self.draws.items())
        }

    def computers_gesture(self, column: Sequence[Segment]) -> int | None:
        """The gesture that is named whatever the person plays, or else the one that ties."""
        named = set(GESTURES)
        for segment in column:
            named &= set(gestures_in(" ".join(segment.new_sentences)))
        ties = [own for own in GESTURES if self.reading(column[own]).result == TIE]
        found = list(named) if len(named) == 1 else ties
        return found[0] if len(found) == 1 else None

    def refused_keys(self) -> int:
        """How many of its own keys the program called a foul, or asked again for."""
        fouls = (FOUL.search(" ".join(fresh_text(it.play))) for it in self.rounds)
        return sum(bool(foul) or not self.was_played(it) for foul, it in zip(fouls, self.rounds))

    @property
    def is_understood(self) -> bool:
        """Whether the keys are known to be the program's, so that a failure is the student's."""
        quoted = all(re.search(f"[\"']{re.escape(bare(key))}[\"']", code()) for key in self.keys[0])
        echoes = {tuple(gestures_in(" ".join(fresh_text(it.play)))) for it in self.rounds}
        heeded = self.variety > 1 or len(echoes) > 2
        return heeded and (self.from_menu or quoted or self.variety == 3)


def bare(key: str) -> str:
    return key.strip("'")


def fresh_text(game: Play) -> list[str]:
    """What was printed in response to the gestures, without prompts."""
    start = game.gestures[0].at + 1 if game.gestures else len(game.timeline)
    printed = [event for event in game.timeline[start:] if event.kind == "text"]
    before = set(screen_text(game.timeline[:start]).lower().splitlines())
    return [line for line in screen_text(printed).lower().splitlines() if line not in before]


def outcome_of(game: Play) -> Segment:
    """What follows the last gesture, or the number of players where none was typed."""
    answered = [ask for ask in game.asks if ask.role in (COUNT, GESTURE) and ask.answer is not None]
    return game.after(answered[-1]) if answered else Segment(game, 0, len(game.timeline), None)


def announces(segment: Segment) -> bool:
    return any(speaks_of_a_result(sentence) for sentence in segment.new_sentences)


def humans_in(game: Play) -> int:
    """How many gestures are asked for in the first round."""
    if len(game.gestures) < 2:
        return len(game.gestures)
    between = game.after(game.gestures[0])
    first, second = game.gestures[:2]
    same_question = first.prompt == second.prompt and game.drew and bool(between.media)
    return 1 if announces(between) or same_question else 2


def second_keys(opening: Play, keys: Keys) -> Keys:
    """The second player may have a menu of their own."""
    menus = [keys_in(ask.above + ask.prompt) for ask in opening.gestures[:2]]
    if len(menus) < 2 or not menus[1] or menus[1] == menus[0]:
        return keys
    return tuple(key.lower() if keys[0].islower() else key for key in menus[1])


def player_names_of(opening: Play, humans: int) -> PlayerNames:
    """The names that were typed, and those by which the prompts tell the players apart."""
    asks = opening.gestures[:humans]
    person = None
    if humans == 1:
        numbered = NUMBERED.search(asks[0].prompt.lower())
        person = SECOND if numbered and not numbered.lastindex else FIRST
    typed = [ask.answer or "" for ask in opening.asks if ask.role in (NAME, OTHER)]
    typed = [name.lower() for name in typed if len(name) > 3]
    seats = [FIRST, SECOND][:: -1 if person == SECOND else 1]
    names = dict(zip(typed[-2:], seats))
    if humans == 2:
        names.update(own_names(*asks))
    return PlayerNames([(rf"\b{re.escape(name)}\b", seat) for name, seat in names.items()], person)


def own_names(first: Prompt, second: Prompt) -> dict[str, int]:
    """The one word in which the two players' prompts differ, as in "Red, your move"."""
    texts = [(first.prompt, second.prompt), (last_line(first.above), last_line(second.above))]
    texts += product(first.above.splitlines()[-8:], second.above.splitlines()[-8:])
    for pair in texts:
        one, other = (re.findall(r"[^\W_]+", text) for text in pair)
        places = [at for at, words in enumerate(zip(one, other)) if words[0] != words[1]]
        if len(one) != len(other) or len(places) != 1 or GESTURE_WORD.match(one[places[0]]):
            continue
        at = places[0]
        if not (one[at][0].isupper() or one[at].isdigit()):
            continue
        # A letter or a number needs the word before it: "Team A".
        start = at - 1 if len(one[at]) == 1 and at > 0 else at
        names = [" ".join(words[start : at + 1]).lower() for words in (one, other)]
        if NUMBERED.search(pair[0].lower()) and not one[at].isalpha() or one[at].lower() == "one":
            return {}
        return dict(zip(names, (FIRST, SECOND)))
    return {}


def candidate_keys(opening: Play) -> Iterator[tuple[Keys, bool]]:
    """What might be typed for the gestures, likeliest first, and whether a menu says so."""
    ask = opening.gestures[0]
    menu = keys_in(ask.prompt) or keys_in(screen_text(opening.timeline[: ask.at + 1]))
    if menu:
        yield tuple(key.lower() for key in menu), True
        yield menu, True
    listed = LETTER_LIST.search(ask.above + ask.prompt)
    is_listed = bool(listed and set("".join(listed.groups()).lower()) == set(INITIALS))
    yield INITIALS, is_listed
    yield ("R", "P", "S"), False
    yield NAMES, False
    yield tuple(name.title() for name in NAMES), False
    # With no menu, the program's own comparisons may pair a key with its gesture.
    paired = re.findall(r"==\s*[\"']?(\w)[\"']?\s*\)?:\s*[\w\s=]*[\"'](\w+)[\"']", code())
    from_code = keys_in("\n".join(f"{key} {word}" for key, word in paired))
    if from_code:
        yield from_code, False


def find_table(style: PromptStyle) -> OutcomeTable | None:
    """The way of playing that best distinguishes the results, with two people if possible."""
    tables: list[OutcomeTable] = []
    for count in "21" if style.counting != "absent" else "2":
        counts = (count,) if style.counting != "absent" else ()
        opening = play(style, counts, INITIALS[:2], DRAWS[0])
        tried = set()
        for keys, from_menu in candidate_keys(opening) if opening.gestures else ():
            # Python 2's `input` evaluates what is typed, so a letter needs its quotes.
            if opening.timeline[opening.gestures[0].at].via == "input" and not keys[0].isdigit():
                keys = tuple(f"'{key}'" for key in keys)
            if keys not in tried:
                tried.add(keys)
                tables.append(OutcomeTable(style, count, keys, from_menu))
                if tables[-1].variety == 3 and not tables[-1].refused_keys():
                    return tables[-1]
        if any(table.variety > 1 for table in tables):
            break
    return max(tables, key=lambda it: (it.variety, -it.refused_keys()), default=None)


def most_common(values: Sequence[Hashable]) -> Hashable:
    return Counter(values).most_common(1)[0][0]
