#!/usr/bin/env python3
"""Time the marking page on a large class, in headless Chromium.

Each figure runs from a real key press to the first frame after the next answer is on
screen. Needs `chromedriver` on PATH. Exits with 1 if a 95th percentile misses the target.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TARGET_MILLISECONDS = 100
CASES = 10
ENTER = "\ue007"

RUBRIC = """\
title = "Doubling"

[[item]]
id = "code"
marks = 10
suite = "double"

[[item]]
id = "design"
marks = 5
manual = true
file = "double.py"
"""

# A timer set in an animation frame fires once that frame has been drawn.
STOPWATCH = """
const who = document.getElementById("who");
let pressed = 0;
document.addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true });
window.nextLap = () => new Promise((resolve) => {
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
  });
  watcher.observe(who, { childList: true });
});
"""

READY = """
const idle = () => document.getElementById("who").textContent && !("busy" in document.body.dataset);
return new Promise(function wait(resolve) { idle() ? resolve() : setTimeout(wait, 20, resolve); });
"""


class Browser:
    """One WebDriver session."""

    def __init__(self, driver: str) -> None:
        self.address = f"{driver}/session"
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        args = ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1400,900"]
        wishes = {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}
        self.address += "/" + self.call("", {"capabilities": wishes})["sessionId"]

    def call(self, path: str, body: object, method: str = "POST") -> Any:
        request = urllib.request.Request(self.address + path, json.dumps(body).encode())
        request.method = method
        with self.opener.open(request) as reply:
            return json.load(reply)["value"]

    def script(self, source: str) -> Any:
        return self.call("/execute/sync", {"script": source, "args": []})

    def press(self, keys: str) -> None:
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})


@contextmanager
def started(command: list[str], sign: str) -> Iterator[str]:
    """Run a server for the length of the block, and give what it prints after `sign`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout or [] if sign in line)
            yield line.split(sign)[1].strip()
        finally:
            process.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with started(["chromedriver", "--port=0"], "successfully on port ") as port:
        browser = Browser(f"http://127.0.0.1:{port.rstrip('.')}")
        try:
            yield browser
        finally:
            browser.call("", {}, "DELETE")


def write_class(folder: Path, students: int) -> None:
    """Programs of 150 lines, all different; two in three fail cases."""
    cases = (
        f'[[case]]\nname = "{n}"\nstdin = "{n}"\nstdout = "{2 * n}\\n"\n' for n in range(CASES)
    )
    files = {
        "rubrics/double.toml": RUBRIC,
        "testcases/double/double.toml": 'program = "double.py"\n' + "".join(cases),
    }
    endings = ["print(2 * int(input()))", "print(int(input()) ** 2)", "print(2 * input())"]
    folders = ["reference/double"] + [f"class/s{number:04}" for number in range(students)]
    for number, name in enumerate(folders):
        body = "".join(f"def step_{n}(x):\n    return x * {n} + {number}\n\n" for n in range(50))
        files[f"{name}/double.py"] = body + endings[number % 3] + "\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def laps(browser: Browser, keys: str, count: int) -> list[float]:
    times = []
    for _ in range(count):
        browser.script("window.lap = nextLap()")
        browser.press(keys)
        times.append(float(browser.script("return lap")))
    return times


def measure(address: str, count: int) -> dict[str, list[float]]:
    with chromium() as browser:
        browser.call("/url", {"url": address})
        browser.script(READY)
        browser.script(STOPWATCH)
        times = {"next answer": laps(browser, "j", count)}
        times["save a mark, then the next answer"] = laps(browser, "3" + ENTER, count)
        browser.press("[")
        browser.script(READY)
        times["previous answer, with its cases"] = laps(browser, "k", count)
        return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markwell", default="target/release/markwell", help="the binary")
    parser.add_argument("--students", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_class(Path(scratch), args.students)
        out = f"{scratch}/out"
        grade = ["grade", "double", f"{scratch}/class", "--out", out, "--course", scratch]
        subprocess.run([args.markwell, *grade, "--no-sandbox"], check=True, stdout=sys.stderr)
        with started([args.markwell, "review", out, "--by", "bench"], "http://") as address:
            times = measure(f"http://{address}", args.students // 5)

    slowest = 0.0
    for name, values in times.items():
        median, high = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, of {len(values)}")
        slowest = max(slowest, high)
    return 0 if slowest < TARGET_MILLISECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
