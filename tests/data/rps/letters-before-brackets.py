# reprompt=0..2 sounds=0
import random
def getGesture(label):
  print label
  g = raw_input("Enter a (rock), b (paper) or c (scissors): ")
  if g != "a" and g != "b" and g != "c":
    print "Invalid gesture - defaulting to rock"
    g = "a"
  return g
def main():
  setMediaPath()
  pic = makePicture(getMediaPath("splash.png")); show(pic); addText(pic, 1, 9, "Hi"); repaint(pic)
  n = int(raw_input("Please enter the number of human players (0, 1, 2): "))
  if n > 2:
    n = int(raw_input("Please enter the number of human players (0, 1, 2): "))
  if n < 0: n = 0
  a = b = None
  if n >= 1: a = getGesture("PLAYER 1")
  else: a = chr(97 + int(random.random() * 3))
  if n >= 2: b = getGesture("PLAYER 2")
  else: b = chr(97 + int(random.random() * 3))
  if a == b:
    print "Result: no winner and no loser"; k = "tie"
  elif a + b in ["ac", "ba", "cb"]:
    print "Winner -> Player 1"; print "Loser -> Player 2"; k = "first"
  else:
    print "Winner -> Player 2"; print "Loser -> Player 1"; k = "second"
  show(makePicture(getMediaPath(k + ".png")))
