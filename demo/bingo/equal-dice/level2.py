def shrink(pool, answers):
    """Replace two numbers by one, until one is left."""
    if len(pool) == 1:
        answers.add(pool[0])
        return
    for i, u in enumerate(pool):
        for j, v in enumerate(pool):
            if i != j:
                rest = [w for k, w in enumerate(pool) if k not in (i, j)]
                for merged in u + v, u - v, u * v:
                    shrink(rest + [merged], answers)
                if u != 0 and u % v == 0:
                    shrink(rest + [u // v], answers)


answers = set()
shrink([int(n) for n in input().split()], answers)
print("".join("{} ".format(n) for n in sorted(answers) if n > 0), end="")
