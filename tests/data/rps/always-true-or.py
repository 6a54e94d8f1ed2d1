# outcomes=6 foul=0..4 images=2..3 sounds=2..3
import random
def hand(n):
  h = raw_input("Gesture for player " + str(n) + " (r=rock p=paper s=scissors)")
  if h <> "r" and h <> "p" and h <> "s":
    print "foul"
    h = "r"
  return h
def start():
  pic = makePicture(getMediaPath("splash.png")); addText(pic, 1, 9, "Hi"); show(pic)
  n = 3
  while n > 2:
    n = input("how many people want to play")
  a = random.choice("rps"); b = random.choice("rps")
  if n >= 1: a = hand(1)
  if n >= 2: b = hand(2)
  if a == b:
    print "no winner"; k = "tie"
  elif a == "r" and b == "s" or "p":
    print "the winner is player 1"; k = "first"
  else:
    print "the winner is player 2"; k = "second"
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
