# prompt-players=0 read-players=0 reprompt=0 negative-default=0 computer-only=0 foul=2..4 read-gesture=0..1
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  you = raw_input("(r)ock, (p)aper or (s)cissors? ")
  if you not in ["r", "p", "s"]:
    print "Foul, you play rock"
    you = "r"
  me = random.choice(["r", "p", "s"])
  print "Computer picked", {"r": "rock", "p": "paper", "s": "scissors"}[me]
  r = ("rps".index(you) - "rps".index(me)) % 3
  print ["Tie", "You win!", "You lose!"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
