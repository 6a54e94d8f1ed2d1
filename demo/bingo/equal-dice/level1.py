x, y = [int(n) for n in input().split()]
sums = {"{}+{}".format(x, y): x + y, "{}*{}".format(x, y): x * y}
for top, bottom in (x, y), (y, x):
    sums["{}-{}".format(top, bottom)] = top - bottom
    if top % bottom == 0:
        sums["{}/{}".format(top, bottom)] = top // bottom
for text in sorted(sums, key=lambda text: (sums[text], text)):
    if sums[text] > 0:
        print("{}:{}".format(sums[text], text))
