"""Works out which failed cells a case depends on, from the names that statements use."""

from __future__ import annotations

import _ast as ast
import sys

from markwell_call.names import IMPORTS, NameUsage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What a line defines, in a cell that can't be parsed.
DEFINED = r"(?m)^\s*(?:(?:def|class|import|.*\bas)\s+(\w+)|([\w, ]+)=(?!=))"


class History:
    """The top-level statements so far."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.statements: list[ast.stmt] = []
        self.uses: list[NameUsage] = []
        # By cell, what the statements that did not run would have done.
        self.lost: dict[int, NameUsage] = {}

    def add(self, cell: int, statement: ast.stmt, has_run: bool) -> None:
        self.statements.append(statement)
        if not has_run:
            scan(self.lost.setdefault(cell, NameUsage()), statement)

    def add_unparsed(self, cell: int, source: str) -> None:
        found = __import__("re").findall(DEFINED, source)
        names = " ".join(part for parts in found for part in parts).replace(",", " ")
        self.lost.setdefault(cell, NameUsage()).binds.update(names.split())

    def scanned(self) -> list[NameUsage]:
        self.uses += [scan(NameUsage(), it) for it in self.statements[len(self.uses) :]]
        return self.uses

    def effects(self, use: NameUsage) -> set[str]:
        """Calling a module's function is not counted as changing that module."""
        changed = {it for it in use.changes if not isinstance(self.namespace.get(it), type(sys))}
        return (use.binds | changed) - {""}

    def failed_cells(self, names: set[str]) -> list[tuple[int, list[str]]]:
        """Each failed cell that may affect `names`, with the names that it left undefined."""
        if not self.lost:
            return []
        needed = self.needed(names)
        found = [(cell, use) for cell, use in self.lost.items() if self.effects(use) & needed]
        return [(cell, sorted(use.binds - self.namespace.keys())[:200]) for cell, use in found]

    def needed(self, names: set[str]) -> set[str]:
        """`names`, and all the names that their values may be computed from."""
        # `*` is what `from math import *` binds.
        needed, waiting = names | {"*"}, [(self.effects(it), it.reads) for it in self.scanned()]
        while reached := [reads for effects, reads in waiting if effects & needed]:
            waiting = [pair for pair in waiting if not pair[0] & needed]
            needed = needed.union(*reached)
        return needed

    def reassigns(self, names: set[str]) -> bool:
        """Whether more than one statement, other than an import, sets a name that `names` need."""
        pairs = zip(self.statements, self.scanned())
        changes = [use.binds | use.stores for it, use in pairs if not isinstance(it, IMPORTS)]
        return any(sum(name in each for each in changes) > 1 for name in self.needed(names))


def scan(use: NameUsage, statement: ast.stmt) -> NameUsage:
    try:
        return use.scan(statement)
    except RecursionError:
        return use
