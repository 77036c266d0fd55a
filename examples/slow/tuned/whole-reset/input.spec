# For each test, print how often its commonest number occurs.
t:1..1e5; t*{ n:1..2e5; a[n]:1..1e6 } where sum(n)<=2e5
