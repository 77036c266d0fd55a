# Division goes on past the square root.
def is_prime(x):
    divisor = 2
    while divisor < x:
        if x % divisor == 0:
            return False
        divisor += 1
    return True


input()
print(sum(map(is_prime, map(int, input().split()))))
