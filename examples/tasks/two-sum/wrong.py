# Bug: a value is stored before the look-up, so it can pair with itself.
n, x = map(int, input().split())
position = {}
for i, value in enumerate(map(int, input().split()), 1):
    position[value] = i
    if x - value in position:
        print(i, position[x - value])
        break
else:
    print(-1)
