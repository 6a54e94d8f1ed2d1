"""The cases on the gestures: their menu, reading them, fouls, and the nine outcomes."""

from __future__ import annotations

import re

from menus import GESTURES, NAMES, ROCK, gestures_in, keys_in, lists_letters, names_all_gestures
from plays import DRAWS, Play, Segment, failed, passed, quoted, unsure
from questions import has_words, last_line, screen_text
from results import FOUL, RESULT_NAMES, SECOND, TIE, read, sentences, true_result, with_placeholders
from table import PAIRS, OutcomeTable, bare, fresh_text

MENU, MENU_IN_PROMPT = "the gestures are listed", "the list is in the prompt"
READ = "a gesture is one small letter"
FOULS = ("a foul by player 1", "a foul by player 2")
OUTCOMES = {pair: "{} against {}".format(*(NAMES[it] for it in pair)) for pair in PAIRS}

INVITES = re.compile(r"\b(choose|choices?|pick|select|options?|enter|type|gestures?|moves?|or)\b")
NOT_A_LIST = re.compile(r"\b(welcome|beats?|crush\w*|covers?|cuts?|smash\w*|game of)\b")
MEDIA_CALL = re.compile(r"pic|image|img|sound|snd|show|play\w*\(|addtext|\.(jpg|png|wav)", re.I)


def is_menu(text: str) -> bool:
    """Whether the text offers the three gestures, unlike a title or the rules."""
    lines = [line for line in text.lower().splitlines() if not NOT_A_LIST.search(line)]
    blocks = (" ".join(lines[at : at + 4]) for at in range(len(lines)))
    offers = (names_all_gestures(it) and INVITES.search(it) for it in blocks)
    titled = re.search(r"rock\W{1,3}paper\W{1,3}scissors", text, re.I)
    in_a_line = any(names_all_gestures(line) and INVITES.search(line) for line in lines)
    return bool(keys_in(text)) or in_a_line or (any(offers) and not titled)


def judge_menu(game: Play) -> None:
    asks = game.gestures
    shown = game.timeline[: asks[-1].at] if asks else game.timeline
    prompts = [ask.prompt for ask in game.asks if ask in asks or keys_in(ask.prompt)]
    offered = [it for it in prompts if is_menu(it) or names_all_gestures(last_line(it))]
    if offered:
        passed(MENU, "the prompt lists all three")
        passed(MENU_IN_PROMPT, f"it asks {quoted(offered)}", game)
        return
    letters = [prompt for prompt in prompts if lists_letters(prompt)]
    drawn = " ".join(caption for event in shown for caption in event.captions)
    near = asks[0].above if asks else ""
    if is_menu(screen_text(shown)) or lists_letters(near):
        passed(MENU, "they are printed")
    elif letters or keys_in(drawn):
        unsure(MENU, f"only {quoted(letters or [drawn])} lists the gestures", game)
    elif names_all_gestures(near) and len(near) < len(screen_text(shown)):
        unsure(MENU, "the gestures are named above the prompt, perhaps not as a menu", game)
    else:
        advice = "Show the three gestures, and what to type for each."
        failed(MENU, "no menu of gestures", game, advice=advice)
    if letters:
        unsure(MENU_IN_PROMPT, f"the prompt {quoted(letters)} has the letters but no names", game)
    else:
        advice = "Give the menu to raw_input as its prompt."
        failed(MENU_IN_PROMPT, "the menu is not in the prompt", game, advice=advice)


def judge_reading(table: OutcomeTable, lacks_second: bool) -> None:
    keys = [key for keys in table.keys for key in keys]
    game = table.rounds[1].play
    is_stub = table.from_menu and not any(
        it.crashed or table.reading(it).sentences for it in table.rounds
    )
    if not (table.is_understood or (is_stub and not table.refused_keys())):
        unsure(READ, "nothing that was typed as a gesture had an effect", game)
    elif not all(len(key) == 1 and key.islower() for key in keys):
        advice = f"It needs {', '.join(table.keys[0])}."
        failed(READ, "a gesture is not one small letter", game, advice=advice)
    elif lacks_second:
        unsure(READ, "with two players, only one gesture was read", game)
    else:
        passed(READ, f"it takes {', '.join(table.keys[0])}", game)


