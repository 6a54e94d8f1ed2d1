# all met
import random
N = {"r": "Rock", "p": "Paper", "s": "Scissors"}
V = {"r": "smashes", "p": "covers", "s": "cut"}
class Game:
  def get(self, i, n):
    if i > n: return random.choice(N.keys())
    x = raw_input("Choose wisely, player #%d! (r)ock/(p)aper/(s)cissors >> " % i).strip()
    if x in N: return x
    print "*whistle* Illegal move! Penalty: rock."
    return "r"
  def run(self):
    pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
    while True:
      try: n = int(raw_input("How many of you are there? "))
      except ValueError: continue
      if n < 3: break
    a, b = self.get(1, n), self.get(2, n)
    if a == b:
      print "Great minds think alike."; k = "tie"
    elif a + b in ("rs", "pr", "sp"):
      print "%s %s %s. Player #1 FTW, player #2 is toast." % (N[a], V[a], N[b].lower()); k = "first"
    else:
      print "%s %s %s. Player #2 FTW, player #1 is toast." % (N[b], V[b], N[a].lower()); k = "second"
    show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
Game().run()
