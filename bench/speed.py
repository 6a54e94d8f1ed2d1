#!/usr/bin/env python3
"""Measures Markwell against a bare shell loop and against check50, all in one run.

Every student solves Bingo's level 2 with a program of their own, and one in ten is wrong.
All sides run the programs on one new, empty virtual environment, and must agree on the marks.
The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PARTS = ("small", "large", "c", "scale", "jes", "check50")
WRONG_EVERY = 10

# Markwell sets these for every program, so the other sides get them too.
VARIABLES = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:surrogateescape",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONNOUSERSITE": "1",
    "MPLBACKEND": "Agg",
}

# One shell for each student, and two processes for each case: a loop with nothing to spare.
LOOP = """ls class | xargs -P {jobs} -n 1 sh -c '
    cd class/$0; passed=0; {build}
    for case in ../../cases/*.in; do
        {run} <$case | cmp -s - ${{case%.in}}.out && passed=$((passed + 1))
    done
    echo $0 $passed'"""

CHECK50 = """ls class | xargs -P {jobs} -n 1 sh -c '
    cd class/$0; {check50} --dev ../../checks -o json --output-file ../../checked/$0'"""

CHECK = """
@check50.check()
def case_{number}():
    run = check50.run("python3 level2.py").stdin({dice!r}, prompt=False)
    if run.stdout(timeout=60) != {expected!r} or run.exitcode != 0:
        raise check50.Failure("wrong")
"""


@dataclass
class Cost:
    wall: float
    cpu: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU)"


class Bench:
    """The tools that every side shares, and the targets that were missed."""

    def __init__(self, top: Path, markwell: Path, jobs: int, repeat: int) -> None:
        self.top, self.markwell, self.jobs, self.repeat = top, markwell.resolve(), jobs, repeat
        self.missed = 0
        venv.create(top / "venv", symlinks=True)
        # Markwell passes none of these on to programs.
        own = ("PYTHON", "JAVA_", "JDK_", "LC_", "MARKWELL_PYTHON=")
        kept = {name: it for name, it in os.environ.items() if not f"{name}=".startswith(own)}
        self.env = dict(kept, PATH=f"{top}/venv/bin:{os.environ['PATH']}", **VARIABLES)

    def measure(self, command: str, folder: Path, repeat: int = 1) -> Cost:
        """The median run of a shell command, whose output is left in `folder/printed`."""
        costs = []
        for _ in range(repeat):
            with open(folder / "printed", "wb") as printed:
                start = time.perf_counter()
                child = subprocess.Popen(
                    command, shell=True, cwd=folder, env=self.env, stdout=printed, stderr=printed
                )
                _, status, used = os.wait4(child.pid, 0)
            wall, child.returncode = time.perf_counter() - start, status
            if status:
                sys.exit(f"{command}\nfailed:\n{(folder / 'printed').read_text()}")
            costs.append(Cost(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024))
        return sorted(costs, key=lambda cost: cost.wall)[len(costs) // 2]

    def grade(self, folder: Path, flags: str = "--no-cache", repeat: int = 1) -> Cost:
        command = f"'{self.markwell}' grade speed class --out out --jobs {self.jobs} {flags}"
        return self.measure(command, folder, repeat)

    def verdict(self, title: str, facts: str, value: float, most: float) -> None:
        self.missed += value > most
        print(f"{title}\n  {facts}\n  {value:.3f}, of at most {most}: ", end="")
        print("MISSED" if value > most else "met", flush=True)

    def race(self, students: int, cases: int, file: str, most: float) -> tuple[Path, Cost]:
        """Markwell against the loop."""
        folder = make_class(self.top, students, cases, file)
        repeat = self.repeat if students * cases <= 1000 else 1
        is_c = file.endswith(".c")
        build, run = (f"cc -o ../../$0.bin {file} -lm", "../../$0.bin")
        if not is_c:
            build, run = "", f"python3 {file}"
        loop = self.measure(LOOP.format(jobs=self.jobs, build=build, run=run), folder, repeat)
        lines = (folder / "printed").read_text().splitlines()
        ours = self.grade(folder, repeat=repeat)
        agree(folder, {name: int(passed) for name, passed in map(str.split, lines)})
        title = f"{'C' if is_c else 'Python'}, {students} by {cases}: share of the loop's time"
        self.verdict(title, f"Markwell {ours}; loop {loop}", ours.wall / loop.wall, most)
        return folder, ours

    def regrade(self, folder: Path) -> None:
        shutil.rmtree(folder / "out")
        first, again = self.grade(folder, ""), self.grade(folder, "", self.repeat)
        facts = f"again {again}; first {first}"
        self.verdict(
            "Unchanged regrade: share of the first run", facts, again.wall / first.wall, 0.1
        )

    def scale(self) -> None:
        small, large = (self.grade(make_class(self.top, n, 40, "level2.py")) for n in (300, 3000))
        facts = f"3,000 by 40 {large}; 300 by 40 {small}"
        self.verdict("Ten times the class: growth in time", facts, large.wall / small.wall, 11)
        self.verdict("Memory, in MiB", "the largest process at 3,000 by 40", large.mebibytes, 500)

    def jes(self) -> None:
        """The students of the game's own tests, on the Python 2 that Markwell finds."""
        folder = Path(tempfile.mkdtemp(dir=self.top))
        # An endless loop costs its time limit, whatever Markwell does.
        programs = [
            it for it in REPOSITORY.glob("tests/data/rps/*.py") if "never-fin" not in it.name
        ]
        for program in programs:
            shutil.copytree(REPOSITORY / "reference/rps", folder / "class" / program.stem)
            shutil.copy(program, folder / "class" / program.stem / "rps.py")
        cost = self.measure(f"'{self.markwell}' grade rps class --out out --no-cache", folder)
        python = json.loads((folder / "out/results.json").read_text())["toolchains"]["Python 2"]
        facts = f"{len(programs)} submissions on {python}: {cost}"
        self.verdict("JES: seconds of CPU for a submission", facts, cost.cpu / len(programs), 1)

    def check50(self) -> None:
        folder = make_class(self.top, 16, 25, "level2.py")
        # It gets an environment of its own, so that its packages slow nobody's start.
        venv.create(self.top / "check50", symlinks=True, with_pip=True)
        self.measure(f"'{self.top}/check50/bin/pip' install check50", folder)
        checks = "import check50\n"
        for number, path in enumerate(sorted((folder / "cases").glob("*.in"))):
            dice, expected = path.read_text().strip(), path.with_suffix(".out").read_text()
            checks += CHECK.format(number=number, dice=dice, expected=expected)
        write(folder / "checks/__init__.py", checks)
        write(folder / "checks/.cs50.yml", "check50: true\n")
        (folder / "checked").mkdir()
        command = CHECK50.format(jobs=self.jobs, check50=self.top / "check50/bin/check50")
        theirs = self.measure(f"{command}; true", folder)
        ours = self.grade(folder, repeat=self.repeat)
        reports = {path.name: json.loads(path.read_text()) for path in folder.glob("checked/*")}
        passed = {
            name: [it["passed"] for it in report["results"]] for name, report in reports.items()
        }
        agree(folder, {name: results.count(True) for name, results in passed.items()})
        print(f"Python, 16 by 25, against check50\n  Markwell {ours}; check50 {theirs}")
        print(f"  {theirs.wall / ours.wall:.0f} times as fast")


def make_class(top: Path, students: int, cases: int, file: str) -> Path:
    """A course with its class, and the same cases as plain files."""
    folder = Path(tempfile.mkdtemp(dir=top))
    reference = (REPOSITORY / "reference/bingo/level2.py").read_text()
    solution: dict[str, object] = {"__name__": "reference"}
    exec(reference, solution)
    suite = f'program = "{file}"\n'
    throws = list(itertools.product(range(1, 7), repeat=3))
    for number, dice in enumerate(random.Random(0).sample(throws, cases)):
        stdin = " ".join(map(str, dice)) + "\n"
        stdout = "".join(f"{n} " for n in sorted(eval(f"reachable({dice})", solution)))
        write(folder / f"cases/{number:02}.in", stdin)
        write(folder / f"cases/{number:02}.out", stdout)
        suite += f"[[case]]\nstdin = {json.dumps(stdin)}\nstdout = {json.dumps(stdout)}\n"
    write(folder / "testcases/speed/level2.toml", suite)
    item = f'[[item]]\nid = "level2"\nmarks = {cases}\nsuite = "level2"\n'
    write(folder / "rubrics/speed.toml", f'title = "Speed"\n{item}')
    source = (
        reference if file.endswith(".py") else (REPOSITORY / "bench/programs" / file).read_text()
    )
    for number in range(students):
        own = source.replace("combine", f"combine_{number}")
        if number % WRONG_EVERY == WRONG_EVERY - 1:
            own = own.replace("left % right == 0", "left >= right")
        write(folder / f"class/s{number:04}/{file}", own)
    return folder


def agree(folder: Path, passed: dict[str, int]) -> None:
    """Stops unless Markwell, in a sandbox, counted the same passes for every student."""
    with open(folder / "out/gradebook.csv", encoding="utf-8-sig") as file:
        scores = {row["id"]: int(row["score"]) for row in csv.DictReader(file)}
    if scores != passed or len(set(scores.values())) < 2:
        sys.exit(f"The marks differ, or tell nobody apart:\n{scores}\n{passed}")
    if json.loads((folder / "out/results.json").read_text())["sandbox"] == "none":
        sys.exit("Markwell ran with no sandbox.")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def release_binary() -> Path:
    subprocess.run(["cargo", "build", "--release"], cwd=REPOSITORY, check=True)
    return REPOSITORY / "target/release/markwell"


def grading_parser(description: str | None) -> argparse.ArgumentParser:
    """The options of every benchmark that grades a class."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--markwell", type=Path, help="the binary (default: build a release)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser


def main() -> int:
    parser = grading_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeat", type=int, default=3, help="runs of each short measurement")
    args = parser.parse_args()
    markwell = args.markwell or release_binary()
    print(f"Python {sys.version.split()[0]}, {args.jobs} jobs, load {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory(prefix="speed-") as top:
        bench = Bench(Path(top), markwell, args.jobs, args.repeat)
        if "small" in args.only:
            bench.race(40, 25, "level2.py", 0.25)
        if "large" in args.only:
            bench.regrade(bench.race(300, 40, "level2.py", 0.125)[0])
        if "c" in args.only:
            bench.race(40, 25, "level2.c", 1.1)
            bench.race(300, 40, "level2.c", 1.1)
        if "scale" in args.only:
            bench.scale()
        if "jes" in args.only:
            bench.jes()
        if "check50" in args.only:
            bench.check50()
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
