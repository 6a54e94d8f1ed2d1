# prompt-players=0 read-players=0 reprompt=0 negative-default=0 vs-computer=0 computer-only=0 read-gesture=0 foul=0 splash=0 images=0 sounds=0 outcomes=6
while True:
  answer = raw_input("Play? y/n ")
  while answer not in ("y", "n"): pass
  if answer == "n": break
  a = raw_input("First player: rock, paper or scissors? ")
  b = raw_input("Second player: rock, paper or scissors? ")
  second = (a, b) in [("rock", "paper"), ("paper", "scissors"), ("scissors", "rock")]
  print "Well played! Player %d. You are the winner. You could lose later." % (1 + second)
