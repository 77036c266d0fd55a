from collections import deque

n, k = map(int, input().split())
a = list(map(int, input().split()))
total, rising = 0, deque()
for end in range(n):
    while rising and a[rising[-1]] >= a[end]:
        rising.pop()
    rising.append(end)
    if rising[0] == end - k:
        rising.popleft()
    if end >= k - 1:
        total += a[rising[0]]
print(total)
