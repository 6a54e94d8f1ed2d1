"""Makes one call and reports what happened."""

from __future__ import annotations

import _ast as ast
import builtins
import sys

from .channel import Channel, flush_output, frames
from .dependencies import BUILTINS
from .loader import Loader
from .names import NameUsage, is_call_of, parse, root_name, walk
from .packages import program_module
from .silence import Silence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, BinaryIO

WATCHER = "__markwell_watch__"
# How many of Markwell's frames are on the stack below the call.
OWN_DEPTH = 4
# `super` works only under its own name, and a case may replace the other two.
UNPROTECTED = {"super", "input", "print"}


class Case:
    """The instructor's code, compiled."""

    def __init__(self, request: dict[str, Any]) -> None:
        setup = parse(request["setup"], "<setup>")
        prepare = parse(request["prepare"], "<prepare>")
        expression = parse(request["call"], "<call>", "eval")
        subject = main_call(expression)
        self.builtins = RealBuiltins([setup, prepare], expression, request)
        if request["function"]:
            for node in walk(prepare) + walk(expression):
                substitute(node, request["any_name"], request["function"], request["order"])
        self.targets = NameUsage().scan(prepare).scan(expression).reads | self.builtins.assigned
        self.name = getattr(subject.func, "attr", root_name(subject.func)) if subject else ""
        self.name = self.name.strip("<>")
        if request["watch"] and subject:
            position: dict[str, Any] = {"lineno": 1, "col_offset": 0}
            watcher = ast.Name(WATCHER, ast.Load(), **position)
            subject.func = ast.Call(watcher, [subject.func], [], **position)
        self.setup = compile(setup, "<setup>", "exec", dont_inherit=True)
        self.prepare = compile(prepare, "<prepare>", "exec", dont_inherit=True)
        self.expression = compile(expression, "<call>", "eval", dont_inherit=True)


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
        if not self.assigned and not use.reads - use.binds - BUILTINS - {"*"}:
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


def main(path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    channel = Channel(reply, request["limit"], path)
    loader = Loader(program_module(path), request["mode"], channel, request["skipped"])
    with Silence():
        try:
            case = Case(request)
            case.builtins.save()
            exec(case.setup, loader.namespace)
            # The setup may have replaced one on purpose.
            case.builtins.save()
        except BaseException as error:
            label = "raised" if is_from_submission(error, channel) else "bad case"
            channel.send_error(label, error)
            channel.send("finished")
            return
        channel.send("calling", case.name)
        loader.load(case.targets)
    if request["only_if_different"] and not loader.differs:
        channel.send("same as import")
        return
    case.builtins.use_assigned(loader.namespace)
    channel.send("loaded")
    watched: list[object] = []
    if request["watch"]:
        loader.namespace[WATCHER] = lambda function: watch(function, watched, channel)
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_DEPTH)
    try:
        exec(case.prepare, loader.namespace)
        value = eval(case.expression, loader.namespace)
    except BaseException as error:
        channel.send_error("raised", error)
        functions = [name for name, it in loader.namespace.items() if callable(it)]
        channel.send("defined", functions[:200])
    else:
        channel.send("returned", value)
    if watched:
        channel.send("after", watched[0])
    channel.send("finished")
    flush_output()


def is_from_submission(error: BaseException, channel: Channel) -> bool:
    """Whether an exception was raised in one of the submission's files."""
    files = [file for file, _, _ in frames(error)] + [getattr(error, "filename", None) or ""]
    return any(map(channel.is_submitted, files))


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


def watch(
    function: Callable[..., object], watched: list[object], channel: Channel
) -> Callable[..., object]:
    """Wraps a function so that its arguments are reported before it runs."""

    def wrapper(*arguments: object, **named: object) -> object:
        watched.append([*arguments, *named.values()])
        channel.send("before", watched[-1])
        return function(*arguments, **named)

    return wrapper
