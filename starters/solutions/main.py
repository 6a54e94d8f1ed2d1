"""Prints how many of the marks on one line are passes."""


def main() -> None:
    marks = [int(word) for word in input().split()]
    print(len([mark for mark in marks if mark >= 50]))


if __name__ == "__main__":
    main()
