"""Works out, without running anything, which global names code reads and alters."""

from __future__ import annotations

import _ast as ast

from markwell_common.graph import reachable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def parse(source: bytes | str, path: str, mode: str = "exec") -> Any:
    return compile(source, path, mode, ast.PyCF_ONLY_AST, dont_inherit=True)


def children(node: ast.AST) -> list[ast.AST]:
    found = []
    for field in node._fields:
        value = getattr(node, field, None)
        if isinstance(value, list):
            found += [each for each in value if isinstance(each, ast.AST)]
        elif field != "ctx" and isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    found = [node]
    for each in found:
        found += children(each)
    return found


def identifiers(block: list[ast.stmt]) -> set[str]:
    """Each name, attribute and imported name in a block."""
    nodes = [node for statement in block for node in walk(statement)]
    return {str(getattr(node, field, "")) for node in nodes for field in ("id", "attr", "name")}


def inner_statements(node: ast.AST) -> list[ast.stmt]:
    """The statements of every block that `node` opens."""
    found = []
    for child in children(node):
        if isinstance(child, ast.stmt):
            found.append(child)
        elif not isinstance(child, ast.expr):
            found += inner_statements(child)
    return found


def definitions(block: list[ast.stmt]) -> list[Any]:
    """The functions and classes that a block defines, under an `if` or a loop too."""
    found: list[Any] = []
    for node in block:
        found += [node] if isinstance(node, DEFINITIONS) else definitions(inner_statements(node))
    return found


def root_name(node: ast.AST) -> str:
    """`table` in `table[0].append`; nothing where the expression starts with no name."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_call_of(node: ast.Call, name: str) -> bool:
    return isinstance(node.func, ast.Name) and node.func.id == name


def docstring(function: Any) -> str:
    first = function.body[0] if isinstance(function, FUNCTIONS) else None
    text = first.value if isinstance(first, ast.Expr) else None
    return text.value if isinstance(text, ast.Constant) and isinstance(text.value, str) else ""


def docstring_subject(node: ast.AST) -> str:
    """`f` in `f.__doc__`, `help(f)` or `inspect.getdoc(f)`; otherwise nothing."""
    if isinstance(node, ast.Attribute) and node.attr == "__doc__":
        return root_name(node)
    if isinstance(node, ast.Call) and node.args:
        callee = getattr(node.func, "attr", root_name(node.func))
        return root_name(node.args[0]) if callee in ("help", "getdoc") else ""
    return ""


def imported_names(node: ast.Import | ast.ImportFrom) -> set[str]:
    return {alias.asname or alias.name.partition(".")[0] for alias in node.names}


class NameUsage:
    """What a piece of code does with global names."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self.changes: set[str] = set()
        # Those of `changes` whose attribute or item is assigned to.
        self.stores: set[str] = set()
        self.calls: set[str] = set()
        self.declared: set[str] = set()
        # Each name that is passed to a function, with that function's name.
        self.passes: set[tuple[str, str]] = set()

    def scan(self, node: ast.AST) -> NameUsage:
        """Adds what running `node` does. A function's body counts as if it were called."""
        if isinstance(node, ast.Name):
            (self.reads if isinstance(node.ctx, ast.Load) else self.binds).add(node.id)
        elif isinstance(node, (*DEFINITIONS, ast.Lambda, *COMPREHENSIONS)):
            self.scan_scope(node)
        elif not isinstance(node, ast.Constant):
            self.note(node)
            for child in children(node):
                self.scan(child)
        return self

    def note(self, node: ast.AST) -> None:
        if isinstance(node, ast.Call):
            callee = root_name(node.func)
            (self.calls if isinstance(node.func, ast.Name) else self.changes).add(callee)
            arguments = node.args + [keyword.value for keyword in node.keywords]
            self.passes.update((root_name(argument), callee) for argument in arguments)
        elif isinstance(node, (ast.Attribute, ast.Subscript)):
            if not isinstance(node.ctx, ast.Load):
                self.changes.add(root_name(node))
                self.stores.add(root_name(node))
        elif isinstance(node, ast.AugAssign):
            self.reads.add(root_name(node.target))
        elif isinstance(node, ast.arg):
            self.binds.add(node.arg)
        elif isinstance(node, ast.Global):
            self.declared.update(node.names)
        elif isinstance(node, IMPORTS):
            self.binds |= imported_names(node)

    def scan_scope(self, node: ast.AST) -> None:
        """Adds a function, class or comprehension, without its local names."""
        inner = NameUsage()
        for child in children(node):
            inner.scan(child)
        own = inner.binds - inner.declared
        shared = inner.binds & inner.declared
        # A class body's names hide nothing from its methods.
        hidden = set() if isinstance(node, ast.ClassDef) else own
        self.reads |= inner.reads - hidden
        self.changes |= inner.changes - hidden
        self.stores |= inner.stores - hidden
        self.calls |= inner.calls - hidden
        self.passes |= {pair for pair in inner.passes if pair[0] not in hidden}
        self.binds |= shared
        self.declared |= shared
        if isinstance(node, DEFINITIONS):
            self.binds.add(node.name)
        if isinstance(node, FUNCTIONS):
            # A default is evaluated outside the function, as in `def f(rate=rate)`.
            for default in node.args.defaults + node.args.kw_defaults:
                self.reads |= NameUsage().scan(default).reads if default else set()


class Outline:
    """A program's functions and classes, with what each uses."""

    def __init__(self, block: list[ast.stmt]) -> None:
        self.nodes: dict[str, Any] = {}
        self.uses: dict[str, NameUsage] = {}
        for node in definitions(block):
            self.nodes[node.name] = node
            self.uses.setdefault(node.name, NameUsage()).scan(node)

    def reach(self, names: Iterable[str], excluded: Iterable[str] = ()) -> set[str]:
        """The definitions among `names`, and those that they use, directly or not."""
        allowed = self.uses.keys() - set(excluded)
        return reachable(allowed.intersection(names), lambda name: allowed & self.uses[name].reads)

    def started_by(self, block: list[ast.stmt], excluded: Iterable[str] = ()) -> list[NameUsage]:
        """What a block's own statements use, and what the functions that they call do."""
        top = NameUsage()
        for node in block:
            if not isinstance(node, DEFINITIONS):
                top.scan(node)
        return [top] + [self.uses[name] for name in self.reach(top.calls, excluded)]
