# Register each name in turn, adding the least free number from 1 up if the name is taken.
# Mistake: tries the numbers from 1 every time; slow when one name is requested over and over.
import sys


def main():
    names = sys.stdin.read().split()[1:]
    taken = set()
    given = []
    for name in names:
        candidate, number = name, 0
        while candidate in taken:
            number += 1
            candidate = name + str(number)
        taken.add(candidate)
        given.append(candidate)
    print("\n".join(given))


main()
