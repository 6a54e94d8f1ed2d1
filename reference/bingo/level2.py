"""Level 2: every number that three dice can make."""

from __future__ import annotations

from itertools import permutations


def combine(left: int, right: int) -> list[int]:
    """Return the results of left + right, left - right, left * right and left / right."""
    results = [left + right, left - right, left * right]
    if right != 0 and left % right == 0:
        results.append(left // right)
    return results


def reachable(dice: list[int]) -> set[int]:
    """Return the numbers above zero that use each of three dice once."""
    numbers: set[int] = set()
    for first, second, third in permutations(dice):
        for inner in combine(first, second):
            numbers.update(combine(inner, third))
            numbers.update(combine(third, inner))
    return {number for number in numbers if number > 0}


def read_numbers() -> list[int]:
    return [int(word) for word in input().split()]


def main() -> None:
    for number in sorted(reachable(read_numbers())):
        print(number, end=" ")


if __name__ == "__main__":
    main()
