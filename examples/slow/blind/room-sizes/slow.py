# For each queried cell, print how many '.' cells its room has, or 0 if it is a wall.
# Mistake: floods the room again for every query; slow on many queries in one large open room.
def flood(cells, width, start):
    if cells[start] == "#":
        return set()
    room = {start}
    stack = [start]
    while stack:
        at = stack.pop()
        for near in (at - 1, at + 1, at - width, at + width):
            if cells[near] == "." and near not in room:
                room.add(near)
                stack.append(near)
    return room


def main():
    h, w, q = map(int, input().split())
    width = w + 1
    cells = "#" * width + "".join("#" + input().strip() for _ in range(h)) + "#" * width
    for _ in range(q):
        r, c = map(int, input().split())
        start = r * width + c
        print(len(flood(cells, width, start)))


main()
