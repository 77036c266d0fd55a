# For each a by b sheet, count the squares made by always cutting off the largest one.
# Mistake: Euclid's algorithm by subtraction; slow when one side is huge and the other is tiny.
def squares(a, b):
    count = 0
    while b:
        if a < b:
            a, b = b, a
            continue
        count += 1
        a -= b
    return count


for _ in range(int(input())):
    print(squares(*map(int, input().split())))
