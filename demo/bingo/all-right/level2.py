def pair(x, y):
    yield from (x + y, x * y, x - y, y - x)
    if y and x % y == 0:
        yield x // y
    if x and y % x == 0:
        yield y // x


def results(a, b, c):
    splits = [(a, b, c), (a, c, b), (b, c, a)]
    return {n for x, y, z in splits for m in pair(x, y) for n in pair(m, z) if n > 0}


print(*sorted(results(*map(int, input().split()))), end=" ")
