# Each query sets the price of item i to x; print the highest price after each one.
# Mistake: recomputes the maximum when its holder drops; slow if queries keep lowering the top item.
import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n, q = next(numbers), next(numbers)
    price = [next(numbers) for _ in range(n)]
    best = max(price)
    answers = []
    for _ in range(q):
        i, x = next(numbers) - 1, next(numbers)
        old, price[i] = price[i], x
        if x >= best:
            best = x
        elif old == best:
            best = max(price)
        answers.append(best)
    print("\n".join(map(str, answers)))


main()
