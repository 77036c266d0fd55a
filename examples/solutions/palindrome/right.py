N = 100


def is_palindrome(text):
    return text == text[::-1]


for _ in range(10):
    case = int(input())
    rows = [input().strip() for _ in range(N)]
    columns = ["".join(column) for column in zip(*rows)]
    best = 1
    for line in rows + columns:
        for start in range(N):
            for end in range(start + best + 1, N + 1):
                if line[start] == line[end - 1] and is_palindrome(line[start:end]):
                    best = end - start
    print(f"#{case} {best}")
