"""The cases on the nine outcomes. Words are read first, and then checked by comparing rounds."""

from __future__ import annotations

import re

from results import BY_GESTURE, FOUL, HINTED, NAMES, STATED, announces, outline, true_result
from table import PAIRS, Table

from markwell import failed, passed, quoted, screen_text, sentences, unsure

CASES = {pair: f"{NAMES[pair[0]]} against {NAMES[pair[1]]}" for pair in PAIRS}
RESULTS = ("a tie", "a win for the first player", "a win for the second player")
MEDIA_CALL = r"(?i)pic(?!k)|image|img|sound|snd|\b(show|repaint|addtext)\b|\.(jpg|png|wav)"


def judge(table: Table, pair: tuple[int, int]) -> None:
    case, truth, run = CASES[pair], true_result(*pair), table.cells.get(pair)
    if run is None:
        why = f"no round was found in which the computer plays {NAMES[pair[1]]}"
        return unsure(case, why, *table.rounds[::3])
    reading, lines = table.reading(run, pair), run.new(table.varying(run))
    says, advice = f"it says {quoted(*reading.sentences or lines)}", f"This is {RESULTS[truth]}."
    group = [other.text for it, other in table.cells.items() if true_result(*it) == truth]
    # Words that come with each round of this result, and with no other.
    own = [it for it in run.new(table.texts.only_in(group)) if not re.search(rf"{FOUL}|\d", it)]
    # The words of a right round with another result can't be right here too.
    words = table.texts.signature("\n".join(reading.sentences))
    others = [table.cells[it].text for it in table.right if true_result(*it) != truth]
    is_borrowed = any(words <= table.texts.signature(text) for text in others)
    is_plain, is_mostly_right = reading.rank in (STATED, BY_GESTURE), len(table.right) > 3
    # Against the computer, "I" and "player 1" may be either side.
    is_named = table.humans == 2 or (len(table.right) == 3 and re.search("(?i)you|computer", says))
    is_wrong = (is_plain and is_named) or (is_mostly_right and (is_plain or is_borrowed))
    known = {true_result(*it) for it in table.right} - {truth}
    hidden = [key for key in dict.fromkeys(run.lines[-table.humans :]) if table.is_hidden(key)]
    printed = screen_text([it for it in run.events if it.via != "message box"])
    is_silent = not (reading.sentences or announces(run.new(sentences(run.text))))
    # Words about nobody are no result, where the other two rounds of this result share theirs.
    usual = table.texts.only_in(text for text in group if text != run.text)
    is_odd = usual and len(others) == 6 and not re.search("[12yrps]", outline(says, table.players))
    is_silent = is_silent and bool(not lines or is_odd or re.search(FOUL, " ".join(lines)))
    if hidden:
        unsure(case, f"the code wants {quoted(*hidden)}, but the screen spells it otherwise", run)
    elif reading.sentences and printed != run.text and not announces(sentences(printed)):
        unsure(case, f"{says} in a message box, and does not print it", run)
    elif reading.result == truth and (reading.rank < HINTED or own or not is_borrowed):
        passed(case, says, run)
    elif reading.result not in (None, truth) and table.is_sure(pair) and is_wrong:
        failed(case, says, run, advice=advice)
    elif (
        own and not reading.sentences and len(group) == 3 and len(known) + (pair[0] == pair[1]) > 1
    ):
        passed(case, f"it says {quoted(*own)} for {RESULTS[truth]}, and for nothing else", run)
    elif is_silent and table.is_sure(pair) and not re.search(MEDIA_CALL, run.crash_site):
        failed(case, f"no result is printed: {run.describe()}", run, advice=advice)
    else:
        unsure(case, f"for {case} {says if lines else run.describe()}", run)
