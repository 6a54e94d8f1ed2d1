# all met
import random
def ask(name):
    x = requestString(name + ", type r (rock), p (paper) or s (scissors)")
    if x != "r" and x != "p" and x != "s":
        printNow("Bad gesture, " + name + ". You are stuck with rock.")
        return "r"
    return x
def rps():
    pic = makePicture(getMediaPath("splash.png")); addText(pic, 1, 9, "Hi"); show(pic)
    n = requestInteger("How many humans are there?")
    while n > 2:
        n = requestInteger("No more than two! How many humans are there?")
    one, two = "HAL", "Deep Blue"
    if n >= 1: one = requestString("First player's name?")
    if n == 2: two = requestString("Second player's name?")
    a, b = random.choice("rps"), random.choice("rps")
    if n >= 1: a = ask(one)
    if n == 2: b = ask(two)
    if a == b:
        printNow("Dead even, " + one + " and " + two + "."); k = "tie"
    elif (a, b) in [("r", "s"), ("p", "r"), ("s", "p")]:
        printNow("Sorry " + two + ", you lose!"); k = "first"
    else:
        printNow("Sorry " + one + ", you lose!"); k = "second"
    show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
