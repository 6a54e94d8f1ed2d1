# computer-only=0
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("How many players? "))
  while n > 2: n = int(raw_input("How many players? "))
  if n < 0: n = 0
  g = [random.choice("rps"), random.choice("rps")]
  while n == 0:
    ready = True
  for i in range(n):
    g[i] = raw_input("Player %d, (r)ock (p)aper (s)cissors" % (i + 1))
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  print ["A tie", "Player 1 wins", "Player 2 wins"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
