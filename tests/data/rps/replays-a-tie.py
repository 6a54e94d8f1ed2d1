# all met
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  name = raw_input("What's your name? ")
  if raw_input("Show the rules, " + name + "? (yes/no) ") == "yes":
    print "Rock beats scissors. Scissors beat paper. Paper beats rock. Same gesture: tie."
  n = int(raw_input("How many humans? "))
  while n > 2: n = int(raw_input("How many humans? "))
  r = 0
  while r == 0:
    g = [random.choice("rps"), random.choice("rps")]
    for i in range(n):
      g[i] = raw_input(["First", "Second"][i] + " player - Rock [r], Paper [p], Scissors [s]: ").lower()[:1]
      if g[i] not in list("rps"): g[i] = "r"
    r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
    print ["Tied. Go again.", "The second player is the loser", "The first player is the loser"][r]
    k = ["tie", "first", "second"][r]
    show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
