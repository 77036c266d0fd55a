# For each test, count the ordered pairs of different positions i and j where a[i] divides a[j].
# Mistake: walks the multiples once per element; slow on one long test full of tiny values.
import sys


def pairs(n, values):
    count = [0] * (n + 1)
    for value in values:
        count[value] += 1
    total = 0
    for value in values:
        total += sum(count[value::value]) - 1
    return total


def main():
    read = sys.stdin.readline
    for _ in range(int(read())):
        n = int(read())
        print(pairs(n, list(map(int, read().split()))))


main()
