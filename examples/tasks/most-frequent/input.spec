# For each test, print how many times its most frequent value occurs.
t:1..1e4; t*{ n:1..2e5; a[n]:1..n } where sum(n)<=2e5
