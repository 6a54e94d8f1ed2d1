"""A driver that compiles a program without running it.

It replies ">" on starting, then "+" if the program compiles, and its marshalled code if reusable.
It replies "=" instead of "+" if the program compiles but must run cold.
"""

import _ast as ast
import marshal

MYPY = False
if MYPY:
    from typing import Any, BinaryIO  # noqa: F401


def main(program_path, request, reply):
    # type: (str, None, BinaryIO) -> None
    reply.write(b">")
    with open(program_path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, program_path, "exec", dont_inherit=True)
    except Exception:
        return
    if survives_marshal(code):
        reply.write(b"+" + marshal.dumps(code))
    else:
        reply.write(b"=" if has_unstable_set(source) else b"+")


def has_unstable_set(source):
    # type: (bytes) -> bool
    """The compiler builds a constant set once more if the interpreter already has one of its
    strings, and a warm interpreter has more of them. A few sets then change their order."""
    nodes = [compile(source, "", "exec", ast.PyCF_ONLY_AST, True)]  # type: list[Any]
    for node in nodes:
        for field in vars(node).values():
            items = field if isinstance(field, list) else [field]
            nodes.extend(it for it in items if isinstance(it, ast.AST))
    # The order does not matter in a set that is only searched or compared.
    searched = {id(it.comparators[-1]) for it in nodes if isinstance(it, ast.Compare)}
    reads = [it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)]
    used = {it.id for it in reads if id(it) not in searched}
    for node in nodes:
        if isinstance(node, ast.Assign):
            if all(isinstance(it, ast.Name) and it.id not in used for it in node.targets):
                searched.add(id(node.value))
        elif isinstance(node, ast.Set) and id(node) not in searched:
            values = [it.value for it in node.elts if isinstance(it, ast.Constant)]
            once = tuple(frozenset(tuple(frozenset(values))))
            if str in map(type, values) and once != tuple(frozenset(once)):
                return True
    return False


def survives_marshal(constant):
    # type: (object) -> bool
    """A constant set may come back from `marshal` in another order."""
    return not isinstance(constant, frozenset) and all(
        map(survives_marshal, getattr(constant, "co_consts", ()))
    )
