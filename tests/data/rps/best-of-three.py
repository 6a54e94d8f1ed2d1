# all met
import random
def main():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
  raw_input("Hit ENTER when ready")
  print "First to two wins the match. A tie doesn't count."
  n = int(raw_input("Human players: "))
  while n > 2: n = int(raw_input("Human players: "))
  points = [0, 0, 0]
  rounds = 0
  while max(points[1:]) < 2 and rounds < 20:
    rounds += 1
    print "--- Round", rounds, "---"
    g = []
    for i in (1, 2):
      if i <= n:
        x = raw_input("Player %d, rock (r), paper (p), scissors (s): " % i)
        if x not in ("r", "p", "s"):
          print "Player %d fouls and throws rock" % i
          x = "r"
      else:
        x = random.choice("rps")
      g.append("rps".index(x))
    r = (g[0] - g[1]) % 3
    points[r] += 1
    if r: print "Player %d takes the round, %d to %d" % (r, points[1], points[2])
    else: print "This round is a tie"
    k = ["tie", "first", "second"][r]
    show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
  print "Player %d wins the match" % (1 + (points[2] > points[1]))
