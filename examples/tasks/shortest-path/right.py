import sys
from heapq import heappop, heappush

INF = 10**18

n, m = map(int, sys.stdin.readline().split())
adjacent = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, sys.stdin.readline().split())
    adjacent[u].append((v, w))
    adjacent[v].append((u, w))

dist = [INF] * (n + 1)
dist[1] = 0
heap = [(0, 1)]
while heap:
    d, u = heappop(heap)
    if d > dist[u]:
        continue
    for v, w in adjacent[u]:
        if d + w < dist[v]:
            dist[v] = d + w
            heappush(heap, (dist[v], v))
print(dist[n])
