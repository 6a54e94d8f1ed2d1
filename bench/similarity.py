#!/usr/bin/env python3
"""Measures `markwell similarity` against Dolos on a made-up class, in one run.

Each student has Bingo's level 4, which the whole class shares, and three random functions of
their own. One in a hundred has a neighbour's functions under other names, and must be flagged.
The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from speed import REPOSITORY, Bench, Cost, release_binary, write

COPY_EVERY = 100
OPERATORS = ("+", "-", "*", "//", "%")

DOLOS = """
import { Dolos } from "@dodona/dolos-lib";
import { readdirSync } from "node:fs";
const files = readdirSync("class").map((student) => `class/${student}/main.py`);
const report = await new Dolos({ language: "python" }).analyzePaths(files);
console.log(report.allPairs().length);
"""


def expression(chance: random.Random, depth: int) -> str:
    if depth == 0 or chance.random() < 0.25:
        return chance.choice(["v_a", "v_b", "v_c", "len(v_list)", str(chance.randrange(10))])
    left, right = expression(chance, depth - 1), expression(chance, depth - 1)
    forms = [f"{left} {chance.choice(OPERATORS)} {right}", f"min({left}, {right})"]
    return chance.choice([*forms, f"v_list[{left}]", f"abs({left} - {right})"])


def function(chance: random.Random, name: str) -> str:
    lines = [f"def {name}(v_list, v_a, v_b, v_c):"]
    for _ in range(4):
        test, value = expression(chance, 2), expression(chance, 3)
        lines.append("    " + chance.choice([f"if {test} > v_a:", f"for v_c in range({test}):"]))
        lines.append("        " + chance.choice([f"v_b += {value}", f"v_list.append({value})"]))
    return "\n".join([*lines, "    return v_b\n\n"])


def make_class(top: Path, students: int) -> Path:
    folder = Path(tempfile.mkdtemp(dir=top))
    item = '[[item]]\nid = "code"\nmarks = 1\nmanual = true\nfile = "main.py"\n'
    write(folder / "rubrics/copies.toml", f'title = "Copies"\n{item}')
    shared = (REPOSITORY / "reference/bingo/level4.py").read_text()
    for number in range(students):
        chance = random.Random(number - (number % COPY_EVERY == 1))
        own = "".join(function(chance, f"v_step{step}") for step in range(3))
        write(folder / f"class/{number}/main.py", shared + own.replace("v_", f"v{number}_"))
    return folder


def compare(bench: Bench, folder: Path, students: int) -> Cost:
    cost = bench.measure(f"'{bench.markwell}' similarity copies class --json", folder)
    pairs = json.loads((folder / "printed").read_text())["pairs"]
    flagged = {frozenset(map(int, (it["a"], it["b"]))) for it in pairs if it["flagged"]}
    copies = {frozenset((number, number + 1)) for number in range(0, students, COPY_EVERY)}
    found, others = len(flagged & copies), len(flagged - copies)
    print(f"Of {students:,}: {found} of {len(copies)} copies flagged, and {others} other pairs")
    return cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markwell", type=Path, help="the binary (default: build a release)")
    parser.add_argument(
        "--dolos", type=Path, required=True, help="where `npm install @dodona/dolos-lib` was run"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="similarity-") as top:
        bench = Bench(Path(top), args.markwell or release_binary(), jobs=0, repeat=1)
        folder = make_class(Path(top), 1000)
        ours = compare(bench, folder, 1000)
        (folder / "node_modules").symlink_to(args.dolos.resolve() / "node_modules")
        write(folder / "dolos.mjs", DOLOS)
        theirs = bench.measure("node --max-old-space-size=16000 dolos.mjs", folder)
        facts = f"Markwell {ours}; Dolos {theirs}"
        bench.verdict("1,000 submissions: share of Dolos's time", facts, ours.wall / theirs.wall, 1)
        large = compare(bench, make_class(Path(top), 10_000), 10_000)
        bench.verdict("10,000 submissions: memory, in MiB", str(large), large.mebibytes, 1024)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
