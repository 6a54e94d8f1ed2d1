"""Reads who won from the sentences that differ between rounds."""

from __future__ import annotations

import re
from typing import Iterable, Iterator, NamedTuple, Sequence

from names import FIRST, MACHINE, NUMBERED, PERSON, SEATS, SECOND, Players

from markwell import Choices

NAMES = ("rock", "paper", "scissors")
GESTURES = Choices(
    "rock|stone|rok|pierre|piedra|stein|pedra|石",
    "paper|papier|feuille|papel|布",
    "scissors|scissor|sissor|sizzors|sizors|shears|ciseaux|tijera|tijeras|schere|tesoura|剪",
)
#: A result is the winner's seat, a tie, or "rock wins" where neither or both played rock.
TIE, IMPOSSIBLE = 0, 3
#: How a result is given, best first: "Ann wins", "Win!", "Rock wins", "Well done, Ann".
STATED, IMPLIED, BY_GESTURE, HINTED = range(4)

FOUL = r"(?i)foul|invalid|illegal|error|unknown|unrecogni|n[o']t (an? )?(valid|allowed)"
# A condition or a question announces nothing, from the start of its clause on.
RULE = r"(^|,)[^,]*(\b(if|whoever|when|unless|first to|to win|will|must|[wc]ould|can |may)\b.*|\?$)"
# A word of a scoreboard that stands at zero: "wins: 0", "0 losses".
ZERO_COUNT = re.compile(
    r"[a-z]+([:=]+ ?| [:=]+ )0\b|(?<![-:] )\b0 [a-z]+\b(?! ?[:=])|[a-z]+ 0\b(?! ?[-:a-z])"
)
# Each word, with doubled letters written once, becomes one character of a sentence's outline.
WORDS = {
    "W": r"wins?|won|wone|prevails?|triumph\w*|takes|ahead|ftw|gagne|gan[ao]|ganaste|gewint|赢|胜",
    "w": r"winer|victor\w*|champ(ion)?|point|ganador",
    "L": r"los(es?|t|ed)|perdu?|pierdes?|perdiste|verliert|输|败",
    "l": r"loser|los|defeat",
    "B": r"beats?|defeats|(crush|smash)(es)?|(cover|cut|wrap|blunt|destroy|break|smother|slice)s?",
    "b": r"beaten|(defeat|crush|smash|cover|wrap|destroy|best|outplay|knock|smother|slic)ed",
    "T": r"t[iy]e[ds]?|dr[ae]wn?|stalemate|deadlock(ed)?|standof|empate|egalite|平",
    "N": r"neither|none",
    "!": r"not|never|\w+n't",
    "+": r"congrat\w*|horay|bravo|yay|done|job",
    "-": r"sory|unlucky|luck|bad",
    "=": r"even|equal|same|identical|square",
    "G": r"goes",
    ":": r"[:=>]|is|was|are|ben|gets?|got|to|for|by",
    "": r"[^\w,;]|the|an?|of|this|that|has|have|round|game|match|it|\w+'s|result",
}
TOKEN = re.compile(r"[0-9a-zß-ž_]+(?:'[a-z]+)?|\S")
KINDS = re.compile("|".join(f"(?P<k{at}>{words})" for at, words in enumerate(WORDS.values())))
# In an outline, 1 and 2 are the players, y is "you", r, p and s are gestures, and . is any word.
# Each clause has its rank, and whether the one that it names has won. The leftmost is read first.
OBJECT = r"([12y])(?![:.]?[WLB])"
CLAUSES = (
    (rf"(?:(?<![12y])(?:w\.?|W)|G):+{OBJECT}", STATED, True),
    (rf"(?<![12y])l\.?:+{OBJECT}", STATED, False),
    (r"([12y])[rps]?[:.]{0,2}(?:![:.]?[Ww]|[Ll])", STATED, False),
    (r"([12y])[rps]?[:.]{0,2}(?:![:.]?[Ll]|[Ww])", STATED, True),
    (r"([12y])[rps]?(?:\.?:+\.?[Bb]|[Bb]:)", IMPLIED, False),
    (r"([12y])[rps]?\.?[Bb]", IMPLIED, True),
    (r"([12y])[:.]*[rps][:.]?[Ww]", IMPLIED, True),
    (r"([12y])[:.]*[rps][:.]?[Ll]", IMPLIED, False),
    (rf"(?:^[Ww],?|[Bb]:){OBJECT}", IMPLIED, True),
    (rf"(?:^[Ll],?|[Bb]){OBJECT}", IMPLIED, False),
    (r"([rps]):?(?:[Bb]:|(?<=:)b|L)", BY_GESTURE, False),
    (r"([rps]):?[WwBb]|w:+([rps])", BY_GESTURE, True),
    (rf"\+[,:]?{OBJECT}(?![:.]*[wl])", HINTED, True),
    (rf"-[,:]?{OBJECT}(?![:.]*[wl])", HINTED, False),
)
CLAUSE = re.compile("|".join(f"(?P<c{at}>{it[0]})" for at, it in enumerate(CLAUSES)))


