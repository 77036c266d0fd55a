# Bug: X marks an empty cell, but X is also a legal tile.
EMPTY = "X"


def solution(m, n, board):
    board = [list(row) for row in board]
    answer = 0
    while True:
        gone = set()
        for i in range(m - 1):
            for j in range(n - 1):
                tile = board[i][j]
                if tile != EMPTY and tile == board[i][j + 1] == board[i + 1][j] == board[i + 1][j + 1]:
                    gone |= {(i, j), (i, j + 1), (i + 1, j), (i + 1, j + 1)}
        if not gone:
            return answer
        answer += len(gone)
        for j in range(n):
            kept = [board[i][j] for i in range(m) if (i, j) not in gone]
            for i, tile in enumerate([EMPTY] * (m - len(kept)) + kept):
                board[i][j] = tile
