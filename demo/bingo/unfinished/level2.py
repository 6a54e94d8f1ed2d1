dice = input().split()
for die in dice
    print(die, end=" ")
