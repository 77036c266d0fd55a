h, w = map(int, input().split())
grid = [input().strip() for _ in range(h)]
paths = 0
stack = [(0, 0)]
while stack:
    i, j = stack.pop()
    if i == h or j == w or grid[i][j] == "X":
        continue
    if (i, j) == (h - 1, w - 1):
        paths += 1
    stack += [(i + 1, j), (i, j + 1)]
print(paths % (10**9 + 7))
