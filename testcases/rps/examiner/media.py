"""The cases on pictures and sounds: the splash screen, those of the results, and missing files."""

from __future__ import annotations

import re
from typing import Callable, Hashable, Mapping

from plays import PLAYED, source
from results import true_result
from table import PAIRS, Table

from markwell import Event, ScriptedRun, count_distinct, failed, files, passed, quoted, unsure

SPLASH, MISSING = "a splash screen", "every file is there"
CASES = {
    "picture": ("a picture for a result", "a second picture", "a third picture"),
    "sound": ("a sound for a result", "a second sound", "a third sound"),
}
CALLS = {"picture": r"Picture|\b(show|repaint|explore)\s*\(", "sound": r"Sound|playNote"}
EXTENSIONS = {"picture": "jpe?g|png|gif|bmp", "sound": "wav|au|aiff?|mp3"}
PICKED = "picked at line"
ROUNDS_OF_A_MATCH = 10


def judge_splash(run: ScriptedRun, first_gesture: ScriptedRun) -> None:
    if captions := [text for event in run.timeline for text in event.captions if text.strip()]:
        passed(SPLASH, f"a picture with {quoted(*captions)} comes first", run)
    elif any(it.kind == "note" and "after it was shown" in it.text for it in run.timeline):
        unsure(SPLASH, "the text is added after the picture is shown, with no repaint", run)
    elif any(event.captions for event in first_gesture.timeline):
        unsure(SPLASH, "a picture with text comes only after the first question", first_gesture)
    elif any(event.kind == "picture" for event in run.timeline) and not run.error:
        failed(SPLASH, "the first picture has no text on it", run, advice="Add it with addText.")
    elif not run.error:
        failed(SPLASH, f"no picture is shown before {run.describe()}", run)


def judge_missing() -> None:
    events = [(it, run) for run in PLAYED.values() for it in run.timeline if it.kind == "missing"]
    lacking = {base_name(event): run for event, run in events}
    named = named_files("|".join(EXTENSIONS.values()))
    if names := sorted(name for name in lacking if not name.startswith(PICKED)):
        cause = f"the program loads {', '.join(names)}, which the submission lacks"
        failed(MISSING, cause, *(lacking[name] for name in names[:3]))
    elif lacking:
        unsure(MISSING, "it asks the user to pick a file, and none was submitted", events[0][1])
    elif unseen := [it for it in named if not any(path.lower().endswith(it) for path in files)]:
        unsure(MISSING, f"the program names {quoted(*unseen)}, but was not seen to load it")
    else:
        passed(MISSING, "each picture and sound that the program names was submitted")


def base_name(event: Event) -> str:
    return re.split(r"[\\/]", event.name or f"a {event.kind} that it makes")[-1]


def named_files(extensions: str) -> list[str]:
    """The whole file names in the program's strings, except those that it prints or writes."""
    code, name = source().lower(), re.compile(rf"[\"'\\/]([\w .()-]*\w\.(?:{extensions}))[\"']")
    left_out = name.findall(" ".join(re.findall(r"(?:\bprint|write\w+to).*", code)))
    return [it for it in name.findall(code) if it not in left_out]


def judge_media(kind: str, table: Table) -> None:
    """Rounds are grouped in the most favourable way, so that a wrong result costs only once."""
    read = {run: table.reading(run).result for run in table.rounds}
    ways: list[Mapping[ScriptedRun, Hashable]] = [
        {run: it for run, it in read.items() if it is not None or len(set(read.values())) < 4},
        {run: true_result(*pair) for pair, run in table.cells.items()},
        {run: table.texts.signature(run.text) for run in table.rounds},
    ]
    ways = [way for way in ways if 0 < len(set(way.values())) <= 3]
    counts = [(*different(kind, way, 0), way) for way in ways]
    if all(least < 3 for least, *_ in counts):
        counts += [(*different(kind, way, table.humans), way) for way in ways]
    for number, case in enumerate(CASES[kind] if ways else (), 1):
        least, _, _, way = max(counts, key=lambda it: it[0])
        _, most, doubt, _ = max(counts, key=lambda it: it[1])
        runs = {result: run for run, result in way.items() if number in (1, least + 1)}.values()
        used = dict.fromkeys(base_name(it) for run in way for it in run.events if it.kind == kind)
        uses = f"the results use {', '.join(used)}" if used else f"no {kind} follows a result"
        if number <= most:
            passed(case, uses, *runs) if number <= least else unsure(case, doubt, *runs)
        elif all(map(table.is_sure, PAIRS)):
            failed(case, uses, *runs, advice=f"A tie and each win need a {kind} of their own.")


def different(kind: str, way: Mapping[ScriptedRun, Hashable], repeat: int) -> tuple[int, int, str]:
    """The least and the most that a marker could count, and the reason for the difference.

    The last `repeat` lines are typed again until a match of several rounds is over.
    """
    groups: dict[Hashable, list[list[Event]]] = {result: [] for result in way.values()}
    for run, result in way.items():
        match = run.then(*run.lines[len(run.lines) - repeat :] * ROUNDS_OF_A_MATCH)
        media = [event for event in match.timeline[len(run.earlier) :] if event.kind == kind]
        # A crash elsewhere hides what this round would have shown.
        if media or not run.error or re.search(CALLS[kind], run.crash_site):
            groups[result].append(media)

    def count(value: Callable[[Event], str]) -> int:
        return count_distinct([map(value, media) for media in it] for it in groups.values())

    names = [base_name(event).lower() for it in groups.values() for media in it for event in media]
    shown = {base_name(it).lower() for run in PLAYED.values() for it in run.timeline if it.identity}
    submitted = re.findall(rf"(?m)[^/\n]*\.(?:{EXTENSIONS[kind]})$", "\n".join(files).lower())
    has_spare = len(groups) < 3 and bool({*named_files(EXTENSIONS[kind]), *submitted} - shown)
    sets = {tuple(map(content, it[0])) for it in groups.values() if it and it[0]}
    least = 0 if any(name.endswith(".mp3") for name in names) else count(content)
    most, doubt = max(
        (count(content), "JES can't play an MP3 file"),
        (count(lambda it: it.name or it.identity), "different files have the same contents"),
        (count(lambda it: it.identity), "one file is used, changed for each result"),
        (len(sets), f"the {kind}s follow the gestures, or come in series"),
        (least + sum(not it for it in groups.values()), f"the game crashes before its {kind}"),
        (3 * any(name.startswith(PICKED) for name in names), "the user picks the file"),
        (3 * has_spare, "a result that never comes may have its own"),
        key=lambda it: it[0],
    )
    return least, most, doubt


def content(event: Event) -> str:
    """Equal for two uses of the same file, whatever was drawn on it."""
    if event.name is None or event.name.startswith(PICKED):
        return event.identity
    return files.get(event.file or "") or base_name(event).lower()
