line = input().split()
d1 = int(line[0])
d2 = int(line[1])
found = []
found.append([d1 + d2, line[0] + "+" + line[1]])
found.append([d1 * d2, line[0] + "*" + line[1]])
if d1 > d2:
    found.append([d1 - d2, line[0] + "-" + line[1]])
if d2 > d1:
    found.append([d2 - d1, line[1] + "-" + line[0]])
if d1 % d2 == 0:
    found.append([d1 // d2, line[0] + "/" + line[1]])
if d2 % d1 == 0:
    found.append([d2 // d1, line[1] + "/" + line[0]])
found.sort()
for entry in found:
    print(str(entry[0]) + ":" + entry[1])
