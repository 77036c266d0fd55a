# For each a by b sheet, count the squares made by always cutting off the largest one.
# Cuts all the squares of one size with a single division.
def squares(a, b):
    count = 0
    while b:
        if a < b:
            a, b = b, a
            continue
        count += a // b
        a %= b
    return count


for _ in range(int(input())):
    print(squares(*map(int, input().split())))
