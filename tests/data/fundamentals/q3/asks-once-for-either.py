# all met
def myMax(xs):
    """The largest number and its place, counting from 1."""
    best = 0
    i = 1
    while i < len(xs):
        if xs[i] > xs[best]:
            best = i
        i += 1
    return xs[best], best + 1

def mySort(xs):
    """The numbers from large to small."""
    rest = list(xs)
    out = []
    while rest:
        out.append(rest.pop(myMax(rest)[1] - 1))
    return out

choice = input("Choose 1 for myMax or 2 for mySort: ")
data = [int(x) for x in input("Numbers: ").split(",")]
if choice == "1":
    print(myMax.__doc__, myMax(data))
elif choice == "2":
    print(mySort.__doc__, mySort(data))
