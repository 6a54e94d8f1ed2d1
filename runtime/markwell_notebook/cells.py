"""Runs cells as Jupyter does: an error ends its cell, and the next cell still runs."""

from __future__ import annotations

import _ast as ast
import io
import sys

import markwell_plot
from markwell_call.names import IMPORTS

from .history import History
from .isolation import thread_count
from .output import CellOutput
from .shell import Shell, remember_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from markwell_call.channel import Channel


class NoInput(io.StringIO):
    """The standard input of a cell. It is empty, and reports that it was read."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self.channel = channel

    def readline(self, *_: object) -> str:  # type: ignore[override]
        self.channel.send_once("asked for input")
        return ""

    read = readline


class CellRunner:
    def __init__(self, channel: Channel, namespace: dict[str, Any], request: dict[str, Any]):
        self.channel, self.namespace = channel, namespace
        self.markers: tuple[str, str] = request["markers"]
        self.cell_setup: str = request["cell_setup"]
        self.output = CellOutput(channel, request["outputs"])
        self.shell = Shell(namespace, self.output.show)
        self.history = History(namespace)
        self.initial_threads = thread_count()
        sys.stdin = NoInput(channel)
        # Room for Markwell's own frames.
        sys.setrecursionlimit(sys.getrecursionlimit() + 10)

    def run(self, cell: dict[str, Any]) -> None:
        # An empty step restarts the sandbox's clock.
        self.channel.send("cell", cell["index"], *self.markers)
        self.channel.sent.clear()
        self.output.start_cell()
        markwell_plot.on_show(self.output.show)
        markwell_plot.start_cell()
        remember_source(cell["label"], cell["source"])
        self.channel.cells[cell["label"]] = cell["source"].split("\n")
        try:
            statements = self.shell.parse(cell["code"], cell["label"])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.history.add_unparsed(cell["index"], cell["code"])
            self.report(error)
            return
        self.run_statements(cell, statements)
        # If drawing the figures ends the run, the next run draws none, but loses no statement.
        if cell["stop_at"] is None:
            self.channel.send(
                "statement", len(statements), len(cell["source"].rstrip().split("\n"))
            )
        else:
            markwell_plot.on_show(None)
        try:
            markwell_plot.show()
        except Exception as error:
            self.report(error)
        self.output.streams.flush()

    def run_statements(self, cell: dict[str, Any], statements: list[ast.stmt]) -> None:
        """Runs those before `stop_at`, which is where an earlier run of this cell ended."""
        has_stopped = False
        for position, statement in enumerate(statements):
            has_stopped = has_stopped or position == cell["stop_at"]
            has_run = False
            if not has_stopped:
                self.output.streams.flush()
                self.channel.send("statement", position, statement.lineno)
                try:
                    if position == 0 and self.cell_setup:
                        exec(compile(self.cell_setup, "<cell_setup>", "exec"), self.namespace)
                    value = self.shell.run(statement, cell["label"])
                    if statement is statements[-1]:
                        self.show_result(value, cell["code"], statement)
                    has_run = True
                except BaseException as error:
                    self.report(error)
                    # The module may be installed where the student works, so the cell goes on.
                    is_absent = isinstance(error, ModuleNotFoundError)
                    has_stopped = not (is_absent and isinstance(statement, IMPORTS))
            self.history.add(cell["index"], statement, has_run)

    def show_result(self, value: object, source: str, statement: ast.stmt) -> None:
        line = source.split("\n")[(statement.end_lineno or 1) - 1].encode()
        if value is not None and not line[statement.end_col_offset :].lstrip().startswith(b";"):
            self.namespace["_"] = value
            if not markwell_plot.is_open(value):
                self.output.show(value)

    def report(self, error: BaseException) -> None:
        self.output.streams.flush()
        if self.shell.has_failed_command:
            self.channel.send_once("after failed command")
        self.channel.send_error("failed", error)
