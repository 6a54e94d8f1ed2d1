# all met
import random
def rules():
  print "Rock beats scissors, scissors beat paper, paper beats rock. Equal hands tie."
  raw_input("Press Enter to go back")
def game(n):
  g = [random.choice("rps"), random.choice("rps")]
  for i in range(n):
    g[i] = raw_input("Player %d: r = rock, p = paper, s = scissors " % (i + 1))
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  print ["Tie.", "Sorry, player 1 wins.", "Congratulations, player 1 loses."][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  while True:
    print "Rock, Paper, Scissors\n1) Rules\n2) Play\n3) Quit"
    c = raw_input("Your choice: ")
    if c == "1": rules()
    if c == "3": break
    if c == "2":
      n = 3
      while n > 2: n = int(raw_input("How many players? "))
      game(n)
