# Bug: a window is counted when its last pair matches, and with L = 1 it has no pair.
N = 8

for case in range(1, 11):
    length = int(input())
    rows = [input().strip() for _ in range(N)]
    count = 0
    for line in rows + list(zip(*rows)):
        for start in range(N - length + 1):
            window = line[start:start + length]
            for k in range(length // 2):
                if window[k] != window[-1 - k]:
                    break
                if k == length // 2 - 1:
                    count += 1
    print(f"#{case} {count}")
