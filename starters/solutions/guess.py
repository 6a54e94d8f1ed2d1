import random


def main() -> None:
    secret = random.randint(1, 100)
    guess = int(input("Guess my number, from 1 to 100: "))
    while guess != secret:
        print("Go higher." if guess < secret else "Go lower.")
        guess = int(input("Guess again: "))
    print("That is my number.")


main()
