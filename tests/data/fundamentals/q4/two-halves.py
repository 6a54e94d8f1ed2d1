# review: q4-correct
def count(s, c):
    """Counts c in s and lists the places."""
    n = 0
    k = 0
    places = []
    for x in s:
        k += 1
        if x == c:
            n += 1
            places.append(k)
    return n

def find(s, c):
    """Counts c in s and lists the places."""
    n = 0
    k = 0
    places = []
    for x in s:
        k += 1
        if x == c:
            n += 1
            places.append(k)
    return places

print(count.__doc__, find.__doc__)
s = input("String: ")
c = input("Character: ")
print(count(s, c), find(s, c))
