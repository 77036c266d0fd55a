import sys
from collections import deque

queue = deque()
total = 0
for x in map(int, sys.stdin.read().split()[1:]):
    if x:
        queue.append(x)
    elif queue:
        total += queue.popleft()
print(total)
