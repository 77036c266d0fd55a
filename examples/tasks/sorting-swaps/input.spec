# Print the fewest swaps of any two elements that sort the permutation.
n:1..2e5; p:perm(n)
