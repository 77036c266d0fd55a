input()
values = set(map(int, input().split()))
best = 0
for x in values:
    length = 0
    while x + length in values:
        length += 1
    best = max(best, length)
print(best)
