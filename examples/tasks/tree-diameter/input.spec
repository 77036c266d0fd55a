# Print the number of edges on the longest path in the tree.
n:2..2e5; tree(n)
