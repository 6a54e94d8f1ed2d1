# unmet: q4-correct q4-for q4-docstring q4-demo
print([k + 1 for k, x in enumerate("hello") if x == "l"])
