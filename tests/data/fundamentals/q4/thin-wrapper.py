# all met
def scan(s, c):
    n = 0
    k = 0
    places = []
    for x in s:
        k += 1
        if x == c:
            n += 1
            places.append(k)
    return n, places

def find(s, c):
    """Counts c in s."""
    return scan(s, c)

print(find.__doc__)
s = input("String: ")
c = input("Character: ")
print(find(s, c))
