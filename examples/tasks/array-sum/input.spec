# Print the sum of the array.
n:1..2e5; a[n]:-1e9..1e9
