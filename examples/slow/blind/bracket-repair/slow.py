# Print the fewest brackets to insert so that the string is balanced.
# Mistake: deletes "()" pass after pass until none is left; slow on deeply nested brackets.
def unmatched(s):
    while "()" in s:
        s = s.replace("()", "")
    return len(s)


print(unmatched(input().strip()))
