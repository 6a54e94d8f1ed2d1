# all met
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
    return n, places

print(find.__doc__)
s, c = input("String and character: ").split(",")
print(find(s, c))
