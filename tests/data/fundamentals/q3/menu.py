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

while True:
    choice = input("1 max, 2 sort, 3 quit. Your choice: ")
    if choice == "3":
        break
    data = [int(x) for x in input("Numbers: ").split(",")]
    if choice == "1":
        help(myMax)
        print(myMax(data))
    else:
        help(mySort)
        print(mySort(data))
