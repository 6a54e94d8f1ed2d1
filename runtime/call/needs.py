"""Tells the statements that a call depends on from a program's demonstration."""

from __future__ import annotations

import _ast as ast
import builtins

from names import (
    DEFINITIONS,
    IMPORTS,
    Outline,
    Use,
    imported_names,
    inner_statements,
    root_name,
    words,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

BUILTINS = set(vars(builtins))
# Built-in functions that change their argument, and those that reach any global name.
CHANGERS = {"setattr", "delattr", "next"}
INDIRECT = {"globals", "locals", "vars", "eval", "exec"}
# A library's functions that a demonstration calls to print, to wait, to end or to test itself.
SHOWY = {"sleep", "exit", "_exit", "system", "main", "testmod", "mainloop", "done", "show", "write"}
# Stands for a library's settings, which `getcontext().prec = 3` changes.
SETTINGS = "<settings>"
INPUT_WORDS = {"input", "stdin", "argv", "fileinput", "getpass", "parse_args"}


class Needs:
    """Decides which statements matter to the `targets`, the names that a case uses."""

    def __init__(self, block: list[ast.stmt], targets: set[str]) -> None:
        self.outline = Outline(block)
        self.tested = targets & self.outline.uses.keys()
        self.uses: dict[ast.stmt, Use] = {}
        self.sources: dict[str, set[str]] = {}
        self.libraries: set[str] = set()
        self.known_effects: dict[ast.stmt, set[str]] = {}
        for node in block:
            self.note_sources(node)
        self.own = {name for node in block for name in self.use(node).binds} - self.libraries
        # `*` is what `from math import *` binds.
        self.names = self.gather(block, targets, {"sys", "os", "*", SETTINGS} | INDIRECT, set())
        # Without a statement that sets one of these, a correct function could fail.
        self.essential = self.gather(block, targets, {SETTINGS}, BUILTINS | self.libraries)

    def use(self, node: ast.stmt) -> Use:
        if node not in self.uses:
            self.uses[node] = Use().scan(node)
        return self.uses[node]

    def note_sources(self, node: ast.stmt) -> None:
        """After `row = grid[0]` or `for row in grid`, changing `row` may change `grid`."""
        if isinstance(node, IMPORTS):
            self.libraries |= imported_names(node)
        elif isinstance(node, (ast.Assign, ast.For)):
            given = Use().scan(node.iter if isinstance(node, ast.For) else node.value)
            targets = [node.target] if isinstance(node, ast.For) else node.targets
            for name in {name for target in targets for name in Use().scan(target).binds}:
                self.sources.setdefault(name, set()).update(given.reads - self.tested)
        if not isinstance(node, DEFINITIONS):
            for inner in inner_statements(node):
                self.note_sources(inner)

    def gather(
        self, block: list[ast.stmt], targets: set[str], always: set[str], ignored: set[str]
    ) -> set[str]:
        """The names that the targets read, and that the statements which affect those read."""
        effects = {node: self.effects(node) for node in block}
        read = set(targets)
        while True:
            for name in self.outline.reach(read):
                read |= self.outline.uses[name].reads
            if read & INDIRECT:
                read.update(*effects.values())
            needed = always | (read - ignored)
            chosen = [node for node, names in effects.items() if names & needed]
            if not chosen:
                return needed
            for node in chosen:
                del effects[node]
                read |= self.wanted_reads(node)

    def wanted_reads(self, node: ast.stmt) -> set[str]:
        use = self.outline.uses[node.name] if isinstance(node, DEFINITIONS) else self.use(node)
        # Reading numbers with `eval(input())` does not make every name needed.
        return use.reads - {"eval"} if "input" in use.reads else use.reads

    def effects(self, node: ast.stmt) -> set[str]:
        """The names that a statement may set or change, other than through what is tested."""
        if node not in self.known_effects:
            self.known_effects[node] = self.find_effects(node)
        return self.known_effects[node]

    def find_effects(self, node: ast.stmt) -> set[str]:
        if isinstance(node, DEFINITIONS):
            marks = {root_name(decorator) for decorator in node.decorator_list}
            return {node.name} | marks | self.effects_of_calling(marks)
        inner = inner_statements(node)
        if inner:
            return self.use(node).binds.union(*map(self.effects, inner))
        use = self.use(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            callee = node.value.func
            last = callee.attr if isinstance(callee, ast.Attribute) else root_name(callee)
            if last in ("print", "help") or (last in SHOWY and self.is_library(callee)):
                return self.effects_of_calling(use.calls)
        found = use.binds | self.changed(use) | self.effects_of_calling(use.calls)
        # As in `setrecursionlimit(5000)`: a statement that can only be there to set a library up.
        if not use.binds and use.calls & self.libraries:
            found.add("sys")
        return found | (use.calls & {"exec"})

    def is_library(self, node: ast.expr) -> bool:
        return root_name(node) in self.libraries

    def effects_of_calling(self, names: set[str], barred: set[str] | None = None) -> set[str]:
        found: set[str] = set()
        for name in self.outline.reach(names, self.tested if barred is None else barred):
            use = self.outline.uses[name]
            found |= use.declared | (self.changed(use) - self.libraries)
        return found

    def changed(self, use: Use) -> set[str]:
        harmless = (BUILTINS - CHANGERS - self.outline.uses.keys()) | self.tested
        passed = {name for name, callee in use.passes if callee not in harmless}
        found = self.with_sources(use.changes | (passed - self.outline.uses.keys() - BUILTINS))
        # A name that the file never binds comes from `import *`.
        stored = self.with_sources(use.stores)
        if stored & self.libraries or ("*" in self.libraries and stored - self.own):
            found.add(SETTINGS)
        return found

    def with_sources(self, names: set[str]) -> set[str]:
        found = set(names)
        waiting = list(names)
        for name in waiting:
            fresh = self.sources.get(name, set()) - BUILTINS - found
            found |= fresh
            waiting += fresh
        return found - {""}

    def is_demo(self, node: ast.stmt, preset: set[str]) -> bool:
        """Whether a statement uses what is tested, or replaces a name of the suite's setup."""
        use = self.use(node)
        return bool(self.outline.reach(use.reads) & self.tested or use.binds & preset)

    def reads_input(self, node: ast.stmt) -> bool:
        called = [self.outline.nodes[name] for name in self.outline.reach(self.use(node).calls)]
        return not isinstance(node, DEFINITIONS) and bool(words([node, *called]) & INPUT_WORDS)

    def matters(self, node: ast.stmt, names: set[str], bound: Container[str]) -> bool:
        """Whether a statement may affect any of `names`.

        A call of the tested function may not overwrite that function, a built-in or the
        function's own running totals, as `total = add_up(data)` would.
        """
        effects = self.effects(node) & names
        if effects and self.outline.reach(self.use(node).calls) & self.tested:
            kept = self.effects_of_calling(self.tested, set()) | self.outline.uses.keys()
            effects = {name for name in effects - BUILTINS if not (name in kept and name in bound)}
        return bool(effects)
