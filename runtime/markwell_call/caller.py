"""Makes one call and reports what happened."""

from __future__ import annotations

import sys

from markwell_common import drawing

from .case import WATCHER, Case
from .channel import Channel, flush_output, frames
from .loader import Loader
from .packages import program_module
from .silence import Silence
from .statements import Comparisons, run_example

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, BinaryIO

# How many of Markwell's frames are on the stack below the call.
OWN_DEPTH = 5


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
    make_call(case, loader.namespace, channel)


def make_call(case: Case, namespace: dict[str, Any], channel: Channel) -> None:
    """Runs a case in the globals of a loaded program, and sends its result."""
    case.builtins.use_assigned(namespace)
    drawing.start_call()
    channel.send("loaded")
    watched: list[object] = []
    if case.watches:
        namespace[WATCHER] = lambda function: watch(function, watched, channel)
    comparisons = Comparisons()
    # Only the drivers for plots and notebooks load that package.
    capture = case.plot and sys.modules["markwell_plot"].Capture(channel, case.plot)
    value = None
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_DEPTH)
    try:
        exec(case.prepare, namespace)
        exec(case.script, namespace)
        value = eval(case.expression, namespace)
        if case.examples:
            # As in Python's doctest, an example's variables don't replace the program's globals.
            scope = dict(namespace)
            value = [run_example(example, scope, channel) for example in case.examples]
    except BaseException as error:
        channel.send_error("raised", error)
        comparisons.report(error, channel)
        functions = [name for name, it in namespace.items() if callable(it)]
        channel.send("defined", functions[:200])
    else:
        # A large table is no failure in a case that does not compare it.
        if not channel.try_send("returned", value):
            channel.send("returned", value, summarizes=True)
            channel.send("summarized")
    drawing.end_call()
    if watched:
        channel.send("after", watched[0], summarizes=True)
    channel.send("finished")
    flush_output()
    if capture:
        capture.finish(value)


def is_from_submission(error: BaseException, channel: Channel) -> bool:
    """Whether an exception was raised in one of the submission's files."""
    files = [file for file, _, _ in frames(error)] + [getattr(error, "filename", None) or ""]
    return any(map(channel.is_submitted, files))


def watch(
    function: Callable[..., object], watched: list[object], channel: Channel
) -> Callable[..., object]:
    """Wraps a function so that its arguments are reported before it runs."""

    def wrapper(*arguments: object, **named: object) -> object:
        watched.append([*arguments, *named.values()])
        channel.send("before", watched[-1], summarizes=True)
        return function(*arguments, **named)

    return wrapper
