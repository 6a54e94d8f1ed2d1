#!/usr/bin/env python3
"""Measures Java, JUnit, C++, pandas and pytest classes against a bare shell loop.

Every student summarises lists of marks with a program of their own, and one in ten is wrong.
Compiling is included, and both sides must agree on the marks.
The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import json
import os
import random
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from speed import LOOP, REPOSITORY, WRONG_EVERY, Bench, agree, grading_parser, release_binary, write

CASES = 20

# One run of the framework for each student, whose summary has the number of passes.
UNIT_LOOP = """ls class | xargs -P {jobs} -n 1 sh -c '
    cd class/$0; {build}
    echo $0 $({run} | grep -oE "[0-9]+ (passed|tests successful)" | cut -d" " -f1)'"""

JARS = ":".join(
    f"/usr/share/java/{name}.jar"
    for name in """junit-jupiter-api junit-jupiter-engine junit-platform-commons
    junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting
    opentest4j apiguardian-api picocli""".split()
)
TESTS = "../../testcases/speed"
JUNIT_IMPORTS = """import static org.junit.jupiter.api.Assertions.assertEquals;
import java.util.List;
import org.junit.jupiter.api.Test;
"""


@dataclass
class Course:
    """One row of the benchmark. `build` and `run` are the loop's commands."""

    file: str
    students: int
    times_as_fast: float
    run: str
    build: str = ""
    framework: str = ""
    package: str = ""


COURSES = {
    "java": Course("Main.java", 30, 5, "java -cp ../../$0 Main", "javac -d ../../$0 Main.java"),
    "junit": Course(
        "Main.java",
        30,
        3,
        f"java -cp ../../$0:{JARS} org.junit.platform.console.ConsoleLauncher -c MainTest",
        f"javac -cp {JARS} -d ../../$0 Main.java {TESTS}/MainTest.java",
        framework="junit",
    ),
    "cpp": Course("marks.cpp", 40, 1.8, "../../$0.bin", "g++ -o ../../$0.bin marks.cpp"),
    "pandas": Course("table.py", 10, 8, "python3 table.py", package="pandas"),
    "pytest": Course(
        "passes.py",
        80,
        2,
        f"python3 -m pytest -q -p no:cacheprovider {TESTS}/test_passes.py",
        framework="pytest",
        package="pytest",
    ),
}


def lists_of_marks() -> list[list[int]]:
    """Every other list has a mark of exactly 50, on which the wrong programs fail."""
    rng = random.Random(0)
    return [[50 + number % 2, *rng.sample(range(51, 101), 3), 7] for number in range(CASES)]


def passes(marks: list[int]) -> int:
    return sum(mark >= 50 for mark in marks)


def write_cases(folder: Path) -> str:
    """Writes the loop's files, and returns the same cases for a suite."""
    suite = ""
    for number, marks in enumerate(lists_of_marks()):
        stdin = " ".join(map(str, marks)) + "\n"
        stdout = f"passes {passes(marks)}\nbest {max(marks)}\nmean {sum(marks) / len(marks):.2f}\n"
        stdout += f"bands {len({mark // 25 for mark in marks})}\n"
        write(folder / f"cases/{number:02}.in", stdin)
        write(folder / f"cases/{number:02}.out", stdout)
        suite += f"[[case]]\nstdin = {json.dumps(stdin)}\nstdout = {json.dumps(stdout)}\n"
        suite += f"hidden = {json.dumps(number >= CASES // 2)}\n"
    return suite


def write_tests(folder: Path, framework: str) -> str:
    """Writes the unit tests, and returns the keys of their suite."""
    tests = ""
    for number, marks in enumerate(lists_of_marks()):
        if framework == "junit":
            call = f"Main.passes(List.of({str(marks)[1:-1]}))"
            tests += f"    @Test void list{number}() {{ assertEquals({passes(marks)}, {call}); }}\n"
        else:
            tests += f"\ndef test_{number}():\n    assert passes({marks}) == {passes(marks)}\n"
    name, text = "test_passes.py", f"from passes import passes\n{tests}"
    if framework == "junit":
        name, text = "MainTest.java", f"{JUNIT_IMPORTS}class MainTest {{\n{tests}}}\n"
    write(folder / "testcases/speed" / name, text)
    return f'framework = "{framework}"\ntests = ["{name}"]\n'


def make_class(folder: Path, course: Course, students: int) -> None:
    suite = f'program = "{course.file}"\n'
    if course.framework:
        suite += write_tests(folder, course.framework)
    else:
        suite += f'packages = ["{course.package}"]\n' if course.package else ""
        suite += write_cases(folder)
    write(folder / "testcases/speed/marks.toml", suite)
    item = f'[[item]]\nid = "marks"\nmarks = {CASES}\nsuite = "marks"\n'
    write(folder / "rubrics/speed.toml", f'title = "Speed"\n{item}')
    source = (REPOSITORY / "bench/programs" / course.file).read_text()
    write(folder / "reference/speed" / course.file, source)
    for number in range(students):
        own = source.replace("STUDENT", str(number))
        if number % WRONG_EVERY == WRONG_EVERY - 1:
            own = own.replace("mark >= 50", "mark > 50")
        write(folder / f"class/s{number:04}" / course.file, own)


def race(bench: Bench, name: str, students: int) -> None:
    course, folder = COURSES[name], bench.top / name
    make_class(folder, course, students)
    if course.package:
        bench.measure(f"python3 -m ensurepip && python3 -m pip install {course.package}", folder)
    template = UNIT_LOOP if course.framework else LOOP
    command = template.format(jobs=bench.jobs, build=course.build, run=course.run)
    loop = bench.measure(command, folder)
    lines = (folder / "printed").read_text().splitlines()
    ours = bench.grade(folder, repeat=bench.repeat)
    agree(folder, {student: int(passed) for student, passed in map(str.split, lines)})
    facts = f"Markwell {ours}; loop {loop}; {loop.wall / ours.wall:.1f} times as fast"
    title = f"{name}, {students} by {CASES}: share of the loop's time"
    bench.verdict(title, facts, ours.wall / loop.wall, round(1 / course.times_as_fast, 3))


def main() -> int:
    parser = grading_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=COURSES, default=COURSES)
    parser.add_argument("--repeat", type=int, default=3, help="runs of Markwell")
    parser.add_argument("--students", type=int, help="another size of class, of at least 10")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the classes")
    args = parser.parse_args()
    markwell = args.markwell or release_binary()
    print(f"Python {sys.version.split()[0]}, {args.jobs} jobs, load {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory(prefix="languages-") as top:
        bench = Bench(Path(args.keep or top).resolve(), markwell, args.jobs, args.repeat)
        for name in args.only:
            race(bench, name, args.students or COURSES[name].students)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
