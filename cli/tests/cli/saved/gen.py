import sys

print(2)
print(int(sys.argv[1]) % 5, -7)
