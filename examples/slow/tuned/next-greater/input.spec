# For each number, print the place of the next greater one, or n.
n:1..2e5; a[n]:1..1e9
