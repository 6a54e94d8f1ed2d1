# prompt-players=0 read-players=0 reprompt=0 negative-default=0 computer-only=0 foul=0 read-gesture=0
import random
pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
who = raw_input("Hello! Who is there? ")
if raw_input("Shall we begin, %s? " % who).lower() != "yes": raise SystemExit
G = ["rock", "paper", "sissors"]
for n in range(3):
  g = raw_input("Round %d. Rock, paper or sissors? " % (n + 1))
  if g not in G: break
  r = (G.index(g) - random.randrange(300)) % 3
  print ["\033[33mSnap!", "\033[1;32mWin!", "\033[31mLose!"][r] + "\033[0m"
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
