# outcomes=0 images=1..3
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = input("How many players? ")
  while n > 2: n = input("How many players? ")
  g = [random.choice("rps"), random.choice("rps")]
  for i in range(n):
    g[i] = raw_input("'r' = rock, 'p' = paper, 's' = scissors")
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  k = ["tie", "first", "second"][r]
  p = makePicture(k + ".png"); addText(p, 1, 9, ["Tie", "Player 1 wins", "Player 2 wins"][r]); show(p)
  play(makeSound(k + ".wav"))
