# prompt-players=0..1 read-players=0..1 reprompt=0..3 negative-default=0 computer-only=0 foul=0 read-gesture=0 menu=1 images=0 sounds=0
import random
def pick(who):
  while True:
    print who + ":\n 1. Rock\n 2. Paper\n 3. Siscors"
    g = raw_input("> ")
    if g in ("1", "2", "3"): return int(g)
pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
while True:
  print "ROCK PAPER SCISSORS\n1. Single Player\n2. Multiplayer\nq. Quit"
  mode = raw_input("Select: ")
  if mode == "q": break
  if mode not in ("1", "2"): continue
  a = pick("Player 1")
  b = pick("Player 2") if mode == "2" else random.randint(1, 3)
  print ["Same again, no luck", "Player 1 winns", "Player 1 looses"][(a - b) % 3]
