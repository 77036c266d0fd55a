# pop(0) moves the whole list.
import sys

queue = []
total = 0
for x in map(int, sys.stdin.read().split()[1:]):
    if x:
        queue.append(x)
    elif queue:
        total += queue.pop(0)
print(total)
