# menu=1
def read(who):
  print who + ", what will it be?"
  print "   (r) Rock"
  print "   (p) Paper"
  print "   (s) Scissors"
  x = raw_input(">>> ")
  if x == "p" or x == "s" or x == "r": return x
  print who, "committed a foul and loses the right to choose; rock is played"
  return "r"
def splash():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
def mainGame():
  splash()
  n = 5
  while n > 2:
    print "0) Computer vs. computer\n1) Human vs. computer\n2) Human vs. human"
    n = int(raw_input("Selection: "))
  a, b = "r", "s"
  if n > 0: a = read("Player one")
  if n > 1: b = read("Player two")
  if a == b:
    print "It's a tie, no one wins"; k = "tie"
  elif a + b in ["rs", "pr", "sp"]:
    print "Player one has beaten player two"; k = "first"
  else:
    print "Player one has been beaten by player two"; k = "second"
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
