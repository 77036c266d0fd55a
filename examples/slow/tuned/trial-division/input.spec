# Print how many of the numbers are prime.
n:1..100; a[n]:2..1e9
