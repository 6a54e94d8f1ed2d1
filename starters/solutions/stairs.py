"""Draws a staircase."""

import turtle


def stairs(steps: int, size: int) -> None:
    """Draw steps that go up and to the right, from where the turtle is."""
    for _ in range(steps):
        turtle.left(90)
        turtle.forward(size)
        turtle.right(90)
        turtle.forward(size)


if __name__ == "__main__":
    stairs(int(input("Steps: ")), int(input("Size: ")))
