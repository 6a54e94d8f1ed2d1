a, b = map(int, input().split())
big, small = max(a, b), min(a, b)
rows = [(a + b, f"{a}+{b}"), (a * b, f"{a}*{b}")]
if big > small:
    rows.append((big - small, f"{big}-{small}"))
if big % small == 0:
    rows += [(big // small, f"{big}/{small}")] * (2 if a == b else 1)
for value, text in sorted(rows):
    print(value, text, sep=":")
