"""Loads a program for a call, with no input and its output discarded.

There are three modes:

- IMPORT is a plain import. If a statement fails, those after it still run.
- NO_DEMO runs each top-level statement, except those that use the tested functions.
- NEEDED runs definitions, imports and what may set or change a name that the call needs.

In the last two, a statement that fails is searched for names that are still missing. One
that takes the process down has been announced first, so the grader can try again without
it. Leaving out a statement that the call may need is a guess, and is reported as one.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os

from names import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    Use,
    definitions,
    inner_statements,
    parse,
    walk,
    words,
)
from needs import BUILTINS, Needs
from packages import Importer, failed_imports
from wire import Channel, frames, read_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

IMPORT, NO_DEMO, NEEDED = "import", "no demo", "needed"
FUTURE_ANNOTATIONS = 0x1000000
MAX_ERRORS = 5
# The reply has room for only so many announcements.
MAX_ANNOUNCED = 5000


class Loader:
    """Fills an empty module from its file."""

    def __init__(
        self, module: ModuleType, mode: str, channel: Channel, skipped: list[tuple[str, int, int]]
    ) -> None:
        self.module = module
        self.path = module.__file__ or ""
        self.file = os.path.basename(self.path)
        self.mode = mode
        self.channel = channel
        self.skipped = skipped
        self.flags = 0
        self.errors = 0
        self.announced = 0
        self.block: list[ast.stmt] = []
        self.needs: Needs | None = None
        self.preset: set[str] = set()
        # Whether the result may differ from that of a plain import.
        self.differs = False
        self.space = vars(module)
        self.space.update(__builtins__=builtins)

    def load(self, targets: set[str]) -> None:
        """Imports the module, for code that uses the names in `targets`."""
        self.preset = set(self.space)
        fill = self.run_all if self.mode == IMPORT else lambda: self.run_selected(targets)
        Importer(self.module, fill).run(self.report)

    def run_all(self) -> None:
        source = read_source(self.path)
        try:
            code = compile(source, self.path, "exec", dont_inherit=True)
            self.flags = code.co_flags & FUTURE_ANNOTATIONS
            exec(code, self.space)
            return
        except BaseException as error:
            self.channel.send("import failed")
            self.report(error)
            line = next((line for file, line, _ in frames(error) if file == self.path), 0)
        self.block = parse(source, self.path).body
        for node in self.block:
            if isinstance(node, IMPORTS) and (node.end_lineno or 0) >= line:
                self.run_import(node)
            elif node.lineno > line:
                self.attempt(node)

    def run_selected(self, targets: set[str]) -> None:
        self.block = parse(read_source(self.path), self.path).body
        absent = targets - self.space.keys() - BUILTINS
        block = self.block + hosted(self.block, absent)
        self.differs = len(block) > len(self.block)
        try:
            needs = self.needs = Needs(block, targets)
        except RecursionError:
            # Nested too deeply to be read, though Python can still run it.
            self.run_all()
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
                    self.differs = True

    def run(self, node: ast.stmt, needs: Needs) -> None:
        if isinstance(node, IMPORTS):
            self.run_import(node)
        elif isinstance(node, DEFINITIONS):
            self.attempt(node)
        elif needs.matters(node, needs.names, self.space):
            finished = self.attempt(node)
            # An `if` that ran to its end chose its branch, unless it guards a demonstration.
            chose = isinstance(node, ast.If) and "__name__" not in Use().scan(node.test).reads
            if not (finished and chose):
                missing = {name for name in needs.effects(node) if self.space.get(name) is None}
                self.salvage(node, (missing & needs.names) - BUILTINS, needs, set())
        elif self.mode == NO_DEMO and not needs.is_demo(node, self.preset):
            self.attempt(node)
        else:
            self.differs = True

    def salvage(self, node: ast.stmt, missing: set[str], needs: Needs, seen: set[str]) -> None:
        """Runs the statements within `node`, or a function that it calls, that set `missing`."""
        for inner in inner_statements(node):
            if needs.matters(inner, missing, self.space):
                self.differs = True
                if not self.attempt(inner) and not isinstance(inner, DEFINITIONS):
                    self.salvage(inner, missing - self.space.keys(), needs, seen)
        if not isinstance(node, DEFINITIONS):
            for name in sorted(needs.outline.reach(needs.use(node).calls, needs.tested | seen)):
                seen.add(name)
                shared = (missing & needs.outline.uses[name].declared) - self.space.keys()
                if shared:
                    self.salvage(needs.outline.nodes[name], shared, needs, seen)

    def run_import(self, node: ast.Import | ast.ImportFrom) -> None:
        """Loads in this same way those of the student's other files that would not import."""
        if self.attempt(node):
            return
        modules = failed_imports(node, self.module)
        for module in modules:
            try:
                block = parse(read_source(module.__file__ or ""), module.__name__).body
            except (SyntaxError, ValueError):
                return
            defined = {name for statement in block for name in Use().scan(statement).binds}
            Loader(module, self.mode, self.channel, self.skipped).load(defined & words(self.block))
        if modules:
            self.attempt(node)

    def attempt(self, node: ast.stmt) -> bool:
        """Runs a statement, and says whether it ran to its end."""
        if not (isinstance(node, FUNCTIONS) and is_plain(node)):
            place = (self.file, node.lineno, node.col_offset)
            if place in self.skipped:
                self.leave_out(node, "did not finish")
                return False
            if self.announced < MAX_ANNOUNCED:
                self.announced += 1
                self.channel.send("running", *place)
        try:
            code = compile(ast.Module([node], []), self.path, "exec", self.flags, dont_inherit=True)
            self.flags |= code.co_flags & FUTURE_ANNOTATIONS
            exec(code, self.space)
        except BaseException as error:
            self.report(error)
            if isinstance(error, EOFError) or (self.needs and self.needs.reads_input(node)):
                self.leave_out(node, "needs input")
            return False
        return True

    def report(self, error: BaseException) -> None:
        if self.errors < MAX_ERRORS and not isinstance(error, (EOFError, SystemExit)):
            self.errors += 1
            self.channel.send("left out", self.channel.traceback(error))

    def leave_out(self, node: ast.stmt, reason: str) -> None:
        self.differs = True
        if self.needs and self.needs.matters(node, self.needs.essential, self.space):
            self.channel.send_once("guessed", self.file, node.lineno, reason)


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
