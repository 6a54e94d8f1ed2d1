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


def bingo(card):
    full = ["x"] * 5
    columns = [list(column) for column in zip(*card)]
    diagonal = [card[i][i] for i in range(5)]
    return full in card or full in columns or diagonal == full


card = []
for r in range(5):
    card.append(input().split())
rolls = []
for r in range(int(input())):
    rolls.append(input())
for k in range(len(rolls)):
    numbers = possible(rolls[k])
    for r in range(5):
        for c in range(5):
            if card[r][c] != "x" and int(card[r][c]) in numbers:
                card[r][c] = "x"
    if bingo(card):
        print("Bingo! At round:" + str(k + 1))
        break
for row in card:
    print("%4s%4s%4s%4s%4s" % tuple(row))
