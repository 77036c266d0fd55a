# Register each name in turn, adding the least free number from 1 up if the name is taken.
# Resumes from the last number given out for that name.
import sys


def main():
    names = sys.stdin.read().split()[1:]
    taken = set()
    last = {}
    given = []
    for name in names:
        candidate, number = name, last.get(name, 0)
        while candidate in taken:
            number += 1
            candidate = name + str(number)
        last[name] = number
        taken.add(candidate)
        given.append(candidate)
    print("\n".join(given))


main()
