"""Decides cases. A later verdict on a case replaces an earlier one."""

from __future__ import annotations

from typing import Sequence

from . import _requests
from ._runs import Run

MAX_QUOTED_LINES, MAX_QUOTED_LENGTH = 2, 70


def passed(case: str, why: str, *runs: Run, quote: str = "") -> None:
    """Passes a case. The runs, and the lines quoted from the program's file, are its evidence."""
    _decide(case, "passed", why, runs, quote)


def failed(case: str, cause: str, *runs: Run, advice: str = "", quote: str = "") -> None:
    """Fails a case. Keep `cause` the same for all students who made the same mistake.

    If Markwell could not complete one of the runs, the case goes to manual review instead.
    """
    for run in runs:
        if run.ending == "doubt":
            unsure(case, run.detail, *runs, quote=quote)
            return
    _decide(case, "failed", cause, runs, quote, advice)


def unsure(case: str, why: str, *runs: Run, quote: str = "") -> None:
    """Sends a case to manual review."""
    _decide(case, "unsure", why, runs, quote)


def quoted(*lines: str) -> str:
    """The first lines in quotation marks, short enough for a reason."""
    texts = [" ".join(line.split()) for line in lines if line.strip()][:MAX_QUOTED_LINES]
    cut = [it if len(it) <= MAX_QUOTED_LENGTH else it[:MAX_QUOTED_LENGTH] + "…" for it in texts]
    return " and ".join(f"“{line}”" for line in cut) or "nothing"


def _decide(
    case: str, verdict: str, why: str, runs: Sequence[Run], quote: str, advice: str = ""
) -> None:
    numbers = list(dict.fromkeys(run.number for run in runs))
    _requests.send(
        do="rule", case=case, verdict=verdict, why=why, runs=numbers, quote=quote, advice=advice
    )
