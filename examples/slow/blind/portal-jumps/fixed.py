# Print the fewest moves from first cell to last, each to a neighbour or to a cell of equal value.
# Drops a value's group after its first scan.
from collections import deque


def main():
    n = int(input())
    values = input().split()
    groups = {}
    for i, value in enumerate(values):
        groups.setdefault(value, []).append(i)
    moves = [-1] * n
    moves[0] = 0
    queue = deque([0])
    while moves[-1] < 0:
        i = queue.popleft()
        for j in [i - 1, i + 1] + groups.pop(values[i], []):
            if 0 <= j < n and moves[j] < 0:
                moves[j] = moves[i] + 1
                queue.append(j)
    print(moves[-1])


main()
