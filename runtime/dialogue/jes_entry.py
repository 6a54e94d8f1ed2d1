"""Finds the function that a student would type to start a file that only defines functions."""

import ast
import types

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Set, Tuple  # noqa: F401

USUAL_NAMES = ("main", "start", "run", "begin", "play", "game", "go")
ASKING = {"raw_input", "input", "stdin", "requestString", "requestNumber", "requestInteger"}
ASKING.add("requestIntegerInRange")

READ = {}  # type: Dict[str, Dict[str, Set[str]]]


def definitions(path):
    # type: (str) -> Dict[str, Set[str]]
    """The names that each function and class mentions. Jython's code objects don't tell."""
    if path not in READ:
        with open(path, "rb") as file:
            source = file.read().replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"
        READ[path] = {}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                names = (getattr(it, "id", getattr(it, "attr", "")) for it in ast.walk(node))
                READ[path].setdefault(node.name, set()).update(names)
    return READ[path]


def reach(name, uses):
    # type: (str, Dict[str, Set[str]]) -> Set[str]
    """Every name that calling `name` may lead to."""
    found, waiting = {name}, [name]
    while waiting:
        new = uses.get(waiting.pop(), set()) - found
        found |= new
        waiting.extend(new)
    return found


def is_own_start(value, path):
    # type: (Any, str) -> bool
    """Whether it is a function of the file at `path` that needs no arguments."""
    if not isinstance(value, types.FunctionType) or value.__code__.co_filename != path:
        return False
    return value.__code__.co_argcount == len(value.__defaults__ or ())


def choose(namespace, path, must_ask):
    # type: (Dict[str, Any], str, bool) -> Optional[str]
    """The function that asks for input and leads to most of the program, if there is one."""
    uses = {name: names for name, names in definitions(path).items() if name in namespace}

    def rank(name):
        # type: (str) -> Tuple[bool, bool, bool, int, int, int]
        reached = reach(name, uses)
        usual = [i for i, word in enumerate(USUAL_NAMES) if word in name.lower()]
        return (
            bool(reached & ASKING),
            "test" not in name.lower(),
            name == "main" and not any(name in uses[other] for other in set(uses) - reached),
            len(reached & set(uses)),
            -min(usual + [len(USUAL_NAMES)]),
            namespace[name].__code__.co_firstlineno,
        )

    candidates = [name for name in uses if is_own_start(namespace[name], path)]
    best = max(candidates, key=rank) if candidates else None
    return best if best and (rank(best)[0] or not must_ask) else None
