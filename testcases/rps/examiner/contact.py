"""The examiner of the README: a name, with a student number or an e-mail address."""

from __future__ import annotations

import re

import markwell

CASE = "contact details"

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
SPELT_ADDRESS = re.compile(r"\w ?(?:@|[(\[]at[)\]]) ?\w|\w at \w+ dot \w", re.I)
NUMBER_LABEL = r"(?:\b(?:student|id|ucid|sid|uid|matric\w*|number|no)\b|#)"
LABELLED_NUMBER = re.compile(rf"{NUMBER_LABEL}[^\d\n]{{0,16}}\d(?:[ -]?\d){{4,}}", re.I)
NUMBER = re.compile(r"(?<![\d.-])\d{6,10}(?![\d-])")
PHONE = re.compile(r"\b(?:phone|tel|cell|mobile|call)\b", re.I)
STAFF = re.compile(
    r"\b(?:instructor|professor|prof|lecturer|teacher|tutor|ta|dr|submitted to)\b", re.I
)
CREDIT = re.compile(r"https?:|www\.|\b(?:sounds?|images?|pictures?|photos?) (?:by|from)\b", re.I)
NAME_LABEL = re.compile(
    r"(?<!file )(?<!program )(?<!game )(?<!course )(?<!user )"
    r"\b(?:name(?: is)?|author|student|by|programmer|contact|from|i am|i'm)\b[\s:=*|-]*(.*)",
    re.I,
)
# An id that replaces the name in anonymous marking. A student number is longer.
PSEUDONYM = re.compile(
    r"\b(?:student|candidate)(?:[ :_]*\d{1,3}| [a-z](?= *(?:$|[,|*(])))\b(?![ -]?\d)", re.I
)
WORD = r"[^\W\d_]+(?:['’.-][^\W\d_]+)*\.?"
# Words that a README capitalises, but that are not names.
COMMON = frozenset(
    """a about address an and assignment at author by class code computer contact course cpsc date
    description details e-mail email feature features file files first for full functions game
    goes here how human i id implemented in info information introduction is it jes jython lab
    last list mail me media my n name no none notes number of on or paper play player players
    please program programming python questions read readme required requirements rock rps run
    running science scissors section sound sounds special splash screen student submission the
    this to todo tbd tutorial ucid university version with you your""".split()
)


def names_in(text: str, labelled: bool) -> list[str]:
    """Runs of words that could be a person's name."""
    names = PSEUDONYM.findall(text)
    for part in re.split(r"[^\w\s'’.,-]|\s-\s|\s{2,}|\d+", ADDRESS.sub("|", text)):
        run: list[str] = []
        for word in re.findall(WORD, part) + [""]:
            fits = word and word.lower().strip(".") not in COMMON
            if fits and (not word[0].islower() or (labelled and len(part.split()) <= 4)):
                run.append(word)
                continue
            if 2 <= len(run) <= 5 or (run and labelled and part.strip().startswith(run[0])):
                names.append(" ".join(run))
            run = []
    return names


def judge(text: str) -> None:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line[:300] for line in lines if not CREDIT.search(line) or ADDRESS.search(line)]
    # A table puts a label and its value on two lines.
    lines = [
        f"{line} {below}"
        if re.fullmatch(r"[\W_]*[a-zA-Z #-]{2,16}\W*", line) and ":" not in below
        else line
        for line, below in zip(lines, lines[1:] + [""])
    ]
    parts = [(at, part) for at, line in enumerate(lines) for part in [STAFF.split(line)[0]] if part]
    ways = [
        (at, line)
        for at, line in parts
        if ADDRESS.search(line)
        or ((LABELLED_NUMBER.search(line) or NUMBER.search(line)) and not PHONE.search(line))
    ]
    for at, way in ways:
        labelled = [
            name
            for _, line in parts
            for label in NAME_LABEL.finditer(line)
            for name in names_in(
                label.group(1),
                labelled=not label.group().lower().startswith(("by", "from", "contact", "i")),
            )
        ]
        near = [
            name for other, line in parts if abs(other - at) <= 2 for name in names_in(line, False)
        ]
        if labelled or near:
            name = (labelled + near)[0]
            quote = dict.fromkeys([next(line for line in lines if name.split()[0] in line), way])
            markwell.passed(CASE, f"it gives {name}, with “{way[:80]}”", quote="\n".join(quote))
            return
    hints = [line for _, line in ways] or [
        line
        for _, line in parts
        if SPELT_ADDRESS.search(line) or re.search(r"(?:\d[ -]?){9}", line)
    ]
    if hints:
        why = (
            f"the README has “{hints[0][:80]}”, but no name with a number or address was recognised"
        )
        markwell.unsure(CASE, why, quote="\n".join(dict.fromkeys(lines[:5] + hints[:3])))
    else:
        advice = "Give your name, and your student number or e-mail address."
        cause = "no student number or e-mail address in the README"
        markwell.failed(CASE, cause, advice=advice, quote="\n".join(lines[:5]))


def main() -> None:
    try:
        judge(markwell.text())
    except markwell.Unreadable as reason:
        markwell.unsure(CASE, f"the README can't be read: {reason}")


main()
