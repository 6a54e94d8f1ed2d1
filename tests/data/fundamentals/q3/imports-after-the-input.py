# all met
def myMax(xs):
    """The largest number and its place, counting from 1."""
    best = FIRST
    i = 1
    while i < len(xs):
        if xs[i] > xs[best]:
            best = i
        i += 1
    return xs[best], best + 1

def mySort(xs):
    """The numbers from large to small."""
    rest = copy.copy(xs)
    out = []
    while rest:
        out.append(rest.pop(myMax(rest)[1] - 1))
    return out

data = [int(x) for x in input("Numbers: ").split(",")]
import copy
FIRST = 0
print(myMax.__doc__)
print("max, place:", myMax(data))
print(mySort.__doc__)
print("sorted:", mySort(data))
