# foul=0 outcomes=0 images=0 sounds=0 vs-computer=0 computer-only=0 negative-default=0 read-gesture=0..1
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  n = input("How many players? ")
  while n > 2 or n < 0:
    n = input("How many players? ")
  a = raw_input("Player 1: r=rock, p=paper, s=scissors ")
  b = raw_input("Player 2: r=rock, p=paper, s=scissors ")
  print "Thanks for playing"
