"""Graph search for the modules that analyse which names a program uses."""

MYPY = False
if MYPY:
    from typing import Callable, Iterable  # noqa: F401


def reachable(start, successors):
    # type: (Iterable[str], Callable[[str], set[str]]) -> set[str]
    """The names in `start`, and all that can be reached from them."""
    found = set(start)
    queue = list(found)
    for name in queue:
        new = successors(name) - found
        found |= new
        queue += new
    return found
