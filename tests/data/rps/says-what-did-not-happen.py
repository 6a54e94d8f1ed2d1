# all met
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("How many players? "))
  while n > 2: n = int(raw_input("How many players? "))
  g = [random.choice("rps"), random.choice("rps")]
  for i in range(n):
    g[i] = raw_input("Player %d, (r)ock (p)aper (s)cissors" % (i + 1))
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  print "Did player 1 win?", r == 1
  print "Did player 2 win?", r == 2
  print ["No player wins", "Player 2 does not win, player 1 does", "Player 1 didn't win, player 2 did"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