def judge_outcomes(table: OutcomeTable) -> None:
    for pair, case in OUTCOMES.items():
        if pair in table.cells:
            judge_outcome(table, pair, case)
        else:
            why = f"only the computer can be player 2, and it was not seen to play {NAMES[pair[1]]}"
            unsure(case, why, table.rounds[0].play)


def truth(table: OutcomeTable, pair: tuple[int, int]) -> int:
    return true_result(*(pair[::-1] if table.player_names.person == SECOND else pair))


def judge_outcome(table: OutcomeTable, pair: tuple[int, int], case: str) -> None:
    cell, right = table.cells[pair], truth(table, pair)
    reading, game = table.reading(cell), cell.play
    words = quoted(reading.sentences or table.varying(cell))
    alike = [
        it for it, other in table.cells.items() if table.signature(other) == table.signature(cell)
    ]
    stands_apart = all(truth(table, other) == right for other in alike)
    correct = [
        it for it, other in table.cells.items() if table.reading(other).result == truth(table, it)
    ]
    printed = sentences(screen_text([it for it in cell.events if it.via != "message box"]))
    if reading.sentences and not set(reading.sentences) & set(printed):
        unsure(case, f"{words} is in a message box, and not printed", game)
    elif reading.result == right and (reading.plain or stands_apart):
        passed(case, f"it says {words}", game)
    elif reading.result not in (None, right) and is_wrong(table, cell, correct, alike):
        advice = f"It says {words}, but this is {RESULT_NAMES[right]}."
        failed(case, "the wrong result", game, advice=advice)
    elif reading.sentences:
        unsure(case, f"for {case} it says {words}", game)
    elif cell.crashed and not MEDIA_CALL.search(game.crash_site):
        failed(case, "the game crashes before its result", game)
    elif right == TIE and stands_apart and len(correct) == 6 and is_a_third_message(table, cell):
        passed(case, f"it says {words}, and only for a tie", game)
    elif not (cell.crashed or table.varying(cell)) and any(it.captions for it in cell.events):
        unsure(case, f"for {case} it prints no result, but shows a picture with text", game)
    elif cell.crashed or table.varying(cell):
        unsure(case, f"for {case} it says {words}, which names no winner that is known", game)
    else:
        advice = f"This is {RESULT_NAMES[right]}. Print who won, or that it is a tie."
        failed(case, "no result is printed", game, advice=advice)


def is_wrong(
    table: OutcomeTable, cell: Segment, correct: list[tuple[int, int]], alike: list[tuple[int, int]]
) -> bool:
    """Whether a parsed result that differs from the correct one can be trusted."""
    mostly_right = len(correct) >= 5
    if table.humans == 1 and not mostly_right:
        return False
    return table.reading(cell).plain or (mostly_right and any(it in correct for it in alike))


def is_a_third_message(table: OutcomeTable, cell: Segment) -> bool:
    words = [line for line in table.varying(cell) if has_words(line) and not re.search(r"\d", line)]
    text = with_placeholders(" ".join(words), table.player_names)
    singles_out = len(set(re.findall("<[12]>", text))) == 1
    return bool(words) and not (singles_out or re.search("error|wrong", text) or FOUL.search(text))


def judge_fouls(table: OutcomeTable) -> None:
    held = judge_foul(table, 0)
    if table.humans == 2:
        judge_foul(table, 1)
    elif held:
        unsure(FOULS[1], "no second person can play, so only one foul could be tried")
    else:
        failed(FOULS[1], "no second person can play")


