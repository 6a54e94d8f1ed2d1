input("Guess? ")
print("yes")
