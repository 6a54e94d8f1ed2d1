"""Reads who won from what a game prints.

A reading is plain when a whole clause says it ("Player 2 is beaten by Alice"), and loose when it
is only suggested ("Sorry, player 2"). Only a plain reading can cost a mark by itself.
"""

from __future__ import annotations

import re
from typing import Iterable, Iterator, NamedTuple, Sequence

from menus import GESTURE

TIE, FIRST, SECOND = RESULTS = (0, 1, 2)
RESULT_NAMES = ("a tie", "a win for player 1", "a win for player 2")

ROLE = r"(?:(?:human |computer )?player|p|computer|cpu|comp|human|user|bot|robot|ai|contestant)"
NUMBERED = re.compile(
    rf"\b{ROLE}[ _-]?(?:#|no\.? ?|number )?(?:(1|one)|2|two)\b"
    rf"|\b(?:(first|1st)|second|2nd) {ROLE}\b"
)
MACHINE = (
    r"(?:the |your )?\b(?:computer|cpu|machine|opponent|robot|bot|ai|comp|pc|i|me)\b"
    r"(?: player)?"
)
PERSON = r"(?:the )?\b(?:you|your|human(?: player)?|user|player)\b"
FOUL = re.compile(
    r"foul|invalid|illegal|not (an? )?(valid|legal|allowed|recogni|gesture|option)|forced|unknown"
    r"|unrecogni|default|penalty|isn't (an? )?(valid|gesture|option)"
)
RULE = re.compile(r"\b(if|whoever|when|unless|first to|will|must|to win|would|who wins)\b")
NEGATION = re.compile(r"\b(not|never|no)\b|n't")

