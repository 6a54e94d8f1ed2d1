"""Compares the pictures or sounds of several runs."""

from __future__ import annotations

from typing import Hashable, Iterable


def count_distinct(groups: Iterable[Iterable[Iterable[Hashable]]]) -> int:
    """How many groups of runs can each be given a value of their own, such as a picture.

    A run is the values that it shows. A value counts for a group if all its runs show it. A group
    also counts if each of its runs shows a value that no other group does. Values that every group
    has, such as a background, count once, and only if there are no others.
    """
    seen = [runs for runs in ([set(run) for run in group] for group in groups) if runs]
    usual = [set.intersection(*runs) for runs in seen]
    for values, runs in zip(usual, seen):
        others = {value for it in seen if it is not runs for run in it for value in run}
        if all(run - others for run in runs):
            values |= set.union(*runs) - others
    everywhere = set.intersection(*usual) if len(usual) > 1 else set()
    owners: dict[Hashable, int] = {}

    def assign(group: int, tried: set[Hashable]) -> bool:
        """Gives the group a value, if need be by moving another group to a different one."""
        for value in usual[group] - everywhere:
            if value not in tried:
                tried.add(value)
                if value not in owners or assign(owners[value], tried):
                    owners[value] = group
                    return True
        return False

    return max(sum(assign(group, set()) for group in range(len(usual))), int(bool(everywhere)))
