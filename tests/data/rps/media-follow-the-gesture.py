# images=0..3 sounds=1 vs-computer=0 computer-only=0 negative-default=0..4
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = int(raw_input("How many players? "))
  while n > 2: n = int(raw_input("How many players? "))
  if n < 0: n = 0
  a = raw_input("Player 1 enter r for Rock, p for Paper or s for Scissors")
  b = raw_input("Player 2 enter r for Rock, p for Paper or s for Scissors")
  if a not in list("rps"): a = "r"
  if b not in list("rps"): b = "r"
  r = ("rps".index(a) - "rps".index(b)) % 3
  show(makePicture({"r": "tie.png", "p": "first.png", "s": "second.png"}[a]))
  print "Player 1: " + ["tie", "winner", "loser"][r] + "   Player 2: " + ["tie", "loser", "winner"][r]
  play(makeSound("first.wav"))
