# Print the length of the longest run of consecutive integers in the set.
n:1..1e5; a[n]:1..1e9 sorted distinct
