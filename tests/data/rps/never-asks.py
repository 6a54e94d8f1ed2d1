# prompt-players=0 read-players=0 reprompt=0 negative-default=0 menu=0 read-gesture=0 foul=0 outcomes=0..9 images=0 sounds=0 vs-computer=0
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  names = ["rock", "paper", "scissors"]
  a, b = random.randint(0, 2), random.randint(0, 2)
  print "Left shows", names[a], "and right shows", names[b]
  print ["A tie", "Left wins", "Right wins"][(a - b) % 3]