SEAT = r"<([12y])>"
COPULA = r"(?:is|are|was|were|am|'re|'m|'s|gets?|got|been|:|=|-+)"
FILLER = (
    rf"(?: ?(?:{COPULA}|has|have|had|'ve|the|an?|our|this|that|round's|today's|game's|overall"
    r"|clear|big|proud|lucky|\w+ly|just|all|declared|with|who|choice|gesture|move|<g>|,)(?!\w))*"
)
# What follows a word of a scoreboard, as in "wins: 0" or "wins: no". A score of "1-0" is not one.
NO_TALLY = (
    r"(?! ?(?:so far )?[:=-]* ?(?:\d+(?!\d| ?(?:-|to|:) ?\d)(?<!1(?= point))|false|no$|none)\b)"
)
WINS = r"(?:wins?|won|triumph(?:s|ed)?|prevail(?:s|ed)?|(?:takes?|took) (?:it|the|this)|scores)"
WINS = rf"(?:{WINS}|(?:comes?|came) out (?:ahead|on top)|ftw|reigns? supreme)"
LOSES = r"(?:loses?|looses?|lost|(?:goes|went|go) down)"
WINNER = r"(?:winner|victor|victorious|champion|champ|victory)"
LOSER = r"(?:loo?ser|loss|defeat)"
BEATS = r"(?:beats?|defeats?|(?:crush|smash)(?:es)?|(?:cover|cut|wrap|blunt|destroy|break)s?)"
BEATEN = (
    r"(?:beaten|beat|defeated|crushed|smashed|covered|cut|wrapped|destroyed|bested|outplayed"
    r"|knocked out|eliminated|vanquished|conquered|outsmarted|outwitted|owned|smothered|trounced)"
)
OF_ROUND = r"(?: (?:of|for|in))?(?: (?:this|the|that))?(?: (?:round|game|match|time))?(?: \d+)?"
LINK = r" ?(?:is|was|goes to|belongs to|for|to|:|=|-+>?|>+)(?: ?[:=-])? ?(?:the )?"
# Each clause, with whether the seat that it names has won. The leftmost is read first.
CLAUSES = (
    (rf"{SEAT}{FILLER} ?{COPULA}{FILLER} ?{BEATEN}\b(?! <)(?! the <)", False),
    (rf"{SEAT}{FILLER} {BEATEN} by\b", False),
    (rf"{SEAT}{FILLER} ?(?:{BEATS}|{BEATEN}) (?:the )?(?=<)", True),
    (rf"{SEAT}{FILLER} ?{WINS}\b{NO_TALLY}", True),
    (rf"{SEAT}{FILLER} ?{LOSES}\b{NO_TALLY}", False),
    (rf"{SEAT}{FILLER} ?{COPULA}{FILLER} ?{WINNER}\b{NO_TALLY}", True),
    (rf"{SEAT}{FILLER} ?{COPULA}{FILLER} ?{LOSER}\b{NO_TALLY}", False),
    (rf"\b(?:{WINNER}|win){OF_ROUND}{LINK}{SEAT}{NO_TALLY}", True),
    (rf"\b(?:point|round|game|match|one|it)(?: \d+)? (?:goes|go) to (?:the )?{SEAT}", True),
    (rf"\b(?:point (?:to|for)|won by|{BEATEN} by) (?:the )?{SEAT}", True),
    (rf"\b{LOSER}{OF_ROUND}{LINK}{SEAT}{NO_TALLY}", False),
)
CLAUSE = re.compile("|".join(f"(?:{clause})" for clause, _ in CLAUSES))
DRAWN = re.compile(
    r"(?<!\d )(?<!not a )(?<!no )(?<!n't a )\b(?:tie|tied|draw|drawn|stalemate|deadlock(?:ed)?"
    rf"|dead heat|stand-?off)\b(?! ?(?:an? )?<g>|-?breaker){NO_TALLY}"
    r"|\b(?:no ?one|no-one|nobody|neither(?: \S+){0,3}?) (?:has |is (?:the )?|was |got )?"
    rf"(?:wins|won|loses|lost|{BEATEN}|{WINNER})\b|\bno winner\b"
    r"|\bwinner\W+(?:is )?(?:none|nobody|no one|neither)\b"
)
# These words may mean a tie, but have other uses too.
LEVEL = re.compile(r"\b(?:all square|even|evenly|equal|equally|level|same|identical|push)\b")
# "Winner: 2, loser: 1"
PLACINGS = re.compile(
    r"\bwinner\W+([12])\W+loo?ser\W+(?!\1)[12]\b|\bloo?ser\W+([12])\W+winner\W+(?!\2)[12]\b"
)
GOOD_NEWS = re.compile(
    rf"\b(?:{WINS}|{WINNER}|winning|congrat\w*|well (?:done|played)|good job|hooray|bravo|on top"
    r"|gets? (?:a|the) point)\b"
)
BAD_NEWS = re.compile(rf"\b(?:{LOSES}|{LOSER}|{BEATEN}|sorry|better luck|too bad|(?:un|bad )luck)")
HEADING = re.compile(
    r"\b((?:winner|loser|victory|goes)\b[\w' ]{0,24}?(?:\bis|:|\bto))[.:…\s]*\n\s*"
)


class ParsedResult(NamedTuple):
    #: None if no result was announced, or two different ones were.
    result: int | None = None
    plain: bool = False
    #: The sentences that it was read from.
    sentences: Sequence[str] = ()


class PlayerNames(NamedTuple):
    """What a game calls its players."""

    #: Patterns for their names, with the seat of each.
    names: Sequence[tuple[str, int]] = ()
    #: The seat of the only person who plays, if just one does.
    person: int | None = None


def true_result(first: int, second: int) -> int:
    """Each gesture beats the one before it."""
    return RESULTS[(first - second) % 3]


def sentences(text: str) -> list[str]:
    text = HEADING.sub(r"\1 ", text.lower().replace("’", "'"))
    text = re.sub(r"[ \t]+", " ", re.sub(r"\.{2,}|…", " ", text))
    # "Player 2! You win." is read as one sentence.
    text = re.sub(r"(?m)^([\w ,]{0,16}player ?\w+)[.!] (you\b)", r"\1, \2", text)
    parts = (part.strip(" *=-~#>_|") for part in re.split(r"\n|(?<=[.!?;]) |\| (?=[a-z])", text))
    return [part for part in parts if any(character.isalnum() for character in part)]


