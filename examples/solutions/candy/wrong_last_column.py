# Bug: no vertical swap is tried in the last column.
def longest(line):
    best = run = 1
    for k in range(1, n):
        run = run + 1 if line[k] == line[k - 1] else 1
        best = max(best, run)
    return best


def cross(i, j):
    return max(longest(board[i]), longest([row[j] for row in board]))


def try_swap(i, j, y, x):
    board[i][j], board[y][x] = board[y][x], board[i][j]
    best = max(cross(i, j), cross(y, x))
    board[i][j], board[y][x] = board[y][x], board[i][j]
    return best


n = int(input())
board = [list(input().strip()) for _ in range(n)]
answer = max(cross(i, i) for i in range(n))
for i in range(n):
    for j in range(n - 1):
        answer = max(answer, try_swap(i, j, i, j + 1))
        if i + 1 < n:
            answer = max(answer, try_swap(i, j, i + 1, j))
print(answer)
