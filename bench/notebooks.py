#!/usr/bin/env python3
"""Measures Markwell against `nbgrader autograde` and `otter run` on pandas notebooks, in one run.

The assignment has eight questions on a table of 5,000 rows, each with a visible and a hidden test,
and a bar chart. Every student's notebook differs, and one in five has a wrong answer. All sides
use one virtual environment and the same number of jobs, and must agree on the marks.
The exit status is 1 if the target is missed.
"""

from __future__ import annotations

import json
import os
import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any, Dict

from speed import Bench, Cost, agree, grading_parser, release_binary, write

Cell = Dict[str, Any]

PACKAGES = "nbgrader otter-grader ipykernel pandas matplotlib"
WRONG_EVERY = 5
LOAD = "import numpy as np\nimport pandas as pd\n\ntrips = pd.read_csv('trips.csv')\ntrips.head()"
CHART = "trips.groupby('line')['fare'].mean().plot.bar(title='Mean fare');"

# The variable, its value from the table $, a change that makes it wrong, and the two tests.
QUESTIONS = [
    ("count", "len($)", "len($) - 1", "count > 0", "count == 5000"),
    ("known", "$.dropna()", "$", "'fare' in known", "known['minutes'].notna().all()"),
    ("total", "$['fare'].sum()", "$['km'].sum()", "total > 0", "total == sum(trips['fare'])"),
    (
        "by_line",
        "$.groupby('line')['km'].max()",
        "$.groupby('line')['km'].min()",
        "len(by_line) == 6",
        "by_line.max() == trips['km'].max()",
    ),
    (
        "longest",
        "$.sort_values('km').tail(10)",
        "$.sort_values('km').head(10)",
        "len(longest) == 10",
        "longest['km'].min() > trips['km'].median()",
    ),
    (
        "table",
        "$.pivot_table('fare', 'line', 'day', 'sum')",
        "$.pivot_table('fare', 'line', 'day', 'max')",
        "table.shape == (6, 7)",
        "table.sum().sum() == trips['fare'].sum()",
    ),
    (
        "speeds",
        "($['km'] / $['minutes'] * 60).dropna()",
        "($['km'] / $['minutes']).dropna()",
        "speeds.notna().all()",
        "speeds.mean() > 10",
    ),
    (
        "shares",
        "$['day'].value_counts(normalize=True)",
        "$['day'].value_counts()",
        "len(shares) == 7",
        "np.isclose(shares.sum(), 1)",
    ),
]

NBGRADER = """seq 0 {last} | xargs -P {jobs} -n 1 sh -c 'cd nbgrader$0 && nbgrader autograde hw'"""
OTTER = """ls class | xargs -P {jobs} -n 1 sh -c '
    mkdir -p otter/$0 && otter run -a autograder.zip -o otter/$0 class/$0/hw.ipynb'"""


def code(source: str, name: str = "", **flags: object) -> Cell:
    """A code cell. With a name, it has nbgrader's metadata."""
    base = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    metadata = {"nbgrader": {**base, "grade_id": name, **flags}} if name else {}
    cell = {"cell_type": "code", "source": source, "metadata": metadata}
    return {**cell, "outputs": [], "execution_count": None}


def save(path: Path, cells: list[Cell]) -> None:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    write(path, json.dumps({**notebook, "cells": cells}))


def cells_of(student: int | None) -> list[Cell]:
    """A student's notebook, or with None nbgrader's source notebook."""
    cells = [code(LOAD)]
    for number, (name, right, wrong, visible, hidden) in enumerate(QUESTIONS):
        test = f"assert {visible}"
        if student is None:
            answer = f"### BEGIN SOLUTION\n{name} = {right.replace('$', 'trips')}\n### END SOLUTION"
            test += f"\n### BEGIN HIDDEN TESTS\nassert {hidden}\n### END HIDDEN TESTS"
        else:
            is_wrong = student % WRONG_EVERY == 0 and student // WRONG_EVERY % 8 == number
            table = f"trips_{student}"
            value = (wrong if is_wrong else right).replace("$", table)
            answer = f"{table} = trips.copy()\n{name} = {value}"
        cells.append(code(f"{answer}\n{name}", name, solution=True))
        cells.append(code(test, f"test_{name}", grade=True, locked=True, points=1))
    return [*cells, code(CHART)]


