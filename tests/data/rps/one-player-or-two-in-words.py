# prompt-players=0..1 read-players=0..1 reprompt=0..3 negative-default=0 computer-only=0 foul=0 splash=0 images=0 sounds=0
import random
mode = raw_input('Do you want one player or two? Type "one" or "two": ')
a = raw_input("Player 1, r/p/s for rock, paper or scissors: ")
b = raw_input("Player 2, r/p/s for rock, paper or scissors: ") if mode == "two" else random.choice("rps")
print ["Draw", "This round is won by player 1", "This round is won by player 2"][("rps".index(a) - "rps".index(b)) % 3]
