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

answer = []

def mySort(xs):
    """The numbers from large to small."""
    rest = list(xs)
    while rest:
        answer.append(rest.pop(myMax(rest)[1] - 1))
    return answer

data = [4, 8, 6]
print(myMax.__doc__)
print("max, place:", myMax(data))
print(mySort.__doc__)
print("sorted:", mySort(data))
