"""Level 4: the card at the first Bingo, or after every roll if there is none."""

from __future__ import annotations

from itertools import permutations

SIZE = 5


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


def show(card: list[list[int]], crossed: set[int]) -> None:
    for row in card:
        cells = ["x" if number in crossed else str(number) for number in row]
        print("".join(cell.rjust(4) for cell in cells))


def has_bingo(card: list[list[int]], crossed: set[int]) -> bool:
    """Tell whether a whole row, column or diagonal is crossed out."""
    lines = []
    for i in range(SIZE):
        lines.append([card[i][j] for j in range(SIZE)])
        lines.append([card[j][i] for j in range(SIZE)])
    lines.append([card[i][i] for i in range(SIZE)])
    lines.append([card[i][SIZE - 1 - i] for i in range(SIZE)])
    return any(all(number in crossed for number in line) for line in lines)


def main() -> None:
    card = [read_numbers() for _ in range(SIZE)]
    rolls = [read_numbers() for _ in range(int(input()))]
    crossed: set[int] = set()
    for round_number, dice in enumerate(rolls, start=1):
        crossed.update(reachable(dice))
        if has_bingo(card, crossed):
            print(f"Bingo! At round:{round_number}")
            break
    show(card, crossed)


if __name__ == "__main__":
    main()
