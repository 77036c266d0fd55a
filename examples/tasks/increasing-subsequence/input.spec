# Print the length of the longest strictly increasing subsequence.
n:1..2e5; a[n]:1..1e9
