# prompt-players=0 read-players=0 reprompt=0 negative-default=0 vs-computer=0 computer-only=0 foul=0 sounds=0 splash=0
def rockPaperScissors():
  p1 = raw_input("Player one: (r)ock, (p)aper, (s)cissors: ")
  p2 = raw_input("Player two: (r)ock, (p)aper, (s)cissors: ")
  if p1 == p2:
    print "It's a draw"
    show(makePicture("C:\\Users\\me\\A3\\TIE.PNG"))
  if p1 == "r" and p2 == "s" or p1 == "s" and p2 == "p" or p1 == "p" and p2 == "r":
    print "Player one wins, player two loses"
    show(makePicture("C:\\Users\\me\\A3\\first.png"))
  if p2 == "r" and p1 == "s" or p2 == "s" and p1 == "p" or p2 == "p" and p1 == "r":
    print "Player two wins, player one loses"
    show(makePicture("C:\\Users\\me\\A3\\second.png"))
