# Print any two different positions, from 1, whose values add up to x, or -1 if there are none.
n:1..2e5 x:1..1e9; a[n]:1..1e9
