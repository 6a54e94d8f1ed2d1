# all met
from random import randrange
W = {"r": "Rock", "p": "Paper", "s": "Scissors"}
def pick(i, human):
    if not human:
        return "rps"[randrange(3)]
    c = raw_input("Player %d\n r - Rock\n p - Paper\n s - Scissors\n> " % i)
    if not W.has_key(c):
        print "Foul!"
        c = "r"
    return c
def main():
    s = makePicture("splash.png"); addText(s, 1, 9, "Welcome"); repaint(s)
    print "Rock wins against scissors, paper wins against rock, scissors wins against paper."
    h = input("Players (0-2): ")
    while h >= 3:
        h = input("Players (0-2): ")
    score = [0, 0, 0]
    more = "y"
    while more == "y":
        a = pick(1, h >= 1); b = pick(2, h >= 2)
        r = ("rps".index(a) - "rps".index(b)) % 3
        score[r] += 1
        print W[a], "vs", W[b]
        print ["Draw.", "Round goes to Player 1.", "Round goes to Player 2."][r]
        print "Player 1 wins:", score[1], " Player 2 wins:", score[2], " Ties:", score[0]
        n = ["tie", "first", "second"][r]
        show(makePicture(n + ".png")); play(makeSound(n + ".wav"))
        more = raw_input("Another? (y/n) ")
main()
