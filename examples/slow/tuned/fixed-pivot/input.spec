# Print the numbers in order.
n:1..2e5; a[n]:1..1e9
