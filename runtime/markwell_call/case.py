"""Compiles the instructor's code for one case."""

from __future__ import annotations

import _ast as ast
import builtins

from .dependencies import BUILTINS
from .names import NameUsage, is_call_of, parse, root_name, walk
from .statements import DOCTEST, RECORDER, SCRIPT, compile_examples, parse_examples, parse_script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WATCHER = "__markwell_watch__"
# `super` works only under its own name, and a case may replace the other two.
UNPROTECTED = {"super", "input", "print"}


class Case:
    """The instructor's code, compiled."""

    def __init__(self, request: dict[str, Any]) -> None:
        setup = parse(request["setup"], "<setup>")
        prepare = parse(request["prepare"], "<prepare>")
        script, examples = parse("", SCRIPT), []
        if request["form"] == "script":
            script, expression = parse_script(request["call"], request["scored"])
        elif request["form"] == "doctest":
            examples = parse_examples(request["examples"])
            expression = parse("None", DOCTEST, "eval")
        elif request["form"] == "program":
            expression = parse("None", "<call>", "eval")
        else:
            expression = parse(request["call"], "<call>", "eval")
        subject = main_call(expression) if request["form"] == "call" else None
        before = [prepare, script, *examples]
        self.builtins = RealBuiltins([setup, *before], expression, request)
        if request["function"]:
            for node in walk(prepare) + walk(expression):
                substitute(node, request["any_name"], request["function"], request["order"])
        use = NameUsage()
        for tree in [*before, expression]:
            use.scan(tree)
        self.targets = use.reads | self.builtins.assigned
        self.name = getattr(subject.func, "attr", root_name(subject.func)) if subject else ""
        self.name = self.name.strip("<>")
        if request["watch"] and subject:
            position: dict[str, Any] = {"lineno": 1, "col_offset": 0}
            watcher = ast.Name(WATCHER, ast.Load(), **position)
            subject.func = ast.Call(watcher, [subject.func], [], **position)
        self.setup = compile(setup, "<setup>", "exec", dont_inherit=True)
        self.prepare = compile(prepare, "<prepare>", "exec", dont_inherit=True)
        self.script = compile(script, SCRIPT, "exec", dont_inherit=True)
        self.examples = compile_examples(examples)
        label = SCRIPT if request["form"] == "script" else "<call>"
        self.expression = compile(expression, label, "eval", dont_inherit=True)
        self.watches: bool = request["watch"]
        self.plot: dict[str, Any] | None = request["plot"]


class RealBuiltins:
    """Keeps a student's `list = [1]` or `def all` from changing the instructor's code.

    There, each built-in such as `len` is renamed to `<len>`, which no source can assign to.
    The exception is a built-in's name that the assignment tells students to define.
    """

    def __init__(self, before: list[ast.AST], expression: ast.Expression, request: dict[str, Any]):
        trees = [*before, expression]
        use = NameUsage()
        for tree in trees:
            use.scan(tree)
        nodes = [node for tree in trees for node in walk(tree)]
        bound = use.binds | {node.arg for node in nodes if isinstance(node, ast.arg)}
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound |= {node.id for node in names if not isinstance(node.ctx, ast.Load)}
        free = (use.reads & BUILTINS) - bound - UNPROTECTED - {request["any_name"]}
        free = {name for name in free if not name.startswith("_")}
        self.assigned = free & set(request["redefined"])
        if not self.assigned and not use.reads - use.binds - BUILTINS - {"*", RECORDER}:
            # The case uses no other name, so it must mean the student's, as in `max([1, 2])`.
            self.assigned = free
        # These ask for a variable's value, as the call `(min, max, mean)` does.
        values = getattr(expression.body, "elts", [expression.body])
        self.assigned |= free & {node.id for node in values if isinstance(node, ast.Name)}
        self.renamed = free - (self.assigned - use.calls)
        for node in names:
            if node.id in self.renamed:
                node.id = f"<{node.id}>"

    def save(self) -> None:
        vars(builtins).update({f"<{name}>": vars(builtins)[name] for name in self.renamed})

    def use_assigned(self, namespace: dict[str, Any]) -> None:
        for name in self.assigned & self.renamed:
            if callable(namespace.get(name)):
                vars(builtins)[f"<{name}>"] = namespace[name]


def main_call(expression: ast.AST) -> ast.Call | None:
    """The call that a case is about: `f(x)` in `sorted(f(x))`."""
    calls = [node for node in walk(expression) if isinstance(node, ast.Call)]
    own = [node for node in calls if root_name(node.func) not in BUILTINS]
    return (own + calls)[0] if calls else None


def substitute(node: ast.AST, placeholder: str, function: str, order: list[int]) -> None:
    """Puts the student's name and order of arguments in place of the instructor's."""
    if isinstance(node, ast.Name) and node.id == placeholder:
        node.id = function
    elif isinstance(node, ast.Call) and is_call_of(node, placeholder):
        node.args = [node.args[at] for at in order] if len(order) == len(node.args) else node.args
