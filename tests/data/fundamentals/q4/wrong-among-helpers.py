# unmet: q4-correct
def same(a, b):
    """Equal?"""
    return a == b

def find(s, c):
    """Counts c in s and lists the places."""
    n = 0
    k = -1
    places = []
    for x in s:
        k += 1
        if same(x, c):
            n += 1
            places.append(k)
    return n, places

def show(s, c):
    while True:
        print(find(s, c))
        break

print(find.__doc__)
show("hello", "l")
