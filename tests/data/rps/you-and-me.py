# all met
import random
def choose(prompt):
  c = raw_input(prompt + " Rock = r, Paper = p, Scissors = s: ")
  if c in ("r", "p", "s"): return c
  print "Foul. You lose your choice and get rock."
  return "r"
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("Type 2 for two players, 1 to play me, or 0 to watch: "))
  while n > 2:
    n = int(raw_input("Type 2 for two players, 1 to play me, or 0 to watch: "))
  if n == 2:
    a, b = choose("First person."), choose("Second person.")
    say = ["You tied.", "The first person did not lose; the second person did.", "The first person lost."]
  elif n == 1:
    a, b = choose("Your move."), random.choice("rps")
    say = ["We tied.", "You win, I lose.", "I win, you lose."]
  else:
    a, b = random.choice("rps"), random.choice("rps")
    say = ["They tied.", "Robot A wins.", "Robot B wins."]
  r = ("rps".index(a) - "rps".index(b)) % 3
  print say[r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
