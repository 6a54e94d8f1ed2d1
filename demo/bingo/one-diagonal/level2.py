import itertools


def apply(op, p, q):
    if p is None or q is None:
        return None
    if op == "+":
        return p + q
    if op == "-":
        return p - q
    if op == "*":
        return p * q
    if q == 0 or p % q != 0:
        return None
    return p // q


def possible(line):
    numbers = []
    for p, q, r in itertools.permutations([int(die) for die in line.split()]):
        for op1, op2 in itertools.product("+-*/", repeat=2):
            for value in [apply(op2, apply(op1, p, q), r), apply(op1, p, apply(op2, q, r))]:
                if value is not None and value > 0 and value not in numbers:
                    numbers.append(value)
    return sorted(numbers)


for number in possible(input()):
    print(number, end=" ")
