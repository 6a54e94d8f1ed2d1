"""Separates the statements that a call depends on from a program's demonstration."""

from __future__ import annotations

import _ast as ast
import builtins

from markwell_common.graph import reachable

from .names import (
    DEFINITIONS,
    IMPORTS,
    NameUsage,
    Outline,
    identifiers,
    imported_names,
    inner_statements,
    root_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

BUILTINS = set(vars(builtins))
# Built-in functions that change their argument, and those that reach any global name.
MUTATORS = {"setattr", "delattr", "next"}
INDIRECT = {"globals", "locals", "vars", "eval", "exec"}
# Library functions that a demonstration calls to print, wait, exit or test itself.
DEMO_CALLS = set("sleep exit _exit system main testmod mainloop done show write".split())
# A placeholder for a library's settings, which `getcontext().prec = 3` changes.
SETTINGS = "<settings>"
INPUT_NAMES = {"input", "stdin", "argv", "fileinput", "getpass", "parse_args"}


class Dependencies:
    """Decides which statements matter to the `targets`, the names that a case uses."""

    def __init__(self, block: list[ast.stmt], targets: set[str]) -> None:
        self.outline = Outline(block)
        self.tested = targets & self.outline.uses.keys()
        self.uses: dict[ast.stmt, NameUsage] = {}
        self.aliases: dict[str, set[str]] = {}
        self.libraries: set[str] = set()
        self.cached_effects: dict[ast.stmt, set[str]] = {}
        for node in block:
            self.record_aliases(node)
        self.own = {name for node in block for name in self.use(node).binds} - self.libraries
        # `*` is what `from math import *` binds.
        always = {"sys", "os", "*", SETTINGS} | INDIRECT
        self.names = self.required_names(block, targets, always, set())
        # Without a statement that sets one of these, a correct function could fail.
        self.essential = self.required_names(block, targets, {SETTINGS}, BUILTINS | self.libraries)

    def use(self, node: ast.stmt) -> NameUsage:
        if node not in self.uses:
            self.uses[node] = NameUsage().scan(node)
        return self.uses[node]

    def record_aliases(self, node: ast.stmt) -> None:
        """After `row = grid[0]` or `for row in grid`, changing `row` may change `grid`."""
        if isinstance(node, IMPORTS):
            self.libraries |= imported_names(node)
        elif isinstance(node, (ast.Assign, ast.For)):
            source = NameUsage().scan(node.iter if isinstance(node, ast.For) else node.value)
            targets = [node.target] if isinstance(node, ast.For) else node.targets
            for name in {name for target in targets for name in NameUsage().scan(target).binds}:
                self.aliases.setdefault(name, set()).update(source.reads - self.tested)
        if not isinstance(node, DEFINITIONS):
            for inner in inner_statements(node):
                self.record_aliases(inner)

    def required_names(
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
                read |= self.relevant_reads(node)

    def relevant_reads(self, node: ast.stmt) -> set[str]:
        use = self.outline.uses[node.name] if isinstance(node, DEFINITIONS) else self.use(node)
        # Reading numbers with `eval(input())` does not make every name needed.
        return use.reads - {"eval"} if "input" in use.reads else use.reads

    def effects(self, node: ast.stmt) -> set[str]:
        """The names that a statement may set or change, other than through what is tested."""
        if node not in self.cached_effects:
            self.cached_effects[node] = self.find_effects(node)
        return self.cached_effects[node]

    def find_effects(self, node: ast.stmt) -> set[str]:
        if isinstance(node, DEFINITIONS):
            decorators = {root_name(decorator) for decorator in node.decorator_list}
            return {node.name} | decorators | self.effects_of_calling(decorators)
        inner = inner_statements(node)
        if inner:
            return self.use(node).binds.union(*map(self.effects, inner))
        use = self.use(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            callee = node.value.func
            last = callee.attr if isinstance(callee, ast.Attribute) else root_name(callee)
            from_library = root_name(callee) in self.libraries
            if last in ("print", "help") or (last in DEMO_CALLS and from_library):
                return self.effects_of_calling(use.calls)
        found = use.binds | self.changed(use) | self.effects_of_calling(use.calls)
        # As in `setrecursionlimit(5000)`: a statement that can only configure a library.
        if not use.binds and use.calls & self.libraries:
            found.add("sys")
        return found | (use.calls & {"exec"})

    def effects_of_calling(self, names: set[str], excluded: set[str] | None = None) -> set[str]:
        found: set[str] = set()
        for name in self.outline.reach(names, self.tested if excluded is None else excluded):
            use = self.outline.uses[name]
            found |= use.declared | (self.changed(use) - self.libraries)
        return found

    def changed(self, use: NameUsage) -> set[str]:
        harmless = (BUILTINS - MUTATORS - self.outline.uses.keys()) | self.tested
        passed = {name for name, callee in use.passes if callee not in harmless}
        found = self.with_aliases(use.changes | (passed - self.outline.uses.keys() - BUILTINS))
        # A name that the file never binds comes from `import *`.
        stored = self.with_aliases(use.stores)
        if stored & self.libraries or ("*" in self.libraries and stored - self.own):
            found.add(SETTINGS)
        return found

    def with_aliases(self, names: set[str]) -> set[str]:
        return reachable(names, lambda name: self.aliases.get(name, set()) - BUILTINS) - {""}

    def is_demo(self, node: ast.stmt, preset: set[str]) -> bool:
        """Whether a statement uses what is tested, or replaces a name of the suite's setup."""
        use = self.use(node)
        return bool(self.outline.reach(use.reads) & self.tested or use.binds & preset)

    def reads_input(self, node: ast.stmt) -> bool:
        called = [self.outline.nodes[name] for name in self.outline.reach(self.use(node).calls)]
        names = set() if isinstance(node, DEFINITIONS) else identifiers([node, *called])
        return bool(names & INPUT_NAMES)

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
