MOD = 10**9 + 7

h, w = map(int, input().split())
ways = [1] + [0] * (w - 1)
for _ in range(h):
    for j, cell in enumerate(input().strip()):
        if cell == "X":
            ways[j] = 0
        elif j > 0:
            ways[j] = (ways[j] + ways[j - 1]) % MOD
print(ways[-1])
