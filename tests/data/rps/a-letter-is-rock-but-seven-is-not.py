# prompt-players=0 read-players=0 reprompt=0 negative-default=0 computer-only=0 read-gesture=0 foul=2..4 splash=0 images=0 sounds=0
import random
typed = raw_input("1 Rock, 2 Paper, 3 Scissors: ")
mine = int(typed) if typed.isdigit() else 1
if mine <= 3:
  print ["A draw", "You have won", "You have lost"][(mine - random.randint(1, 3)) % 3]
