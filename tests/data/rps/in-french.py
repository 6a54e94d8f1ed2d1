# all met
import random
def geste(i):
  g = raw_input("Joueur %d : a = pierre, b = feuille, c = ciseaux ? " % i)
  if g not in ("a", "b", "c"): g = "a"
  return g
def jeu():
  pic = makePicture("splash.png"); addText(pic, 1, 9, "Salut"); show(pic)
  n = int(raw_input("Combien de joueurs ? "))
  while n > 2: n = int(raw_input("Combien de joueurs ? "))
  a = geste(1) if n > 0 else random.choice("abc")
  b = geste(2) if n > 1 else random.choice("abc")
  r = (ord(a) - ord(b)) % 3
  print ["Egalite", "Le joueur 1 gagne", "Le joueur 2 gagne"][r]
  k = ["tie", "first", "second"][r]
  show(makePicture(k + ".png")); play(makeSound(k + ".wav"))
