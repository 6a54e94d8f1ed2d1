# prompt-players=0 read-players=0 reprompt=0 negative-default=0 computer-only=0 foul=0 splash=0 images=0 sounds=0 outcomes=8
import random
pick = "rps".index(raw_input("(r)ock, (p)aper or (s)cissors? "))
other = random.randrange(3)
if (pick, other) == (2, 1): print "Well, that was odd"
else: raw_input(["A draw", "You won", "You lost"][(pick - other) % 3] + ", would you like another go?")
