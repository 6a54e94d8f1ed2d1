# read-gesture=0 negative-default=0
import random
def go():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = requestIntegerInRange("How many are playing?", 0, 2)
  g = [random.choice("RPS"), random.choice("RPS")]
  for i in range(n):
    g[i] = raw_input("Player %d: R for Rock, P for Paper, S for Scissors" % (i + 1))
    if g[i] not in ("R", "P", "S"):
      print "Foul"
      g[i] = "R"
  r = ("RPS".find(g[0]) - "RPS".find(g[1])) % 3
  print ["TIE!!!", "PLAYER 1 WINS!!!", "PLAYER 2 WINS!!!"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
