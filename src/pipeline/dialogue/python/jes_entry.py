"""Finds the function that a student would type to start a file that only defines functions."""

import types

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Set, Tuple  # noqa: F401

USUAL_NAMES = ("main", "start", "run", "begin", "play", "game", "go")
ASKING = {"raw_input", "input", "stdin", "requestString", "requestNumber", "requestInteger"}
ASKING.add("requestIntegerInRange")


def names_in(code):
    # type: (types.CodeType) -> Set[str]
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names |= names_in(constant)
    return names


def reach(name, uses):
    # type: (str, Dict[str, Set[str]]) -> Set[str]
    """Every name that calling `name` may lead to."""
    found, waiting = {name}, [name]
    while waiting:
        new = uses.get(waiting.pop(), set()) - found
        found |= new
        waiting.extend(new)
    return found


def takes_no_arguments(value):
    # type: (Any) -> bool
    if not isinstance(value, types.FunctionType):
        return False
    return value.__code__.co_argcount == len(value.__defaults__ or ())


def own_code(value, path):
    # type: (Any, str) -> List[types.CodeType]
    """The code of a function, or of a class's methods, that the file at `path` defines."""
    is_class = type(value).__name__ in ("type", "classobj")
    members = list(vars(value).values()) if is_class else [value]
    codes = [member.__code__ for member in members if isinstance(member, types.FunctionType)]
    return [code for code in codes if code.co_filename == path]


def choose(namespace, path, must_ask):
    # type: (Dict[str, Any], str, bool) -> Optional[str]
    """The function that asks for input and leads to most of the program, if there is one."""
    uses = {}  # type: Dict[str, Set[str]]
    for name, value in namespace.items():
        for code in own_code(value, path):
            uses.setdefault(name, set()).update(names_in(code))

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

    candidates = [name for name in uses if takes_no_arguments(namespace[name])]
    best = max(candidates, key=rank) if candidates else None
    return best if best and (rank(best)[0] or not must_ask) else None
