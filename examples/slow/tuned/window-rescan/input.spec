# Print the sum of the least numbers of all windows of length k.
n:1..1e5 k:1..n; a[n]:1..1e9