def judge_foul(table: OutcomeTable, seat: int) -> bool:
    """Compares a foul with that player's rock, so that a wrong outcome is not penalised twice."""
    case, keys = FOULS[seat], table.keys[seat]
    used = {bare(key).lower() for keys in table.keys for key in keys}
    wrong = next(it for it in ("789" if keys[0].isdigit() else "zjwmvub") if it not in used)
    wrong = keys[0].replace(bare(keys[0]), wrong)

    def probes(key: str) -> list[Segment]:
        if table.humans == 1:
            return [table.round((key,), draw) for draw in table.draws.values() or DRAWS]
        typed = [(key, other) if seat == 0 else (other, key) for other in table.keys[1 - seat]]
        # A foul that is replaced at random must not look like rock by chance.
        drew = table.round((wrong, wrong), DRAWS[0]).play.drew
        return [table.round(it, draw) for draw in DRAWS[: 3 if drew else 1] for it in typed]

    fouls = probes(wrong)
    rows = [probes(key) for key in keys]
    misses = [
        [(foul, fair) for foul, fair in zip(fouls, row) if not ends_alike(table, foul, fair)]
        for row in rows
    ]
    if misses[ROCK] and not plays_true_rock(table, seat, fouls):
        foul, fair = max(misses[ROCK], key=lambda it: table.reading(it[1]).plain)
        if table.reading(fair).sentences or not table.was_played(foul) or not table.varying(foul):
            advice = f"`{wrong}` is not a gesture, so the game must go on as if it had been rock."
            failed(case, "a foul does not play as rock", foul.play, fair.play, advice=advice)
        else:
            unsure(case, "a foul and rock end with different messages", foul.play, fair.play)
        return False
    says_rock = all(ROCK in gestures_in(" ".join(fresh_text(it.play))) for it in fouls)
    if misses[ROCK] or says_rock or all(misses[other] for other in GESTURES if other != ROCK):
        passed(case, f"`{wrong}` plays as rock against each gesture", fouls[-1].play)
    else:
        unsure(case, "the results don't show which gesture a foul became", fouls[-1].play)
    return True


def foul_result(table: OutcomeTable, foul: Segment) -> int | None:
    """Lines about the foul itself count only if there are no others."""
    others = [line for line in table.varying(foul) if not FOUL.search(line)]
    reading = read(others, table.player_names)
    return (reading if reading.sentences else table.reading(foul)).result


def ends_alike(table: OutcomeTable, foul: Segment, fair: Segment) -> bool:
    result = table.reading(fair).result
    if result is not None:
        return foul_result(table, foul) == result or (
            bool(table.varying(fair)) and runs_alike(table, foul, fair)
        )
    if foul.crashed or fair.crashed:
        return foul.play.crash_site == fair.play.crash_site
    return runs_alike(table, foul, fair)


def runs_alike(table: OutcomeTable, foul: Segment, fair: Segment) -> bool:
    """Whether a foul produces the words and media of this fair round, and those of no other."""
    words = {table.masked(line) for line in foul.sentences}
    of_other_results = {table.masked(line) for it in table.rounds for line in table.varying(it)}
    media = [[it.name or it.identity for it in segment.media] for segment in (foul, fair)]
    same_words = words & of_other_results == {table.masked(it) for it in table.varying(fair)}
    asked_alike = len(foul.play.gestures) == len(fair.play.gestures)
    return asked_alike and same_words and set(media[1]) <= set(media[0])


def plays_true_rock(table: OutcomeTable, seat: int, fouls: list[Segment]) -> bool:
    """A foul may be handled correctly by a program that handles a typed rock wrongly."""
    pairs = [(ROCK, other) if seat == 0 else (other, ROCK) for other in GESTURES] * len(DRAWS)
    results = (foul_result(table, foul) == true_result(*it) for foul, it in zip(fouls, pairs))
    return table.humans == 2 and all(results)
