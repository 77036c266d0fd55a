# Print the least absolute difference between a value of a and a value of b.
n,m:1..1e5; a[n]:-1e9..1e9; b[m]:-1e9..1e9
