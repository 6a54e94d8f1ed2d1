"""The cases on pictures and sounds: the splash screen, those of the results, and missing files."""

from __future__ import annotations

import re
from collections import Counter
from itertools import permutations
from typing import Callable, Dict, Hashable, List, Sequence

from plays import DRAWS, PLAYED, Play, Segment, code, failed, passed, play, quoted, unsure
from results import RESULTS, true_result
from table import OutcomeTable

import markwell
from markwell import Event

SPLASH, MISSING = "a splash screen", "every file is there"
NUMBERS = ("one", "two", "three")
CASES = {
    "picture": ("a picture for a result", "a second picture", "a third picture"),
    "sound": ("a sound for a result", "a second sound", "a third sound"),
}
EXTENSIONS = {
    "picture": (".jpg", ".jpeg", ".png", ".gif", ".bmp"),
    "sound": (".wav", ".au", ".aif", ".aiff", ".mp3"),
}
FILE_NAME = re.compile(r"([\w .()-]*\w\.(?:jpe?g|png|gif|bmp|wav|au|aiff?|mp3))[\"']", re.I)
CALLS = {"picture": re.compile(r"\b(show|repaint|explore)\s*\("), "sound": re.compile("[pP]lay")}
PICKED = "picked at line"
ROUNDS_OF_A_MATCH = 10

#: The rounds that ended in each result.
Groups = Dict[Hashable, List[Segment]]


def judge_splash(game: Play) -> None:
    start = next((ask.at for ask in game.counts + game.gestures), len(game.timeline))
    first_gesture = game.gestures[0].at if game.gestures else start
    early = [event for event in game.timeline[:start] if event.kind == "picture"]
    captions = [text for event in early for text in event.captions if text.strip()]
    notes = " ".join(event.text for event in game.timeline[:start] if event.kind == "note")
    if captions:
        passed(SPLASH, f"a picture with {quoted(captions)} comes first", game)
    elif "after it was shown" in notes:
        unsure(SPLASH, "the text is added after the picture is shown, with no repaint", game)
    elif any(event.captions for event in game.timeline[start:first_gesture]):
        unsure(SPLASH, "a picture with text comes only after the first question", game)
    elif game.crashed and not game.asks:
        unsure(SPLASH, "the program crashes at its start", game)
    elif early:
        failed(SPLASH, "the splash screen has no text", game, advice="Put it there with addText.")
    else:
        advice = "Show a picture with text on it before the first question."
        failed(SPLASH, "no splash screen", game, advice=advice)


def judge_missing() -> None:
    lacking = [
        (it, event.name or "") for it in PLAYED for event in it.timeline if event.kind == "missing"
    ]
    names = sorted({base_name(name) for _, name in lacking if not name.startswith(PICKED)})
    unseen = [name for name in named_files() if not is_submitted(name)]
    if names:
        advice = f"The program loads {', '.join(names)}."
        markwell.failed(
            MISSING, "a picture or sound was not submitted", lacking[0][0].run, advice=advice
        )
    elif lacking:
        unsure(MISSING, "it asks the user to pick a file, and none was submitted", lacking[0][0])
    elif unseen:
        unsure(MISSING, f"the program names {quoted(unseen)}, but was not seen to load it")
    else:
        passed(MISSING, "each picture and sound that the program names was submitted")


def base_name(path: str) -> str:
    return re.split(r"[\\/]", path)[-1]


def named_files() -> list[str]:
    """The pictures and sounds in the program's strings, except those that it prints or makes."""
    lines = [it for it in code().splitlines() if not re.search(r"\bprint|write\w+To|%s", it)]
    made = " ".join(line for line in code().splitlines() if re.search(r"write\w+To", line))
    return [name.strip() for line in lines for name in FILE_NAME.findall(line) if name not in made]


def is_submitted(name: str) -> bool:
    return any(path.lower().endswith(name.lower()) for path in markwell.files)


def by_result(kind: str, table: OutcomeTable) -> Groups:
    """Groups the rounds in the most favourable way, so that misread words cost no marks."""
    by_rules: Groups = {}
    for pair, segment in table.cells.items():
        by_rules.setdefault(true_result(*pair), []).append(segment)
    by_words: Groups = {}
    for segment in table.rounds:
        words = frozenset(map(table.masked, table.varying(segment)))
        by_words.setdefault(words, []).append(segment)
    ways = [as_announced(table), by_rules] + [by_words] * (len(by_words) == len(RESULTS))
    return max(ways, key=lambda groups: different(kind, groups)[0])


def as_announced(table: OutcomeTable) -> Groups:
    """Groups the rounds by what the game itself announced, so that a wrong result costs once."""
    groups: Groups = {}
    for segment in table.rounds:
        groups.setdefault(table.reading(segment).result, []).append(segment)
    unread = groups.pop(None, [])
    unannounced = [result for result in RESULTS if result not in groups]
    for pair, segment in table.cells.items():
        if segment in unread and true_result(*pair) in unannounced:
            groups.setdefault(true_result(*pair), []).append(segment)
    return groups


