# Bug: a length is recorded only after a pair matches, so a lone letter never counts.
N = 100

for _ in range(10):
    case = int(input())
    rows = [input().strip() for _ in range(N)]
    best = 0
    for line in rows + list(zip(*rows)):
        for i in range(N):
            for left, right in (i, i + 1), (i - 1, i + 1):
                while left >= 0 and right < N and line[left] == line[right]:
                    best = max(best, right - left + 1)
                    left -= 1
                    right += 1
    print(f"#{case} {best}")
