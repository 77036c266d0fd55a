s = input().strip()
p = input().strip()
print(sum(s[i:i + len(p)] == p for i in range(len(s))))
