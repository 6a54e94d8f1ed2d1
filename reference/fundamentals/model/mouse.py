"""The model answer to question 1, in a form that can be run."""

from __future__ import annotations

import random
from typing import Tuple

Slot = Tuple[int, int]

SIDE = 10
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
SIGHT = STEPS + [(0, 2), (2, 0), (0, -2), (-2, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]


def shifted(slot: Slot, offset: Slot) -> Slot:
    return slot[0] + offset[0], slot[1] + offset[1]


def on_board(slot: Slot) -> bool:
    return all(1 <= coordinate <= SIDE for coordinate in slot)


def move(mouse: Slot, seen: bool, offset: Slot) -> Slot:
    """The next slot: towards the cheese if it is seen, and otherwise any neighbour."""
    if not seen:
        neighbours = [shifted(mouse, step) for step in STEPS]
        return random.choice([slot for slot in neighbours if on_board(slot)])
    dx, dy = offset
    if dx:
        return shifted(mouse, (dx // abs(dx), 0))
    return shifted(mouse, (0, dy // abs(dy)))


def findCheese(mouse: Slot, cheese: Slot) -> tuple[bool, Slot]:
    """Whether the mouse sees the cheese, and if so where, relative to itself."""
    for offset in SIGHT:
        if shifted(mouse, offset) == cheese:
            return True, offset
    return False, (0, 0)


def main(mouse: Slot, cheese: Slot) -> list[Slot]:
    """Every slot that the mouse stands on, from its first to that of the cheese."""
    path = [mouse]
    while mouse != cheese:
        seen, offset = findCheese(mouse, cheese)
        mouse = move(mouse, seen, offset)
        path.append(mouse)
    return path
