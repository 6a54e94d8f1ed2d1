"""Finds the function that a student would type to start a file that only defines functions."""

import ast
import types

from markwell_common.graph import reachable

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Set, Tuple  # noqa: F401

USUAL_NAMES = ("main", "start", "run", "begin", "play", "game", "go")
INPUT_NAMES = {"raw_input", "input", "stdin", "requestString", "requestNumber", "requestInteger"}
INPUT_NAMES.add("requestIntegerInRange")

DEFINITIONS_BY_PATH = {}  # type: Dict[str, Dict[str, Set[str]]]


def read_source(path):
    # type: (str) -> bytes
    with open(path, "rb") as file:
        return file.read().replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"


def definitions(path):
    # type: (str) -> Dict[str, Set[str]]
    """The names that each function and class mentions. Jython's code objects don't list them."""
    if path not in DEFINITIONS_BY_PATH:
        DEFINITIONS_BY_PATH[path] = {}
        for node in ast.walk(ast.parse(read_source(path))):
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                names = (getattr(it, "id", getattr(it, "attr", "")) for it in ast.walk(node))
                DEFINITIONS_BY_PATH[path].setdefault(node.name, set()).update(names)
    return DEFINITIONS_BY_PATH[path]


def is_entry_candidate(value, path):
    # type: (Any, str) -> bool
    """Whether it is a function of the file at `path` that needs no arguments."""
    is_own = isinstance(value, types.FunctionType) and value.__code__.co_filename == path
    return is_own and value.__code__.co_argcount == len(value.__defaults__ or ())


def choose(namespace, path, must_ask):
    # type: (Dict[str, Any], str, bool) -> Optional[str]
    """The function that asks for input and leads to most of the program, if there is one."""
    uses = {name: names for name, names in definitions(path).items() if name in namespace}

    def rank(name):
        # type: (str) -> Tuple[bool, bool, bool, int, int, int]
        reached = reachable([name], lambda used: uses.get(used, set()))
        usual = [i for i, word in enumerate(USUAL_NAMES) if word in name.lower()]
        return (
            bool(reached & INPUT_NAMES),
            "test" not in name.lower(),
            name == "main" and not any(name in uses[other] for other in set(uses) - reached),
            len(reached & set(uses)),
            -min(usual + [len(USUAL_NAMES)]),
            namespace[name].__code__.co_firstlineno,
        )

    candidates = [name for name in uses if is_entry_candidate(namespace[name], path)]
    best = max(candidates, key=rank) if candidates else None
    return best if best and (rank(best)[0] or not must_ask) else None
