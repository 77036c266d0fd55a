n:2..1e5; c[n]:1..1e9; p:parents(n)
