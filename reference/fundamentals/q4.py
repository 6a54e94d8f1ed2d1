"""Question 4: where a character stands in a string."""

from __future__ import annotations


def locate(s: str, c: str) -> tuple[int, list[int]]:
    """Return how often c occurs in s, and its positions counted from 1."""
    count = 0
    positions = []
    position = 0
    for character in s:
        position += 1
        if character == c:
            count += 1
            positions.append(position)
    return count, positions


if __name__ == "__main__":
    print(locate.__doc__)
    print("The count and the positions:", locate(input("A string: "), input("A character: ")))
