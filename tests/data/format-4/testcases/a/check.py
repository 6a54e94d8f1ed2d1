import sys

expected, actual = (open(name).read().split() for name in sys.argv[2:4])
if expected == actual:
    sys.exit(0)
right = sum(a == b for a, b in zip(expected, actual))
print(f"points {right}/{max(len(expected), len(actual))} Some numbers are wrong.")
sys.exit(7)
