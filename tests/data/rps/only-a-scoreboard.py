# all met
import random
def game():
    pic = makePicture(getMediaPath("splash.png")); addText(pic, 1, 9, "Hi"); show(pic)
    n = int(raw_input("How many players? "))
    while n > 2: n = int(raw_input("How many players? "))
    g = [random.choice("rps"), random.choice("rps")]
    for i in range(max(n, 0)):
        g[i] = raw_input("P%d: [r]ock [p]aper [s]cissors " % (i + 1))
        if g[i] not in list("rps"): g[i] = "r"
    r = ("rps".find(g[0]) - "rps".find(g[1])) % 3
    print "P1:", ["TIE", "WIN", "LOSE"][r]
    print "P2:", ["TIE", "LOSE", "WIN"][r]
    n = ["tie", "first", "second"][r]
    show(makePicture(n + ".png")); play(makeSound(n + ".wav"))
