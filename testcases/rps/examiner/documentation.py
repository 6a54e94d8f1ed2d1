"""The examiner of the program's comments: its version number and its limits."""

from __future__ import annotations

import re
from typing import NamedTuple

import markwell

VERSION, LIMITS = "a version number", "the limits"

VERSION_WORD = r"\b(?:version|ver|revision|rev|release|build)\b"
NUMBERED = re.compile(
    rf"{VERSION_WORD}(?:\W*(?:number|num|no|is|history|of (?:the|this) \w+))*\W*(?:v\.? ?)?\d"
    r"|\b(?:v|version|ver)\d|\bv\. ?\d"
)
DATED = re.compile(rf"{VERSION_WORD}\W+(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W+\d")
IN_WORDS = re.compile(
    rf"{VERSION_WORD}\W+(?:one|two|three|final|alpha|beta|i+|[a-z])\b"
    r"|\b(?:first|second|third|final|1st|2nd|3rd) (?:version|release)\b"
)
TOOL = r"(?:jes|python|jython|java|windows)"
OF_A_TOOL = re.compile(
    rf"\b{TOOL}\W{{0,2}}(?:version|ver|v)\W*\d[\d.]*|\b(?:version|v) ?[\d.]+ of {TOOL}\b"
    rf"|\b{TOOL} version\b"
)

LIMIT_WORD = (
    r"(?:limits?|limitations?|restrictions?|constraints?|caveats?|shortcomings?|weakness(?:es)?"
    r"|known (?:issues?|bugs?|problems?)|bugs|not implemented|missing features"
    r"|weak (?:spots|points)|drawbacks|(?:what|things) (?:it|(?:this|the|my) \w+)"
    r" (?:does not|doesn't|can'?t|cannot|won't|will not) do)"
)
LIMITS_HEADING = re.compile(
    r"(?:^\W*|[.;|] +)"
    r"(?:(?:the|program|program's|game|known|current|some|main|and|bugs|assumptions)\W+)*"
    rf"{LIMIT_WORD}(?:\W*(?:and|&|/) ?[a-z ]{{3,20}}"
    r"| (?:of|on|to|in) (?:the |this |my )?(?:program|game|version|code))?"
    r"(?: ?\(\w+\))?(?: *(?::|-+ |=|are\b:?|include\b:?)|\W*$)"
)
OTHER_HEADING = re.compile(
    r"\W*(?:program )?(?:version|author|name|date|student|features?|description|purpose|usage"
    r"|course|assignment|e-?mail|id|tutorial|files?|contact|how to \w+|to run|requirements?"
    r"|history)\b[\w ]{0,14}(?::|\W*$|\W+\d)"
)
PLACEHOLDER = re.compile(
    r"\W*(?:$|todo|tbd|tba|to do\W*$|to be |fill |x+\W*$|(?:add|write|list|insert) )"
)
NONE = re.compile(r"\W*(?:none|n/?a|nil|no (?:known )?(?:limit|bug|issue)|see )")
STATES_A_LIMIT = re.compile(
    r"\b(?:will |may |might |can )crash|\bcrashes\b|\bnot (?:yet |been )*(?:implemented|supported"
    r"|handled|checked)\b|\b(?:does ?n[o']t|cannot|can ?n[o']t|can't|won't|will not) (?:\w+ )?"
    r"(?:handle|check|support|keep|cope|accept|validate|work|deal|track|remember)|\blimited to\b"
    r"|\bonly (?:supports|handles|accepts|works|plays|understands)\b|\b(?:one|a) limit(?:ation)?\b"
)
HINTS_AT_A_LIMIT = re.compile(
    r"\blimit|\bonly\b|\bassum|\bcrash|\bmust\b|\bcannot\b|n't\b|\bnot\b|\bno \w+|\bat most\b"
    r"|\b(?:fail|error|break|kill|problem|weak|bug|issue|lack|missing|never|unable|maximum|up to)"
)


class Line(NamedTuple):
    number: int
    text: str
    #: Whether it is among the comments at the top of the file.
    in_header: bool

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'").replace("_", " ")


