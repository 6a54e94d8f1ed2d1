# menu=1
import random
pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
print "Who plays?\n0. Nobody\n1. One player\n2. Two players"
n = int(raw_input("Choice: "))
while n > 2: n = int(raw_input("Choice: "))
g = [random.choice("rps"), random.choice("rps")]
for i in range(n):
  print "Player %d\nr(ock)\np(aper)\ns(cissors)" % (i + 1)
  g[i] = raw_input("Choice: ")
  if g[i] not in list("rps"): g[i] = "r"
r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
print ["Its a darw", "Palyer 1 wins", "Palyer 2 wins"][r]
k = ["tie", "first", "second"][r]
show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
