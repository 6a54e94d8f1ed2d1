# Rock, paper, scissors for JES
#
# Version: 1.0
#
# Limits:
# - One round is played on each run, and no score is kept.
# - The program crashes if the number of players is not a whole number.
# - A gesture in capitals, or of several letters, is a foul.

import random

from media import addText, getMediaPath, makePicture, makeSound, play, raw_input, show, white

MAX_PLAYERS = 2
TIE = "tie"
FIRST = "first"
SECOND = "second"


def show_splash():
    # type: () -> None
    picture = makePicture(getMediaPath("splash.png"))
    addText(picture, 60, 24, "Rock, paper, scissors", white)
    show(picture)


def ask_players():
    # type: () -> int
    """Asks until there are not too many. A negative number means none."""
    players = int(raw_input("How many people are playing (0 to 2)? "))
    while players > MAX_PLAYERS:
        players = int(raw_input("That is too many. How many people are playing (0 to 2)? "))
    if players < 0:
        players = 0
    return players


def ask_gesture(name):
    # type: (str) -> str
    """Reads one letter. Any but the three is a foul, which plays as rock."""
    letter = raw_input(name + ", choose (r)ock, (p)aper or (s)cissors: ")
    if letter == "r":
        return "rock"
    if letter == "p":
        return "paper"
    if letter == "s":
        return "scissors"
    print("Foul! " + name + " must play rock.")
    return "rock"


def draw_gesture():
    # type: () -> str
    return random.choice(["rock", "paper", "scissors"])


def compare(first, second):
    # type: (str, str) -> str
    if first == "rock" and second == "scissors":
        return FIRST
    if first == "paper" and second == "rock":
        return FIRST
    if first == "scissors" and second == "paper":
        return FIRST
    if first == "scissors" and second == "rock":
        return SECOND
    if first == "rock" and second == "paper":
        return SECOND
    if first == "paper" and second == "scissors":
        return SECOND
    return TIE


def announce(first, second, result):
    # type: (str, str, str) -> None
    print("Player 1 plays " + first + ". Player 2 plays " + second + ".")
    if result == TIE:
        print("It is a tie.")
    elif result == FIRST:
        print("Player 1 wins.")
    elif result == SECOND:
        print("Player 2 wins.")


def show_result(result):
    # type: (str) -> None
    if result == TIE:
        show(makePicture(getMediaPath("tie.png")))
    elif result == FIRST:
        show(makePicture(getMediaPath("first.png")))
    elif result == SECOND:
        show(makePicture(getMediaPath("second.png")))


def play_result(result):
    # type: (str) -> None
    if result == TIE:
        play(makeSound(getMediaPath("tie.wav")))
    elif result == FIRST:
        play(makeSound(getMediaPath("first.wav")))
    elif result == SECOND:
        play(makeSound(getMediaPath("second.wav")))


def main():
    # type: () -> None
    show_splash()
    players = ask_players()
    if players == 0:
        first = draw_gesture()
        second = draw_gesture()
    elif players == 1:
        first = ask_gesture("Player 1")
        second = draw_gesture()
    elif players == 2:
        first = ask_gesture("Player 1")
        second = ask_gesture("Player 2")
    result = compare(first, second)
    announce(first, second, result)
    show_result(result)
    play_result(result)
