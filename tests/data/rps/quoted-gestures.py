# read-gesture=0 foul=2..4
import random
pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
n = input("People playing: ")
while n > 2: n = input("People playing: ")
g = [random.choice("abc"), random.choice("abc")]
for i in range(n):
  g[i] = input('Player %d, "a" is rock, "b" is paper, "c" is scissors: ' % (i + 1))
  if g[i] not in ("a", "b", "c"): g[i] = "a"
r = (ord(g[0]) - ord(g[1])) % 3
print ["You are both equal", "Player 1 comes out ahead", "Player 2 comes out ahead"][r]
k = ["tie", "first", "second"][r]
show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
