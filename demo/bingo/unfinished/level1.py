first, second = sorted(map(int, input().split()), reverse=True)
if first % second == 0:
    print(f"{first // second}:{first}/{second}")
if first != second:
    print(f"{first - second}:{first}-{second}")
print(f"{first + second}:{first}+{second}")
print(f"{first * second}:{first}*{second}")
