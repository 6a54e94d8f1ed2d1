"""Makes one call and reports what happened."""

from __future__ import annotations

import _ast as ast
import builtins
import sys

from loader import Loader
from names import Use, is_call_of, parse, root_name, walk
from needs import BUILTINS
from packages import program_module
from silence import Silence
from wire import Channel, flush_output, frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


WATCHER = "__markwell_watch__"
# The frames of ours that lie under the call.
OWN_DEPTH = 5
# `super` works only under its own name, and a case may replace the other two.
UNPROTECTED = {"super", "input", "print"}


class Case:
    """The instructor's code, compiled."""

    def __init__(self, asked: dict[str, Any]) -> None:
        setup = parse(asked["setup"], "<setup>")
        prepare = parse(asked["prepare"], "<prepare>")
        expression = parse(asked["call"], "<call>", "eval")
        subject = main_call(expression)
        self.builtins = RealBuiltins([setup, prepare], expression, asked)
        if asked["function"]:
            for node in walk(prepare) + walk(expression):
                substitute(node, asked["stand_in"], asked["function"], asked["order"])
        self.targets = Use().scan(prepare).scan(expression).reads | self.builtins.assigned
        self.name = getattr(subject.func, "attr", root_name(subject.func)) if subject else ""
        self.name = self.name.strip("<>")
        if asked["watch"] and subject:
            place: dict[str, Any] = {"lineno": 1, "col_offset": 0}
            watcher = ast.Name(WATCHER, ast.Load(), **place)
            subject.func = ast.Call(watcher, [subject.func], [], **place)
        self.setup = compile(setup, "<setup>", "exec", dont_inherit=True)
        self.prepare = compile(prepare, "<prepare>", "exec", dont_inherit=True)
        self.expression = compile(expression, "<call>", "eval", dont_inherit=True)


class RealBuiltins:
    """Keeps a student's `list = [1]` or `def all` from changing the instructor's code.

    There, each built-in such as `len` is renamed to `<len>`, which no source can assign to.
    The exception is a built-in's name that the assignment tells students to define.
    """

    def __init__(self, before: list[ast.AST], expression: ast.Expression, asked: dict[str, Any]):
        trees = [*before, expression]
        use = Use()
        for tree in trees:
            use.scan(tree)
        nodes = [node for tree in trees for node in walk(tree)]
        bound = use.binds | {node.arg for node in nodes if isinstance(node, ast.arg)}
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound |= {node.id for node in names if not isinstance(node.ctx, ast.Load)}
        free = (use.reads & BUILTINS) - bound - UNPROTECTED - {asked["stand_in"]}
        free = {name for name in free if not name.startswith("_")}
        self.assigned = free & set(asked["redefined"])
        if not self.assigned and not use.reads - use.binds - BUILTINS - {"*"}:
            # Nothing else in the case can be the student's, as in `max([1, 2])`.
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

    def use_assigned(self, space: dict[str, Any]) -> None:
        for name in self.assigned & self.renamed:
            if callable(space.get(name)):
                vars(builtins)[f"<{name}>"] = space[name]


def make_call(path: str, asked: dict[str, Any], channel: Channel) -> None:
    loader = Loader(program_module(path), asked["mode"], channel, asked["skipped"])
    with Silence():
        try:
            case = Case(asked)
            case.builtins.save()
            exec(case.setup, loader.space)
            # The setup may have replaced one on purpose.
            case.builtins.save()
        except BaseException as error:
            channel.send_error("raised" if is_students(error, channel) else "bad case", error)
            channel.send("finished")
            return
        channel.send("calling", case.name)
        loader.load(case.targets)
    if asked["only_if_different"] and not loader.differs:
        channel.send("same as import")
        return
    case.builtins.use_assigned(loader.space)
    channel.send("loaded")
    watched: list[object] = []
    if asked["watch"]:
        loader.space[WATCHER] = lambda function: watch(function, watched, channel)
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_DEPTH)
    try:
        exec(case.prepare, loader.space)
        value = eval(case.expression, loader.space)
    except BaseException as error:
        channel.send_error("raised", error)
        channel.send("defined", [name for name, it in loader.space.items() if callable(it)][:200])
    else:
        channel.send("returned", value)
    if watched:
        channel.send("after", watched[0])
    channel.send("finished")
    flush_output()


def is_students(error: BaseException, channel: Channel) -> bool:
    """Whether an exception came out of one of the submission's files."""
    files = [file for file, _, _ in frames(error)] + [getattr(error, "filename", None) or ""]
    return any(map(channel.is_submitted, files))


def main_call(expression: ast.AST) -> ast.Call | None:
    """The call that a case is about: `f(x)` in `sorted(f(x))`."""
    calls = [node for node in walk(expression) if isinstance(node, ast.Call)]
    own = [node for node in calls if root_name(node.func) not in BUILTINS]
    return (own + calls)[0] if calls else None


def substitute(node: ast.AST, stand_in: str, function: str, order: list[int]) -> None:
    """Puts the student's name and order of arguments in place of the instructor's."""
    if isinstance(node, ast.Name) and node.id == stand_in:
        node.id = function
    elif isinstance(node, ast.Call) and is_call_of(node, stand_in):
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
