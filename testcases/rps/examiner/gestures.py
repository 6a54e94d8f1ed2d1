"""The cases on the gestures: their menu, reading them, and fouls."""

from __future__ import annotations

import re

from plays import CHOICE_OF_GESTURES, DRAWS, draws_in
from results import GESTURES, NAMES, announces, read, true_result
from table import FOUL_KEYS, Table

from markwell import ScriptedRun, failed, passed, quoted, screen_text, unsure

MENU, MENU_IN_PROMPT = "the gestures are listed", "the list is in the prompt"
READ, FOULS = "a gesture is one small letter", ("a foul by player 1", "a foul by player 2")

INVITES = re.compile(r"(?i)\b(choose|choices?|pick|select|options?|enter|type|gestures?|or)\b|\?")
NOT_A_LIST = re.compile(
    r"(?i)\b(welcome|beats?|crush\w*|covers?|cuts?|smash\w*|game of|to play|s play)\b"
)
LETTERS = re.compile(r"(?i)(?<![\w'])[a-z]\W+[a-z]\W+(or\W+)?[a-z](?![\w'])")


def judge_menu(run: ScriptedRun, first: int) -> None:
    """The turns of `run` from number `first` on ask for gestures."""
    prompts, screen = [turn.prompt for turn in run.turns[first:]], screen_text(run.timeline)
    lines = screen.splitlines()
    lines = [it for it in lines if re.search(CHOICE_OF_GESTURES, it) or not NOT_A_LIST.search(it)]
    blocks = [" ".join(lines[at : at + 4]) for at in range(len(lines))]
    offers = [it for line, it in zip(lines, blocks) if INVITES.search(line) and GESTURES.all_in(it)]
    captions = " ".join(caption for event in run.timeline for caption in event.captions)
    inviting = filter(INVITES.search, screen.splitlines())
    is_near = any(len(set(GESTURES.named_in(it))) > 1 for it in [*blocks, *inviting])
    if offers or any(map(GESTURES.all_in, prompts)) or GESTURES.keys_in(screen):
        passed(MENU, "all three gestures are listed", run)
    elif is_near or LETTERS.search(screen) or GESTURES.keys_in(captions):
        unsure(MENU, "gestures or letters are shown, perhaps not as a menu", run)
    else:
        failed(MENU, "no menu lists the three gestures", run)
    judge = unsure if any(map(LETTERS.search, prompts)) else failed
    judge = passed if (listed := list(filter(GESTURES.all_in, prompts))) else judge
    judge(MENU_IN_PROMPT, f"the prompt for a gesture shows {quoted(*(listed + prompts)[:1])}", run)


def judge_reading(table: Table) -> None:
    run, keys = table.rounds[1], ", ".join(table.keys[0])
    are_letters = all(len(key) == 1 and key.islower() for keys in table.keys for key in keys)
    # Where few results differ, letters that the program knows may have failed for another reason.
    is_offered = table.keys[0] == table.menu and not any(it.error for it in table.rounds[::4])
    is_clear = is_offered if are_letters else not all(map(table.is_own, "rps"))
    if any((turn.answer or "").startswith("'") for turn in run.turns[len(table.start.lines) :]):
        failed(READ, "a gesture is read with `input`, so it needs quotation marks", run)
    elif table.variety < 3 and not is_clear:
        unsure(READ, f"only some of {keys} were seen to work", *table.rounds[::4])
    elif are_letters:
        passed(READ, f"it takes {keys}", run)
    else:
        failed(READ, f"the gestures must be typed as {keys}", run)


def judge_fouls(table: Table) -> None:
    """Where the keys are digits, either a wrong letter or a wrong number may play as rock."""
    for seat, keys in enumerate(table.keys):
        is_rock = judge_foul(table, seat, "j" if FOUL_KEYS[0] in keys else FOUL_KEYS[0])
        if not is_rock and keys[0].isdigit():
            judge_foul(table, seat, FOUL_KEYS[1])


def judge_foul(table: Table, seat: int, wrong: str) -> bool:
    """Compares a foul with that player's rock, so that a wrong outcome costs only once."""
    case, keys = FOULS[seat], table.keys[seat]
    # A foul that is replaced at random must not look like rock by chance.
    draws = DRAWS[: 3 if draws_in(table.round((wrong, wrong)).timeline) else 1]
    opponents = [(other, draw) for draw in draws for other in range(3)]
    if table.humans == 1:
        opponents = list(table.draws.items()) or list(enumerate(DRAWS))
    order = slice(None, None, -1 if seat else 1)

    def row(key: str) -> list[ScriptedRun]:
        typed = [(key, table.keys[-1 - seat][other])[order] for other, _ in opponents]
        return [table.round(it[: table.humans], draw) for it, (_, draw) in zip(typed, opponents)]

    fouls, rocks = row(wrong), row(keys[0])
    fair = {it for run in table.rounds for it in table.texts.signature(run.text)}
    # What is said of every foul, and of no fair round, is not a result.
    notices = frozenset.intersection(*(table.texts.signature(run.text) for run in fouls)) - fair

    def ends_alike(foul: ScriptedRun, run: ScriptedRun, pair: tuple[int, ...]) -> bool:
        lines = [it for it in table.varying(foul) if table.masked(it) not in notices]
        # A foul may be right in a program that gets a typed rock wrong.
        results = table.reading(run, pair).result, true_result(*pair) if table.cells else None
        result = read(lines, table.players, pair).result
        same_words = table.texts.signature(foul.text) & fair == table.texts.signature(run.text)
        same_end = foul.error == run.error and len(foul.turns) == len(run.turns)
        is_same = same_words and same_end and run.new_media <= foul.new_media
        return is_same or (result is not None and result in results)

    def misses(gesture: int) -> list[tuple[ScriptedRun, ScriptedRun]]:
        pairs = [(other, gesture) if seat else (gesture, other) for other, _ in opponents]
        return [it[:2] for it in zip(fouls, row(keys[gesture]), pairs) if not ends_alike(*it)]

    # A foul that always ends alike plays as no gesture, even if a broken key ends like that too.
    varies = len({(table.texts.signature(run.text), run.new_media) for run in fouls}) > 1
    gestures = [gesture for gesture in range(3) if varies and not misses(gesture)]
    advice = f"`{wrong}` is not a gesture, so the round must go on as if it were rock."
    if gestures == [0]:
        passed(case, f"`{wrong}` plays as rock against each gesture", fouls[-1])
    elif len(gestures) == 1:
        failed(case, f"a foul plays as {NAMES[gestures[0]]}", fouls[0], advice=advice)
    elif not misses(0) or not table.announces:
        unsure(case, "the results don't show which gesture a foul became", fouls[-1], rocks[-1])
    elif not any(announces(run.new(table.varying(run))) for run in fouls):
        run = table.round([*table.keys[0][:seat], wrong])
        if run.next and run.next.prompt in [it.prompt for it in table.prompts[seat + 1 :]]:
            run = fouls[0]
        failed(case, f"after a foul there is no result: {run.describe()}", run, advice=advice)
    else:
        runs = misses(0)[0]
        foul, rock = (quoted(*table.reading(it).sentences or table.varying(it)) for it in runs)
        failed(case, f"a foul gives {foul} where rock gives {rock}", *runs, advice=advice)
    return 0 in gestures
