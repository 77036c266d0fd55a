input()
a = list(map(int, input().split()))
b = list(map(int, input().split()))
print(min(abs(x - y) for x in a for y in b))
