"""Makes one call and reports what happened."""

from __future__ import annotations

import _ast as ast
import os
import sys

from loader import Loader, Silence
from names import Use, is_call_of, parse, root_name, walk
from needs import BUILTINS
from wire import Channel, flush_output, frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


WATCHER = "__markwell_watch__"
# The frames of ours that lie under the call.
OWN_DEPTH = 5


class Case:
    """The instructor's code, compiled."""

    def __init__(self, asked: dict[str, Any]) -> None:
        prepare = parse(asked["prepare"], "<prepare>")
        expression = parse(asked["call"], "<call>", "eval")
        if asked["function"]:
            for node in walk(prepare) + walk(expression):
                substitute(node, asked["stand_in"], asked["function"], asked["order"])
        self.targets = Use().scan(prepare).scan(expression).reads
        subject = main_call(expression)
        self.name = getattr(subject.func, "attr", root_name(subject.func)) if subject else ""
        if asked["watch"] and subject:
            place: dict[str, Any] = {"lineno": 1, "col_offset": 0}
            watcher = ast.Name(WATCHER, ast.Load(), **place)
            subject.func = ast.Call(watcher, [subject.func], [], **place)
        self.setup = compile(asked["setup"], "<setup>", "exec", dont_inherit=True)
        self.prepare = compile(prepare, "<prepare>", "exec", dont_inherit=True)
        self.expression = compile(expression, "<call>", "eval", dont_inherit=True)


def make_call(path: str, asked: dict[str, Any], channel: Channel) -> None:
    loader = Loader(path, channel, asked["skipped"])
    with Silence():
        try:
            case = Case(asked)
            exec(case.setup, loader.space)
        except BaseException as error:
            channel.send_error("raised" if is_students(error, path) else "bad case", error, path)
            channel.send("finished")
            return
        channel.send("calling", case.name)
        loader.load(case.targets)
    channel.send("loaded")
    watched: list[object] = []
    if asked["watch"]:
        loader.space[WATCHER] = lambda function: watch(function, watched, channel)
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_DEPTH)
    try:
        exec(case.prepare, loader.space)
        value = eval(case.expression, loader.space)
    except BaseException as error:
        channel.send_error("raised", error, path)
        channel.send("defined", [name for name, it in loader.space.items() if callable(it)][:200])
    else:
        channel.send("returned", value)
    if watched:
        channel.send("after", watched[0])
    channel.send("finished")
    flush_output()


def is_students(error: BaseException, path: str) -> bool:
    """Whether an exception came out of a file that lies beside the program."""
    folder = os.path.dirname(os.path.abspath(path)) + os.sep
    files = [file for file, _, _ in frames(error)] + [getattr(error, "filename", None) or ""]
    return any(os.path.isfile(file) and os.path.abspath(file).startswith(folder) for file in files)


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