def whole_matches(table: OutcomeTable, groups: Groups) -> Groups:
    """The same rounds, repeated until a match of several is over."""

    def match(segment: Segment) -> Segment:
        typed = tuple(ask.answer for ask in segment.play.gestures if ask.answer is not None)
        draw = next((it for it in DRAWS if table.round(typed, it).play is segment.play), DRAWS[0])
        game = play(table.style, table.counts, typed * ROUNDS_OF_A_MATCH, draw)
        return Segment(game, segment.start, len(game.timeline), None)

    return {result: [match(it) for it in rounds] for result, rounds in groups.items()}


def judge_media(kind: str, groups: Groups, table: OutcomeTable | None) -> None:
    least, most, doubt = different(kind, groups)
    if least < 3 and table:
        matches = whole_matches(table, groups)
        at_least, at_most, _ = different(kind, matches)
        if at_least == 3:
            groups, least, most = matches, 3, 3
        elif at_most > most:
            most, doubt = at_most, f"more {kind}s come at the end of a whole match"
    games = [rounds[0].play for rounds in groups.values()]
    names = dict.fromkeys(
        base_name(
            event.name or "a blank canvas" if kind == "picture" else event.name or "a made sound"
        )
        for rounds in groups.values()
        for event in rounds[0].of_kind(kind)
    )
    for number, case in enumerate(CASES[kind], 1):
        shown = games if number == least + 1 else []
        if number <= least:
            passed(case, f"the results use {', '.join(names)}" if number == 1 else "it differs")
        elif number <= most:
            unsure(case, doubt, *shown)
        else:
            cause = (
                f"fewer than {NUMBERS[number - 1]} different {kind}s"
                if least
                else f"no {kind} for a result"
            )
            advice = f"A tie and each player's win need a {kind} of their own."
            failed(case, cause, *games[: len(shown) or 1], advice=advice)


def different(kind: str, groups: Groups) -> tuple[int, int, str]:
    """The least and the most that a marker could count, and the reason for the difference."""
    whole = {
        result: [it for it in rounds if not it.crashed or it.of_kind(kind)]
        for result, rounds in groups.items()
    }
    events = [event for rounds in whole.values() for it in rounds for event in it.of_kind(kind)]
    least = count(kind, whole, content)
    doubts = (
        (
            count(kind, whole, lambda it: it.name or it.identity),
            "files with different names have the same contents",
        ),
        (count(kind, whole, lambda it: it.identity), "one file is used, changed for each result"),
        (
            len(
                {
                    frozenset(map(content, it[0].of_kind(kind)))
                    for it in whole.values()
                    if it and it[0].of_kind(kind)
                }
            ),
            f"the {kind}s follow the gestures, or come in sets",
        ),
        (least + sum(not rounds for rounds in whole.values()), "the game crashes before this"),
        (3 * any((it.name or "").startswith(PICKED) for it in events), "the user picks the file"),
        (3 * (len(groups) < 3 and has_spare(kind)), "a result that never comes may have its own"),
    )
    most, doubt = max(doubts, key=lambda it: it[0])
    if any((event.name or "").lower().endswith(".mp3") for event in events):
        return 0, max(least, most), "JES can't play an MP3 file"
    return least, max(least, most), doubt


def content(event: Event) -> str:
    """Equal for two uses of the same file, whatever was drawn on it."""
    if event.name is None or event.name.startswith(PICKED):
        return event.identity
    return markwell.files.get(event.file or "") or base_name(event.name).lower()


def count(kind: str, groups: Groups, name_of: Callable[[Event], str]) -> int:
    """How many results can each be matched to a different picture or sound."""
    seen = [
        [{name_of(it) for it in segment.of_kind(kind)} for segment in rounds]
        for rounds in groups.values()
    ]
    owns = [usual(rounds) for rounds in seen]
    unions = [set().union(*rounds) for rounds in seen]
    # A canvas whose text names the gestures is new each time, and still belongs to its result.
    for place, union in enumerate(unions):
        others = set().union(*unions[:place], *unions[place + 1 :])
        if all(it - others for it in seen[place]):
            owns[place] |= union - others
    everywhere = set.intersection(*owns) if len(owns) > 1 else set()
    choices = [sorted(own - everywhere)[:3] for own in owns]
    return max(best_matching(choices), int(bool(everywhere)))


def usual(rounds: Sequence[set[str]]) -> set[str]:
    """The media that a result uses, whichever gestures were played."""
    times = Counter(name for names in rounds for name in names)
    return {name for name, seen in times.items() if seen == len(rounds)}


def best_matching(choices: Sequence[list[str]]) -> int:
    def taken(order: Sequence[list[str]]) -> int:
        names: set[str] = set()
        for own in order:
            names.update([name for name in own if name not in names][:1])
        return len(names)

    return max(taken(order) for order in permutations(choices))


def has_spare(kind: str) -> bool:
    """Whether the program names a file of this kind that no game used."""
    used = {
        base_name(it.name or "").lower() for game in PLAYED for it in game.timeline if it.identity
    }
    names = (name.lower() for name in named_files())
    return any(name.endswith(EXTENSIONS[kind]) and name not in used for name in names)
