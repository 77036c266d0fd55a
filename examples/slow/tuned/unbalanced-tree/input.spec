# Print how many different numbers there are.
n:1..2e5; a[n]:1..1e9