def comment_lines() -> list[Line]:
    source = markwell.text().splitlines()
    lines = [
        (number, text.strip().lstrip("#").strip())
        for comment in markwell.comments()
        for number, text in enumerate(comment.text.splitlines() or [""], comment.line)
    ]
    commented = {number for number, _ in lines}
    definitions = (
        number
        for number, text in enumerate(source, 1)
        if number not in commented and re.match(r"def |class ", text)
    )
    first = next(definitions, min(len(source), 30) + 1)
    return [Line(number, text, number < first) for number, text in lines]


def quote(*lines: Line) -> str:
    return "\n".join(f"{line.number}: {line.text}" for line in lines)


def cite(line: Line) -> str:
    return f"line {line.number} says “{line.text[:80]}”"


def below(lines: list[Line], place: int) -> list[Line]:
    """The non-empty lines after a heading, in the same block of comments."""
    found: list[Line] = []
    for before, line in zip(lines[place:], lines[place + 1 :]):
        if line.number - before.number > 1 + line.in_header or OTHER_HEADING.match(line.lower):
            break
        is_rule = re.fullmatch(r"[-=*#~_ ]{8,}", line.text) is not None
        if is_rule and line.number > lines[place].number + 1:
            break
        if re.search(r"[^\W_]", line.text):
            found.append(line)
    return found


def judge_version(lines: list[Line]) -> None:
    doubtful = None
    for place, line in enumerate(lines):
        text = OF_A_TOOL.sub("", line.lower)
        is_heading = re.fullmatch(rf"\W*(?:program )?{VERSION_WORD}(?: \w+)?\W*", text)
        under = below(lines, place)[:1] if is_heading else []
        if NUMBERED.search(text) or DATED.search(text):
            markwell.passed(VERSION, cite(line), quote=quote(line))
            return
        if under and re.match(r"\W*v?\d", under[0].lower):
            markwell.passed(VERSION, cite(under[0]), quote=quote(line, *under))
            return
        unlabelled = line.in_header and re.search(r"(?<![\w.])\d\.\d+(\.\d+)?\b", text)
        labelled = re.search(rf"^\W*{VERSION_WORD} ?[:=].*\d", text)
        if IN_WORDS.search(text) or labelled or (unlabelled and not re.search(TOOL, text)):
            doubtful = doubtful or line
    if doubtful:
        markwell.unsure(VERSION, cite(doubtful), quote=quote(doubtful))
    else:
        advice = "Put one in a comment at the top, as in “Version 1.0”."
        markwell.failed(VERSION, "no version number in the comments", advice=advice)


def judge_limits(lines: list[Line]) -> None:
    doubtful, bare = [], []
    for place, line in enumerate(lines):
        heading = LIMITS_HEADING.search(line.lower)
        if not heading:
            continue
        rest, under = line.lower[heading.end() :], below(lines, place)
        words = rest if re.search(r"\w", rest) else " ".join(it.lower for it in under)
        if PLACEHOLDER.match(words):
            bare.append(line)
        elif NONE.match(words) or len(f"{rest} {' '.join(it.text for it in under)}".split()) < 3:
            doubtful += [line, *under[:1]]
        elif words != rest and not line.in_header and not HINTS_AT_A_LIMIT.search(words):
            doubtful += [line, *under[:1]]
        else:
            shown = line if words == rest else under[0]
            markwell.passed(LIMITS, cite(shown), quote=quote(line, *under[:6]))
            return
    stated = [line for line in lines if STATES_A_LIMIT.search(line.lower)]
    in_header = [line for line in stated if line.in_header]
    hinted = [
        it for it in lines if it.in_header and it not in bare and HINTS_AT_A_LIMIT.search(it.lower)
    ]
    doubtful += stated + hinted
    if in_header:
        markwell.passed(LIMITS, cite(in_header[0]), quote=quote(*in_header[:6]))
    elif doubtful:
        markwell.unsure(LIMITS, cite(doubtful[0]), quote=quote(*doubtful[:6]))
    else:
        cause = (
            "a heading for the limits, and nothing under it"
            if bare
            else "no limits in the comments"
        )
        advice = "Say in a comment what the program can't do, or what makes it fail."
        markwell.failed(LIMITS, cause, advice=advice, quote=quote(*bare))


def main() -> None:
    try:
        lines = comment_lines()
    except markwell.Unreadable as reason:
        for case in (VERSION, LIMITS):
            markwell.unsure(case, f"the program's comments can't be read: {reason}")
        return
    judge_version(lines)
    judge_limits(lines)


main()
