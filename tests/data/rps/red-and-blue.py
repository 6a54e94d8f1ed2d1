# negative-default=0
import random
def throw(team):
  t = raw_input(team + " corner, throw! h = hammer (rock), n = net (paper), b = blade (scissors): ")
  if t not in ["h", "n", "b"]: t = "h"
  return t
def fight():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = abs(int(raw_input("Number of human fighters? ")))
  while n > 2: n = abs(int(raw_input("Number of human fighters? ")))
  a, b = random.choice("hnb"), random.choice("hnb")
  if n > 0: a = throw("Red")
  if n > 1: b = throw("Blue")
  r = ("hnb".index(a) - "hnb".index(b)) % 3
  print ["The judges call it even.", "Blue is knocked out by Red.", "Red is knocked out by Blue."][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
