# all met
def same(a, b):
    return a == b

def size(items):
    n = 0
    for _ in items:
        n += 1
    return n

def places_of(s, c):
    k, found = 0, []
    for x in s:
        k += 1
        if same(x, c):
            found.append(k)
    return found

def find(s, c):
    """Counts c in s and lists the places."""
    return size(places_of(s, c)), places_of(s, c)

def show(s, c):
    print(len(s), "letters:", find(s, c))

print(find.__doc__)
show("hello", "l")