class Reading(NamedTuple):
    #: None if no result was announced, or two different ones were.
    result: int | None = None
    rank: int = HINTED
    #: The sentences that it was read from.
    sentences: Sequence[str] = ()


def true_result(first: int, second: int) -> int:
    """Each gesture beats the one before it."""
    return (first - second) % 3


def read(lines: Iterable[str], players: Players, pair: Sequence[int] = ()) -> Reading:
    """The one result that the clearest of these sentences announce."""
    found = [(*claim, line) for line in lines for claim in claims(line, players, pair)]
    rank = min((claim[0] for claim in found), default=HINTED)
    best = [claim for claim in found if claim[0] == rank]
    results = {result for _, result, _ in best}
    grounds = list(dict.fromkeys(line for _, _, line in best))
    return Reading(results.pop() if len(results) == 1 else None, rank, grounds)


def announces(lines: Iterable[str]) -> bool:
    """Whether a sentence has a word for a result, whoever the players are."""
    return any(re.search("[WwLlT]|[12.][Bb]", outline(line, Players())) for line in lines)


def claims(line: str, players: Players, pair: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The rank and the result of each statement in a sentence."""
    text = outline(line, players)
    # A number may be part of a score, and a foul may be said to "lose" a turn.
    best = IMPLIED if "#" in text or re.search(FOUL, line) else STATED
    text = text.replace("#", "")
    if re.search(r"(?<![!N])T|N[12y.:]*[WwLlb]|w:*N", text):
        yield best, TIE
        return
    clauses = list(CLAUSE.finditer(text))
    for clause in clauses:
        _, rank, won = CLAUSES[int(str(clause.lastgroup)[1:])]
        who = [group for group in clause.groups() if group][-1]
        if who in "rps" and pair:
            seats = [seat for seat, it in zip("12", pair) if "rps"[it] == who]
            who = seats[0] if len(seats) == 1 else "?"
        if who == "?":
            yield rank, IMPOSSIBLE
        elif who in "12y":
            # With two people, "you" is most likely the first.
            rank = max(best, rank, HINTED * (who == "y"))
            yield rank, FIRST if won == (who != "2") else SECOND
    alone = None if clauses else re.search(r"(?:^|[,:])([WwLl+-])[,.]?$|^\.+([WL])", text)
    if alone and players.one_person:
        # "Win!" is about the person, and "HAL wins" about the computer.
        won = (alone.group(1) or alone.group(2)) in "Ww+"
        is_other = bool(alone.group(2) and re.search(r"(?i)\b(wins|loses)\b", line))
        rank = IMPLIED if alone.group(1) in tuple("WwLl") else HINTED
        yield rank, FIRST if won != is_other else SECOND
    elif not clauses and "=" in text and not re.search("[!WwLl]", text):
        yield HINTED, TIE


def outline(line: str, players: Players) -> str:
    """The sentence with one character for each word that matters."""
    text = re.sub(r"\bno[ -]?(one|body|player|(?=winner))", "none ", line.lower())
    text = re.sub(RULE, "", text)
    text = re.sub(r"\b((?:winner|loser)\W+(?:is )?)([12])\b", r"\1player \2", text)
    if not players.one_person:
        text = re.sub(r"^\W*(?:\w+\W+)?([12])\W+(?:wins|won|scores)\W*$", r"player \1 wins", text)
    text = text.replace("+1 ", "point ")
    roles = [(MACHINE, SECOND), (PERSON, FIRST)] if players.one_person else [(MACHINE, SECOND)]
    for pattern, seat in [*players.names, *zip(NUMBERED, SEATS), *roles]:
        text = re.sub(f"(?:{pattern})(?:'(?:s|re|ve|m)\\b)?", f" _{seat}_ ", text)
    text = ZERO_COUNT.sub(" 0 ", re.sub(PERSON, " _y_ ", text))
    text = "".join(map(symbol, TOKEN.findall(text)))
    # "Player 2 (computer)", "Ann, you" and "you win, Ann" each name one player.
    return re.sub(r"y([WL]),?([12])$", r"\2\1", re.sub(r"([12])[,:]?(?:\1|y)", r"\1", text))


def symbol(word: str) -> str:
    gesture, kind = GESTURES.index(word), KINDS.fullmatch(re.sub(r"(\w)\1+", r"\1", word))
    if re.fullmatch("_[12y]_|[,;]", word):
        return word.strip("_").replace(";", ",")
    if gesture is not None:
        return "rps"[gesture]
    return list(WORDS)[int(str(kind.lastgroup)[1:])] if kind else "#" if word.isdigit() else "."
