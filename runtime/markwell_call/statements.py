"""Cases that are statements instead of one expression: a `script`, or a `doctest`."""

from __future__ import annotations

import _ast as ast
import builtins
import io
import sys

from markwell_common.encoder import describe

from .channel import Channel, class_names, frames
from .names import parse, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

SCRIPT, DOCTEST = "<script>", "<doctest>"
# No source can assign to this name.
RECORDER = "<compared>"


def parse_script(source: str, is_scored: bool) -> tuple[ast.Module, ast.Expression]:
    """The statements, and the expression that gives their score."""
    script, score = parse(source, SCRIPT), parse("None", SCRIPT, "eval")
    if is_scored and script.body and isinstance(script.body[-1], ast.Expr):
        score.body = script.body.pop().value
    for node in walk(script):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Compare):
            place: dict[str, Any] = {"lineno": node.lineno, "col_offset": 0}
            place.update(end_lineno=node.lineno, end_col_offset=0)
            arguments = [node.test.left, ast.Constant(node.lineno, **place)]
            node.test.left = ast.Call(
                ast.Name(RECORDER, ast.Load(), **place), arguments, [], **place
            )
    return script, score


class Comparisons:
    """Remembers the left side of the last `assert` that compares, to show it if that fails."""

    def __init__(self) -> None:
        self.last: tuple[int, object] = (0, None)
        vars(builtins)[RECORDER] = self.record

    def record(self, value: object, line: int) -> object:
        self.last = (line, value)
        return value

    def report(self, error: BaseException, channel: Channel) -> None:
        places = frames(error)
        lines = [line for file, line, _ in places if file == SCRIPT]
        if lines:
            channel.send("script line", lines[-1])
            if isinstance(error, AssertionError) and places[-1][:2] == (SCRIPT, self.last[0]):
                channel.send("left side", describe(self.last[1]))


def parse_examples(sources: list[str]) -> list[ast.Interactive]:
    return [parse(source, DOCTEST, "single") for source in sources]


def compile_examples(examples: list[ast.Interactive]) -> list[CodeType]:
    return [compile(example, DOCTEST, "single", dont_inherit=True) for example in examples]


def run_example(example: CodeType, namespace: dict[str, Any], channel: Channel) -> list[object]:
    """What an example shows at Python's prompt, followed by its exception if it raises one."""
    saved, printed = (sys.stdout, sys.displayhook), io.StringIO()
    sys.stdout, sys.displayhook = printed, sys.__displayhook__
    raised: list[object] = []
    try:
        exec(example, namespace)
    except BaseException as error:
        summary = __import__("traceback").format_exception_only(type(error), error)[-1]
        raised = [summary, class_names(error), channel.traceback(error)]
    finally:
        sys.stdout, sys.displayhook = saved
    return [printed.getvalue(), *raised]
