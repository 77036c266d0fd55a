N = 8

for case in range(1, 11):
    length = int(input())
    rows = [input().strip() for _ in range(N)]
    count = 0
    for line in rows + list(zip(*rows)):
        for start in range(N - length + 1):
            window = line[start:start + length]
            if window == window[::-1]:
                count += 1
    print(f"#{case} {count}")
