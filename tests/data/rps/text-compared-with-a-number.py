# read-players=0..1 reprompt=0..3 negative-default=0 menu=0..3 read-gesture=0..1 foul=0..4 outcomes=0..9 images=0..3 sounds=0..3 vs-computer=0 computer-only=0
def main():
  pic = makePicture(getMediaPath("splash.png")); addText(pic, 1, 9, "Hi"); show(pic)
  n = raw_input("How many players? ")
  while n > 2:
    n = raw_input("Too many. How many players? ")
  a = raw_input("r, p or s? ")
