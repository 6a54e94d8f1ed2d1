# review: q4-correct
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
    return places, n

print(find.__doc__)
s = input("String: ")
c = input("Character: ")
print(find(s, c))
