# foul=0 reprompt=0 images=1
import random
def play_game():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("How many players will there be? "))
  if n > 2:
    print "Too many players, goodbye"
    return
  a = b = None
  if n >= 1: a = raw_input("Player 1 (r)ock (p)aper (s)cissors: ")
  if n >= 2: b = raw_input("Player 2 (r)ock (p)aper (s)cissors: ")
  if a is None: a = random.choice("rps")
  if b is None: b = random.choice("rps")
  if a not in "rps": r = 2
  elif b not in "rps": r = 1
  else: r = ("rps".index(a) - "rps".index(b)) % 3
  print ["Stalemate", "Congratulations, player 1!", "Congratulations, player 2!"][r]
  show(makePicture("tie.png"))
  play(makeSound(["tie", "first", "second"][r] + ".wav"))
