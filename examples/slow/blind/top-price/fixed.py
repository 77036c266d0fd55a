# Each query sets the price of item i to x; print the highest price after each one.
# Keeps the prices in a heap and discards outdated entries as they surface.
import heapq
import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n, q = next(numbers), next(numbers)
    price = [next(numbers) for _ in range(n)]
    heap = [(-x, i) for i, x in enumerate(price)]
    heapq.heapify(heap)
    answers = []
    for _ in range(q):
        i, x = next(numbers) - 1, next(numbers)
        price[i] = x
        heapq.heappush(heap, (-x, i))
        while -heap[0][0] != price[heap[0][1]]:
            heapq.heappop(heap)
        answers.append(-heap[0][0])
    print("\n".join(map(str, answers)))


main()
