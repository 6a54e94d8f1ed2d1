"""Loads a program for a call, with no input and its output discarded.

There are three modes:

- IMPORT is a plain import. If a statement fails, those after it still run.
- NO_DEMO runs each top-level statement, except those that use the tested functions.
- NEEDED runs definitions, imports and what may set or change a name that the call needs.

In the last two, a statement that fails is searched for names that are still missing. One
that ends the process was reported before it ran, so the grader can try again without
it. Leaving out a statement that the call may need is a guess, and is reported as one.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os

from .channel import Channel, frames, read_source
from .dependencies import BUILTINS, Dependencies
from .names import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    NameUsage,
    definitions,
    identifiers,
    inner_statements,
    parse,
    walk,
)
from .packages import Importer, failed_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

IMPORT, NO_DEMO, NEEDED = "import", "no demo", "needed"
UNFINISHED = "did not finish"
FUTURE_ANNOTATIONS = 0x1000000
MAX_ERRORS = 5
# Limits the "running" messages, so that they fit in the reply.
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
        self.dependencies: Dependencies | None = None
        self.preset: set[str] = set()
        # Whether the result may differ from that of a plain import.
        self.differs = False
        self.namespace = vars(module)
        self.namespace.update(__builtins__=builtins)

    def load(self, targets: set[str]) -> None:
        """Imports the module, for code that uses the names in `targets`."""
        self.preset = set(self.namespace)
        fill = self.run_all if self.mode == IMPORT else lambda: self.run_selected(targets)
        Importer(self.module, fill).run(self.report)

    def run_all(self) -> None:
        source = read_source(self.path)
        try:
            code = compile(source, self.path, "exec", dont_inherit=True)
            self.flags = code.co_flags & FUTURE_ANNOTATIONS
            exec(code, self.namespace)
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
                self.try_run(node)

    def run_selected(self, targets: set[str]) -> None:
        self.block = parse(read_source(self.path), self.path).body
        absent = targets - self.namespace.keys() - BUILTINS
        block = self.block + enclosing_body(self.block, absent)
        self.differs = len(block) > len(self.block)
        try:
            dependencies = self.dependencies = Dependencies(block, targets)
        except RecursionError:
            # Nested too deeply to analyse, though Python can still run it.
            self.run_all()
            return
        for node in block:
            self.run(node, dependencies)
        self.restore_builtins(dependencies)

    def restore_builtins(self, dependencies: Dependencies) -> None:
        """Deletes a demonstration's `list = [3, 1]` where the function calls `list`."""
        for definition in dependencies.outline.reach(dependencies.tested):
            for name in dependencies.outline.uses[definition].calls & BUILTINS:
                if not callable(self.namespace.get(name, callable)):
                    del self.namespace[name]
                    self.differs = True

    def run(self, node: ast.stmt, dependencies: Dependencies) -> None:
        if isinstance(node, IMPORTS):
            self.run_import(node)
        elif isinstance(node, DEFINITIONS):
            self.try_run(node)
        elif dependencies.matters(node, dependencies.names, self.namespace):
            finished = self.try_run(node)
            # An `if` that ran to its end chose its branch, unless it guards a demonstration.
            chose = isinstance(node, ast.If) and "__name__" not in NameUsage().scan(node.test).reads
            if not (finished and chose):
                required = (dependencies.effects(node) & dependencies.names) - BUILTINS
                missing = {name for name in required if self.namespace.get(name) is None}
                self.run_parts(node, missing, dependencies, set())
        elif self.mode == NO_DEMO and not dependencies.is_demo(node, self.preset):
            self.try_run(node)
        else:
            self.differs = True

    def run_parts(
        self, node: ast.stmt, missing: set[str], dependencies: Dependencies, seen: set[str]
    ) -> None:
        """Runs the statements within `node`, or a function that it calls, that set `missing`."""
        for inner in inner_statements(node):
            if dependencies.matters(inner, missing, self.namespace):
                self.differs = True
                if not self.try_run(inner) and not isinstance(inner, DEFINITIONS):
                    self.run_parts(inner, missing - self.namespace.keys(), dependencies, seen)
        if not isinstance(node, DEFINITIONS):
            outline, calls = dependencies.outline, dependencies.use(node).calls
            for name in sorted(outline.reach(calls, dependencies.tested | seen)):
                seen.add(name)
                if shared := (missing & outline.uses[name].declared) - self.namespace.keys():
                    self.run_parts(outline.nodes[name], shared, dependencies, seen)

    def run_import(self, node: ast.Import | ast.ImportFrom) -> None:
        """Runs an import. A submitted module that fails to import gets a loader of its own."""
        if self.try_run(node):
            return
        modules = failed_imports(node, self.module)
        for module in modules:
            try:
                block = parse(read_source(module.__file__ or ""), module.__name__).body
            except (SyntaxError, ValueError):
                return
            defined = {name for statement in block for name in NameUsage().scan(statement).binds}
            used = defined & identifiers(self.block)
            Loader(module, self.mode, self.channel, self.skipped).load(used)
        if modules:
            self.try_run(node)

    def try_run(self, node: ast.stmt) -> bool:
        """Runs a statement, and says whether it ran to its end."""
        if not (isinstance(node, FUNCTIONS) and is_plain(node)):
            position = (self.file, node.lineno, node.col_offset)
            if position in self.skipped:
                self.skip(node, UNFINISHED)
                return False
            if self.announced < MAX_ANNOUNCED:
                self.announced += 1
                self.channel.send("running", *position)
        try:
            code = compile(ast.Module([node], []), self.path, "exec", self.flags, dont_inherit=True)
            self.flags |= code.co_flags & FUTURE_ANNOTATIONS
            exec(code, self.namespace)
        except BaseException as error:
            self.report(error)
            at_end_of_input = isinstance(error, EOFError)
            if at_end_of_input or (self.dependencies and self.dependencies.reads_input(node)):
                self.skip(node, "needs input")
            return False
        return True

    def report(self, error: BaseException) -> None:
        if self.errors < MAX_ERRORS and not isinstance(error, (EOFError, SystemExit)):
            self.errors += 1
            self.channel.send("left out", self.channel.traceback(error))

    def skip(self, node: ast.stmt, reason: str) -> None:
        self.differs = True
        dependencies = self.dependencies
        if not dependencies:
            return
        # Imported names are never among the essential, but an import may just be slow.
        is_slow_import = isinstance(node, IMPORTS) and reason == UNFINISHED
        names = dependencies.names if is_slow_import else dependencies.essential
        if dependencies.matters(node, names, self.namespace):
            self.channel.send_once("guessed", self.file, node.lineno, reason)


def is_plain(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether defining a function runs no other code."""
    parts = walk(node.args) + ([node.returns] if node.returns else [])
    simple = (ast.arguments, ast.arg, ast.Constant)
    return not node.decorator_list and all(isinstance(part, simple) for part in parts)


def enclosing_body(block: list[ast.stmt], targets: set[str]) -> list[ast.stmt]:
    """The body of the function, such as `main`, that holds the only definition of a target."""
    outer = definitions(block)
    absent = targets - {node.name for node in outer}
    for parent in outer if absent else []:
        inner = {node.name for node in definitions(parent.body)}
        if isinstance(parent, FUNCTIONS) and absent & inner:
            return parent.body
    return []
