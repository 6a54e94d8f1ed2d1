# review: q4-correct; unmet: q4-no-builtins
def find():
    """Counts c in s and lists the places."""
    s = input("String: ")
    c = input("Character: ")
    n = 0
    k = 0
    places = []
    for x in s:
        k += 1
        if x == c:
            n += 1
            places.append(k)
    return n, places

def main():
    print(find.__doc__)
    print(find())

main()
