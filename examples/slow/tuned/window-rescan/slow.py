# The window is scanned again whenever its least number leaves.
n, k = map(int, input().split())
a = list(map(int, input().split()))
total = least = min(a[:k])
for end in range(k, n):
    if a[end - k] == least:
        least = min(a[end - k + 1 : end + 1])
    least = min(least, a[end])
    total += least
print(total)
