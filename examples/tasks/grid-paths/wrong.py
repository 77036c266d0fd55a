# Bug: every free cell of the first row counts as reachable, even behind a wall.
MOD = 10**9 + 7

h, w = map(int, input().split())
ways = [int(cell == ".") for cell in input().strip()]
for _ in range(h - 1):
    for j, cell in enumerate(input().strip()):
        if cell == "X":
            ways[j] = 0
        elif j > 0:
            ways[j] = (ways[j] + ways[j - 1]) % MOD
print(ways[-1])
