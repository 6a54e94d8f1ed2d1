# outcomes=7 foul=4
import random
def turn(n):
  x = requestString("Player " + str(n) + ": rock is 'r', paper is 'p', scissors is 's'")
  if not x in ["r", "p", "s"]:
    showWarning("FOUL")
    x = "r"
  return x
def main():
  pic = makeEmptyPicture(640, 480); copyInto(makePicture("tie.png"), pic, 0, 0); addText(pic, 1, 9, "Hi"); show(pic)
  n = requestNumber("How many people are playing today?")
  while n > 2: n = requestNumber("How many people are playing today?")
  a = turn(1) if n == 2 else random.choice("rps")
  b = turn(2) if n >= 1 else random.choice("rps")
  table = {"rr": 0, "pp": 0, "ss": 1, "rs": 1, "pr": 1, "sp": 1, "sr": 2, "rp": 1, "ps": 2}
  r = table[a + b]
  print "Player 1 chose " + a + " and player 2 chose " + b + ", so " + ["it is a tie", "player 1 wins", "player 2 wins"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
