"""Usage: checker.py INPUT OUTPUT ANSWER. Exits with 0 to accept and 1 for a wrong answer."""
import sys


def tokens(path):
    with open(path, "rb") as file:
        return file.read().split()


def reject(reason):
    print(reason, file=sys.stderr)
    sys.exit(1)


given, output, answer = map(tokens, sys.argv[1:4])
n, x, *a = map(int, given)

if output == [b"-1"]:
    if answer != output:
        reject("a pair exists")
    sys.exit(0)
try:
    i, j = map(int, output)
except ValueError:
    reject("expected two positions or -1")
if not (1 <= i <= n and 1 <= j <= n):
    reject("a position is out of range")
if i == j:
    reject("the two positions are the same")
if a[i - 1] + a[j - 1] != x:
    reject(f"the values add up to {a[i - 1] + a[j - 1]}, not {x}")
