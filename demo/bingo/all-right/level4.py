def pair(x, y):
    yield from (x + y, x * y, x - y, y - x)
    if y and x % y == 0:
        yield x // y
    if x and y % x == 0:
        yield y // x


def results(a, b, c):
    splits = [(a, b, c), (a, c, b), (b, c, a)]
    return {n for x, y, z in splits for m in pair(x, y) for n in pair(m, z) if n > 0}


cells = [int(word) for _ in range(5) for word in input().split()]
rolls = [map(int, input().split()) for _ in range(int(input()))]
lines = [range(i, i + 5) for i in range(0, 25, 5)] + [range(i, 25, 5) for i in range(5)]
lines += [range(0, 25, 6), range(4, 21, 4)]
for turn, roll in enumerate(rolls, 1):
    made = results(*roll)
    cells = ["x" if cell in made else cell for cell in cells]
    if any(all(cells[i] == "x" for i in line) for line in lines):
        print(f"Bingo! At round:{turn}")
        break
for start in range(0, 25, 5):
    print("".join(f"{cell:>4}" for cell in cells[start : start + 5]))
