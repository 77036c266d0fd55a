# Print the sum of the vertices' depths.
n:2..2e5; p:parents(n)
