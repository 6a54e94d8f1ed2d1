# images=2 sounds=2..3
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  print "How many players"
  n = int(raw_input())
  while n > 2:
    print "Try a smaller number"
    n = int(raw_input())
  g = [random.choice("rps"), random.choice("rps")]
  for i in range(n):
    g[i] = raw_input("r for rock, p for paper, s for scissors")
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  print ["Both players win", "Player1 won and Player2 lost", "Player2 won and Player1 lost"][r]
  k = ["tie", "first", "second"][r]
  play(makeSound(k + ".wav"))
  if r == 2: show(picture)
  show(makePicture(k + ".png"))
