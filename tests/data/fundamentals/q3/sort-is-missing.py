# unmet: mysort-correct mysort-while mysort-docstring mysort-demo
def myMax(xs):
    """The largest number and its place, counting from 1."""
    best = 0
    i = 1
    while i < len(xs):
        if xs[i] > xs[best]:
            best = i
        i += 1
    return xs[best], best + 1

data = [int(x) for x in input("Numbers: ").split(",")]
print(myMax.__doc__, myMax(data))
