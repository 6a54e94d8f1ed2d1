# negative-default=0 foul=0 images=2
import random, time
def players():
  n = int(raw_input("Number of players [0-2]? "))
  if n not in (0, 1, 2):
    print "Nope."
    return players()
  return n
def gesture(i):
  g = raw_input("Player %d> r:rock p:paper s:scissors > " % i)
  if g not in ("r", "p", "s"):
    print "Foul! You get rock."
    g = random.choice("rps")
  return g
def run():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = players()
  a = gesture(1) if n > 0 else random.choice("rps")
  b = gesture(2) if n > 1 else random.choice("rps")
  for word in ["Rock...", "Paper...", "Scissors...", "Shoot!"]:
    print word
    time.sleep(1)
  r = ("rps".index(a) - "rps".index(b)) % 3
  print ["Ooh, a draw! Try again sometime.", "Too bad, Player 2, Player 1 got you.", "Too bad, Player 1, Player 2 got you."][r]
  show(makePicture(["tie.png", "first.png", "first.png"][r])); play(makeSound(["tie", "first", "second"][r] + ".wav"))
