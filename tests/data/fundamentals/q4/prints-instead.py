# unmet: q4-correct q4-no-builtins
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
    print(n, places)

print(find.__doc__)
s = input("String: ")
c = input("Character: ")
print(find(s, c))
