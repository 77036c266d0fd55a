n = int(input())
a = list(map(int, input().split()))
best = 0
for mask in range(1 << n):
    chosen = [a[i] for i in range(n) if mask >> i & 1]
    if all(x < y for x, y in zip(chosen, chosen[1:])):
        best = max(best, len(chosen))
print(best)