def trips() -> str:
    draw, rows = random.Random(0), ["line,day,km,minutes,fare"]
    for _ in range(5000):
        minutes = draw.randint(5, 60) if draw.random() < 0.9 else ""
        day, km, fare = draw.randint(1, 7), draw.randint(1, 40), draw.randint(2, 9)
        rows.append(f"{draw.choice('ABCDEF')},{day},{km},{minutes},{fare}")
    return "\n".join(rows) + "\n"


def run_nbgrader(bench: Bench, folder: Path) -> tuple[Cost, dict[str, int]]:
    """Each job gets a course of its own, since nbgrader grades one student at a time."""
    marks: dict[str, int] = {}
    students = sorted(folder.glob("class/*"))
    for job in range(bench.jobs):
        course = folder / f"nbgrader{job}"
        shutil.copytree(folder / "source", course / "source")
        write(course / "nbgrader_config.py", "c.CourseDirectory.course_id = 'speed'\n")
        bench.measure("nbgrader generate_assignment hw", course)
        for student in students[job :: bench.jobs]:
            shutil.copytree(student, course / "submitted" / student.name / "hw")
    cost = bench.measure(NBGRADER.format(last=bench.jobs - 1, jobs=bench.jobs), folder)
    query = """select student_id, sum(auto_score) from grade
        join submitted_notebook on submitted_notebook.id = grade.notebook_id
        join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
        group by student_id"""
    for path in folder.glob("nbgrader*/gradebook.db"):
        with closing(sqlite3.connect(path)) as database:
            marks.update((name, round(mark)) for name, mark in database.execute(query))
    return cost, marks


def run_otter(bench: Bench, folder: Path) -> tuple[Cost, dict[str, int]]:
    for name, _, _, visible, hidden in QUESTIONS:
        cases = [
            {"code": f">>> assert {visible}\n", "hidden": False, "points": 0},
            {"code": f">>> assert {hidden}\n", "hidden": True, "points": 1},
        ]
        test = {"name": name, "suites": [{"cases": cases, "type": "doctest"}]}
        write(folder / f"tests/{name}.py", f"OK_FORMAT = True\ntest = {test!r}\n")
    shutil.copy(folder / "source/hw/trips.csv", folder)
    bench.measure("otter generate -o autograder.zip trips.csv", folder)
    cost = bench.measure(OTTER.format(jobs=bench.jobs), folder)
    reports = {it.parent.name: json.loads(it.read_text()) for it in folder.glob("otter/*/*.json")}
    scores = {name: [test.get("score", 0) for test in it["tests"]] for name, it in reports.items()}
    return cost, {name: round(sum(each)) for name, each in scores.items()}


def main() -> int:
    parser = grading_parser(__doc__)
    parser.add_argument("--students", type=int, default=100)
    args = parser.parse_args()
    markwell = args.markwell or release_binary()
    with tempfile.TemporaryDirectory(prefix="notebooks-") as top:
        bench, folder = Bench(Path(top), markwell, args.jobs, 1), Path(top) / "course"
        save(folder / "source/hw/hw.ipynb", cells_of(None))
        write(folder / "source/hw/trips.csv", trips())
        for student in range(args.students):
            save(folder / f"class/s{student:04}/hw.ipynb", cells_of(student))
        bench.measure(f"python3 -m ensurepip && python3 -m pip install {PACKAGES}", folder)
        bench.measure(f"python3 -m pip freeze | grep -E '^({PACKAGES.replace(' ', '|')})='", folder)
        print(*(folder / "printed").read_text().split(), sep=", ")
        print(f"Python {sys.version.split()[0]}, {args.jobs} jobs, load {os.getloadavg()[0]:.1f}\n")
        bench.measure(f"'{bench.markwell}' import source/hw/hw.ipynb --as speed --course .", folder)
        ours = bench.grade(folder)
        peers = {"nbgrader": run_nbgrader(bench, folder), "otter": run_otter(bench, folder)}
        for _, marks in peers.values():
            agree(folder, marks)
        facts = "; ".join(f"{name} {cost}" for name, (cost, _) in peers.items())
        fastest = min(cost.wall for cost, _ in peers.values())
        title = f"{args.students} pandas notebooks: share of the faster tool's time"
        bench.verdict(title, f"Markwell {ours}; {facts}", ours.wall / fastest, 0.2)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
