"""Level 1: every calculation that two dice allow."""

from __future__ import annotations


def calculations(first: int, second: int) -> list[tuple[int, str]]:
    """Return each calculation with a result above zero, as (result, text)."""
    found = [(first + second, f"{first}+{second}"), (first * second, f"{first}*{second}")]
    for left, right in [(first, second), (second, first)]:
        if left > right:
            found.append((left - right, f"{left}-{right}"))
        if left % right == 0:
            found.append((left // right, f"{left}/{right}"))
    return found


def main() -> None:
    first, second = map(int, input().split())
    for result, text in sorted(calculations(first, second)):
        print(f"{result}:{text}")


if __name__ == "__main__":
    main()
