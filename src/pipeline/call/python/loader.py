"""Loads a program's definitions without its demonstration.

Top-level statements run one at a time, with no input and their output discarded.
Definitions and imports always run. Any other statement runs only if it may set or
change a global name that the call needs. One that fails is left behind, and the
statements inside it are searched for names that are still missing. One that takes
the process down has been announced first, so the grader can try again without it.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os
import sys

from names import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Use,
    definitions,
    inner_statements,
    parse,
    walk,
)
from needs import BUILTINS, Needs
from wire import Channel, flush_output, read_source, traceback_text

FUTURE_ANNOTATIONS = 0x1000000
MAX_ERRORS = 5


class Silence:
    """Points standard input and output at the null device for a while."""

    def __enter__(self) -> None:
        self.streams = (sys.stdin, sys.stdout)
        self.saved = [os.dup(0), os.dup(1)]
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        os.close(null)
        # The usual `exit` closes standard input, which the call may yet need.
        vars(builtins).update(exit=sys.exit, quit=sys.exit)

    def __exit__(self, *_: object) -> None:
        flush_output()
        for number, saved in enumerate(self.saved):
            os.dup2(saved, number)
            os.close(saved)
        sys.stdin, sys.stdout = self.streams


class Loader:
    """Fills a new module from the program at `path`."""

    def __init__(self, path: str, channel: Channel, skipped: list[tuple[str, int, int]]) -> None:
        self.path = path
        self.file = os.path.basename(path)
        self.channel = channel
        self.skipped = skipped
        self.flags = 0
        self.errors = 0
        self.module = type(sys)(os.path.splitext(self.file)[0])
        self.space = vars(self.module)
        self.space.update(__file__=path, __builtins__=builtins)
        sys.modules.setdefault(self.module.__name__, self.module)

    def load(self, targets: set[str] | None) -> None:
        """Runs what the `targets` need; with none given, what any definition needs."""
        block = parse(read_source(self.path), self.path).body
        if all(isinstance(node, FUNCTIONS) and is_plain(node) for node in block):
            self.attempt(block)
            if targets is None or targets <= self.space.keys() | BUILTINS:
                return
        if targets is None:
            targets = {name for node in block for name in Use().scan(node).binds}
        block += hosted(block, targets - self.space.keys() - BUILTINS)
        try:
            needs = Needs(block, targets)
        except RecursionError:
            # Nested too deeply to be read, though Python can still run it.
            for node in block:
                self.attempt([node])
            return
        for node in block:
            self.run(node, needs)
        self.uncover_builtins(needs)

    def uncover_builtins(self, needs: Needs) -> None:
        """Forgets a demonstration's `list = [3, 1]` where the function calls `list`."""
        for definition in needs.outline.reach(needs.tested):
            for name in needs.outline.uses[definition].calls & BUILTINS:
                if not callable(self.space.get(name, callable)):
                    del self.space[name]

    def run(self, node: ast.stmt, needs: Needs) -> None:
        if isinstance(node, IMPORTS):
            if not self.attempt([node]) and self.load_neighbours(node):
                self.attempt([node])
        elif isinstance(node, DEFINITIONS):
            self.attempt([node])
        elif needs.matters(node, needs.names, set(self.space)):
            finished = self.attempt([node])
            # An `if` that ran to its end chose its branch, unless it guards a demonstration.
            chose = isinstance(node, ast.If) and "__name__" not in Use().scan(node.test).reads
            if not (finished and chose):
                missing = {name for name in needs.names if self.space.get(name) is None}
                self.salvage(node, missing - BUILTINS, needs, set())

    def salvage(self, node: ast.stmt, missing: set[str], needs: Needs, seen: set[str]) -> None:
        """Runs the statements within `node`, or a function that it calls, that set `missing`."""
        for inner in inner_statements(node):
            if not needs.matters(inner, missing, set(self.space)) or self.attempt([inner]):
                continue
            if not isinstance(inner, DEFINITIONS):
                self.salvage(inner, missing - self.space.keys(), needs, seen)
        if not isinstance(node, DEFINITIONS):
            for name in sorted(needs.outline.reach(needs.use(node).calls, needs.tested | seen)):
                seen.add(name)
                shared = (missing & needs.outline.uses[name].declared) - self.space.keys()
                if shared:
                    self.salvage(needs.outline.nodes[name], shared, needs, seen)

    def load_neighbours(self, node: ast.Import | ast.ImportFrom) -> bool:
        """Loads in this same way those of the student's other files that would not import."""
        names = [alias.name for alias in node.names]
        found = False
        for name in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
            path = os.path.join(os.path.dirname(self.path), name + ".py")
            if name not in sys.modules and os.path.isfile(path):
                try:
                    Loader(path, self.channel, self.skipped).load(None)
                    found = True
                except (SyntaxError, ValueError):
                    del sys.modules[name]
        return found

    def attempt(self, block: list[ast.stmt]) -> bool:
        """Runs statements, and says whether they ran to their end."""
        if block and not (isinstance(block[0], FUNCTIONS) and is_plain(block[0])):
            place = (self.file, block[0].lineno, block[0].col_offset)
            if place in self.skipped:
                return False
            self.channel.send("running", *place)
        try:
            code = compile(ast.Module(block, []), self.path, "exec", self.flags, dont_inherit=True)
            self.flags |= code.co_flags & FUTURE_ANNOTATIONS
            exec(code, self.space)
        except BaseException as error:
            if self.errors < MAX_ERRORS and not isinstance(error, (EOFError, SystemExit)):
                self.errors += 1
                self.channel.send("left out", traceback_text(error, self.path))
            return False
        return True


def is_plain(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether defining a function runs no other code."""
    parts = walk(node.args) + ([node.returns] if node.returns else [])
    simple = (ast.arguments, ast.arg, ast.Constant)
    return not node.decorator_list and all(isinstance(part, simple) for part in parts)


def hosted(block: list[ast.stmt], targets: set[str]) -> list[ast.stmt]:
    """The body of the function, such as `main`, inside which alone a target is defined."""
    outer = definitions(block)
    absent = targets - {node.name for node in outer}
    for host in outer if absent else []:
        if isinstance(host, FUNCTIONS) and absent & {node.name for node in definitions(host.body)}:
            return host.body
    return []