def read(screen_text: Iterable[str], player_names: PlayerNames) -> ParsedResult:
    """The one result that these sentences announce."""
    found = [
        (*claim, sentence) for sentence in screen_text for claim in claims(sentence, player_names)
    ]
    plain = [claim for claim in found if claim[1]]
    results = {result for result, _, _ in plain or found}
    grounds = list(dict.fromkeys(sentence for _, _, sentence in plain or found))
    return ParsedResult(results.pop() if len(results) == 1 else None, bool(plain), grounds)


def speaks_of_a_result(sentence: str) -> bool:
    """Whether it announces a result, whoever the players may be."""
    if RULE.search(sentence) or FOUL.search(sentence):
        return False
    verdict = rf"\b(?:{WINS}|{LOSES}|{WINNER}|{LOSER}|{BEATEN})\b{NO_TALLY}"
    told = any(plain or result != TIE for result, plain in claims(sentence, PlayerNames()))
    return bool(told or DRAWN.search(sentence) or re.search(verdict, sentence))


def claims(sentence: str, player_names: PlayerNames) -> Iterator[tuple[int, bool]]:
    """Each result that a sentence gives, with whether it is explicit."""
    if RULE.search(sentence):
        return
    text = with_placeholders(sentence, player_names)
    sure = not FOUL.search(sentence) and not sentence.endswith("?")
    if placings := PLACINGS.search(text):
        yield winner(int(placings.group(1) or placings.group(2)), placings.lastindex == 1), sure
        return
    # The subject of "neither player won" is not a player.
    clauses = list(CLAUSE.finditer(re.sub(r"\b(?:neither|nor|no|both) <[12y]>", "", text)))
    for clause in clauses:
        place = clause.lastindex or 1
        seat, won = clause.group(place), CLAUSES[place - 1][1]
        # With two human players, a bare "you" is most likely the first.
        yield winner(FIRST if seat == "y" else int(seat), won), sure and seat != "y"
    if DRAWN.search(text):
        yield TIE, sure
    elif not clauses and sure:
        yield from ((result, False) for result in suggested(text))


def suggested(text: str) -> Iterator[int]:
    numbered = re.search(rf"\bwinner{OF_ROUND}{LINK}#?([12])\W*$", text)
    seats = set(re.findall("<([12])>", text))
    good, bad = bool(GOOD_NEWS.search(text)), bool(BAD_NEWS.search(text))
    if numbered:
        yield int(numbered.group(1))
    elif len(seats) == 1 and good != bad and not re.search(r"\d", re.sub("<.>", "", text)):
        yield winner(int(seats.pop()), good != bool(NEGATION.search(text)))
    elif LEVEL.search(text) and len(seats) != 1 and not (good or bad or NEGATION.search(text)):
        yield TIE


def winner(seat: int, won: bool) -> int:
    return seat if won else FIRST + SECOND - seat


def with_placeholders(sentence: str, player_names: PlayerNames) -> str:
    """The sentence with `<1>` and `<2>` for the players, `<y>` for "you" and `<g>` for gestures."""
    text = sentence
    for name, seat in player_names.names:
        text = re.sub(name, f"<{seat}>", text)
    text = NUMBERED.sub(lambda found: "<1>" if found.lastindex else "<2>", text)
    text = GESTURE.sub("<g>", text)
    text = re.sub(MACHINE, "<m>", text)
    text = re.sub(PERSON, "<y>", text)
    text = " ".join(re.sub(r"[()\[\]\"*]", " ", text).split())
    # "Player 2 (computer)", "Player 1, you" and "You win, player 1" each name one player.
    text = re.sub(r"(<[12]>)[ ,:-]*<[my]>(?!:| chose| picked)|<[my]> ?(<[12]>)", r"\1\2", text)
    text = re.sub(r"(<[12]>) \1", r"\1", text)
    text = re.sub(r"<y>([^<]*(?:,|\b(?:win|won|lose|lost))) (<[12]>)\W*$", r"\2\1", text)
    person = player_names.person or FIRST
    text = text.replace("<m>", f"<{winner(person, won=False)}>")
    return text.replace("<y>", f"<{person}>") if player_names.person else text
