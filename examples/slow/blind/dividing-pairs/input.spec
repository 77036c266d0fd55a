t:1..1e4; t*{ n:1..1e5; a[n]:1..n } where sum(n)<=1e5
