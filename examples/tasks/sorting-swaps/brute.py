n = int(input())
p = list(map(int, input().split()))
swaps = 0
for i in range(n):
    j = p.index(i + 1)
    if j != i:
        p[i], p[j] = p[j], p[i]
        swaps += 1
print(swaps)
