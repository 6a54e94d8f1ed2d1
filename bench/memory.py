#!/usr/bin/env python3
"""Measures the memory of grading large work, the size of the cache, and the cost of one mark.

Memory is the peak resident size of the largest process, which is Markwell's. Beside it is the rise
of the machine's shared memory, which has the files that sandboxes hold. That figure needs Linux and
an otherwise quiet machine. The full classes need 16 GiB of disk, and the exit status is 1 if a
target is missed.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZipFile

from speed import WRONG_EVERY, Bench, agree, grading_parser, make_class, release_binary, write

FORMS = ("folders", "download", "archives")
PARTS = (*FORMS, "wrong", "right", "mark")
USUAL_PARTS = ("folders", "download", "wrong", "mark")
MIB = 1 << 20
CASES = 40
MOST_MEMORY = 500
MOST_CACHE = 256
MOST_MARK_SECONDS = 0.2

# Its answer is right only if the sandbox has all of this student's data.
READS_DATA = """import os
names = os.listdir("data")
size = sum(os.path.getsize("data/" + name) for name in names)
with open("data/" + names[-1], "rb") as file:
    print(input(), size, file.read(4) == b"{owner:04}")
"""

PRINTS = """# Student {number}
print("%06d %06d\\n" % (int(input()), {error}) * {lines}, end="")
"""
# These take about 1,000 bytes less than the output limit.
LINES = (MIB - 1000) // 14


class MemoryBench(Bench):
    def judge(self, title: str, folder: Path, source: str, flags: list[str]) -> None:
        """Grades `source` once with each of `flags`, and judges the memory and the cache."""
        samples, done = [shared_mebibytes()], threading.Event()

        def sample() -> None:
            while not done.wait(0.05):
                samples.append(shared_mebibytes())

        threading.Thread(target=sample, daemon=True).start()
        command = f"'{self.markwell}' grade speed {source} --out out --jobs {self.jobs}"
        costs = [self.measure(f"{command} {flag}", folder) for flag in flags]
        done.set()
        facts = "; ".join(f"{cost.mebibytes:.0f} MiB in {cost}" for cost in costs)
        facts += f"; sandboxes hold {max(samples) - samples[0]:.0f} MiB of files"
        peak = max(cost.mebibytes for cost in costs)
        self.verdict(f"{title}: MiB of memory", facts, peak, MOST_MEMORY)
        facts = f"the whole results folder has {mebibytes(folder / 'out'):.0f} MiB"
        self.verdict("MiB of cache", facts, mebibytes(folder / "out/.markwell/cache"), MOST_CACHE)

    def submissions(self, form: str, students: int, files: int, flags: list[str]) -> None:
        size = 40 * MIB // files
        folder = make_course(self.top, [f"{number} {size * files} True\n" for number in range(3)])
        (folder / "class").mkdir()
        passed = {}
        with ZipFile(folder / "class.zip", "w") as download:
            for number in range(students):
                student, work = f"s{number:04}", submission(number, files, size)
                passed[student] = 0 if is_wrong(number) else 3
                if form == "archives":
                    with ZipFile(folder / f"class/{student}.zip", "w") as archive:
                        for name, contents in work:
                            archive.writestr(name, contents)
                elif form == "download":
                    for name, contents in work:
                        download.writestr(f"{student}/{name}", contents)
                else:
                    (folder / "class" / student / "data").mkdir(parents=True)
                    for name, contents in work:
                        (folder / "class" / student / name).write_bytes(contents)
        title = f"{students} submissions of {files} by {size / MIB:.3g} MiB, as {form}"
        self.judge(title, folder, "class.zip" if form == "download" else "class", flags)
        agree(folder, passed)
        shutil.rmtree(folder)

    def output(self, most_are: str, students: int, flags: list[str]) -> None:
        """Nine in ten students are wrong, each in their own way, or nine in ten are right."""
        folder = make_course(self.top, (f"{case:06} 000000\n" * LINES for case in range(CASES)))
        write(folder / "reference/speed/main.py", PRINTS.format(number="", error=0, lines=LINES))
        passed = {}
        for number in range(students):
            error = number + 1 if is_wrong(number) == (most_are == "right") else 0
            source = PRINTS.format(number=number, error=error, lines=LINES)
            write(folder / f"class/s{number:04}/main.py", source)
            passed[f"s{number:04}"] = 0 if error else CASES
        title = f"{students} by {CASES} of almost 1 MiB of output, mostly {most_are}"
        self.judge(title, folder, "class", flags)
        agree(folder, passed)
        shutil.rmtree(folder)

    def mark(self, students: int) -> None:
        """The class repeats ten programs, so that it is quick to grade."""
        folder = make_class(self.top, WRONG_EVERY, CASES, "level2.py")
        for number in range(WRONG_EVERY, students):
            original = folder / f"class/s{number % WRONG_EVERY:04}"
            shutil.copytree(original, folder / f"class/s{number:04}")
        self.grade(folder, "")
        mark = f"'{self.markwell}' mark --by kim --comment Checked out"
        costs = [self.measure(f"{mark} s{number:04} level2 7", folder) for number in range(5)]
        cost = sorted(costs, key=lambda cost: cost.cpu)[len(costs) // 2]
        names = ["results.json", "gradebook.csv", "index.html", "feedback/s0004.html"]
        marked = [(folder / "out" / name).read_bytes() for name in names]
        self.grade(folder, "")
        if marked != [(folder / "out" / name).read_bytes() for name in names]:
            sys.exit("The reports after a mark differ from those of a regrade.")
        title = f"One mark in a class of {students} by {CASES}: seconds of CPU"
        self.verdict(title, f"the median of five, {cost}", cost.cpu, MOST_MARK_SECONDS)


def is_wrong(number: int) -> bool:
    return number % WRONG_EVERY == WRONG_EVERY - 1


def submission(number: int, files: int, size: int) -> Iterator[tuple[str, bytes]]:
    """Files that don't compress, of which no two in the class are the same."""
    yield "main.py", READS_DATA.format(owner=number + is_wrong(number)).encode()
    block = os.urandom(min(size, MIB))
    for index in range(files):
        yield (
            f"data/{index}.bin",
            (b"%04d%04d" % (number, index) + block * (size // len(block) + 1))[:size],
        )


def make_course(top: Path, outputs: Iterable[str]) -> Path:
    """A course with a case for each of `outputs`, whose input is its number."""
    folder = Path(tempfile.mkdtemp(dir=top))
    cases = []
    for number, output in enumerate(outputs):
        write(folder / f"testcases/speed/{number}.out", output)
        cases.append(f'[[case]]\nstdin = "{number}"\nstdout_file = "{number}.out"\n')
    write(folder / "testcases/speed/main.toml", 'program = "main.py"\n' + "".join(cases))
    item = f'[[item]]\nid = "main"\nmarks = {len(cases)}\nsuite = "main"\n'
    write(folder / "rubrics/speed.toml", f'title = "Memory"\n{item}')
    return folder


def mebibytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MIB


def shared_mebibytes() -> float:
    return int(re.findall(r"\nShmem: +(\d+)", Path("/proc/meminfo").read_text())[0]) / 1024


def main() -> int:
    parser = grading_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=USUAL_PARTS)
    parser.add_argument(
        "--students", type=int, default=100, help="at least 10; `mark` has 20 times as many"
    )
    parser.add_argument("--files", type=int, default=1, help="data files in a submission")
    parser.add_argument(
        "--regrade", action="store_true", help="grade again, with the cache and without it"
    )
    args = parser.parse_args()
    markwell = args.markwell or release_binary()
    flags = ["", "", "--no-cache"] if args.regrade else [""]
    print(f"{args.jobs} jobs, load {os.getloadavg()[0]:.1f}\n")
    with tempfile.TemporaryDirectory(prefix="memory-") as top:
        bench = MemoryBench(Path(top), markwell, args.jobs, 1)
        bench.env.pop("MARKWELL_CACHE_MIB", None)
        for part in args.only:
            if part in FORMS:
                bench.submissions(part, args.students, args.files, flags)
            elif part == "mark":
                bench.mark(20 * args.students)
            else:
                bench.output(part, args.students, flags)
    return int(bench.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
