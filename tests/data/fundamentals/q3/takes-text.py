# review: mymax-correct mysort-correct; unmet: mymax-no-for
def myMax(xs):
    """The largest number and its place, counting from 1."""
    xs = [float(x) for x in xs.split(",")]
    best = 0
    i = 1
    while i < len(xs):
        if xs[i] > xs[best]:
            best = i
        i += 1
    return xs[best], best + 1

def mySort(text):
    """From large to small."""
    rest = text.split(",")
    out = []
    while rest:
        out.append(float(rest.pop(myMax(",".join(rest))[1] - 1)))
    return out

data = input("Numbers: ")
print(myMax.__doc__)
print("max, place:", myMax(data))
print(mySort.__doc__)
print("sorted:", mySort(data))
