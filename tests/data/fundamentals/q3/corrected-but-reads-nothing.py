# unmet: mymax-correct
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

data = [12, 47, 31, 20]
print(myMax.__doc__, myMax(data)[0], myMax(data)[1] + 1)
print(mySort.__doc__, mySort(data))
