"""Question 3: the largest number of a list, and a sort that is built on it."""

from __future__ import annotations

from ast import literal_eval


def myMax(numbers: list[float]) -> tuple[float, int]:
    """Return the largest of some different numbers, and its position counted from 1."""
    largest = numbers[0]
    position = 1
    seen = 1
    while seen < len(numbers):
        number = numbers[seen]
        seen += 1
        if number > largest:
            largest = number
            position = seen
    return largest, position


def mySort(numbers: list[float]) -> list[float]:
    """Return a new list of the numbers, from the largest down to the smallest."""
    waiting = list(numbers)
    result = []
    while len(waiting) > 0:
        largest, position = myMax(waiting)
        result.append(largest)
        del waiting[position - 1]
    return result


if __name__ == "__main__":
    typed = input("Different numbers, with commas between them: ")
    data = literal_eval(f"[{typed}]")
    print(myMax.__doc__)
    print("The largest number and its position:", myMax(data))
    print(mySort.__doc__)
    print("In descending order:", mySort(data))
