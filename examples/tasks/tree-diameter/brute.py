n = int(input())
adjacent = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    adjacent[u].append(v)
    adjacent[v].append(u)
best = 0
for start in range(1, n + 1):
    stack = [(start, 0, 0)]
    while stack:
        u, parent, depth = stack.pop()
        best = max(best, depth)
        stack += [(v, u, depth + 1) for v in adjacent[u] if v != parent]
print(best)
