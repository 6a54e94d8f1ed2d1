input("Guess? ")
print("no")
