# read-gesture=0 vs-computer=0
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("How many players? "))
  while n > 2: n = int(raw_input("How many players? "))
  G = ["rock", "paper", "scissors"]
  if n <= 0:
    a, b = random.choice(G), random.choice(G)
  elif n == 1:
    a = raw_input("Player 1: rock, paper or scissors? ")
  else:
    a = raw_input("Player 1: rock, paper or scissors? ")
    b = raw_input("Player 2: rock, paper or scissors? ")
  if a not in G: a = "rock"
  if b not in G: b = "rock"
  r = (G.index(a) - G.index(b)) % 3
  print "And the winner is..."
  print ["nobody!", "Player 1!", "Player 2!"][r]
  print "Better luck next time to the loser."
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
