# A cell is marked when it leaves the queue, and so enters it many times.
from collections import deque

h, w = map(int, input().split())
free = [[cell == "." for cell in input()] for _ in range(h)]
queue = deque([(0, 0, 0)] if free[0][0] else [])
while queue:
    row, column, steps = queue.popleft()
    if (row, column) == (h - 1, w - 1):
        print(steps)
        break
    free[row][column] = False
    for r, c in (row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1):
        if 0 <= r < h and 0 <= c < w and free[r][c]:
            queue.append((r, c, steps + 1))
else:
    print(-1)
