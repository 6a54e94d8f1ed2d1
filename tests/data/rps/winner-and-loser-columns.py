# outcomes=3 sounds=1 splash=0..1
import random
def start():
  show(makePicture("splash.png"))
  n = int(raw_input("Players: "))
  while n > 2: n = int(raw_input("Players: "))
  g = [random.randrange(3), random.randrange(3)]
  for i in range(n):
    g[i] = max(0, "qwe".find(raw_input("Seat %d [q: rock | w: paper | e: scissors] " % (i + 1))))
  r = (g[1] - g[0]) % 3
  if r == 0: print "RESULT: tie"
  else: print "WINNER: %d    LOSER: %d" % (r, 3 - r)
  show(makePicture(["tie", "first", "second"][r] + ".png")); play(makeSound("tie.wav"))
