"""Runs one case on the state that the cells have left."""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress

import markwell_plot
from markwell_call.caller import make_call
from markwell_call.case import Case
from markwell_call.channel import Channel, class_names

from .isolation import SharedState, can_fork
from .output import Sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .cells import CellRunner


def prepare(steps: list[dict[str, Any]], setup: str, runner: CellRunner) -> dict[int, Case]:
    """Compiles the cases and runs their `setup`, before any of the student's code can interfere."""
    cases: dict[int, Case] = {}
    for step in steps:
        try:
            case = Case(step["request"])
            case.builtins.save()
            if not cases:
                exec(case.setup, runner.namespace)
                case.builtins.save()
            cases[step["index"]] = case
        except Exception as error:
            trace = runner.channel.traceback(error)
            runner.channel.send("bad case", step["index"], class_names(error), trace)
    if not steps:
        # Another run has the cases, and reports an error in their setup.
        with suppress(Exception):
            exec(setup, runner.namespace)
    return cases


def run_case(runner: CellRunner, case: Case, step: dict[str, Any]) -> bool:
    """Says whether the notebook's state is unchanged, so that the run can go on."""
    channel, (begin, end) = runner.channel, runner.markers
    channel.send("case", step["index"])
    if case.plot and case.plot["shown"]:
        # Any cell may have been the one to draw.
        channel.send("depends on", [(cell, []) for cell in reversed(runner.history.lost)])
    else:
        channel.send("depends on", runner.history.failed_cells(case.targets))
    if step["is_misplaced"] and runner.history.reassigns(case.targets):
        channel.send("uses reassigned")
    if not can_fork(runner.initial_threads):
        channel.send(begin)
        call(runner, case, step)
        finish(channel, step, 0, end)
        return False
    state = SharedState([channel.folders[0], os.environ.get("TMPDIR", "")])
    # `random` seeds itself again in a fork.
    random: Any = getattr(sys.modules.get("random"), "_inst", None)
    random_state = random and random.getstate()
    channel.send(begin)
    child = os.fork()
    if not child:
        try:
            channel.pid = os.getpid()
            if random:
                random.setstate(random_state)
            call(runner, case, step)
        finally:
            os._exit(0)
    status = os.waitpid(child, 0)[1]
    code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
    finish(channel, step, code, end)
    return state.restore()


def call(runner: CellRunner, case: Case, step: dict[str, Any]) -> None:
    """Sends, in parts, the reply and the output that the same call on a script would give."""
    outer, streams, limit = runner.channel, runner.output.streams, step["output_limit"]
    written = {"stdout": 0, "stderr": 0}

    def accept(name: str, data: bytes) -> None:
        name = "stdout" if step["merge_stderr"] else name
        if written[name] <= limit:
            outer.send(name, data[: limit + 1 - written[name]])
        written[name] += len(data)
        if written["stdout"] > limit:
            os._exit(0)

    streams.accept = accept
    sys.stdout, sys.stderr = streams.files
    sys.stdin = io.TextIOWrapper(io.BytesIO(step["stdin"]), "utf-8", "surrogateescape")
    runner.shell.show = lambda value: print(repr(value))
    markwell_plot.on_show(None)
    reply: Any = Sink(lambda data: outer.send("reply", data))
    channel = Channel(reply, step["request"]["limit"], outer.path)
    channel.folders, channel.cells = outer.folders, outer.cells
    channel.send("calling", case.name)
    make_call(case, runner.namespace, channel)
    streams.flush()


def finish(channel: Channel, step: dict[str, Any], status: int, marker: str) -> None:
    for name in step["collect"]:
        try:
            with open(os.path.join(channel.folders[0], name), "rb") as file:
                channel.send("file", name, file.read(step["output_limit"] + 1))
        except OSError:
            pass
    channel.send("ended", status)
    channel.send(marker)
