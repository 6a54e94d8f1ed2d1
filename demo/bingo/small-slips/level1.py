m, n = input("Dice: ").split()
out = []
for sign, i, j in ("+", m, n), ("*", m, n), ("-", m, n), ("-", n, m), ("/", m, n), ("/", n, m):
    value = eval(i + sign + j)
    if value > 0 and value == int(value):
        out.append((int(value), i + sign + j))
print("\n".join("%d:%s" % item for item in sorted(out)))
