# computer-only=0 foul=2
import random
def result(a, b, n1, n2):
  if a == b:
    print "Tie! Nobody loses."; k = "tie"
  elif a + b in "rs sp pr".split():
    print n1, "beats", n2; k = "first"
  else:
    print n1, "loses to", n2; k = "second"
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
MENU = "Pick one\nr) rock\np) paper\ns) scissors\n"
def solo():
  a = raw_input(MENU)
  if a not in ["r", "p", "s"]: a = "r"
  result(a, "p", "Human", "Computer")
def duel():
  print "Player 1's turn"
  a = raw_input(MENU)
  if a not in ["r", "p", "s"]: a = "r"
  print "\n" * 30
  print "Player 2's turn"
  b = raw_input(MENU)
  result(a, b, "Player 1", "Player 2")
def watch():
  print "Computer versus computer is not finished yet"
def menu():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("0, 1 or 2 players? "))
  while n > 2:
    print "Error"
    n = int(raw_input("0, 1 or 2 players? "))
  if n < 0:
    print "Assuming 0 players"
    n = 0
  [watch, solo, duel][n]()
