from itertools import permutations


def step(values, others):
    made = set()
    for i in values:
        for j in others:
            made |= {i + j, i - j, i * j}
            if j and not i % j:
                made.add(i // j)
    return made


def roll():
    made = set()
    for i, j, k in permutations(map(int, input().split())):
        made |= step(step({i}, {j}), {k}) | step({i}, step({j}, {k}))
    return sorted(filter(lambda value: value > 0, made))


board = [list(map(int, input().split())) for line in range(5)]
count = int(input())
while count:
    count -= 1
    for value in roll():
        for line in board:
            while value in line:
                line[line.index(value)] = "x"
for line in board:
    for value in line:
        print("", str(value).rjust(3), end="")
    print()
