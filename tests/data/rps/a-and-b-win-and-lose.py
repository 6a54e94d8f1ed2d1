# all met
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = 3
  while n > 2: n = int(raw_input("How many players? "))
  g = [random.choice("rps"), random.choice("rps")]
  for i in range(n):
    g[i] = raw_input("AB"[i] + ", (r)ock, (p)aper or (s)cissors? ")
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  N = {"r": "rock", "p": "paper", "s": "scissors"}
  print "A: %-9s %s" % (N[g[0]], ["---", "WIN", "LOSE"][r])
  print "B: %-9s %s" % (N[g[1]], ["---", "LOSE", "WIN"][r])
  if r == 0: print "Cat's game"
  k = ["tie", "first", "second"][r]
  show(makePicture("%s.png" % k)); play(makeSound("%s.wav" % k))
  if r > 2: show(makePicture("res%d.png" % r))
