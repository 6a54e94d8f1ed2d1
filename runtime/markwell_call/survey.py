"""Describes each function of a program. None of the student's code runs."""

from __future__ import annotations

import _ast as ast

from .channel import Channel, read_source
from .names import (
    FUNCTIONS,
    NameUsage,
    Outline,
    definitions,
    docstring,
    docstring_subject,
    is_call_of,
    parse,
    walk,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO


def main(path: str, request: dict[str, Any], reply: BinaryIO) -> None:
    channel = Channel(reply, request["limit"], path)
    try:
        case = walk(parse(request["case"], "<call>"))
    except SyntaxError as error:
        channel.send_error("bad case", error)
        return
    calls = [node for node in case if isinstance(node, ast.Call)]
    count = next((len(node.args) for node in calls if is_call_of(node, request["any_name"])), 0)
    tree = parse(read_source(path), path)
    outline = Outline(tree.body)
    called = {name for use in outline.started_by(tree.body) for name in use.calls}
    shown = {docstring_subject(node) for node in walk(tree)}
    for name, node in candidates(tree.body, outline, count).items():
        features = (name in shown, takes(node.args, count), bool(docstring(node)), name in called)
        channel.send("function", name, *features, sorted(outline.reach([name]) - {name}))
    channel.send("surveyed", list(range(count)))


def candidates(block: list[ast.stmt], outline: Outline, count: int) -> dict[str, Any]:
    """The top-level functions, plus nested ones if none of those takes `count` arguments."""
    outer = {name: node for name, node in outline.nodes.items() if isinstance(node, FUNCTIONS)}
    found: dict[str, Any] = dict(outer)
    for node in block:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            found.update(dict.fromkeys(sorted(NameUsage().scan(node).binds), node.value))
    if not any(takes(node.args, count) for node in found.values()):
        for parent in outer.values():
            inner = [node for node in definitions(parent.body) if isinstance(node, FUNCTIONS)]
            found.update({node.name: node for node in inner})
    return found


def takes(parameters: ast.arguments, count: int) -> bool:
    """Whether a function can be called with `count` arguments."""
    most = len(parameters.posonlyargs) + len(parameters.args)
    enough = count >= most - len(parameters.defaults) and None not in parameters.kw_defaults
    return enough and (count <= most or parameters.vararg is not None)
