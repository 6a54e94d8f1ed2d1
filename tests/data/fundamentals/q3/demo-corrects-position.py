# review: mymax-correct
def myMax(xs):
    """The largest number and its place, counting from 1."""
    best = 0
    i = 1
    while i < len(xs):
        if xs[i] > xs[best]:
            best = i
        i += 1
    return xs[best], best

def mySort(xs):
    """The numbers from large to small."""
    rest = list(xs)
    out = []
    while rest:
        out.append(rest.pop(myMax(rest)[1]))
    return out

data = [int(x) for x in input("Numbers: ").split(",")]
print(myMax.__doc__)
v, p = myMax(data)
print("Largest of", data, "is", v, "at", p + 1)
print(mySort.__doc__, mySort(data))
