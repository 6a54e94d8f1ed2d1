# all met
pic = makePicture("splash.png"); addText(pic, 1, 9, "Hi"); show(pic)
n = input("How many knights will play? ")
while n > 2: n = input("Two at most. How many? ")
r = 0
while r == 0:
  g = ["r", "s" if n < 1 else "r"]
  for i in range(n):
    if i: raw_input("Look away and press return")
    g[i] = raw_input(["north", "south"][i] + " knight, r(ock), p(aper) or s(cissors): ")
    if g[i] not in list("rps"): g[i] = "r"
  r = ("rps".index(g[0]) - "rps".index(g[1])) % 3
  print ["Both lances miss", "north defeats south", "south defeats north"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
