# Print the fewest brackets to insert so that the string is balanced.
# Cancels the pairs in one pass with a stack.
def unmatched(s):
    stack = []
    for bracket in s:
        if bracket == ")" and stack and stack[-1] == "(":
            stack.pop()
        else:
            stack.append(bracket)
    return len(stack)


print(unmatched(input().strip()))
