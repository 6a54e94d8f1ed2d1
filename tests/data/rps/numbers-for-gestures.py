# read-gesture=0 menu=1
import random
def main():
  pic = makePicture(getMediaPath("splash.png")); addText(pic, 1, 9, "Hi"); show(pic)
  players = int(raw_input("Number of players: "))
  while players > 2:
    players = int(raw_input("Number of players: "))
  if players < 0:
    players = 0
  one = random.randint(1, 3)
  two = random.randint(1, 3)
  if players > 0:
    print "1. Rock\n2. Paper\n3. Scissors"
    one = int(raw_input("Player 1 choice: "))
  if players > 1:
    print "1. Rock\n2. Paper\n3. Scissors"
    two = int(raw_input("Player 2 choice: "))
  if one < 1 or one > 3: one = 1
  if two < 1 or two > 3: two = 1
  if one == two:
    print "Tie game"; k = "tie"
  elif (one - two) % 3 == 1:
    print "Player 1 is victorious"; k = "first"
  else:
    print "Player 2 is victorious"; k = "second"
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
