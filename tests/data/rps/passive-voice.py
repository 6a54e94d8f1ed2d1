# all met
import random
def getMove(who):
  m = raw_input(who + " - enter k for rock, t for paper, x for scissors: ")
  if m not in ["k", "t", "x"]:
    print "That's a foul. Rock it is."
    m = "k"
  return m
def begin():
  p = makePicture(getMediaPath("splash.png"))
  addText(p, 3, 12, "RPS")
  show(p)
  n = 9
  while n > 2:
    n = int(raw_input("Enter the amount of human competitors: "))
  a = random.choice("ktx"); b = random.choice("ktx")
  if n > 0: a = getMove("Player one")
  if n > 1: b = getMove("Player two")
  if a == b:
    print "Neither player was beaten."
    f = "tie"
  elif a + b in ["kx", "tk", "xt"]:
    print "Player two was defeated by player one."
    f = "first"
  else:
    print "Player one was defeated by player two."
    f = "second"
  show(makePicture(getMediaPath(f + ".png")))
  blockingPlay(makeSound(getMediaPath(f + ".wav")))
