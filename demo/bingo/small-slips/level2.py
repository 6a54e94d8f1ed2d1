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


print(" ".join(map(str, roll())))
